"""A Graph: quantities in the order of computing them, each defined by the others."""

from collections.abc import Container, Iterable, Iterator
from functools import cached_property
from typing import Any

from .expressions import Expr, Ref, refs, substitute
from .quantities import Definition, EntryRule, Quantity


class Graph:
    def __init__(self, quantities: Iterable[Quantity], examples: int = 1) -> None:
        self._listed = quantities
        self.examples = examples  # in the batch
        self.compiled: dict[str, Any] = {}  # kept here for compiling.py
        self._general: dict[str, Expr] = {}
        self._inputs: dict[str, set[str]] = {}

    @cached_property
    def quantities(self) -> dict[str, Quantity]:
        """By name. They are listed only when first needed, since the marker drops most rivals before that."""
        return {quantity.ref.name: quantity for quantity in self._listed}

    def __getitem__(self, ref: Ref) -> Quantity:
        return self.quantities[ref.name]

    def __contains__(self, ref: Ref) -> bool:
        return ref.name in self.quantities

    @cached_property
    def computed(self) -> list[Ref]:
        """Every array that is not given, in the order of computing it."""
        return [quantity.ref for quantity in self.quantities.values() if not quantity.is_given]

    def entries(self, ref: Ref) -> Iterator[Ref]:
        """Each entry of a whole array, or the one entry that `ref` is."""
        if ref.index:
            return iter([ref])
        return (entry.for_example(ref.example) for entry in self[ref].entries())

    def definition(self, name: str) -> Definition:
        definition = self.quantities[name].definition
        assert definition, f"{name} is given, and has no formula"
        return definition

    def formula(self, ref: Ref, inline: Container[str] = ()) -> Expr:
        """One entry's usual formula, such as da1[1] · slope1[1] for delta1[1].

        Quantities of the kinds in `inline` are written out: with "slope", it is da1[1] · a1[1] · (1 − a1[1]).
        """

        def expanded(part: Ref) -> Expr:
            # A term of a sum over k stays as it is, since its own formula may need k for another sum.
            if self[part].kind in inline and "k" not in part.index:
                return self.formula(part, inline)
            return part

        expr = self._applied(self.definition(ref.name).usual, ref)
        return substitute(expr, expanded) if inline else expr

    def general_formula(self, name: str) -> Expr:
        """The usual formula of any entry, with the letters i and j for its indices. It is built only once."""
        if name not in self._general:
            self._general[name] = self.formula(self.quantities[name].any_entry)
        return self._general[name]

    def stable_formula(self, ref: Ref) -> Expr | None:
        """One entry's formula for where the usual one fails, if it has such a one."""
        stable = self.definition(ref.name).stable
        return self._applied(stable, ref) if stable else None

    def _applied(self, formula: EntryRule, ref: Ref) -> Expr:
        expr = formula(*ref.index)
        if self[ref].per_example and ref.example != "e":
            return substitute(expr, lambda part: part.for_example(ref.example))
        return expr

    def inputs(self, name: str) -> set[str]:
        """The names that a quantity's usual formula reads."""
        if name not in self._inputs:
            self._inputs[name] = names_in(self.general_formula(name))
        return self._inputs[name]

    @cached_property
    def readers(self) -> dict[str, list[str]]:
        """For each name, the names whose usual formulas read it."""
        readers: dict[str, list[str]] = {name: [] for name in self.quantities}
        for ref in self.computed:
            for name in self.inputs(ref.name):
                readers[name].append(ref.name)
        return readers


def names_in(expr: Expr) -> set[str]:
    return {ref.name for ref in refs(expr)}

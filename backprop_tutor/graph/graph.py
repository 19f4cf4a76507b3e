"""A Graph: quantities in the order of computing them, each defined by the others."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from .expressions import Expr, Ref, refs, substitute
from .quantities import Definition, Formula, Quantity


@dataclass(eq=False)
class Mistake:
    """A mistake, as it is told to a learner."""

    id: str
    story: str  # what the learner did
    caption: str  # the same as a line of mathematics, to be shown; nothing is computed from it
    hint: str


@dataclass(eq=False)
class Edit:
    """A mistake, made in one Graph: other definitions for some of its quantities."""

    mistake: Mistake
    definitions: Mapping[str, Definition]  # by name
    enters: set[Ref]  # the arrays in which a learner first makes it


class Graph:
    def __init__(self, quantities: Iterable[Quantity], examples: int = 1) -> None:
        self._listed = quantities
        self.examples = examples  # in the batch
        self.compiled: dict[str, Any] = {}  # kept here for compiling.py
        self._inputs: dict[str, set[str]] = {}
        self._edited: dict[Edit, EditedGraph] = {}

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
        """One entry's usual formula. Quantities of the kinds in `inline` are replaced by their own."""

        def expanded(part: Ref) -> Expr:
            # An entry indexed by k stays as it is: its own formula may use k for another sum.
            if self[part].kind in inline and "k" not in part.index:
                return self.formula(part, inline)
            return part

        expr = self._applied(self.definition(ref.name).usual, ref)
        return substitute(expr, expanded) if inline else expr

    def stable_formula(self, ref: Ref) -> Expr | None:
        """One entry's formula for where the usual one fails, if it has such a one."""
        stable = self.definition(ref.name).stable
        return self._applied(stable, ref) if stable else None

    def _applied(self, formula: Formula, ref: Ref) -> Expr:
        expr = formula(*ref.index)
        if self[ref].per_example and ref.example != "e":
            return substitute(expr, lambda part: part.for_example(ref.example))
        return expr

    def inputs(self, name: str) -> set[str]:
        """The names that a quantity's usual formula reads."""
        if name not in self._inputs:
            self._inputs[name] = names_in(self.formula(self.quantities[name].any_entry))
        return self._inputs[name]

    @cached_property
    def readers(self) -> dict[str, list[str]]:
        """For each name, the names whose usual formulas read it."""
        readers: dict[str, list[str]] = {name: [] for name in self.quantities}
        for ref in self.computed:
            for name in self.inputs(ref.name):
                readers[name].append(ref.name)
        return readers

    def edited(self, edit: Edit) -> "EditedGraph":
        """This Graph with a mistake made in it. It is kept, so that a class's sheets share the work."""
        if edit not in self._edited:
            self._edited[edit] = EditedGraph(self, edit)
        return self._edited[edit]


class EditedGraph(Graph):
    """The quantities of another Graph, some of them with other definitions."""

    def __init__(self, original: Graph, edit: Edit) -> None:
        super().__init__([], original.examples)
        self.quantities = original.quantities
        self.original = original
        self.edit = edit

    def definition(self, name: str) -> Definition:
        return self.edit.definitions.get(name) or self.original.definition(name)

    def inputs(self, name: str) -> set[str]:
        return super().inputs(name) if name in self.edit.definitions else self.original.inputs(name)

    def stable_formula(self, ref: Ref) -> Expr | None:
        """None, too, where it would go round an edited quantity that the usual formula reads."""
        stable = super().stable_formula(ref)
        if stable is None:
            return None
        skipped = self.inputs(ref.name) - names_in(stable)
        return stable if skipped.isdisjoint(self.edit.definitions) else None

    @cached_property
    def rewritten(self) -> set[str]:
        """The names that are computed in another way: those edited, and some that read them."""
        names = set(self.edit.definitions)
        for name in self.edit.definitions:
            for reader in self.original.readers[name]:
                if self.quantities[name].is_share or self.definition(reader).stable:
                    names.add(reader)
        return names

    @cached_property
    def affected(self) -> set[str]:
        """The names whose values the edit can change."""
        return reachable(self.edit.definitions, self.original.readers.__getitem__)


def names_in(expr: Expr) -> set[str]:
    return {ref.name for ref in refs(expr)}


def reachable(starts: Iterable[str], neighbours: Callable[[str], Iterable[str]]) -> set[str]:
    """These names, and all that can be reached from them."""
    found = set(starts)
    waiting = list(found)
    while waiting:
        for name in neighbours(waiting.pop()):
            if name not in found:
                found.add(name)
                waiting.append(name)
    return found

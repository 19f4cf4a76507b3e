"""The numbers of a Graph."""

from collections.abc import Callable, Iterable
from copy import copy
from typing import Any, Self

import numpy as np

from ..engine.array_helpers import Array, quietly
from .compiling import compile_array, plan
from .edits import Edit, EditedGraph
from .evaluation import Bindings, along, evaluate
from .expressions import Expr, Ref
from .graph import Graph

SAME = 1e-11  # two values that agree to this share of their size differ only by rounding


class Values:
    """Read-only arrays, each computed when it is first asked for.

    `recorded` gives the whole array that a Ref lies in, or else None, and then its formula is used.
    """

    def __init__(
        self, graph: Graph, recorded: Callable[[Any], Array | None], focus: int = 0, earlier_updates: int = 0
    ) -> None:
        self.focus = focus  # the example that is worked in full, counted from 0
        self.earlier_updates = earlier_updates
        self._begin(graph, recorded)

    def _begin(self, graph: Graph, recorded: Callable[[Any], Array | None]) -> None:
        """Take a Graph and its record, with nothing computed yet."""
        self.graph = graph
        self.recorded = recorded
        self._arrays: dict[str, Array] = {}
        self._shares: dict[Ref, Array] = {}
        self._edited: dict[Edit, Self] = {}

    @property
    def m(self) -> int:
        """The number of examples in the batch."""
        return self.graph.examples

    @property
    def edit(self) -> Edit | None:
        """The mistake that these numbers were computed with, if any."""
        return self.graph.edit if isinstance(self.graph, EditedGraph) else None

    def array(self, ref: Ref) -> Array:
        """The whole array that `ref` lies in, with a row for each example where it has such rows.

        A share has none: it is given for the example in focus.
        """
        if ref.name not in self._arrays and not self._take_from_record(ref):
            if self.graph[ref].is_share:
                return self._share(ref.whole.for_example(self.focus))
            self._compute([ref.name])
        return self._arrays[ref.name]

    def row(self, ref: Ref) -> Array:
        """The whole array for one example: the one that `ref` names, or else the one in focus."""
        quantity = self.graph[ref]
        example = ref.example_or(self.focus)
        if quantity.is_share:
            return self._share(ref.whole.for_example(example))
        if quantity.has_rows:
            return np.asarray(self.array(ref)[example])
        return self.array(ref)

    def __getitem__(self, expr: Expr) -> float:
        """One entry, or a formula of entries, for the example in focus."""
        if isinstance(expr, Ref) and not self.graph[expr].is_share:
            return float(self.array(expr)[self.place_of(expr)])
        with np.errstate(all="ignore"):
            value = evaluate(expr, self.lookup, {"e": self.focus})
        return float(value if isinstance(value, float) else value.item())

    def lookup(self, ref: Ref, bindings: Bindings) -> Any:
        """The entries that `ref` stands for under these bindings."""
        if self.graph[ref].is_share:
            return evaluate(self.graph.formula(ref), self.lookup, bindings)
        return self.array(ref)[self.position(ref, bindings)]

    def position(self, ref: Ref, bindings: Bindings) -> tuple[Any, ...]:
        """Where those entries lie in their array."""
        return tuple([bindings[i] if isinstance(i, str) else i for i in self.graph[ref].indices(ref)])

    def place_of(self, entry: Ref) -> tuple[int, ...]:
        """Where one entry, or one example's row, lies in what `array` gives."""
        if self.graph[entry].has_rows:
            return (entry.example_or(self.focus), *entry.position)
        return entry.position

    def entry_at(self, ref: Ref, place: tuple[int, ...]) -> Ref:
        """The entry that lies there. It names its example only if that is not the one in focus."""
        if not self.graph[ref].has_rows:
            return ref.at(*place)
        example, *index = place
        return ref.placed(tuple(index), "e" if example == self.focus else example)

    def bindings(self, ref: Ref) -> dict[str, Any]:
        """i and j bound to run over all of an array's entries, for the example in focus."""
        sizes = zip("ij", self.graph[ref].shape)
        return {"e": self.focus, **{letter: along(letter, np.arange(size)) for letter, size in sizes}}

    def on_example(self, example: int) -> Self:
        """The same numbers, with another example in focus."""
        other = copy(self)
        other.focus = example
        other._edited = {}
        return other

    def edited(self, edit: Edit) -> Self:
        """The numbers that this mistake gives. Only those that it can change are computed again."""
        if edit not in self._edited:
            graph = edit.applied_to(self.graph)

            def unchanged(ref: Ref) -> Array | None:
                return None if ref.name in graph.affected or graph[ref].is_share else self.array(ref)

            other = copy(self)  # so that it keeps all that a subclass knows of the update
            other._begin(graph, unchanged)
            self._edited[edit] = other
        return self._edited[edit]

    @quietly
    def by_formula(self, ref: Ref) -> Array:
        """A whole array from its own formula, even where it is recorded. A share must name its example."""
        inputs, run = compile_array(self.graph, ref)
        self._compute(inputs)
        return read_only(run(self._arrays) + 0.0)  # adding 0 turns −0 into 0

    def _share(self, ref: Ref) -> Array:
        if ref not in self._shares:
            self._shares[ref] = self.by_formula(ref)
        return self._shares[ref]

    def _take_from_record(self, ref: Ref) -> bool:
        """Keep this array from the record, and tell whether the record had it."""
        found = self.recorded(ref)
        if found is not None:
            self._arrays[ref.name] = read_only(found)
        return found is not None

    def _is_known(self, name: str) -> bool:
        return name in self._arrays or self._take_from_record(self.graph.quantities[name].ref)

    def _compute(self, names: Iterable[str]) -> None:
        steps = plan(self.graph, names, self._is_known)
        if not steps:
            return
        with np.errstate(all="ignore"):
            for name, run in steps.items():
                self._arrays[name] = read_only(run(self._arrays))


def read_only(array: Array) -> Array:
    view = np.asarray(array).view()
    view.setflags(write=False)
    return view


def first_difference(right: Values, edit: Edit) -> Ref | None:
    """The first entry, in the order of computation, that a mistake changes; None if it changes nothing."""
    wrong = right.edited(edit)
    rewritten = edit.applied_to(right.graph).rewritten
    for ref in right.graph.computed:
        if ref.name not in rewritten:
            continue
        quantity = right.graph[ref]
        # Both sides come from formulas, or a sum that cancels would differ by its rounding alone.
        truth = right.array(ref) if quantity.is_share else right.by_formula(ref)
        apart = ~np.isclose(wrong.array(ref), truth, rtol=SAME, atol=0, equal_nan=True)
        if quantity.has_rows and apart[right.focus].any():  # the example that the lesson works, if possible
            return ref.at(*np.argwhere(apart[right.focus])[0].tolist())
        if apart.any():
            return right.entry_at(ref, tuple(np.argwhere(apart)[0].tolist()))
    return None

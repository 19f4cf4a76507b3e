"""How well one way of computing accounts for a sheet."""

from collections.abc import Iterator
from functools import cached_property
from itertools import product
from math import log10

import numpy as np

from ..engine.array_helpers import Array
from ..graph.expressions import Ref
from ..graph.values import Values
from ..models.slips import SLIPS
from .answers import Answers
from .precision import Habit
from .rounding_ranges import Walk, rounds_to

Place = tuple[Ref, tuple[int, ...]]  # an array, and a position in it


class Fit:
    def __init__(self, values: Values, answers: Answers, habit: Habit) -> None:
        self.values, self.answers, self.habit = values, answers, habit
        self.exact = {ref: rounds_to(given, values.array(ref)) for ref, given in answers.items()}
        self.settled = {
            ref
            for ref, exact in self.exact.items()
            if (exact & (answers[ref].unit < 1.001 * habit.of(values.graph[ref]).unit)).all()
        }
        self.right, self.missed = dict(self.exact), {}
        for ref, given in answers.items():
            if ref not in self.settled and (given.answered & ~self.exact[ref]).any():
                self.right[ref] = self.exact[ref] | self.walk.fits(ref)
                self.missed[ref] = given.answered & ~self.right[ref]
        self.misses = sum(int(mask.sum()) for mask in self.missed.values())

    @cached_property
    def walk(self) -> Walk:
        return Walk(self.values, self.answers, self.habit, self.settled)

    @cached_property
    def following(self) -> Walk:
        return Walk(self.values, self.answers, self.habit, self.settled, follow=True)

    @cached_property
    def wrong(self) -> dict[Ref, Array]:
        """Neither right, nor right given the learner's own earlier values."""
        found = {ref: mask & ~self.following.fits(ref) for ref, mask in self.missed.items() if mask.any()}
        return {ref: mask for ref, mask in found.items() if mask.any()}

    @cached_property
    def count(self) -> int:
        return sum(int(mask.sum()) for mask in self.wrong.values())

    def blame(self, wrong: dict[Ref, Array]) -> None:
        """Overrule the ranges."""
        self.wrong, self.right = wrong, {ref: self.right[ref] & ~mask for ref, mask in wrong.items()}
        self.misses = self.count = sum(int(mask.sum()) for mask in wrong.values())

    def places(self) -> Iterator[Place]:
        return ((ref, tuple(at)) for ref, mask in self.wrong.items() for at in np.argwhere(mask).tolist())

    def evidence(self, rival: "Fit") -> float:
        """By how many digits the rival comes nearer to the wrong answers. Chance gives 2 once in 100."""
        gains: dict[float, float] = {}
        for ref, mask in self.wrong.items():
            given, mended = self.answers[ref], mask & rival.right[ref]
            ours, theirs = (
                np.abs(given.value - walk.expected(ref)[0]) for walk in (self.following, rival.walk)
            )
            theirs = np.minimum(theirs, np.abs(given.value - rival.values.array(ref)))
            gain = np.log10(
                ours / np.maximum(theirs, np.minimum(given.unit, self.habit.rest.unit) / 2 + 1e-300)
            )
            # Keyed by size, since a copy of a number adds nothing.
            gains |= zip(np.abs(given.value[mended][:100]).tolist(), gain[mended].tolist())
        return sum(sorted(gain for gain in gains.values() if gain > 0)[-3:])

    def slip(self, place: Place, odds: float) -> str | None:
        """The slip that best gives this answer, if chance comes so near less than once in `odds`."""
        ref, at = place
        value, unit = float(self.answers[ref].value[at]), float(self.answers[ref].unit[at])
        if not (value and unit) or abs(value) > 1e15:
            return None
        text, found = f"{value:.{max(0, round(-log10(unit)))}f}", {}
        ranges = [(self.values.array(ref), 0 * self.walk.expected(ref)[1])]
        ranges += [walk.expected(ref) for walk in (self.walk, self.following)]
        for slip in SLIPS.values():
            for meant, (mid, radius) in product(slip.meant(text), ranges):
                own = unit * abs(meant / value) if slip.moves_the_point else unit
                miss, gap = abs(meant - mid[at]), min(abs(meant - value), 2 * abs(meant))
                if miss <= radius[at] + max(
                    own, min(unit, self.habit.of(self.values.graph[ref]).slack(meant))
                ):
                    found[gap / max(miss, own / 2)] = slip.id
        return found[max(found)] if found and max(found) > odds else None

"""How well one way of computing accounts for a sheet."""

from collections.abc import Iterator
from functools import cached_property
from math import log10

import numpy as np

from ..engine.arrays import Array
from ..formulas.expressions import Ref
from ..formulas.slips import SLIPS
from ..lesson.view import View
from .answers import Answers
from .rounding import FORWARD, Precision, Snap, Walk, rounds_to

Place = tuple[Ref, tuple[int, ...]]  # an array, and a position in it


class Fit:
    def __init__(
        self, v: View, answers: Answers, precision: tuple[Precision, Precision], snap: Snap | None = None
    ) -> None:
        self.v, self.answers, self.precision, self.snap = v, answers, precision, snap
        self.exact = {ref: rounds_to(given, v.values.array(ref)) for ref, given in answers.items()}
        self.settled = {
            ref
            for ref, exact in self.exact.items()
            if (exact & (answers[ref].unit < 1.001 * precision[ref.kind not in FORWARD].unit)).all()
        }
        self.right, self.missed = dict(self.exact), {}
        for ref, given in answers.items():
            if ref not in self.settled and (given.answered & ~self.exact[ref]).any():
                self.right[ref] = self.exact[ref] | self.walk.fits(ref)
                self.missed[ref] = given.answered & ~self.right[ref]
        self.misses = sum(int(mask.sum()) for mask in self.missed.values())

    @cached_property
    def walk(self) -> Walk:
        return Walk(self.v.values, self.answers, self.precision, self.settled, snap=self.snap)

    @cached_property
    def following(self) -> Walk:
        return Walk(self.v.values, self.answers, self.precision, self.settled, follow=True, snap=self.snap)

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

    def slip(self, place: Place) -> str | None:
        ref, at = place
        value, unit = float(self.answers[ref].value[at]), float(self.answers[ref].unit[at])
        if not (value and unit) or abs(value) > 1e15:
            return None
        text = f"{value:.{max(0, round(-log10(unit)))}f}"
        slack = self.precision[ref.kind not in FORWARD].slack
        for slip in SLIPS.values():
            for meant in slip.meant(text):
                for mid, radius in (self.walk.expected(ref), self.following.expected(ref)):
                    room = radius[at] + max(unit * abs(meant / value), min(unit, slack(meant)))
                    if abs(meant - mid[at]) <= room < abs(meant - value) / 4:
                        return slip.id
        return None


def only_slip(fit: Fit) -> tuple[Place, str] | None:
    """The one wrong number that is left under a mistake, if a slip explains it."""
    if fit.count != 1:
        return None
    place = next(fit.places())
    slip = fit.slip(place)
    return (place, slip) if slip else None

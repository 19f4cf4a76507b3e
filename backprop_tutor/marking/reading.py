"""The kindest reading of a sheet. Every innocent account is tried before anyone is blamed."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..engine.arrays import quietly
from ..formulas.expressions import Ref
from ..formulas.kinds import in_order
from ..lesson.view import View
from .answers import Answers
from .conventions import by_convention
from .fit import Fit
from .precision import FORWARD, Habit, Precision, habit_of, snaps, two_figures, without_padding

MOST_BY_HAND = 5000  # products in one pass; a program does more, and does not round them


class Reading:
    @quietly
    def __init__(self, v: View, handed_in: Answers) -> None:
        self.v, self.order = v, {ref: k for k, ref in enumerate(in_order(v.network))}
        handed_in = self.taking_zeros_seriously(handed_in)
        self.fits = [self.fit_of(handed_in)]  # as it stands, and under other conventions
        if self.fits[0].misses and (other := by_convention(v, handed_in)) is not handed_in:
            self.fits.append(self.fit_of(other))
        innocent = next((fit for fit in self.trials() if not fit.misses), None)
        self.fit = innocent or min(self.fits, key=lambda fit: fit.count)

    def fit_of(self, answers: Answers) -> Fit:
        ordered = dict(sorted(answers.items(), key=lambda item: self.order[item[0]]))
        return Fit(self.v, ordered, habit_of(ordered, self.v.values))

    def taking_zeros_seriously(self, answers: Answers) -> Answers:
        """A bare 0 is only too coarse, unless it was computed with, or several stand among fine work."""
        truth = self.v.values.array
        if not any(
            ((given.value == 0) & (given.unit > 0.05) & (truth(ref) != 0)).any()
            for ref, given in answers.items()
        ):
            return answers
        unit = habit_of(answers, self.v.values).forward.unit
        sharp = {
            ref: g._replace(unit=np.where(g.value == 0, np.minimum(g.unit, unit), g.unit))
            for ref, g in answers.items()
        }
        strict, lenient = self.fit_of(sharp), self.fit_of(answers)
        used = any(
            (lenient.right[ref] & ~strict.right[ref] & (g.value != 0)).any() for ref, g in answers.items()
        )
        sizes = np.hstack(
            [np.abs(truth(ref))[(g.value == 0) & (g.unit > 0.05)] for ref, g in answers.items()]
        )
        is_fine = any(((g.value != 0) & (g.unit <= 1e-3)).any() for g in answers.values())
        several = (sizes > 0.1).sum() >= 2 or (sizes > 0.005).sum() >= 5
        return sharp if used or (is_fine and several) else answers

    def trials(self) -> Iterator[Fit]:
        yield from self.fits
        fit = min(self.fits, key=lambda fit: fit.misses)
        given, rest = fit.answers, fit.habit.rest
        if habit := two_figures(given, self.v.values):
            yield Fit(self.v, given, habit)
        if short := without_padding(given):
            yield self.fit_of(short)
        starts = (self.v.state.theta, self.v.update.x)
        if rest.unit < 10.0**-self.v.digits and any((x != x.round(self.v.digits)).any() for x in starts):
            yield Fit(self.v, given, fit.habit._replace(copied=self.v.digits))
        shown = (Ref("a", l) in given and given[Ref("a", l)].answered.all() for l in self.v.network.layers)
        if all(shown) or self.v.network.size * self.v.m > MOST_BY_HAND:
            return
        typed = [(ref.kind, g.value) for ref, g in given.items() if ref.kind in FORWARD]
        possible = [
            snap
            for snap in snaps(rest)
            if not any((abs(snap.apply(k, x) - x) > 1e-9).any() for k, x in typed)
        ]
        if possible and not Fit(self.v, given, Habit(Precision(0.01, 3), rest)).misses:
            yield from (Fit(self.v, given, Habit(snap.precision, rest, snap)) for snap in possible)

    def idle_value(self, ref: Ref) -> Any:
        """What costs no work to write: the old weight for a new one, and otherwise 0."""
        is_new = ref.kind in ("W_new", "b_new")
        return self.v.values.array(ref.of(ref.kind[0]))[tuple(map(int, ref.index))] if is_new else 0.0

"""The kindest reading of a sheet. Every innocent account is tried before anyone is blamed."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..engine.array_helpers import quietly
from ..graph.expressions import Ref
from .answers import Answers
from .conventions import by_convention
from .exercise import Exercise
from .method_fit import Fit
from .precision import Habit, Precision, habit_of, letter_of, snaps, two_figures, without_padding

MOST_BY_HAND = 5000  # products in one pass; a program does more, and does not round them
COPIED = ("weight", "bias", "activation")  # the roles of starting values that are read off a screen


class KindestReading:
    @quietly
    def __init__(self, exercise: Exercise, handed_in: Answers) -> None:
        self.exercise, self.values, self.graph = exercise, exercise.values, exercise.graph
        self.order = {ref: k for k, ref in enumerate(self.graph.computed)}
        handed_in = self.taking_zeros_seriously(handed_in)
        self.fits = [self.fit_of(handed_in)]  # as it stands, and under other conventions
        other = by_convention(exercise, handed_in) if self.fits[0].misses else handed_in
        if other is not handed_in:
            self.fits.append(self.fit_of(other))
        innocent = next((fit for fit in self.trials() if not fit.misses), None)
        self.fit = innocent or min(self.fits, key=lambda fit: fit.count)

    def fit_of(self, answers: Answers) -> Fit:
        ordered = dict(sorted(answers.items(), key=lambda item: self.order[item[0]]))
        return Fit(self.values, ordered, habit_of(ordered, self.values))

    def taking_zeros_seriously(self, answers: Answers) -> Answers:
        """A bare 0 is only too coarse, unless it was computed with, or several stand among fine work."""
        truth = self.values.array
        if not any(
            ((given.value == 0) & (given.unit > 0.05) & (truth(ref) != 0)).any()
            for ref, given in answers.items()
        ):
            return answers
        unit = habit_of(answers, self.values).forward.unit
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
        habit = two_figures(given, self.values)
        if habit:
            yield Fit(self.values, given, habit)
        short = without_padding(given)
        if short:
            yield self.fit_of(short)
        digits, quantities = self.exercise.pen.digits, self.graph.quantities.values()
        starts = (self.values.array(q.ref) for q in quantities if q.is_given and q.role in COPIED)
        if rest.unit < 10.0**-digits and any((x != x.round(digits)).any() for x in starts):
            yield Fit(self.values, given, fit.habit._replace(copied=digits))
        activations = (q.ref for q in quantities if q.in_first_pass and q.role == "activation")
        shown = (ref in given and given[ref].answered.all() for ref in activations)
        if all(shown) or self.exercise.size > MOST_BY_HAND:
            return
        forward = [ref for ref in given if self.graph[ref].phase == "forward"]
        typed = [(letter_of(self.graph[ref]), given[ref].value) for ref in forward]
        possible = [
            snap
            for snap in snaps(rest)
            if not any((abs(snap.apply(k, x) - x) > 1e-9).any() for k, x in typed)
        ]
        if possible and not Fit(self.values, given, Habit(Precision(0.01, 3), rest)).misses:
            yield from (Fit(self.values, given, Habit(snap.precision, rest, snap)) for snap in possible)

    def is_new_parameter(self, ref: Ref) -> bool:
        return self.graph[ref].phase == "update" and self.graph[ref].before is not None

    def idle_value(self, ref: Ref) -> Any:
        """What costs no work to write for an array: the old weights for new ones, and otherwise 0."""
        old = self.graph[ref].before
        return self.values.array(old) if old and self.is_new_parameter(ref) else 0.0

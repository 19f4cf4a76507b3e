"""The search for what gave the wrong numbers on a sheet: a neighbouring scenario, mistakes, or slips.

Some wrong formula or other comes near almost any number. So each account needs evidence, and the more so the
more ways there are of choosing it.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..engine.array_helpers import quietly
from ..graph.edits import Edit, Mistake
from ..graph.expressions import Ref
from ..graph.values import Values
from ..models.slips import SLIPS, Slip
from .answers import Answers
from .conventions import distance
from .exercise import Exercise
from .kindest_reading import KindestReading
from .method_fit import Fit, Place
from .precision import Habit

# Digits of evidence: to name a mistake, to be sure of it, and to name it beside a slip or another mistake.
ALONE, SURE, BESIDE = 0.5, 2, 2.5
# The odds that a slip must beat: where slips leave nothing unexplained, and among other wrong numbers.
SLIP, SLIP_AMONG_OTHERS = 15, 1000
MOST_FOR_PAIRS = 1000  # parameters; there are thousands of pairs to try
MOST_SLIPS = 12  # more wrong numbers than this are no slips of the pen


class Account(NamedTuple):
    suspect: Edit
    fit: Fit  # of the sheet, under this mistake
    evidence: float
    slip: tuple[Place, str] | None = None
    second: "Account | None" = None  # another mistake, for the wrong numbers that are left


class Diagnosis(KindestReading):
    @quietly
    def __init__(self, exercise: Exercise, handed_in: Answers, explain: bool = True) -> None:
        super().__init__(exercise, handed_in)
        self.accounts: list[Account] = []
        self.neighbours: list[str] = []
        self.slips: dict[Place, str] = {}
        if self.fit.misses and explain:
            self.explain()
        elif explain:
            self.look_closer()

    def look_closer(self) -> None:
        """Ranges can grow wide. If answers pass that are off by a third, a far nearer mistake is likelier."""
        fit, truth = self.fit, self.values
        far = {
            ref: np.abs(g.value - truth.array(ref)) > 10 * g.unit + 0.3 * np.abs(g.value)
            for ref, g in fit.answers.items()
        }
        if sum(int(mask.sum()) for mask in far.values()) < 2:
            return
        near = distance(fit.answers, truth) / 20
        for suspect in self.exercise.mistakes:
            rival = truth.edited(suspect)
            if distance(fit.answers, rival) < near:
                theirs = Fit(rival, fit.answers, fit.habit)
                if not theirs.misses:
                    self.accounts.append(Account(suspect, theirs, ALONE))
        if self.accounts:
            fit.blame(far)

    def is_promising(self, rival: Values, fit: Fit, slips: int = 1) -> bool:
        """A quick test: the rival must come nearer to all the wrong answers, but for a slip."""
        far, evidence = 0, False
        for ref, mask in fit.wrong.items():
            given, truth, theirs = fit.answers[ref], fit.values.array(ref), rival.array(ref)
            room = 0.5 * np.abs(given.value - truth) + 3 * (fit.walk.expected(ref)[1] + given.unit)
            far += int((mask & ~((np.abs(given.value - theirs) <= room) & (theirs != truth))).sum())
            if far > min(slips, fit.count - 1):
                return False
            # A zero or a copied weight is evidence only for a rival that gives exactly that.
            evidence |= (mask & ((given.value != self.idle_value(ref)) | (theirs == given.value))).any()
        return evidence

    def refit(self, rival: Values, fit: Fit) -> Fit:
        """With only a value or two to go on, a rival gets no allowance for a coarser z and a."""
        shown = fit.count > 2 or any(self.graph[ref].phase == "forward" for ref in fit.answers)
        return Fit(rival, fit.answers, fit.habit if shown else Habit(fit.habit.rest, fit.habit.rest))

    def worth_trying(self, fit: Fit, last: Ref) -> Iterator[Edit]:
        """A mistake explains nothing in a value handed in whole and right, or after the `last` wrong one."""
        cleared = {ref for ref, right in fit.right.items() if right.all()}
        cleared |= {part for ref in cleared for part in self.exercise.parts(ref)} - fit.wrong.keys()
        open_ = {ref for ref, place in self.order.items() if place <= self.order[last]} - cleared
        return (suspect for suspect in self.exercise.mistakes if suspect.enters & open_)

    def candidates(self, fit: Fit) -> Iterator[Account]:
        """One form of a mistake is enough, if it fits."""
        fitted = set()
        for suspect in self.worth_trying(fit, [*fit.wrong][-1]):
            if suspect.mistake.id in fitted:
                continue
            rival = fit.values.edited(suspect)
            if self.is_promising(rival, fit):
                theirs = self.refit(rival, fit)
                yield Account(suspect, theirs, fit.evidence(theirs) if theirs.count <= 1 else 0)
                if not theirs.misses:
                    fitted.add(suspect.mistake.id)

    def kinds_of_account(self, fits: list[Fit]) -> Iterator[list[tuple[Fit, Account]]]:
        """Each kind of account, the simplest first."""
        found = [(fit, account) for fit in fits for account in self.candidates(fit)]
        yield [(fit, e) for fit, e in found if not e.fit.misses and e.evidence >= ALONE]
        if self.neighbours:
            return
        with_a_slip = []
        for fit, e in found:
            if e.fit.count == 1 < fit.count and e.evidence >= BESIDE:
                place = next(e.fit.places())
                id = e.fit.slip(place, SLIP)
                if id:
                    with_a_slip.append((fit, e._replace(slip=(place, id))))
        yield with_a_slip
        yield [(self.fit, e) for e in self.reproducing_a_lone_value()]
        yield [(self.fit, e) for e in self.pairs()]

    def explain(self) -> None:
        fits = [fit for fit in self.fits if fit.count]
        if not fits:
            return
        for words, rival, shows_in in self.exercise.neighbours:
            if shows_in and shows_in in self.fit.right and self.fit.right[shows_in].all():
                continue
            if any(
                self.is_promising(rival, fit, slips=0) and not self.refit(rival, fit).misses for fit in fits
            ):
                self.neighbours.append(words)
        best = next(filter(None, self.kinds_of_account(fits)), None)
        if best:
            best.sort(key=lambda pair: round(distance(pair[0].answers, pair[1].fit.values), 9))
            self.fit, self.accounts = best[0][0], [e for _, e in best]
        if best and self.accounts[0].slip:
            self.slips = dict([self.accounts[0].slip])
        elif not self.neighbours and self.fit.count <= (1 if best else MOST_SLIPS):
            self.slips = self.slips_at(SLIP)
            if len(self.slips) < self.fit.count:
                self.slips = self.slips_at(SLIP_AMONG_OTHERS)

    def slips_at(self, odds: float) -> dict[Place, str]:
        found = {place: self.fit.slip(place, odds) for place in self.fit.places()}
        return {place: id for place, id in found.items() if id}

    def reproducing_a_lone_value(self) -> Iterator[Account]:
        """Mistakes that reproduce a sheet's only wrong value to six digits, which chance does not do."""
        if self.fit.count != 1:
            return
        ref, at = next(self.fit.places())
        given = self.fit.answers[ref]
        for suspect in self.exercise.mistakes if given.figures[at] >= 6 else ():
            rival = self.values.edited(suspect)
            if abs(given.value[at] - rival.array(ref)[at]) <= 2 * given.unit[at]:
                yield Account(suspect, Fit(rival, {}, self.fit.habit), 6)

    @cached_property
    @quietly
    def leads(self) -> list[Account]:
        """Mistakes that give the first wrong array, though wrong numbers remain after it."""
        fit, found = self.fit, []
        if len(fit.wrong) < 2 or self.exercise.size > MOST_FOR_PAIRS * self.values.m:
            return []
        first = next(iter(fit.wrong))
        early = {ref: given for ref, given in fit.answers.items() if self.order[ref] <= self.order[first]}
        so_far = Fit(self.values, early, fit.habit)
        for suspect in self.worth_trying(fit, first):
            rival = self.values.edited(suspect)
            if self.is_promising(rival, so_far, slips=0):
                theirs = Fit(rival, fit.answers, fit.habit)
                if theirs.count and not theirs.wrong.keys() & early.keys():
                    found.append(Account(suspect, theirs, fit.evidence(theirs)))
        return sorted((e for e in found if e.evidence >= BESIDE), key=lambda e: e.fit.count)

    def pairs(self) -> Iterator[Account]:
        """A lead, and another mistake that then gives all the rest."""
        for lead in self.leads[:4]:
            for e in self.candidates(lead.fit):
                if (
                    not e.fit.misses
                    and e.evidence >= BESIDE
                    and e.suspect.mistake is not lead.suspect.mistake
                ):
                    yield lead._replace(second=e)

    def add_neighbours(self, neighbours: list[str]) -> None:
        """Note more scenarios for which the work is right. It then needs no slip to explain it."""
        if neighbours:
            self.neighbours += neighbours
            self.slips = {}

    @property
    def is_sure(self) -> bool:
        """Whether the best account, if there is one, is too good a match to be chance."""
        return not self.accounts or self.accounts[0].evidence >= SURE

    @property
    def named(self) -> list[Mistake | Slip]:
        """Every mistake that fits, best first; then those that would be a second one, and the slips."""
        seconds = (e.second for e in self.accounts if e.second)
        found: list[Mistake | Slip] = [e.suspect.mistake for e in (*self.accounts, *seconds)]
        found += [SLIPS[id] for id in self.slips.values()]
        return list({entry.id: entry for entry in found}.values())

    @property
    def mistakes(self) -> list[str]:
        return [entry.id for entry in self.named]

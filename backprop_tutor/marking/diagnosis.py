"""The search for what gave the wrong numbers on a sheet: a neighbouring scenario, mistakes, or slips.

Some wrong formula or other comes near almost any number. So each account needs evidence, and the more so the
more ways there are of choosing it.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..engine.arrays import quietly
from ..formulas.expressions import Ref
from ..formulas.planting import Mistake
from ..formulas.slips import SLIPS, Slip
from ..lesson.view import View
from .answers import Answers
from .conventions import differs_at_once, distance, neighbours
from .fit import Fit, Place
from .precision import FORWARD, Habit
from .reading import Reading
from .suspects import Suspect, suspected, suspects

# Digits of evidence: to name a mistake, to be sure of it, and to name it beside a slip or another mistake.
ALONE, SURE, BESIDE = 0.5, 2, 2.5
# The odds that a slip must beat: where slips leave nothing unexplained, and among other wrong numbers.
SLIP, SLIP_AMONG_OTHERS = 15, 1000
MOST_FOR_PAIRS = 1000  # parameters; there are thousands of pairs to try
MOST_SLIPS = 12  # more wrong numbers than this are no slips of the pen
# Values that matter only through one other, and so are cleared with it.
PARTS = {
    "loss": ["losses"],
    "delta": ["da", "slope"],
    **{d: [f"{d}_example", f"{d}_sum"] for d in ("dW", "db")},
}


class Explanation(NamedTuple):
    suspect: Suspect
    fit: Fit  # of the sheet, under this mistake
    evidence: float
    slip: tuple[Place, str] | None = None
    second: "Explanation | None" = None  # another mistake, for the wrong numbers that are left


class Diagnosis(Reading):
    @quietly
    def __init__(self, v: View, handed_in: Answers, explain: bool = True) -> None:
        super().__init__(v, handed_in)
        self.explanations: list[Explanation] = []
        self.neighbours: list[str] = []
        self.slips: dict[Place, str] = {}
        if self.fit.misses and explain:
            self.explain()
        elif explain:
            self.look_closer()

    def look_closer(self) -> None:
        """Ranges can grow wide. If answers pass that are off by a third, a far nearer mistake is likelier."""
        fit, v = self.fit, self.v
        far = {
            ref: np.abs(g.value - v.values.array(ref)) > 10 * g.unit + 0.3 * np.abs(g.value)
            for ref, g in fit.answers.items()
        }
        if sum(int(mask.sum()) for mask in far.values()) < 2:
            return
        near = distance(fit.answers, v.values) / 20
        for suspect in suspects(v.network):
            rival = suspected(v, suspect)
            if (
                distance(fit.answers, rival.values) < near
                and not (theirs := Fit(rival, fit.answers, fit.habit)).misses
            ):
                self.explanations.append(Explanation(suspect, theirs, ALONE))
        if self.explanations:
            fit.blame(far)

    def is_promising(self, rival: View, fit: Fit, slips: int = 1) -> bool:
        """A quick test: the rival must come nearer to all the wrong answers, but for a slip."""
        far, evidence = 0, False
        for ref, mask in fit.wrong.items():
            given, truth, theirs = fit.answers[ref], fit.v.values.array(ref), rival.values.array(ref)
            room = 0.5 * np.abs(given.value - truth) + 3 * (fit.walk.expected(ref)[1] + given.unit)
            far += int((mask & ~((np.abs(given.value - theirs) <= room) & (theirs != truth))).sum())
            if far > min(slips, fit.count - 1):
                return False
            # A zero or a copied weight is evidence only for a rival that gives exactly that.
            evidence |= (mask & ((given.value != self.idle_value(ref)) | (theirs == given.value))).any()
        return evidence

    def refit(self, rival: View, fit: Fit) -> Fit:
        """With only a value or two to go on, a rival gets no allowance for a coarser z and a."""
        shown = fit.count > 2 or any(ref.kind in FORWARD for ref in fit.answers)
        return Fit(rival, fit.answers, fit.habit if shown else Habit(fit.habit.rest, fit.habit.rest))

    def worth_trying(self, fit: Fit, last: Ref) -> Iterator[Suspect]:
        """A mistake explains nothing in a value handed in whole and right, or after the `last` wrong one."""
        cleared = {ref for ref, right in fit.right.items() if right.all()}
        cleared |= {ref.of(kind) for ref in cleared for kind in PARTS.get(ref.kind, ())} - fit.wrong.keys()
        open_ = {ref for ref, place in self.order.items() if place <= self.order[last]} - cleared
        return (suspect for suspect in suspects(fit.v.network) if suspect.replaces & open_)

    def candidates(self, fit: Fit) -> Iterator[Explanation]:
        """One form of a mistake is enough, if it fits."""
        fitted = set()
        for suspect in self.worth_trying(fit, [*fit.wrong][-1]):
            if suspect.mistake.id not in fitted and self.is_promising(
                rival := suspected(fit.v, suspect), fit
            ):
                theirs = self.refit(rival, fit)
                yield Explanation(suspect, theirs, fit.evidence(theirs) if theirs.count <= 1 else 0)
                if not theirs.misses:
                    fitted.add(suspect.mistake.id)

    def accounts(self, fits: list[Fit]) -> Iterator[list[tuple[Fit, Explanation]]]:
        """Each kind of account, the simplest first."""
        found = [(fit, explanation) for fit in fits for explanation in self.candidates(fit)]
        yield [(fit, e) for fit, e in found if not e.fit.misses and e.evidence >= ALONE]
        if self.neighbours:
            return
        slipped = ((fit, e, next(e.fit.places())) for fit, e in found if e.fit.count == 1 < fit.count)
        yield [
            (fit, e._replace(slip=(place, id)))
            for fit, e, place in slipped
            if e.evidence >= BESIDE and (id := e.fit.slip(place, SLIP))
        ]
        yield [(self.fit, e) for e in self.reproducing_a_lone_value()]
        yield [(self.fit, e) for e in self.pairs()]

    def explain(self) -> None:
        v, fits = self.v, [fit for fit in self.fits if fit.count]
        if not fits:
            return
        first = self.fit.right.get(Ref("a", 1))
        for words, rival in v.kept(neighbours):
            if first is not None and first.all() and differs_at_once(rival, v):
                continue
            if any(
                self.is_promising(rival, fit, slips=0) and not self.refit(rival, fit).misses for fit in fits
            ):
                self.neighbours.append(words)
        if best := next(filter(None, self.accounts(fits)), None):
            best.sort(key=lambda pair: round(distance(pair[0].answers, pair[1].fit.v.values), 9))
            self.fit, self.explanations = best[0][0], [e for _, e in best]
        if best and (slip := self.explanations[0].slip):
            self.slips = dict([slip])
        elif not self.neighbours and self.fit.count <= (1 if best else MOST_SLIPS):
            self.slips = self.slips_at(SLIP)
            if len(self.slips) < self.fit.count:
                self.slips = self.slips_at(SLIP_AMONG_OTHERS)

    def slips_at(self, odds: float) -> dict[Place, str]:
        return {place: id for place in self.fit.places() if (id := self.fit.slip(place, odds))}

    def reproducing_a_lone_value(self) -> Iterator[Explanation]:
        """Six digits do not agree by chance, even if the rest of the sheet is right."""
        if self.fit.count != 1:
            return
        ref, at = next(self.fit.places())
        given = self.fit.answers[ref]
        for suspect in suspects(self.v.network) if given.figures[at] >= 6 else ():
            rival = suspected(self.v, suspect)
            if abs(given.value[at] - rival.values.array(ref)[at]) <= 2 * given.unit[at]:
                yield Explanation(suspect, Fit(rival, {}, self.fit.habit), 6)

    @cached_property
    @quietly
    def leads(self) -> list[Explanation]:
        """Mistakes that give the first wrong array, though wrong numbers remain after it."""
        fit, found = self.fit, []
        if len(fit.wrong) < 2 or self.v.network.size > MOST_FOR_PAIRS:
            return []
        first = next(iter(fit.wrong))
        early = {ref: given for ref, given in fit.answers.items() if self.order[ref] <= self.order[first]}
        so_far = Fit(self.v, early, fit.habit)
        for suspect in self.worth_trying(fit, first):
            if self.is_promising(rival := suspected(self.v, suspect), so_far, slips=0):
                theirs = Fit(rival, fit.answers, fit.habit)
                if theirs.count and not theirs.wrong.keys() & early.keys():
                    found.append(Explanation(suspect, theirs, fit.evidence(theirs)))
        return sorted((e for e in found if e.evidence >= BESIDE), key=lambda e: e.fit.count)

    def pairs(self) -> Iterator[Explanation]:
        """A lead, and another mistake that then gives all the rest."""
        for lead in self.leads[:4]:
            for e in self.candidates(lead.fit):
                if (
                    not e.fit.misses
                    and e.evidence >= BESIDE
                    and e.suspect.mistake is not lead.suspect.mistake
                ):
                    yield lead._replace(second=e)

    @property
    def named(self) -> list[Mistake | Slip]:
        """Every mistake that fits, best first; then those that would be a second one, and the slips."""
        seconds = (e.second for e in self.explanations if e.second)
        found: list[Mistake | Slip] = [e.suspect.mistake for e in (*self.explanations, *seconds)]
        found += [SLIPS[id] for id in self.slips.values()]
        return list({entry.id: entry for entry in found}.values())

    @property
    def mistakes(self) -> list[str]:
        return [entry.id for entry in self.named]

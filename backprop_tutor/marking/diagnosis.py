"""The search for an account of a sheet: innocent ones first, then neighbours, mistakes and slips."""

from collections.abc import Iterator
from itertools import product
from math import log10
from typing import Any, NamedTuple

import numpy as np

from ..engine.arrays import quietly
from ..formulas.expressions import Ref
from ..formulas.kinds import in_order
from ..lesson.view import View
from .answers import Answers
from .conventions import by_convention, differs_at_once, distance, neighbours
from .fit import Fit, Place, only_slip
from .rounding import FORWARD, Precision, Snap, precisions
from .suspects import Suspect, suspected, suspects

MOST_SLIPS = 12  # more wrong numbers than this are no slips of the pen


def snaps(precision: Precision) -> Iterator[Snap]:
    """Learners who keep z and a to far fewer digits than the rest."""
    decimals = round(-log10(precision.unit))
    coarse = [Precision(10.0**-d, None) for d in dict.fromkeys((2, 3, decimals - 2)) if 2 <= d < decimals]
    coarse += [Precision(1e-300, figures) for figures in (3, 4) if figures < (precision.figures or 0)]
    return (Snap(*habit) for habit in product(coarse, (False, True), ("a", "za", "za·")))


class Explanation(NamedTuple):
    suspect: Suspect
    fit: Fit
    slip: tuple[Place, str] | None = None


class Diagnosis:
    @quietly
    def __init__(self, v: View, handed_in: Answers, explain: bool = True) -> None:
        self.v, self.order = v, {ref: k for k, ref in enumerate(in_order(v.network))}
        self.explanations: list[Explanation] = []
        self.neighbours: list[str] = []
        self.slips: dict[Place, str] = {}
        handed_in = self.taking_zeros_seriously(handed_in)
        self.fits = [self.fit_of(handed_in)]
        if self.fits[0].misses and (other := by_convention(v, handed_in)) is not handed_in:
            self.fits.append(self.fit_of(other))
        self.fit = next((fit for fit in self.trials() if not fit.misses), None) or min(
            self.fits, key=lambda fit: fit.count
        )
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
                and not (theirs := Fit(rival, fit.answers, fit.precision)).misses
            ):
                self.explanations.append(Explanation(suspect, theirs))
        if self.explanations:
            fit.blame(far)

    def fit_of(self, answers: Answers) -> Fit:
        ordered = dict(sorted(answers.items(), key=lambda item: self.order[item[0]]))
        return Fit(self.v, ordered, precisions(ordered, self.v.values))

    def taking_zeros_seriously(self, answers: Answers) -> Answers:
        """A bare 0 is only too coarse, unless the learner went on to compute with it."""
        truth = self.v.values.array
        if not any(
            ((given.value == 0) & (given.unit > 0.05) & (truth(ref) != 0)).any()
            for ref, given in answers.items()
        ):
            return answers
        unit = precisions(answers, self.v.values)[0].unit
        sharp = {
            ref: g._replace(unit=np.where(g.value == 0, np.minimum(g.unit, unit), g.unit))
            for ref, g in answers.items()
        }
        strict, lenient = self.fit_of(sharp), self.fit_of(answers)
        used = any(
            (lenient.right[ref] & ~strict.right[ref] & (g.value != 0)).any() for ref, g in answers.items()
        )
        return sharp if used else answers

    def trials(self) -> Iterator[Fit]:
        """Every innocent reading, before anyone is blamed."""
        yield from self.fits
        fit = min(self.fits, key=lambda fit: fit.misses)
        given, rest = fit.answers, fit.precision[1]
        if all(Ref("a", l) in given and given[Ref("a", l)].answered.all() for l in self.v.network.layers):
            return
        typed = [(ref.kind, g.value) for ref, g in given.items() if ref.kind in FORWARD]
        possible = [
            snap
            for snap in snaps(rest)
            if not any((abs(snap.apply(k, x) - x) > 1e-9).any() for k, x in typed)
        ]
        if possible and not Fit(self.v, given, (Precision(0.01, 3), rest)).misses:
            yield from (Fit(self.v, given, (snap.precision, rest), snap) for snap in possible)

    def is_promising(self, rival: View, fit: Fit, slips: int = 1) -> bool:
        """A quick test: the rival must come nearer to all the wrong answers, but for a slip."""
        far, evidence = 0, False
        for ref, mask in fit.wrong.items():
            given, truth, theirs = fit.answers[ref], self.v.values.array(ref), rival.values.array(ref)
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
        return Fit(rival, fit.answers, fit.precision if shown else (fit.precision[1],) * 2)

    def idle_value(self, ref: Ref) -> Any:
        """What costs no work to write: the old weight for a new one, and otherwise 0."""
        is_new = ref.kind in ("W_new", "b_new")
        return self.v.values.array(ref.of(ref.kind[0]))[tuple(map(int, ref.index))] if is_new else 0.0

    def worth_trying(self, fit: Fit) -> Iterator[Suspect]:
        """A mistake explains nothing in a value handed in whole and right, or after the last wrong one."""
        last = max(self.order[ref] for ref, mask in fit.wrong.items() if mask.any())
        cleared = {ref for ref, right in fit.right.items() if right.all()}
        open_ = {ref for ref, place in self.order.items() if place <= last} - cleared
        return (suspect for suspect in suspects(self.v.network) if suspect.replaces & open_)

    def candidates(self, fit: Fit) -> Iterator[Explanation]:
        """One form of a mistake is enough, if it fits."""
        fitted = set()
        for suspect in self.worth_trying(fit):
            if suspect.mistake.id not in fitted and self.is_promising(
                rival := suspected(self.v, suspect), fit
            ):
                yield (found := Explanation(suspect, self.refit(rival, fit)))
                if not found.fit.misses:
                    fitted.add(suspect.mistake.id)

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
        found = [(fit, explanation) for fit in fits for explanation in self.candidates(fit)]
        whole = [(fit, e) for fit, e in found if not e.fit.misses]
        if not whole and not self.neighbours:
            whole = [
                (fit, e._replace(slip=slip))
                for fit, e in found
                if fit.count > 1 and (slip := only_slip(e.fit))
            ]
            whole = whole or [(self.fit, e) for e in self.reproducing_a_lone_value()]
        whole.sort(key=lambda pair: round(distance(pair[0].answers, pair[1].fit.v.values), 9))
        if whole:
            self.fit, self.explanations = whole[0][0], [e for _, e in whole]
        if whole and (slip := self.explanations[0].slip):
            self.slips = dict([slip])
        elif not self.neighbours and self.fit.count <= (1 if whole else MOST_SLIPS):
            self.slips = {place: id for place in self.fit.places() if (id := self.fit.slip(place))}

    def reproducing_a_lone_value(self) -> Iterator[Explanation]:
        """Six digits do not agree by chance, even if the rest of the sheet is right."""
        if self.fit.count != 1:
            return
        ref, at = next(self.fit.places())
        given = self.fit.answers[ref]
        for suspect in suspects(self.v.network) if given.figures[at] >= 6 else ():
            rival = suspected(self.v, suspect)
            if abs(given.value[at] - rival.values.array(ref)[at]) <= 2 * given.unit[at]:
                yield Explanation(suspect, Fit(rival, {}, self.fit.precision))

    @property
    def mistakes(self) -> list[str]:
        """Every one that fits, best first."""
        return list(dict.fromkeys([*(e.suspect.mistake.id for e in self.explanations), *self.slips.values()]))

"""A verdict for each answer, and the mistakes that would explain the wrong ones."""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import product
from math import log10
from typing import Any, NamedTuple

import numpy as np

from ..engine.arrays import Array, quietly
from ..engine.network import Network
from ..formulas.expressions import Ref
from ..formulas.kinds import KINDS, SHARES, in_order
from ..formulas.mistakes import CATALOGUE, SLIPS, Mistake
from ..lesson.view import View
from .answers import Answers
from .conventions import by_convention, distance, neighbours
from .rounding import FORWARD, Precision, Snap, Walk, precisions, rounds_to

Place = tuple[Ref, tuple[int, ...]]  # an array, and a position in it
MOST_SLIPS = 12  # more wrong numbers than this are no slips of the pen


class Suspect(NamedTuple):
    """One form of one mistake, made in some layers."""

    mistake: Mistake
    layers: tuple[int, ...]
    network: Network

    @property
    def replaces(self) -> list[Ref]:
        return [Ref(kind, l) for l in self.layers for kind in self.network.layers[l].definitions]


@lru_cache(maxsize=8)
def suspects(network: Network) -> list[Suspect]:
    """Every mistake in all the layers that allow it, and in each one alone."""
    found = []
    for mistake in CATALOGUE:
        for form in range(len(mistake.forms)):
            every = tuple(mistake.layers(network, form))
            alone = [(l,) for l in every] if len(every) <= 12 else [every[:1], every[-1:]]
            found += [
                Suspect(mistake, layers, mistake.plant(network, form, layers))
                for layers in dict.fromkeys([every, *alone])
                if layers
            ]
    return found


def no_rivals(v: View) -> dict[Network, View]:
    return {}


def suspected(v: View, suspect: Suspect) -> View:
    """Kept with the view, so that a class's sheets share the work."""
    rivals: dict[Network, View] = v.kept(no_rivals)
    if suspect.network not in rivals:
        rivals[suspect.network] = v.under(suspect.network)
    return rivals[suspect.network]


class Fit:
    """How well one way of computing accounts for one reading of the answers."""

    def __init__(
        self, v: View, answers: Answers, precision: tuple[Precision, Precision], snap: Snap | None = None
    ) -> None:
        self.v, self.answers, self.precision, self.snap = v, answers, precision, snap
        self.exact = {ref: rounds_to(given, v.values.array(ref)) for ref, given in answers.items()}
        self.right = self.exact
        if any((given.answered & ~self.exact[ref]).any() for ref, given in answers.items()):
            self.right = {ref: self.exact[ref] | self.walk.fits[ref] for ref in answers}
        self.misses = sum(int((given.answered & ~self.right[ref]).sum()) for ref, given in answers.items())

    @cached_property
    def walk(self) -> Walk:
        return Walk(self.v.values, self.answers, self.precision, snap=self.snap)

    @cached_property
    def following(self) -> Walk:
        return Walk(self.v.values, self.answers, self.precision, follow=True, snap=self.snap)

    @cached_property
    def wrong(self) -> dict[Ref, Array]:
        """Neither right, nor right given the learner's own earlier values."""
        missed = {ref: given.answered & ~self.right[ref] for ref, given in self.answers.items()}
        return {ref: mask & ~self.following.fits[ref] for ref, mask in missed.items() if mask.any()}

    @cached_property
    def count(self) -> int:
        return sum(int(mask.sum()) for mask in self.wrong.values())

    def places(self) -> Iterator[Place]:
        return ((ref, tuple(at)) for ref, mask in self.wrong.items() for at in np.argwhere(mask).tolist())

    def slip(self, place: Place) -> str | None:
        ref, at = place
        value, unit = float(self.answers[ref].value[at]), float(self.answers[ref].unit[at])
        if not (value and unit) or abs(value) > 1e15:
            return None
        text, slack = (
            f"{value:.{max(0, round(-log10(unit)))}f}",
            self.precision[ref.kind not in FORWARD].slack,
        )
        for slip in SLIPS.values():
            for meant in slip.meant(text):
                for mid, radius in (self.walk.expected[ref], self.following.expected[ref]):
                    room = radius[at] + max(unit * abs(meant / value), min(unit, slack(meant)))
                    if abs(meant - mid[at]) <= room < abs(meant) / 4:
                        return slip.id
        return None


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


class Judgement:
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
            snap for snap in snaps(rest) if not any((abs(snap(k, x) - x) > 1e-9).any() for k, x in typed)
        ]
        if possible and not Fit(self.v, given, (Precision(0.01, 3), rest)).misses:
            yield from (Fit(self.v, given, (snap.precision, rest), snap) for snap in possible)

    def is_promising(self, rival: View, fit: Fit) -> bool:
        """A quick test: the rival must come nearer to all the wrong answers but one."""
        far = 0
        for ref, mask in fit.wrong.items():
            given, truth, theirs = fit.answers[ref], self.v.values.array(ref), rival.values.array(ref)
            room = 0.5 * np.abs(given.value - truth) + 3 * (fit.walk.expected[ref][1] + given.unit)
            far += int((mask & ~((np.abs(given.value - theirs) <= room) & (theirs != truth))).sum())
            if far > min(1, fit.count - 1):
                return False
        return True

    def could_be(self, suspect: Suspect, fit: Fit) -> bool:
        """A mistake in a value that was handed in whole, and right, explains nothing."""
        last = max(self.order[ref] for ref, mask in fit.wrong.items() if mask.any())
        cleared = {ref for ref, given in fit.answers.items() if fit.right[ref].all()}
        return any(ref not in cleared and self.order.get(ref, last + 1) <= last for ref in suspect.replaces)

    def explain(self) -> None:
        v, fits = self.v, [fit for fit in self.fits if fit.count]
        if not fits:
            return
        for words, rival in v.kept(neighbours):
            if any(
                self.is_promising(rival, fit) and not Fit(rival, fit.answers, fit.precision).misses
                for fit in fits
            ):
                self.neighbours.append(words)
        found = [
            (fit, Explanation(suspect, Fit(rival, fit.answers, fit.precision)))
            for fit in fits
            for suspect in suspects(v.network)
            if self.could_be(suspect, fit) and self.is_promising(rival := suspected(v, suspect), fit)
        ]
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

    def idle_value(self, ref: Ref) -> Any:
        """What costs no work to write: the old weight for a new one, and otherwise 0."""
        return self.v.values.array(ref.of(ref.kind[0]))[ref.index] if ref.kind in ("W_new", "b_new") else 0.0  # type: ignore[index]

    def is_idle(self, ref: Ref) -> Array:
        return rounds_to(self.fit.answers[ref], self.idle_value(ref)) & (
            np.abs(self.fit.answers[ref].value - self.idle_value(ref)) <= self.fit.answers[ref].unit / 1.99
        )

    @cached_property
    @quietly
    def verdicts(self) -> dict[Ref, Array]:
        fit, found = self.fit, {}
        for ref, given in fit.answers.items():
            truth, wrong = self.v.values.array(ref), fit.wrong.get(ref, False)
            is_true = np.abs(given.value - truth) <= 1e-12 * np.abs(truth) + 1e-15
            whole_number = (given.unit >= 1) & (np.abs(truth) < 2) & (np.abs(given.value - truth) > 0.05)
            verdict = np.select(
                [
                    ~given.answered,
                    wrong & np.array(True),
                    ~fit.right[ref],
                    (self.is_idle(ref) | whole_number) & ~is_true,
                    np.full(truth.shape, bool(given.notes)),
                    fit.exact[ref],
                ],
                [
                    "",
                    "mistake" if self.explanations else "unexplained",
                    "follows",
                    "too-coarse",
                    "convention",
                    "correct",
                ],
                "rounding",
            )
            found[ref] = verdict.astype(object)
        for ref, at in self.slips:
            found[ref][at] = "mistake"
        return found

    @cached_property
    def earned(self) -> dict[Ref, Array]:
        """By the name handed in. Zeros and unchanged weights earn credit only beside real work."""
        found, real = {}, False
        for ref, verdict in self.verdicts.items():
            given, idle = self.fit.answers[ref], self.is_idle(ref)
            right, follows = (
                (verdict == "correct") | (verdict == "rounding") | (verdict == "convention"),
                verdict == "follows",
            )
            real |= ((right | follows) & ~idle).any()
            # A result may be too small to show at the digits asked for. One that is 0 only because δ was, is no work.
            as_asked = given.unit < 1.001 * 10.0**-self.v.scenario.quiz_digits
            if (follows & idle).any():
                follows &= ~idle | as_asked & (self.fit.following.expected[ref][0] != self.idle_value(ref))
            found[given.origin] = right | follows | (verdict == "too-coarse") & as_asked
        return found if real else {}

    @property
    def copies_the_weights(self) -> bool:
        """Is every new weight the old one, though the learner's own digits would show the update?"""
        new = [ref for ref in self.fit.answers if ref.kind in ("W_new", "b_new")]
        unit = min((float(np.nanmin(given.unit)) for given in self.fit.answers.values()), default=1)
        copied = all((self.is_idle(ref) | ~self.fit.answers[ref].answered).all() for ref in new)
        visible = sum(
            int(
                (
                    self.fit.answers[ref].answered
                    & (np.abs(self.v.values.array(ref) - self.idle_value(ref)) > 5 * unit)
                ).sum()
            )
            for ref in new
        )
        return copied and visible > 1

    @property
    def passed(self) -> bool:
        return bool(self.earned) and not self.fit.misses and not self.copies_the_weights

    def entry(self, place: Place) -> Ref:
        ref, at = place
        if KINDS[ref.kind].per_example and ref.kind not in SHARES:
            return Ref(ref.kind, ref.layer, at[1:], "e" if at[0] == self.v.focus else at[0])
        return ref.at(*at)

    @property
    def first_wrong(self) -> Place | None:
        missed = (
            (ref, tuple(at))
            for ref, verdict in self.verdicts.items()
            for at in np.argwhere(verdict == "follows").tolist()
        )
        return next(self.fit.places(), None) or next(missed, None) if self.fit.misses else None

    def points(self, asked: Sequence[Ref]) -> int:
        """How many of these entries have earned their credit."""
        return sum(
            bool(self.earned[key][position_of(self.v, ref)])
            for ref in asked
            if (key := Ref(ref.kind, ref.layer)) in self.earned
        )


def position_of(v: View, ref: Ref) -> tuple[int, ...]:
    example = [ref.example if isinstance(ref.example, int) else v.focus] * (
        KINDS[ref.kind].per_example and ref.kind not in SHARES
    )
    return (*example, *map(int, ref.index))


def only_slip(fit: Fit) -> tuple[Place, str] | None:
    """The one wrong number that is left under a mistake, if a slip explains it."""
    if fit.count != 1:
        return None
    place = next(fit.places())
    return (place, id) if (id := fit.slip(place)) else None

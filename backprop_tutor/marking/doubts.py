"""How far a sheet's numbers bear out a name, and what is left to go on without one."""

from collections.abc import Iterator

import numpy as np

from ..document import Block, note, say
from ..formulas.expressions import Ref
from ..formulas.kinds import KINDS, in_order
from ..formulas.printing import Span
from .diagnosis import SURE
from .fit import Fit, Place
from .judging import Judgement
from .precision import COARSEST

UNNAMED = "No known mistake fits all these numbers."


def is_sure(j: Judgement) -> bool:
    return not j.explanations or j.explanations[0].evidence >= SURE


def namesake(j: Judgement, ref: Ref) -> Ref | None:
    """Another value whose numbers these wrong ones are, to three digits or more in all."""
    given, wrong = j.fit.answers[ref], j.fit.wrong.get(ref)
    if wrong is None or given.figures[wrong].sum() < 3:
        return None
    for other in in_order(j.v.network):
        truth = j.v.values.array(other)
        alike = KINDS[other.kind].letters == KINDS[ref.kind].letters and truth.shape == given.value.shape
        if other != ref and alike and (np.abs(given.value - truth) < 1.5 * given.unit)[wrong].all():
            return other
    return None


def is_near(j: Judgement, place: Place) -> bool:
    ref, at = place
    given, truth = j.fit.answers[ref].value[at], j.v.values.array(ref)[at]
    return bool(abs(given - truth) < 0.1 * abs(truth)) and not Fit(j.v, j.fit.answers, COARSEST).misses


def doubts(j: Judgement, place: Place) -> Iterator[Block]:
    if not is_sure(j):
        yield say(
            "With so few digits this match could be chance. More digits, or the values before it, would "
            "settle it."
        )
    if j.mistakes or j.neighbours:
        return
    if j.leads:
        mistake = j.leads[0].suspect.mistake
        yield note(
            f"{UNNAMED} But the first wrong ones are what ",
            Span(mistake.id, "strong"),
            f" gives: {mistake.story} {mistake.hint}",
        )
    elif other := namesake(j, place[0]):
        meant = other.at(*j.entry(place).index)
        yield note(
            f"{UNNAMED} But yours is the value of ",
            j.v.pen.symbol(meant),
            f", whose name is `{j.v.typed(meant)}`.",
        )
    elif is_near(j, place):
        yield note(
            f"{UNNAMED} The gap is small, and a value or constant that was rounded on the way could cause "
            "it. Work the right line on a calculator, or hand in the values before this one."
        )
    else:
        yield note(f"{UNNAMED} Work the right line on a calculator, and compare its parts with yours.")

"""What can still be said of a wrong answer that no mistake is surely named for."""

from collections.abc import Iterator

import numpy as np

from ..document import Block, note, say
from ..graph.expressions import Ref
from ..marking.method_fit import Fit, Place
from ..marking.precision import COARSEST
from ..marking.verdicts import Judgement
from ..notation.spans import Span

UNNAMED = "No known mistake fits all these numbers."
TELLING_FIGURES = 3  # in all, for answers to be taken for another value's
NEAR = 0.1  # of the true value


def namesake(judgement: Judgement, ref: Ref) -> Ref | None:
    """Another array whose numbers these wrong ones are, if there is one."""
    given, wrong = judgement.fit.answers[ref], judgement.fit.wrong.get(ref)
    if wrong is None or given.figures[wrong].sum() < TELLING_FIGURES:
        return None
    graph = judgement.graph
    for other in graph.computed:
        if other == ref or len(graph[other].shape) != len(graph[ref].shape):
            continue
        truth = judgement.values.array(other)
        if truth.shape == given.value.shape and (np.abs(given.value - truth) < 1.5 * given.unit)[wrong].all():
            return other
    return None


def is_near(judgement: Judgement, place: Place) -> bool:
    """Whether coarser rounding than the sheet shows could have given this answer."""
    ref, at = place
    given, truth = judgement.fit.answers[ref].value[at], judgement.values.array(ref)[at]
    if not abs(given - truth) < NEAR * abs(truth):
        return False
    return not Fit(judgement.values, judgement.fit.answers, COARSEST).misses


def clues(judgement: Judgement, place: Place) -> Iterator[Block]:
    if not judgement.is_sure:
        yield say(
            "With so few digits this match could be chance. More digits, or the values before it, would "
            "settle it."
        )
    if judgement.mistakes or judgement.neighbours:
        return
    if judgement.leads:
        mistake = judgement.leads[0].suspect.mistake
        yield note(
            f"{UNNAMED} But the first wrong ones are what ",
            Span(mistake.id, "strong"),
            f" gives: {mistake.story} {mistake.hint}",
        )
        return
    other = namesake(judgement, place[0])
    if other:
        names, meant = judgement.exercise.names, other.at(*judgement.entry(place).index)
        yield note(
            f"{UNNAMED} But yours is the value of ",
            names.symbol(meant),
            f", whose name is `{names.typed(meant)}`.",
        )
    elif is_near(judgement, place):
        yield note(
            f"{UNNAMED} The gap is small, and a value or constant that was rounded on the way could cause "
            "it. Work the right line on a calculator, or hand in the values before this one."
        )
    else:
        yield note(f"{UNNAMED} Work the right line on a calculator, and compare its parts with yours.")

"""Trying a sheet under other conventions, in case its work is right but written in another way."""

from collections.abc import Callable

import numpy as np

from ..graph.expressions import Ref
from ..graph.values import Values
from .answers import Answers, Given
from .exercise import Exercise

CLEARLY_NEARER = 0.7  # a convention must leave at most this share of the distance


def distance(answers: Answers, truth: Values) -> float:
    """How far the answers lie from the truth, with at most 1 for each."""
    total = 0.0
    for ref, given in answers.items():
        right = truth.array(ref)
        total += np.nansum(np.abs(given.value - right) / (np.abs(given.value) + np.abs(right) + given.unit))
    return total


def changed(
    answers: Answers, chosen: Callable[[Ref], bool], change: Callable[[Given], Given], note: str
) -> Answers:
    """The answers with the chosen arrays changed, and marked with the convention's note."""
    found = dict(answers)
    for ref, given in answers.items():
        if chosen(ref):
            found[ref] = change(given).with_note(note)
    return found


def spoils(before: Answers, after: Answers, truth: Values) -> bool:
    """Whether a plainly right value becomes plainly wrong. Then the convention is not used throughout."""
    for ref in before.keys() & after.keys():
        right, old, new = truth.array(ref), before[ref], after[ref]
        was_right = np.abs(old.value - right) <= np.minimum(2 * old.unit, 0.02 * np.abs(right))
        is_wrong = np.abs(new.value - right) > 5 * new.unit + 0.2 * np.abs(right)
        if (was_right & is_wrong).any():
            return True
    return False


def by_convention(exercise: Exercise, answers: Answers) -> Answers:
    """The answers under whichever conventions bring them nearer to the truth."""
    truth = exercise.values
    best = answers
    for convention in exercise.conventions(answers):
        trial = convention(best)
        after = {ref: given for ref, given in trial.items() if given is not best.get(ref)}
        before = {ref: given for ref, given in best.items() if given is not trial.get(ref)}
        is_nearer = after and distance(after, truth) < CLEARLY_NEARER * distance(before, truth)
        if is_nearer and not spoils(before, after, truth):
            best = trial
    return best

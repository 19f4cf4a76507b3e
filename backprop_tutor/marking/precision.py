"""How a learner rounds, judged from the digits that they typed."""

from collections.abc import Iterator
from itertools import product
from math import log10
from typing import Any, NamedTuple

import numpy as np

from ..engine.array_helpers import Array
from ..graph.quantities import Quantity
from ..graph.values import Values
from .answers import Answers, Given, place_value


def letter_of(quantity: Quantity) -> str:
    """How a Snap knows a value of the forward pass: "a" for an activation, and "z" for any other."""
    return "a" if quantity.role == "activation" else "z"


class Precision(NamedTuple):
    unit: float  # of the last decimal
    figures: float | None  # None where the learner plainly keeps decimals

    def slack(self, values: Any) -> Any:
        figures = place_value(values, self.figures) if self.figures else 1e-12 * np.abs(values)
        return np.maximum(self.unit, figures) * (values != 0)


class Snap(NamedTuple):
    """One exact habit of rounding the forward pass."""

    precision: Precision
    truncates: bool
    rounds: str  # "a", "za", or "za·" for the products too

    def apply(self, letter: str, values: Any) -> Any:
        if letter not in self.rounds:
            return values
        unit = np.maximum(self.precision.slack(values), 1e-300)
        return (np.trunc if self.truncates else np.round)(values / unit * (1 + 1e-12)) * unit


class Habit(NamedTuple):
    """Many learners keep fewer digits of z and a than of the rest."""

    forward: Precision
    rest: Precision
    snap: Snap | None = None
    copied: int | None = None  # the decimals of starting values that were read off a screen

    def of(self, quantity: Quantity) -> Precision:
        return self.forward if quantity.phase == "forward" else self.rest


COARSEST = Habit(Precision(0.01, 2), Precision(0.01, 2))


def rounded_digits(given: Given, truth: Array) -> Array:
    """The unit and the figures of each answer that needed rounding."""
    rounded = (np.abs(given.value - truth) > 1e-13 * np.abs(truth)) & (given.value != 0)
    return np.stack([given.unit[rounded], given.figures[rounded]])


def precision_of(answers: Answers, truth: Values) -> Precision | None:
    by_kind: dict[str, list[Array]] = {}
    for ref, given in answers.items():
        digits = rounded_digits(given, truth.array(ref))
        if digits.size:
            by_kind.setdefault(truth.graph[given.origin].kind, []).append(digits)
    kinds = [np.hstack(arrays) for arrays in by_kind.values()]
    if not kinds:
        return None
    # Dropped zeros only coarsen, so take each kind's finest. Then take the median, against one odd kind.
    finest = sorted(units.min() for units, _ in kinds)
    unit = min(finest[len(finest) // 2], 0.01)
    units, figures = np.hstack(kinds)
    keeps_decimals = np.mean(units == unit) >= 0.7 and np.sum(figures[units == unit] < figures.max()) > 1
    keeps_decimals &= not ((figures == figures.max()) & (units > unit)).any()
    most = sorted(figures.max() for _, figures in kinds)[(len(kinds) - 1) // 2]
    return Precision(float(unit), None if keeps_decimals else max(float(most), 3))


def habit_of(answers: Answers, truth: Values) -> Habit:
    """The habit that the answers show. If no z or a was handed in, they may have had a digit less."""
    of_forward = {ref: given for ref, given in answers.items() if truth.graph[ref].phase == "forward"}
    forward = precision_of(of_forward, truth)
    rest = precision_of({ref: given for ref, given in answers.items() if ref not in of_forward}, truth)
    rest = rest or forward or Precision(1e-15, None)
    coarser = Precision(min(10 * rest.unit, max(rest.unit, 0.01)), rest.figures and max(rest.figures - 1, 3))
    return Habit(forward or coarser, rest)


def two_figures(answers: Answers, truth: Values) -> Habit | None:
    """0.012 alone may be three decimals. Beside 0.53, and with nothing longer, it is two figures."""
    units, figures = np.hstack([rounded_digits(given, truth.array(ref)) for ref, given in answers.items()])
    if len(set(units[figures == 2])) < 2 or figures.max() > 2:
        return None
    precision = Precision(float(units.min()), 2)
    return Habit(precision, precision)


def without_padding(answers: Answers) -> Answers | None:
    """32800 or 823.0 as three figures, where no answer has more. None if no answer may be padded."""
    values = np.abs(np.hstack([given.value[given.answered] for given in answers.values()]))
    if values.max() < 100:
        return None
    for figures in range(3, 7):
        steps = values / np.maximum(place_value(values, figures), 1e-300)
        if np.allclose(steps, steps.round(), rtol=1e-12):
            return {
                ref: g._replace(
                    unit=np.maximum(g.unit, place_value(g.value, figures)),
                    figures=np.minimum(g.figures, figures),
                )
                for ref, g in answers.items()
            }
    return None


def snaps(rest: Precision) -> Iterator[Snap]:
    """Learners who keep z and a to far fewer digits than the rest."""
    decimals = round(-log10(rest.unit))
    coarse = [Precision(10.0**-d, None) for d in dict.fromkeys((2, 3, decimals - 2)) if 2 <= d < decimals]
    coarse += [Precision(1e-300, figures) for figures in (3, 4) if figures < (rest.figures or 0)]
    return (Snap(*habit) for habit in product(coarse, (False, True), ("a", "za", "za·")))

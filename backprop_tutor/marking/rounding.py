"""What a learner who rounds could have got: each value as a midpoint and a radius.

Every intermediate result may be off by one unit in its last place. An accepted answer narrows the range
again, since the learner went on from it.
"""

from collections.abc import Callable, Container, Iterable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..engine.arrays import Array, quietly
from ..formulas.definitions import definition, is_given
from ..formulas.expressions import Bindings, Call, Expr, Num, Op, Ref, Sum, add_up, along, spread
from ..formulas.kinds import SHARES, has_rows
from ..formulas.values import Values, position
from .answers import Answers, Given, place_value

Range = tuple[Any, Any]  # midpoint and radius
FORWARD = ("z", "a", "z_new", "a_new")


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

    def apply(self, kind: str, values: Any) -> Any:
        if kind[0] not in self.rounds:
            return values
        unit = np.maximum(self.precision.slack(values), 1e-300)
        return (np.trunc if self.truncates else np.round)(values / unit * (1 + 1e-12)) * unit


def precision_of(givens: Iterable[tuple[Given, Array]]) -> Precision | None:
    """How the learner rounds, judged by the answers that needed rounding."""
    by_kind: dict[str, list[Array]] = {}
    for given, truth in givens:
        rounded = np.abs(given.value - truth) > 1e-13 * np.abs(truth)
        if (rounded := rounded & (given.value != 0)).any():
            by_kind.setdefault(given.origin.kind, []).append(
                np.stack([given.unit[rounded], given.figures[rounded]])
            )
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


def precisions(answers: Answers, truth: Values) -> tuple[Precision, Precision]:
    """For z and a, and for the rest. If no z or a was handed in, they may have had a digit less."""
    pairs = [(ref.kind in FORWARD, (given, truth.array(ref))) for ref, given in answers.items()]
    forward, rest = (
        precision_of(pair for group, pair in pairs if group == wanted) for wanted in (True, False)
    )
    rest = rest or forward or Precision(1e-15, None)
    return forward or Precision(
        min(10 * rest.unit, max(rest.unit, 0.01)), rest.figures and max(rest.figures - 1, 3)
    ), rest


def rounds_to(given: Given, mid: Any, radius: Any = 0.0) -> Array:
    """Does some value in the range round, or truncate, to the digits typed?"""
    low, high = given.window
    return np.asarray((mid + radius >= low) & (mid - radius <= high))


class Walk:
    """The range of each value, from its definition and the earlier answers, computed when asked for."""

    def __init__(
        self,
        values: Values,
        answers: Answers,
        precision: tuple[Precision, Precision],
        settled: Container[Ref],
        follow: bool = False,
        snap: Snap | None = None,
    ) -> None:
        """`settled` answers are whole and exact. With `follow`, go on from wrong answers too."""
        self.values, self.answers, self.precision, self.settled = values, answers, precision, settled
        self.follow, self.snap = follow, snap
        self.formulas: dict[Ref, tuple[Range, bool]] = {}
        self.onwards: dict[Ref, Range] = {}
        if values.network.n > 10:  # in order, so that a deep network does not recurse deeply
            layers = list(values.network.layers)
            for kind, order in (("a", layers), ("delta", layers[::-1]), ("a_new", layers)):
                for l in order:
                    self.onward(Ref(kind, l))

    def expected(self, ref: Ref) -> Range:
        """What ref's formula may have given, before the learner rounded it."""
        if ref not in self.formulas:
            self.formulas[ref] = self.work_out(ref)
        return self.formulas[ref][0]

    def fits(self, ref: Ref) -> Array:
        return rounds_to(self.answers[ref], *self.expected(ref))

    @quietly
    def work_out(self, ref: Ref) -> tuple[Range, bool]:
        """The range, and whether the formula only copies another value."""
        values, truth, env = self.values, self.values.array(ref), self.values.bindings(ref)
        if has_rows(ref.kind):
            env["e"] = along("e", np.arange(values.case.m))
        expr = definition(values.case, values.lettered(ref))
        mid, radius = self.carry(expr, env, self.precision[ref.kind not in FORWARD])
        everywhere = np.zeros(np.broadcast(0, *env.values()).shape)
        mid, radius = (mid + everywhere).reshape(truth.shape), (radius + everywhere).reshape(truth.shape)
        if not (known := np.isfinite(mid + radius)).all():  # ln of a value that may round to 0: anything goes
            mid, radius = np.where(known, mid, truth), np.where(known, radius, 1e150)
        return (mid, radius), isinstance(expr, Ref | Num)

    def onward(self, ref: Ref) -> Range:
        """What the learner may have gone on with."""
        if ref not in self.onwards:
            if is_given(ref):
                self.onwards[ref] = self.values.array(ref), 0.0
            elif ref in self.settled:
                self.onwards[ref] = self.answers[ref].value, self.answers[ref].unit
            else:
                self.onwards[ref] = self.restarted(ref) if ref in self.answers else self.unseen(ref)
        return self.onwards[ref]

    def unseen(self, ref: Ref) -> Range:
        mid, radius = self.expected(ref)
        if self.snap and ref.kind in FORWARD:
            return through(partial(self.snap.apply, ref.kind), (mid, radius))
        if self.formulas[ref][1]:
            return mid, radius
        return loosened((mid, radius if radius.any() else 0.0), self.precision[ref.kind not in FORWARD])

    def restarted(self, ref: Ref) -> Range:
        """From the digits typed, or from the fuller number behind them."""
        given, (mid, radius), fits = self.answers[ref], self.expected(ref), self.fits(ref)
        low = np.minimum(np.maximum(mid - radius, given.value - given.unit), given.value)
        high = np.maximum(np.minimum(mid + radius, given.value + given.unit), given.value)
        if fits.all():
            return (low + high) / 2, (high - low) / 2
        mid, radius = self.unseen(ref)
        if self.follow:
            slack = np.minimum(given.unit, self.precision[ref.kind not in FORWARD].slack(given.value))
            mid, radius = np.where(given.answered, given.value, mid), np.where(given.answered, slack, radius)
        return np.where(fits, (low + high) / 2, mid), np.where(fits, (high - low) / 2, radius)

    def lookup(self, ref: Ref, env: Bindings, precision: Precision) -> Range:
        where = position(ref, env)
        if ref.kind not in SHARES:
            mid, radius = self.onward(Ref(ref.kind, ref.layer))
            return mid[where], radius[where] if isinstance(radius, np.ndarray) and radius.ndim else radius
        share = self.operand(definition(self.values.case, ref), env, precision)
        if Ref(ref.kind, ref.layer) not in self.answers:
            return share
        own, here = self.onward(Ref(ref.kind, ref.layer)), where[0] == self.values.focus
        return np.where(here, own[0][where[1:]], share[0]), np.where(here, own[1][where[1:]], share[1])

    def operand(self, expr: Expr, env: Bindings, precision: Precision) -> Range:
        """A part of a formula, which may have been written down and rounded."""
        found = self.carry(expr, env, precision)
        rounded = (isinstance(expr, Op) and expr.symbol not in "+−") or (
            isinstance(expr, Call) and expr.symbol != "−"
        )
        if rounded and self.snap and precision is self.precision[0]:
            return through(partial(self.snap.apply, "·"), found)
        return loosened(found, precision) if rounded else found

    def carry(self, expr: Expr, env: Bindings, precision: Precision) -> Range:
        if isinstance(expr, Ref):
            return self.lookup(expr, env, precision)
        if isinstance(expr, Op):
            return combined(
                expr.symbol, self.operand(expr.left, env, precision), self.operand(expr.right, env, precision)
            )
        if isinstance(expr, Call):
            return through(expr.function, self.operand(expr.body, env, precision))
        if isinstance(expr, Sum):
            mid, radius = 0.0, 0.0
            for part in spread(expr, env):
                terms, radii = self.operand(expr.body, part, precision)
                mid = mid + add_up(terms, expr.letter, part)
                radius = radius + (add_up(radii, expr.letter, part) if np.any(radii) else 0.0)
            return mid, radius
        assert isinstance(expr, Num)
        return float(expr.value), 0.0


def loosened(found: Range, precision: Precision) -> Range:
    mid, radius = found
    slack = precision.slack(mid)
    if not isinstance(radius, np.ndarray) and radius == 0:  # rounding leaves a short, exact number alone
        steps = mid / np.maximum(slack, 1e-300)
        slack = slack * (
            (np.abs(steps - np.round(steps)) > 1e-6) | (np.abs(steps) > 1e8) | (np.abs(steps) < 0.5)
        )
        return mid, slack if np.any(slack) else 0.0
    return mid, radius + slack


def through(function: Callable[[Any], Any], argument: Range) -> Range:
    mid, radius = np.asarray(argument[0], float), argument[1]
    if not np.any(radius):
        return function(mid), 0.0
    left, middle, right = function(mid - radius), function(mid), function(mid + radius)
    low, high = np.minimum(np.minimum(left, right), middle), np.maximum(np.maximum(left, right), middle)
    return (low + high) / 2, (high - low) / 2


def combined(symbol: str, left: Range, right: Range) -> Range:
    (a, r), (b, s) = left, right
    if symbol in "+−":
        return a + b if symbol == "+" else a - b, r + s
    if symbol == "^":
        return through(lambda base: base**b, left)
    if symbol == "/":
        b, s = through(lambda divisor: 1 / divisor, right)
        s = np.where(np.abs(right[0]) > right[1], s, np.inf) if np.any(s) else 0.0
    if not (isinstance(r, np.ndarray) or isinstance(s, np.ndarray) or r or s):
        return a * b, 0.0
    return a * b, np.abs(a) * s + (np.abs(b) + s) * r

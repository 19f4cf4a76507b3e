"""A value worked out as on paper: its formula, the formula with numbers, and the result."""

from collections.abc import Callable, Iterable
from functools import reduce
from math import isfinite
from operator import add
from typing import Any, NamedTuple

import numpy as np

from ..engine.arrays import quietly
from .definitions import definition, from_z
from .digits import last_place, rounded, show
from .expressions import Expr, Num, Op, Ref, Sum, along, bind, evaluate, substitute, with_children
from .kinds import KINDS
from .notations import Symbols
from .printing import Line, Span, text_of, written
from .values import Values

MOST_TERMS = 8  # a longer sum shows its three largest terms, and the rest as one number
MOST_SQUARES = 24  # a longer double sum, such as a layer's part of the penalty, is one number


class Working(NamedTuple):
    name: Span
    symbolic: Line
    numeric: Line
    result: Span


def without_sign(expr: Expr, sign: Callable[[Ref], int]) -> tuple[int, Expr]:
    """Rewrite for values whose sign a notation flips, gathering the minus signs in front."""
    if isinstance(expr, Ref):
        return sign(expr), expr
    if isinstance(expr, Sum):
        s, body = without_sign(expr.body, sign)
        return s, Sum(expr.letter, expr.count, body)
    if not isinstance(expr, Op):
        return 1, with_children(expr, lambda e: with_sign(*without_sign(e, sign)))
    (s, left), (t, right) = without_sign(expr.left, sign), without_sign(expr.right, sign)
    if expr.symbol in "+−":  # s·left ± t·right = s·(left ± st·right)
        return s, Op(expr.symbol if s == t else "+−".replace(expr.symbol, ""), left, right)
    return 1 if expr.symbol == "^" else s * t, Op(expr.symbol, left, right)  # only squares are signed


def with_sign(sign: int, expr: Expr) -> Expr:
    """−(ŷ − y) · f′ is better read as (y − ŷ) · f′."""
    if sign > 0:
        return expr
    if isinstance(expr, Op) and expr.symbol == "−":
        return expr.right - expr.left
    if isinstance(expr, Op) and expr.symbol == "·":
        if isinstance(expr.left, Num):
            return expr.left * with_sign(-1, expr.right)
        if isinstance(expr.left, Op):
            return with_sign(-1, expr.left) * expr.right
    return -expr


def digits_for(constant: Num, digits: int) -> int:
    """A short constant stays whole: β = 0.999 must not become 1.00."""
    return max(digits, 6) if round(constant.value, 6) == constant.value else digits


class Worker:
    """Writes out the values of one update in one notation."""

    def __init__(self, values: Values, symbols: Symbols, digits: int = 4) -> None:
        self.values, self.symbols, self.digits = values, symbols, digits
        self.network, self.notation = values.network, symbols.notation
        self.case = values.case._replace(g=symbols.notation.g)

    def value(self, ref: Ref) -> float:
        """As the notation shows it."""
        return self.symbols.sign(ref) * self.values[ref]

    def symbol(self, ref: Ref) -> Span:
        return Span(self.symbols.symbol(ref), KINDS[ref.kind].role, math=True)

    def letter(self, leaf: Num | Ref) -> Span:
        return (
            self.symbol(leaf) if isinstance(leaf, Ref) else Span(leaf.symbol or show(leaf.value), math=True)
        )

    def figure(self, value: float, role: str = "") -> Span:
        return Span(show(value, self.digits), role, math=True)

    def number(self, ref: Ref, digits: int | None = None) -> Span:
        return Span(show(self.value(ref), digits or self.digits), KINDS[ref.kind].role, True, ref)

    def lookup(self, ref: Ref, env: Any) -> Any:
        return self.symbols.sign(ref) * self.values.lookup(ref, env)

    def expand(self, expr: Expr, batch: bool) -> Expr:
        """Write sums term by term. A sum over the examples is only named, unless `batch` is set."""
        if isinstance(expr, Sum) and isinstance(inner := expr.body, Sum):
            too_long = max(expr.count, inner.count) > MOST_TERMS or expr.count * inner.count > MOST_SQUARES
            if too_long:
                return Num(self.values[expr], f"Σ {text_of(written(inner.body, self.letter))}")
        if isinstance(expr, Sum) and expr.letter == "e" and not batch and expr.count > MOST_TERMS:
            what = self.symbols.symbol(expr.body) if isinstance(expr.body, Ref) else "terms"
            return Num(0, f"(the 3 largest {what})") + Num(0, f"({expr.count - 3} more terms)")
        if not isinstance(expr, Sum) or (expr.letter == "e" and not batch):
            return with_children(expr, lambda e: self.expand(e, batch))
        shown, rest = list(range(expr.count)), []
        if expr.count > MOST_TERMS:
            env = {"e": self.values.focus, expr.letter: along(expr.letter, np.arange(expr.count))}
            terms = np.ravel(evaluate(expr.body, self.lookup, env) + np.zeros_like(env[expr.letter]))
            shown = sorted(np.argsort(-np.abs(terms), kind="stable")[:3].tolist())
            rest = [Num(np.delete(terms, shown).sum(), f"({expr.count - 3} more terms)")]
        return reduce(add, [*(self.expand(bind(expr.body, expr.letter, k), batch) for k in shown), *rest])

    def in_notation(self, ref: Ref, expr: Expr) -> Expr:
        if (
            self.notation.bias_column
            and isinstance(expr, Op)
            and getattr(expr.right, "kind", "") in ("b", "b_new")
        ):
            expr = expr.right + expr.left if expr.symbol == "+" else expr
        sign, expr = without_sign(expr, self.symbols.sign)
        return with_sign(sign * self.symbols.sign(ref), expr)

    def formulas(self, ref: Ref, inline: Iterable[str]) -> Iterable[Expr]:
        """The textbook's formula, then one that survives saturation."""
        kinds = {*self.notation.inline, *inline}
        yield definition(self.case, ref, kinds)
        if not self.network.layers[ref.layer].definitions:
            z = Ref("z_new" if ref.kind.endswith("_new") else "z", ref.layer, (), ref.example)
            if stable := from_z(self.case, ref, int(self.values.row(z).argmax())):
                yield stable

    def calculator(self, expr: Expr, digits: int) -> float:
        """What the formula gives from its numbers as shown."""

        def shown(e: Expr) -> Expr:
            if isinstance(e, Num):
                return Num(rounded(e.value, digits_for(e, digits)))
            if isinstance(e, Ref):
                return Num(rounded(self.value(e), digits))
            return with_children(e, shown)

        return float(evaluate(shown(expr), self.lookup, {}))

    def is_noise(self, ref: Ref) -> bool:
        """Is this all that 64-bit rounding leaves of terms that cancel, as in 0.1 + 0.2 − 0.3?"""
        if not 0 < abs(self.value(ref)) < 1e-14:
            return False
        terms = self.expand(definition(self.case, ref, self.notation.inline), batch=True)
        return (
            isinstance(terms, Op)
            and terms.symbol in "+−"
            and abs(self.value(ref)) < 1e-15 * abs(self.values[terms.left])
        )

    def work(self, ref: Ref, inline: Iterable[str] = ()) -> Working:
        formulas = (self.in_notation(ref, formula) for formula in self.formulas(ref, inline))
        return Working(self.symbol(ref), *self.sides(formulas, self.value(ref)), self.number(ref))

    @quietly
    def sides(self, formulas: Iterable[Expr], result: float) -> tuple[Line, Line]:
        """With symbols and with numbers, which get extra digits where a calculator would need them."""
        fallback = None
        for expr in formulas:
            terms = self.expand(expr, batch=True)
            fallback = fallback or (expr, terms, self.digits)
            for digits in range(self.digits, 18):
                miss = abs(self.calculator(terms, digits) - result)
                if not isfinite(result) or miss <= last_place(result, self.digits) + 1e-15 * abs(result):
                    if digits <= self.digits + 6:
                        return self.write(expr, terms, digits)
                    fallback = (expr, terms, digits) if abs(result) > 1e-15 else fallback
                    break
        assert fallback
        return self.write(*fallback)

    def write(self, expr: Expr, terms: Expr, digits: int) -> tuple[Line, Line]:
        def number(leaf: Num | Ref) -> Span:
            if isinstance(leaf, Ref):
                return self.number(leaf, digits)
            return Span("½" if leaf.symbol == "½" else show(leaf.value, digits_for(leaf, digits)), math=True)

        symbolic = substitute(self.expand(expr, batch=False), column_to_parameter)
        return written(symbolic, self.letter), written(terms, number)


def column_to_parameter(ref: Ref) -> Ref:
    """An entry of [b | W] by its own name."""
    if ref.kind != "Theta":
        return ref
    row, column = ref.index
    return Ref("W", ref.layer, (row, int(column) - 1)) if column else Ref("b", ref.layer, (row,))

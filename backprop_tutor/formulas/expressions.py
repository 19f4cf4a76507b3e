"""Expression trees in index notation, and how to evaluate them.

An index is a number, counted from 0, or a letter: i, j and k for units and e for the example. Binding a
letter to a number gives one entry. Binding it to an array gives all the entries at once.
"""

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import prod
from typing import Any

import numpy as np

from ..engine.arrays import Array

Index = int | str
Bindings = Mapping[str, Any]
AXES = "ekij"  # each letter keeps its own axis, so that their arrays broadcast against each other


def operation(symbol: str, flipped: bool = False) -> Callable[["Expr", "Expr | float"], "Expr"]:
    def build(self: "Expr", other: "Expr | float") -> "Expr":
        other = other if isinstance(other, Expr) else Num(other)
        return Op(symbol, other, self) if flipped else Op(symbol, self, other)

    return build


class Expr:
    """Arithmetic on expressions builds larger ones, so a formula is written as ordinary Python."""

    __add__, __radd__ = operation("+"), operation("+", True)
    __sub__, __rsub__ = operation("−"), operation("−", True)
    __mul__, __rmul__ = operation("·"), operation("·", True)
    __truediv__, __rtruediv__ = operation("/"), operation("/", True)
    __pow__ = operation("^")

    def __neg__(self) -> "Expr":
        return Call("−", np.negative, self)

    # np.exp(x), np.log(x) and np.sqrt(x) call these methods when x is not a number.
    def exp(self) -> "Expr":
        return Call("exp", np.exp, self)

    def log(self) -> "Expr":
        return Call("ln", np.log, self)

    def sqrt(self) -> "Expr":
        return Call("√", np.sqrt, self)


@dataclass(frozen=True)
class Num(Expr):
    value: float
    symbol: str = ""  # such as η


@dataclass(frozen=True)
class Ref(Expr):
    """One recorded value; with no index, its whole array."""

    kind: str
    layer: int
    index: tuple[Index, ...] = ()
    example: Index = "e"

    def at(self, *index: Index) -> "Ref":
        return Ref(self.kind, self.layer, index, self.example)

    def example_or(self, focus: int) -> int:
        """The example that it names, or else the one in focus."""
        return self.example if isinstance(self.example, int) else focus

    def of(self, kind: str) -> "Ref":
        """Another kind of value in the same place: from a weight to its gradient, say."""
        return Ref(kind, self.layer, self.index, self.example)


@dataclass(eq=False)
class Op(Expr):
    symbol: str
    left: Expr
    right: Expr


@dataclass(eq=False)
class Call(Expr):
    symbol: str
    function: Callable[[Any], Any]
    body: Expr


@dataclass(eq=False)
class Sum(Expr):
    letter: str
    count: int
    body: Expr


OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "−": operator.sub,
    "·": operator.mul,
    "/": np.divide,
    "^": np.power,
}


def along(letter: str, indices: Array) -> Array:
    """These indices, laid along the letter's own axis."""
    return indices.reshape([-1 if axis == letter else 1 for axis in AXES])


def spread(total: Sum, env: Bindings) -> Iterator[Bindings]:
    """Bindings that run through a sum's terms, a million values at a time."""
    others = prod(np.size(index) for letter, index in env.items() if letter != total.letter)
    size = max(1, 1_000_000 // others)
    for start in range(0, total.count, size):
        yield {**env, total.letter: along(total.letter, np.arange(start, min(start + size, total.count)))}


def add_up(terms: Any, letter: str, env: Bindings) -> Any:
    return (terms + np.zeros(env[letter].shape)).sum(axis=AXES.index(letter) - len(AXES), keepdims=True)


def evaluate(expr: Expr, lookup: Callable[[Ref, Bindings], Any], env: Bindings) -> Any:
    if isinstance(expr, Ref):
        return lookup(expr, env)
    if isinstance(expr, Op):
        return OPERATORS[expr.symbol](evaluate(expr.left, lookup, env), evaluate(expr.right, lookup, env))
    if isinstance(expr, Call):
        return expr.function(np.asarray(evaluate(expr.body, lookup, env), float))
    if isinstance(expr, Sum):
        return sum(add_up(evaluate(expr.body, lookup, part), expr.letter, part) for part in spread(expr, env))
    assert isinstance(expr, Num)
    return float(expr.value)


def joined(symbol: str, parts: Sequence[Expr]) -> Expr:
    """A long sum or product as a balanced tree, so that 200 layers do not recurse 200 deep."""
    half = len(parts) // 2
    return Op(symbol, joined(symbol, parts[:half]), joined(symbol, parts[half:])) if half else parts[0]


def with_children(expr: Expr, change: Callable[[Expr], Expr]) -> Expr:
    """The same node, with `change` applied to each branch."""
    if isinstance(expr, Op):
        return Op(expr.symbol, change(expr.left), change(expr.right))
    return replace(expr, body=change(expr.body)) if isinstance(expr, Call | Sum) else expr


def substitute(expr: Expr, change: Callable[[Ref], Expr]) -> Expr:
    return change(expr) if isinstance(expr, Ref) else with_children(expr, lambda e: substitute(e, change))


def bind(expr: Expr, letter: str, number: int) -> Expr:
    """Put a number in place of a letter."""

    def put(index: Index) -> Index:
        return number if index == letter else index

    if isinstance(expr, Ref):
        return Ref(expr.kind, expr.layer, tuple(map(put, expr.index)), put(expr.example))
    if isinstance(expr, Sum) and expr.letter == letter:
        return expr
    return with_children(expr, lambda e: bind(e, letter, number))


def refs(expr: Expr) -> list[Ref]:
    if isinstance(expr, Op):
        return refs(expr.left) + refs(expr.right)
    return [expr] if isinstance(expr, Ref) else refs(expr.body) if isinstance(expr, Call | Sum) else []

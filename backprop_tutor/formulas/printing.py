"""A formula as coloured text, with symbols or with numbers."""

import re
from collections.abc import Callable
from typing import NamedTuple

from .expressions import Call, Expr, Num, Op, Ref, Sum
from .spelling import SUB, SUP, subscript, superscript


class Span(NamedTuple):
    """A run of text. It is never parsed again, so a user's words stay words."""

    text: str
    role: str = ""  # the kind of quantity, or a style such as "code"
    math: bool = False
    value_of: Ref | None = None  # set on a number, so that it can be hidden


Line = tuple[Span, ...]


def text_of(line: Line) -> str:
    return "".join([span.text for span in line])


SCRIPTS = f"[{SUP}{SUB}]*(?:,[{SUB}]+)?"
ROLES = {
    "gradient": "∂[EJ]/∂[WΘwbθ]|Δ|D",
    "delta": "∂E/∂[azŷ]|δ",
    "other": r"∂\w+/∂\w",
    "weight": "W|Θ|w",
    "bias": "b|θ",
    "z": "z",
    "activation": "a|x|ŷ",
}
SYMBOL = (
    f"(?<![A-Za-z])(?:{'|'.join(f'(?P<{role}>{start})' for role, start in ROLES.items())}"
    f")(?![A-Za-z]){SCRIPTS}"
)


def maths(text: str) -> Line:
    """A formula written out by hand, with each symbol in the colour of its kind."""
    spans, end = [], 0
    for match in re.finditer(SYMBOL, text):
        role = "" if match.lastgroup == "other" else match.lastgroup or ""
        spans += [Span(text[end : match.start()], math=True), Span(match[0], role, math=True)]
        end = match.end()
    return tuple(span for span in (*spans, Span(text[end:], math=True)) if span.text)


BINDING = {"+": 1, "−": 1, "·": 2, "/": 2, "^": 3}  # a higher number binds more tightly


def written(expr: Expr, leaf: Callable[[Num | Ref], Span], within: float = 0, first: bool = True) -> Line:
    """`leaf` writes each symbol or number. `within` is how tightly the surrounding operator binds."""
    inside: Line
    if isinstance(expr, Op):
        own: float = BINDING[expr.symbol]
        left = written(expr.left, leaf, own + (expr.symbol == "^"), first or own < within)
        right = written(expr.right, leaf, own + 0.5 * (expr.symbol in "−/"), first=False)
        if expr.symbol == "^":
            inside = (*left, Span(superscript(right[0].text), math=True))
        else:
            inside = (*left, Span(f" {expr.symbol} ", math=True), *right)
    elif isinstance(expr, Sum):
        sigma = Span(f"Σ{'' if expr.letter == 'e' else subscript(expr.letter)} ", math=True)
        own, inside = 1.9, (sigma, *written(expr.body, leaf, 2))
    elif isinstance(expr, Call) and expr.symbol == "−":
        own, inside = float(first), (Span("−", math=True), *written(expr.body, leaf, 1.5, first=False))
    elif isinstance(expr, Call):
        own, inside = 5, (Span(f"{expr.symbol}(", math=True), *written(expr.body, leaf), Span(")", math=True))
    else:
        assert isinstance(expr, Num | Ref)
        inside = (leaf(expr),)
        text = inside[0].text
        own = float(first) if text[0] == "−" else 3 if re.search(r"[ /⁾]|\de", text) else 5
    return inside if own >= within else (Span("(", math=True), *inside, Span(")", math=True))


def lettered(expr: Expr, within: float = 0) -> str:
    """A formula whose values are all named numbers, as plain text."""

    def letter(leaf: Num | Ref) -> Span:
        assert isinstance(leaf, Num)
        return Span(leaf.symbol or f"{leaf.value:g}")

    return text_of(written(expr, letter, within))

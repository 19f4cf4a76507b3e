"""Formulas in LaTeX, broken into rows, for the formats that typeset them."""

from ..document import Worked
from ..notation.print_latex import to_latex
from ..notation.spans import Line, Span
from .line_breaks import fill, terms, width_of
from .vector_shapes import COLOURS


def formula(line: Line, colour: bool = True, display: bool = False) -> str:
    def one(span: Span) -> str:
        latex = to_latex(span.atoms or (span.text,), display)
        return (
            rf"{{\color[HTML]{{{COLOURS[span.role]}}}{latex}}}" if colour and span.role in COLOURS else latex
        )

    return "".join(map(one, line))


def aligned(block: Worked, colour: bool, width: int = 80) -> str:
    """A row for each side, or one row where it all fits."""
    name = (rf"\text{{{block.label}}}\quad " if block.label else "") + formula((block.name,), colour, True)
    sides = [(Span(" = "), *side) for side in block.sides]
    sides = [sum(sides, ())] if sum(map(width_of, sides)) < width else sides
    if len(sides) > 2:
        sides[-2:] = [sides[-2] + sides[-1]]
    rows = [
        ("&" if k == 0 else r"&\qquad{}") + formula(row, colour, True)
        for side in sides
        for k, row in enumerate(fill(terms(side, width), width))
    ]
    return name + " \\\\\n".join(rows)

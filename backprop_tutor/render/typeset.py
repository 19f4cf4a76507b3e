"""Formulas in LaTeX, broken into rows, for the formats that typeset them."""

from collections.abc import Sequence

from ..document import Table, Worked
from ..notation.print_latex import to_latex
from ..notation.spans import Line, Span
from .drawing import COLOURS
from .layout import fill, is_number, terms, whole_part, width_of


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


def at_the_point(cell: Span) -> tuple[Span, Span]:
    """A number's whole part and the rest, so that a column can line up on the decimal point."""
    whole = whole_part(cell) if "." in cell.text or "e" not in cell.text else cell.text
    return cell._replace(text=whole), cell._replace(text=cell.text[len(whole) :])


def numeric_columns(block: Table) -> Sequence[bool]:
    return [k > 0 and any(is_number(row[k]) for row in block.rows) for k in range(len(block.headers))]

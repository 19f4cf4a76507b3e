"""A table's columns: numbers lined up on the decimal point, and a wide table in parts."""

import re
from collections.abc import Sequence

from ..document import Table
from ..notation.spans import Line, Span
from .line_breaks import gap, indent, width_of

BETWEEN = 3  # spaces between two columns
NUMBER = re.compile(r"[-−]?(\d[\d.]*(e-?\d+)?|∞|inf|\?)%?")
END_OF_THE_WHOLE_PART = re.compile("[.e%]")


def is_number(cell: Span) -> bool:
    return cell.math and bool(NUMBER.fullmatch(cell.text))


def numeric_columns(block: Table) -> Sequence[bool]:
    """For each column, whether it holds numbers. The first one labels the rows."""
    return [k > 0 and any(is_number(row[k]) for row in block.rows) for k in range(len(block.headers))]


def whole_part(number: Span) -> str:
    return END_OF_THE_WHOLE_PART.split(number.text)[0]


def at_the_point(cell: Span) -> tuple[Span, Span]:
    """A number's whole part and the rest, for a format that lines them up itself. 1e-5 stays whole."""
    whole = whole_part(cell) if "." in cell.text or "e" not in cell.text else cell.text
    return cell.with_text(whole), cell.with_text(cell.text[len(whole) :])


def text_column(header: Line, cells: Sequence[Span]) -> list[Line]:
    """One column as lines of equal width, header first, with the decimal points in line."""
    before = [len(whole_part(cell)) if is_number(cell) else 0 for cell in cells]
    point = max(before, default=0)
    lines: list[Line] = [(gap(point - n if n else 0), cell) for n, cell in zip(before, cells)]
    body = max(map(width_of, lines), default=0)
    size = max(body, width_of(header))
    if point:  # numbers and their header stand to the right
        header = (gap(body - width_of(header)), *header)
        lines = indent(lines, size - body)
    return [(*line, gap(size - width_of(line))) for line in [header, *lines]]


def column_groups(widths: Sequence[int], room: int) -> list[list[int]]:
    """Which columns go in each part of a wide table. Every part repeats the first."""
    groups = [[0]]
    for k, width in enumerate(widths[1:], 1):
        taken = sum(widths[column] + BETWEEN for column in groups[-1])
        if len(groups[-1]) > 1 and taken + width > room:
            groups.append([0])
        groups[-1].append(k)
    return groups

"""Where a sentence or a formula may break, and lines filled to a width. A number is never cut or wrapped."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby

from rich.cells import cell_len, chop_cells

from ..notation.spans import Line, Span

# A line may break before any match of one of these.
SPACES = re.compile("(?= )")
SUMS = re.compile("(?= [-+−=] )")
PRODUCTS = re.compile("(?= [·/⊙*] )")
DEEPEST_BRACKETS = 3  # that a formula is broken inside

text_width = lru_cache(maxsize=4096)(cell_len)


def width_of(line: Iterable[Span]) -> int:
    """The number of terminal cells that the line takes."""
    return sum([text_width(span.text) for span in line])


def gap(size: int) -> Span:
    return Span(" " * size)


def indent(lines: Iterable[Line], size: int) -> list[Line]:
    return [(gap(size), *line) if line else () for line in lines]


def add_pieces(found: list[list[Span]], span: Span, breaks: re.Pattern[str]) -> None:
    """Add a span to the last piece, and begin a new piece at each break in it."""
    for k, text in enumerate(breaks.split(span.text)):
        if k:
            found.append([])
        if text:
            found[-1].append(span.with_text(text))


def pieces(line: Line, breaks: re.Pattern[str]) -> list[Line]:
    """The line, split at each of these breaks."""
    found: list[list[Span]] = [[]]
    for span in line:
        add_pieces(found, span, breaks)
    return [tuple(piece) for piece in found if piece]


def terms(line: Line, width: int, level: int = 0) -> list[Line]:
    """A formula in pieces: at its outermost sums, then at its products, then inside its brackets."""
    brackets, at_products = divmod(level, 2)
    if level > 2 * DEEPEST_BRACKETS or (level and width_of(line) <= width):
        return [line]
    found: list[Line] = []
    depth = 0
    for piece in pieces(line, PRODUCTS if at_products else SUMS):
        if found and depth > brackets:
            found[-1] += piece
        else:
            found.append(piece)
        depth += sum(span.text.count("(") - span.text.count(")") for span in piece)
    return [part for piece in found for part in terms(piece, width, level + 1)]


def words(line: Line, width: int) -> list[Line]:
    """A sentence in pieces. A short formula or command in it stays in one."""
    found: list[list[Span]] = [[]]
    for is_tied, group in groupby(line, lambda span: span.math or span.role == "code"):
        spans = [span for span in group if span.text]
        if is_tied and width_of(spans) < width // 2:
            found[-1] += spans
        else:
            for span in spans:
                add_pieces(found, span, SPACES)
    return [tuple(word) for word in found if word]


def fill(parts: Iterable[Line], width: int) -> list[Line]:
    """Lines that each hold as many of the parts as fit."""
    lines: list[Line] = []
    used = 0
    for part in parts:
        size = width_of(part)
        if lines and used + size <= width:
            lines[-1] += part
            used += size
            continue
        first, *rest = part
        lines += on_new_lines((first.with_text(first.text.lstrip(" ")), *rest), width)
        used = width_of(lines[-1])
    return lines


def on_new_lines(part: Line, width: int) -> list[Line]:
    """One part on a line of its own, or on several if it is too wide."""
    if width_of(part) <= width:
        return [part]
    smaller = pieces(part, SPACES)
    if len(smaller) > 1:
        return fill(smaller, width)
    return [(span.with_text(text),) for span in part for text in chop_cells(span.text, width)]

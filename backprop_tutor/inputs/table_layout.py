"""How a data file is laid out: the separator that explains its first rows best, and its columns."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from .header import Sample, Top, filled, find_top, lacks_a_title_for_row_names, titles_in
from .rows import BLANKS, BrokenRow, Row, Separator, lines_of, split, tidy, title_key

SAMPLE_LETTERS, LEAST_LINES = 32_000, 12  # enough to get past a long preamble
# What the wrong separator leaves in a cell: the right one, or what lies between the commas of 1,5 2,5.
DEBRIS = re.compile(r".*[|;,]|[-+\d]+ [-+\d ]+")


class TableLayout(NamedTuple):
    sample: Sample
    top: Top
    titles: list[str]  # one for each column; empty where it has none, or where it is an empty column
    examples: list[Row]  # those of the sample


def first_lines(text: str) -> list[str]:
    lines: list[str] = []
    letters = 0
    for line in lines_of(text):
        if letters > SAMPLE_LETTERS and len(lines) >= LEAST_LINES:
            break
        lines.append(line)
        letters += len(line)
    return lines


def sample_of(lines: Sequence[str], separator: Separator) -> Sample:
    rows = []
    with suppress(BrokenRow):  # the wrong separator may break anywhere; the right one is told of it later
        for row in split(lines, separator):
            rows.append(row._replace(cells=list(map(tidy, row.cells))))
    return Sample(rows, separator)


def trimmed(cells: list[str]) -> list[str]:
    """Without the empty cells at the end."""
    end = len(cells)
    while end and not cells[end - 1]:
        end -= 1
    return cells[:end]


def numbered_title(k: int) -> str:
    """The name of the column at index k, where it has no other."""
    return f"column {k + 1}"


def layout_of(sample: Sample, top: Top) -> TableLayout:
    if top.header:
        titles = titles_in(top.header, sample.separator)
        if lacks_a_title_for_row_names(sample, top.header._replace(cells=titles)):
            titles = ["", *titles]
        examples = [row for row in sample.rows if row.number > top.header.number]
    elif top.first_example:
        columns = zip(*(row.cells for row in sample.usual))
        titles = [numbered_title(k) if any(cells) else "" for k, cells in enumerate(columns)]
        examples = [row for row in sample.rows if row.number >= top.first_example.number]
    else:
        titles, examples = [], []
    return TableLayout(sample, top, trimmed(titles), examples)


def merit(layout: TableLayout, wanted: Sequence[str]) -> tuple[int, ...]:
    """Reasons to believe in a layout, the weightiest first."""
    sample, width = layout.sample, len(layout.titles)
    names = {title_key(name) for name in wanted if not name.isdecimal()}
    least = width if sample.separator.runs else 1
    fitting = [row for row in layout.examples if least <= len(trimmed(row.cells)) <= width]
    cells = [cell for row in fitting for cell in row.cells]
    if layout.top.header:
        cells += layout.top.header.cells  # whose titles may be numbers
    numbers = sum(map(sample.numeric_cells.__contains__, cells))
    words = sample.words_among(cells)
    return (
        bool(layout.top.header) and not names.isdisjoint(map(title_key, layout.titles)),
        numbers,
        -sum(bool(DEBRIS.fullmatch(word)) for word in words),
        bool(layout.top.header) or layout.top.doubtful,
        -sum(width - filled(row) for row in fitting),  # a doubled tab leaves a cell with nothing in it
        width if not numbers and sample.separator != BLANKS else 0,  # a roster may have no numbers to go by
    )


def find_layout(
    text: str, wanted: Sequence[str], has_header: bool | None, separators: Sequence[Separator]
) -> TableLayout:
    lines = first_lines(text)
    samples = (sample_of(lines, separator) for separator in separators)
    layouts = (layout_of(sample, find_top(sample, wanted, has_header)) for sample in samples)
    return max(layouts, key=lambda layout: merit(layout, wanted))

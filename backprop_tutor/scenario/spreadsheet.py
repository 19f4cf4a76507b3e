"""CSV files as spreadsheets save them."""

import csv
import re
from array import array
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import islice
from pathlib import Path
from unicodedata import normalize

import numpy as np

from ..engine.arrays import Array
from ..errors import TutorError, either, quoted, suggest
from ..files import decode, read_bytes
from ..formulas.digits import count
from .generated import one_hot
from .model import MOST_NUMBERS, Examples
from .numbers import read_number

MEGABYTES = 1000
MISSING = ("", "na", "n/a", "#n/a", "nan", "null", "?", "-")


def tidy(cell: str) -> str:
    return " ".join(normalize("NFC", cell).replace("\ufeff", "").replace("\u200b", "").split())


def title_key(title: str) -> str:
    return re.sub(r"[\s_-]+", " ", tidy(title).casefold())


class Sheet:
    """The rows under the first line that, split one way or another, names a wanted column."""

    def __init__(self, path: Path, wanted: Sequence[str]) -> None:
        self.path, self.text = path, decode(read_bytes(path, MEGABYTES))
        if self.text.startswith("PK\x03\x04"):
            raise TutorError(f"{path} is a workbook, not a CSV file. Save it as CSV.")
        keys, seen = {title_key(name) for name in wanted}, []
        headers = []
        for self.delimiter in ",;\t|":
            for number, cells in islice(self.split(strict=False), 50):
                seen.append([tidy(cell) for cell in cells])
                if keys & set(map(title_key, cells)):
                    headers.append((sum(map(bool, seen[-1])), -number, self.delimiter, seen[-1]))
        if not headers:
            columns = [name for name in max(seen, key=len, default=[]) if name][:20]
            advice = suggest(wanted[0], columns) if columns else "The file is empty."
            raise TutorError(f"{path} has no header row with the column {quoted(wanted[0])}. {advice}")
        _, above, self.delimiter, self.header = max(headers)  # a title line may hold the same word
        self.header_row = -above

    def split(self, strict: bool = True) -> Iterator[tuple[int, list[str]]]:
        lines = (line[0] for line in re.finditer(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", self.text))
        reader, number = csv.reader(lines, delimiter=self.delimiter, skipinitialspace=True), 0
        try:
            for number, cells in enumerate(reader, 1):
                if strict and reader.line_num > number and self.swallows_a_row(cells):
                    raise TutorError(
                        f"{self.path}, row {number}: a cell runs on over the rows below. Look for an "
                        "unclosed quote."
                    )
                if any(cell.strip() for cell in cells):
                    yield number, cells
        except csv.Error as error:
            if strict:
                raise TutorError(
                    f"{self.path}, row {number + 1}: {error}. Look for an unclosed quote."
                ) from None

    def swallows_a_row(self, cells: Sequence[str]) -> bool:
        """A quoted note may have several lines. After a stray quote, those lines are examples."""
        lines = (line.split(self.delimiter) for cell in cells for line in cell.splitlines()[1:])
        return any(
            line[1:] and (len(line) >= len(self.header) or any(map(is_numeric, line))) for line in lines
        )

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each row that is not blank, with its number as a spreadsheet shows it."""
        width = max(k for k, title in enumerate(self.header, 1) if title)
        for number, cells in self.split():
            if number <= self.header_row:
                if number < self.header_row and sum(map(is_numeric, cells)) >= max(width - 1, 2):
                    raise TutorError(
                        f"{self.path}, row {number}: these numbers stand above the header, in row "
                        f"{self.header_row}. Move them below it, or delete them."
                    )
                continue
            if any(cell.strip() for cell in cells[width:]):
                raise TutorError(
                    f"{self.path}, row {number}: there are more cells than the header's {width}. "
                    "If a comma is a decimal comma or part of a text, put quotes round its cell."
                )
            yield number, cells + [""] * (width - len(cells))

    def column(self, name: str) -> int:
        found = [k for k, title in enumerate(self.header) if title and title_key(title) == title_key(name)]
        if len(found) != 1:
            advice = "Rename one." if found else suggest(name, filter(None, self.header[:30]))
            raise TutorError(f"{self.path} has {len(found) or 'no'} columns named {quoted(name)}. {advice}")
        return found[0]

    def error(self, row: int, column: int, message: str) -> TutorError:
        return TutorError(
            f"{self.path}, row {row}, column {column + 1} ({quoted(self.header[column])}): {message}"
        )

    def numbers(self, columns: Sequence[int]) -> Array:
        values = array("d")
        try:
            for _, cells in self.rows():
                values.extend([float(cells[k]) for k in columns])
            if np.isfinite(values).all():
                return np.array(values).reshape(-1, len(columns))
        except ValueError:
            pass
        return self.numbers_as_typed(columns)

    def numbers_as_typed(self, columns: Sequence[int]) -> Array:
        """The other cells tell whether 1,234 has a decimal comma."""
        distinct = {cells[k].strip() for _, cells in self.rows() for k in columns}
        clear = [cell for cell in distinct if not re.fullmatch(r"\D?[1-9]\d{0,2}[.,]\d{3}", cell)]
        marks = {
            match[1]
            for cell in clear
            if (match := re.search(r"([.,])\d*[^.,]*$", cell)) and cell.count(match[1]) == 1
        }
        if self.delimiter == ";":  # the mark of a spreadsheet that writes decimal commas
            marks.add(",")
        comma = "decimal" if marks == {","} else "thousands" if marks == {"."} else ""

        @cache
        def read(cell: str) -> float:
            if not cell:
                raise TutorError("the cell is empty. Fill it in, or delete the row.")
            if comma == "decimal" and re.fullmatch(r"\D?[1-9]\d{0,2}\.\d{3}", cell):
                raise TutorError(
                    f"among decimal commas, {quoted(cell)} could be thousands. Write it without the point."
                )
            return read_number(cell, comma)

        values = array("d")
        for number, cells in self.rows():
            for k in columns:
                try:
                    values.append(read(cells[k].strip()))
                except TutorError as cause:
                    raise self.error(number, k, str(cause)) from None
        return np.array(values).reshape(-1, len(columns))


def is_numeric(label: str) -> bool:
    try:
        read_number(label, "decimal")
    except TutorError:
        return False
    return True


def classes_of(
    sheet: Sheet, column: int, labels: Sequence[str], rows: Sequence[int], outputs: int
) -> list[str]:
    """The classes in alphabetical or numerical order."""
    for row, label in zip(rows, labels):
        if label.casefold() in MISSING:
            raise sheet.error(row, column, "the class is missing. Fill it in, or delete the row.")
    tally = Counter(labels)
    classes = sorted(tally, key=float if all(map(is_numeric, tally)) else str.casefold)
    if len(classes) != max(outputs, 2):
        rarest = min(tally, key=tally.__getitem__)
        raise sheet.error(
            rows[labels.index(rarest)],
            column,
            f"the column has {count(len(classes), 'class')} "
            f"({either(map(quoted, classes[:12]), 'and')}), and this row "
            f"has the rarest. The network's {count(outputs, 'output')} can tell {max(outputs, 2)} apart. "
            "Correct the label, or the last layer's `units`.",
        )
    return classes


def read_csv(
    path: Path, target: Sequence[str], features: Sequence[str], sizes: Sequence[int]
) -> tuple[Examples, Callable[[int, str], TutorError]]:
    """The examples, and a way to blame the target of one."""
    sheet = Sheet(path, target)
    targets = [sheet.column(name) for name in target]
    unused = [k for k, title in enumerate(sheet.header) if title and k not in targets]
    inputs = [sheet.column(name) for name in features] or unused
    names = [sheet.header[k] for k in inputs]
    if len(inputs) != sizes[0]:
        listed = f" ({', '.join(names[:12])}{', ...' * (len(names) > 12)})" if names else ""
        raise TutorError(
            f"{path} gives {count(len(inputs), 'feature')}{listed}, but `inputs` is {sizes[0]}. "
            "Change it, or list `features`."
        )
    if len({*inputs, *targets}) < len(inputs) + len(targets) or len(targets) not in (1, sizes[-1]):
        raise TutorError(
            f"{path}: `target` needs one column, or one for each output, and no column may be named twice."
        )
    most = MOST_NUMBERS // sum(sizes)
    if max(sheet.text.count("\n"), sheet.text.count("\r")) > most + 50:
        raise TutorError(
            f"{path} has more than {most:,} rows, which for this network is the limit of "
            f"{MOST_NUMBERS:,} values."
        )
    found = [(number, tidy(cells[targets[0]])) for number, cells in sheet.rows()]
    if not found:
        raise TutorError(f"{path} has no rows under its header.")
    rows, labels = [number for number, _ in found], [label for _, label in found]
    sample, classes = labels[:: len(labels) // 100 + 1], []
    if len(targets) < sizes[-1]:  # classes, which may be named 2, 4 and "more"
        numeric = all(map(is_numeric, set(labels)))
    else:
        numeric = len(targets) > 1 or 2 * sum(map(is_numeric, sample)) > len(sample)
    values = sheet.numbers(inputs + targets * numeric)
    x, y = np.ascontiguousarray(values[:, : len(inputs)]), values[:, len(inputs) :].copy()
    if not numeric or len(targets) < sizes[-1]:
        labels = [f"{value:.15g}" for value in y[:, 0]] if numeric else labels
        classes = classes_of(sheet, targets[0], labels, rows, sizes[-1])
        place = {label: k for k, label in enumerate(classes)}
        y = one_hot(np.array([place[label] for label in labels]), sizes[-1])
    elif len(targets) > 1:
        classes = [sheet.header[k] for k in targets]
    return Examples(x, y, None, names, classes, file=path), lambda k, message: sheet.error(
        rows[k], targets[0], message
    )

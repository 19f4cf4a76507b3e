"""A sheet's columns as arrays: in bulk where the file is plain, and otherwise cell by cell."""

import re
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import count

import numpy as np

from ..engine.arrays import Array
from ..errors import TutorError, quoted
from .numbers import read_number
from .rows import is_missing, tidy
from .spreadsheet import Sheet

DECIMAL_MARKS = {"point": ".", "comma": ","}
PLAIN_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
COULD_BE_THOUSANDS = re.compile(r"\D?[1-9]\d{0,2}([.,])\d{3}")


def marks_shown(cells: Iterable[str]) -> set[str]:
    """The decimal marks that these cells leave no doubt of. 0,5 shows one, and 1,234 does not."""
    marks = set()
    for cell in cells:
        last = re.search(r"([.,])\d+[^.,]*$", cell)
        if last and cell.count(last[1]) == 1 and not COULD_BE_THOUSANDS.fullmatch(cell):
            marks.add(last[1])
    return marks


def read_cell(cell: str, mark: str, point_in_doubt: bool) -> float:
    """The cell's number, or NaN if it is missing. `mark` is the file's decimal mark, if that is known."""
    if is_missing(cell):
        return np.nan
    grouped = COULD_BE_THOUSANDS.fullmatch(cell)
    if grouped and (point_in_doubt if grouped[1] == "." else not mark):
        whole, decimal = cell.replace(grouped[1], ""), cell.replace(",", ".")
        raise TutorError(
            f"{quoted(cell)} could be {whole} or {decimal}. Say which mark this file's decimals have: "
            "`decimal: point` or `decimal: comma` under `data`, or --set data.decimal=point."
        )
    if grouped and mark == ",":
        cell = cell.replace(".", "")
    return read_number(cell, {",": "decimal", ".": "thousands", "": ""}[mark])


class Cells:
    """The cells of some columns of a sheet.

    `grid` has a row for each of the sheet's. A column in `plain` holds its numbers there. Any other holds
    each cell's place in `texts`, so that a text is read only once however often it stands in the file.
    """

    def __init__(self, sheet: Sheet, columns: Sequence[int], decimal: str = "") -> None:
        self.sheet, self.stated_mark = sheet, DECIMAL_MARKS.get(decimal, "")
        self.sampled = {k: self.sample_of(k) for k in columns}
        self.plain = self.plain_columns()
        codes: defaultdict[str, int] = defaultdict(count().__next__)
        grid = self.in_bulk(codes.__getitem__)
        self.place = {k: k for k in columns}
        if grid is None or any('"' in text for text in codes):  # NumPy reads odd quotes in its own way
            codes = defaultdict(count().__next__)
            self.plain, self.place = set(), {k: j for j, k in enumerate(columns)}
            grid = self.one_by_one(columns, codes.__getitem__)
        self.grid, self.texts = grid, list(map(tidy, codes))

    def __len__(self) -> int:
        return len(self.grid)

    def sample_of(self, k: int) -> set[str]:
        return {row.cells[k] for row in self.sheet.first_examples if k < len(row.cells)}

    def plain_columns(self) -> set[int]:
        """The columns that begin with numbers as a program writes them."""
        plain = {k for k, cells in self.sampled.items() if all(map(PLAIN_NUMBER.fullmatch, cells))}
        sheet = self.sheet
        if self.stated_mark == "." or not re.search(r"\.\d{3}\b", sheet.text):
            return plain
        if self.stated_mark == ",":
            return set()
        has_no_decimal_commas = sheet.separator.sign == "," and '"' not in sheet.text
        shows_a_point = any(marks_shown(self.sampled[k]) for k in plain)
        return plain if has_no_decimal_commas or shows_a_point else set()

    def in_bulk(self, code_of: Callable[[str], int]) -> Array | None:
        """Every column, read by NumPy. None if anything is out of the ordinary."""
        sheet, sign = self.sheet, self.sheet.separator.sign
        if not self.plain or not sheet.first_examples:
            return None
        body = sheet.text.split("\n")[sheet.first_examples[0].lines[0] :]
        lines = list(filter(None, (line.rstrip(f"{sign} \t") for line in body)))
        width = len(sheet.titles)
        try:
            grid: Array = np.loadtxt(
                lines,
                delimiter=None if sign == " " else sign,
                converters={k: code_of for k in range(width) if k not in self.plain},
                comments=None,
                quotechar='"',
                encoding=None,
                ndmin=2,
            )
        except ValueError:
            return None
        return grid if grid.shape == (len(lines), width) and np.isfinite(grid).all() else None

    def one_by_one(self, columns: Sequence[int], code_of: Callable[[str], int]) -> Array:
        codes = array("d")
        for row in self.sheet.rows():
            codes.extend(map(code_of, map(row.cells.__getitem__, columns)))
        return np.frombuffer(codes).reshape(-1, len(columns))

    def labels(self, k: int) -> tuple[list[str], Array]:
        """The different texts of a column, and each row's place among them."""
        values, places = np.unique(self.grid[:, self.place[k]], return_inverse=True)
        if k in self.plain:
            return [f"{value:.15g}" for value in values], places
        texts = [self.texts[int(code)] for code in values]
        different = {text: j for j, text in enumerate(dict.fromkeys(texts))}  # tidying may have joined some
        return list(different), np.array([different[text] for text in texts], int)[places]

    def text(self, index: int, k: int) -> str:
        """The text of a cell in a column that is not plain."""
        return self.texts[int(self.grid[index, self.place[k]])]

    def error(self, index: int, k: int, message: str) -> TutorError:
        return self.sheet.error(self.sheet.row_number(index), k, message)

    def cell_reader(self, columns: Sequence[int]) -> Callable[[str], float]:
        """How to read a cell of these columns. The other cells tell what 1,234 and 1.234 mean."""
        if self.stated_mark:
            return partial(read_cell, mark=self.stated_mark, point_in_doubt=False)
        sign = self.sheet.separator.sign
        texts = (self.sampled[k] if k in self.plain else self.labels(k)[0] for k in columns)
        marks = marks_shown(set().union(*texts))
        if marks:
            point_in_doubt = marks == {","}
        elif sign == ";":  # the mark of a spreadsheet that writes decimal commas
            point_in_doubt = True
        else:  # a program that writes 1.200 for 1.2 would write 950.000
            point_in_doubt = sign != "," and any(map(self.mixes_thousands_with_hundreds, columns))
        if sign == ";":
            marks.add(",")
        return partial(read_cell, mark=marks.pop() if len(marks) == 1 else "", point_in_doubt=point_in_doubt)

    def mixes_thousands_with_hundreds(self, k: int) -> bool:
        texts = [] if k in self.plain else self.labels(k)[0]
        return any(map(COULD_BE_THOUSANDS.fullmatch, texts)) and any(map(str.isdecimal, texts))

    def numbers(self, columns: Sequence[int], beside: Sequence[int] = ()) -> Array:
        """These columns as numbers, with NaN where one is missing. Those `beside` them share their marks."""
        values = self.grid.take([self.place[k] for k in columns], axis=1)
        coded = [j for j, k in enumerate(columns) if k not in self.plain]
        if not coded:
            return values
        codes = values[:, coded].astype(int)
        used = np.flatnonzero(np.bincount(codes.ravel())).tolist()
        read = self.cell_reader([*columns, *beside])
        number_of = np.zeros(len(self.texts))
        for code in used:  # in the order in which the file first has them
            try:
                number_of[code] = read(self.texts[code])
            except TutorError as cause:
                index, j = np.argwhere(codes == code)[0]
                raise self.error(index, columns[coded[j]], str(cause)) from None
        values[:, coded] = number_of[codes]
        return values

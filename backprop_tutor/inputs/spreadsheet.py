"""A table in a text file, as people and spreadsheets save it: its columns, and its rows one by one."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from ..errors import TutorError, quoted, suggest
from .data_text import read_text
from .header import filled, is_a_subheading, is_comment
from .rows import SEPARATORS, BrokenRow, Row, Separator, is_numeric, lines_of, split, title_key
from .table_layout import find_layout, numbered_title


class Spreadsheet:
    """`wanted` are columns that will be asked for. `has_header` is what the scenario says, if anything."""

    def __init__(
        self,
        path: Path,
        wanted: Sequence[str] = (),
        has_header: bool | None = None,
        separators: Sequence[Separator] = SEPARATORS,
    ) -> None:
        self.path = path
        self.text, self.encoding_remark = read_text(path)
        self.line_count = self.text.count("\n") + 1
        self.sample, top, self.titles, self.first_examples = find_layout(
            self.text, wanted, has_header, separators
        )
        self.separator, self.header = self.sample.separator, top.header
        self.places: dict[str, list[int]] = {}
        for k, title in enumerate(self.titles):
            self.places.setdefault(title_key(title), []).append(k)

        start = top.header or top.first_example
        if not start:
            raise self.no_table_error(wanted)
        if top.doubtful:
            raise TutorError(
                f"{path}, row {start.number}: {quoted(', '.join(start.cells))} could be a header or an "
                "example. Say which: `header: true` or `header: false` under `data`; or "
                "--set data.header=true or --set data.header=false."
            )
        self.subheading: Row | None = None
        if self.header and self.first_examples and is_a_subheading(self.sample, self.first_examples[0]):
            self.subheading = self.first_examples.pop(0)
        self.above = [row for row in self.sample.rows if row.number < start.number]
        for row in self.above:
            if self.is_misplaced(row):
                raise TutorError(
                    f"{path}, row {row.number}: these numbers stand above the header, in row "
                    f"{start.number}. Move them below it, or delete them."
                )

    def no_table_error(self, wanted: Sequence[str]) -> TutorError:
        if not self.sample.rows:
            return TutorError(f"{self.path} is empty.")
        last = self.sample.rows[-1].cells
        if self.text.startswith('"') and len(last) == 1 and re.search("[,;]", last[0]):
            return TutorError(
                f"{self.path}: each row is one cell in quotes. Remove the quotes, or split the cells with a "
                "spreadsheet's Text to Columns."
            )
        if wanted and not wanted[0].isdecimal():
            cells = max((row.cells for row in self.sample.rows), key=len)
            return self.no_such_name_error(wanted[0], cells)
        return TutorError(
            f"{self.path} has no rows with a number and a second column. A network computes with numbers, so "
            "write each word as one, such as 0 and 1 for no and yes, with a column for each input."
        )

    def no_such_name_error(self, name: str, titles: Sequence[str]) -> TutorError:
        advice = suggest(name, [title[:60] for title in titles if title][:30])
        message = f"{self.path} has no header row with the column {quoted(name)}. {advice}"
        return TutorError(f"{message} {self.encoding_remark}".strip())

    def is_misplaced(self, row: Row) -> bool:
        """Whether a row above the header is an example, and no title."""
        if not self.header or is_comment(row):
            return False
        if sum(map(is_numeric, row.cells)) >= max(len(self.titles) - 1, 2):
            return True
        has_every_number = 0 < len(self.sample.numbers(row)) == len(self.sample.numeric_columns)
        return has_every_number and filled(row) >= len(self.titles)

    def remarks(self) -> list[str]:
        """What was assumed in reading the file."""
        found = [self.encoding_remark] if self.encoding_remark else []
        name = self.path.name
        if self.above:
            last = self.above[-1].number
            rows = "Row 1" if last == 1 else f"The text in rows 1 to {last}"
            found.append(f"{rows} of {name} is read as a title.")
        if self.subheading:
            found.append(f"Row {self.subheading.number} of {name} has only words, and is read as units.")
        if not self.header:
            found.append(f"{name} has no header, so its columns go by number.")
        elif not self.sample.words(self.header) and self.sample.numbers(self.header):
            found.append(f"Row {self.header.number} of {name} is read as the header, though it has numbers.")
        return found

    def column(self, name: str) -> int:
        """The index of the column with this title, or else with this number, counted from 1."""
        key = title_key(name)
        found = self.places.get(key, []) if key else []
        if len(found) > 1:
            raise TutorError(
                f"{self.path} has {len(found)} columns named {quoted(name)}. Rename one, or give its number."
            )
        if found:
            return found[0]
        number = re.fullmatch("(?:column )?([0-9]{1,9})", key)
        if number and 1 <= int(number[1]) <= len(self.titles):
            return int(number[1]) - 1
        if number:
            raise TutorError(
                f"{self.path} has no column {number[1]}. Its columns count from 1 to {len(self.titles)}."
            )
        if self.header:
            raise self.no_such_name_error(name, self.titles)
        raise TutorError(
            f"{self.path} has no header, so no column is named {quoted(name)}. Give the column by number, "
            f"from 1 to {len(self.titles)}. If its first row is a header, set `header: true` under `data`."
        )

    def name(self, k: int) -> str:
        """A name that finds the column at index k, and no other."""
        title = self.titles[k]
        return title if title and len(self.places[title_key(title)]) == 1 else numbered_title(k)

    def error(self, row: int, column: int, message: str) -> TutorError:
        title = f" ({quoted(self.titles[column])})" if self.header and self.titles[column] else ""
        return TutorError(f"{self.path}, row {row}, column {column + 1}{title}: {message}")

    def rows(self) -> Iterator[Row]:
        """Each row of the table that is not blank, with a cell for every column."""
        last_heading = self.subheading or self.header
        start = last_heading.number + 1 if last_heading else self.first_examples[0].number
        try:
            for row in split(lines_of(self.text), self.separator):
                if len(row.lines) > 1 and self.swallows_a_row(row):
                    raise BrokenRow(row.number, "a cell runs on over the rows below")
                if row.number >= start and not self.is_a_comment(row):
                    yield self.fitted(row)
        except BrokenRow as broken:
            number, cause = broken.args
            raise TutorError(f"{self.path}, row {number}: {cause}. Look for an unclosed quote.") from None

    def is_a_comment(self, row: Row) -> bool:
        """Whether the row begins with # or %, and has not the shape of an example."""
        return len(row.cells) != len(self.titles) and is_comment(row)

    def row_number(self, index: int) -> int:
        """The number that a spreadsheet shows for the table's row at this index."""
        return next(islice(self.rows(), index, None)).number

    def swallows_a_row(self, row: Row) -> bool:
        """A quoted note may have several lines. After a stray quote, those lines are examples."""
        lines = (line.split(self.separator.sign) for cell in row.cells for line in cell.splitlines()[1:])
        return any(
            line[1:] and (len(line) >= len(self.titles) or any(map(is_numeric, line))) for line in lines
        )

    def fitted(self, row: Row) -> Row:
        """The row with empty cells added at its end, where a spreadsheet may have left them out."""
        width = len(self.titles)
        if len(row.cells) == width:
            return row
        if self.header and width < len(row.cells) == len(self.header.cells) and not row.cells[width].strip():
            return row  # a note stands beside the table, past an empty column
        where = f"{self.path}, row {row.number}"
        limit = f"the header's {width}" if self.header else f"the other rows' {width}"
        if any(map(str.strip, row.cells[width:])):
            cause = "a comma is a decimal comma or" if self.separator.sign == "," else "the separator is"
            raise TutorError(
                f"{where}: there are more cells than {limit}. If {cause} part of a text, put quotes round "
                "its cell."
            )
        if self.separator.runs:
            raise TutorError(
                f"{where}: there are fewer cells than {limit}, and spaces do not show which is missing. "
                "Write ? in its place, and set `data.missing: drop`."
            )
        return row._replace(cells=row.cells + [""] * (width - len(row.cells)))

"""Telling a column of ids from a column of measurements."""

import re

import numpy as np

from ..engine.array_helpers import Array
from ..inputs.cells import Cells
from ..inputs.spreadsheet import Spreadsheet

ID_WORDS = ("id", "ids", "uid", "uuid", "rownames", "unnamed")
NUMBERING_WORDS = ("no", "nr", "num", "number", "code", "index", "idx", "key", "row", "serial", "#")
MOSTLY_DIFFERENT = 0.8  # an id may come twice, as where a patient returns
LONG_ID = 100_000
FEWEST_ROWS_OF_A_COUNT = 20  # fewer different whole numbers may lie close together by chance
FEWEST_ROWS_IN_ORDER = 5  # of a first column that runs 1, 2, 3 in a file with no header


def words_of(sheet: Spreadsheet, k: int) -> list[str]:
    """The words of a column's title: 'PassengerId' has two. There are none without a header."""
    title = sheet.titles[k] if sheet.header else ""
    return re.findall(r"[^\W_]+|#", re.sub("(?<=[a-z])(?=[A-Z])", " ", title).casefold())


def is_named_as_an_id(cells: Cells, k: int) -> bool:
    """A column of decimals is none, whatever its name: ID is also an inner diameter."""
    words = words_of(cells.sheet, k)
    if not words or (words[0] not in ID_WORDS and words[-1] not in ID_WORDS):
        return False
    return not any(re.fullmatch(r"\d*[.,]\d?[1-9]0*", cell) for cell in cells.sampled[k])


def is_named_as_a_numbering(sheet: Spreadsheet, k: int) -> bool:
    """As in `Serial No.` or `customerid`. Alone and not in front, NO may be a gas."""
    words = words_of(sheet, k)
    if not words:
        return False
    if words[-1] in NUMBERING_WORDS:
        return k == 0 or len(words) > 1
    return bool(re.fullmatch(r"\w{4,}(id|nr|number|nummer)", words[-1]))


def numbers_the_rows(sheet: Spreadsheet, k: int, values: Array) -> bool:
    """Whether a column's numbers tell its rows apart, and measure nothing."""
    values = values[~np.isnan(values)]
    if len(values) < 3 or (values != np.round(values)).any():
        return False
    different = len(np.unique(values))
    if different < MOSTLY_DIFFERENT * len(values):
        return False
    if is_named_as_a_numbering(sheet, k):
        return True
    counts = different == len(values) and np.ptp(values) < 2 * len(values)
    if counts and len(values) >= FEWEST_ROWS_OF_A_COUNT:
        return True
    if k > 0:
        return False
    is_in_order = values[0] in (0, 1) and (np.diff(values) == 1).all()
    if not sheet.header and is_in_order and len(values) >= FEWEST_ROWS_IN_ORDER:
        return True
    # Long numbers in the first column, unless they are round like prices or vary in length under a title.
    is_long = np.median(values) >= LONG_ID and (values % 10).any()
    return bool(is_long and (not sheet.header or values.max() < 10 * values.min()))

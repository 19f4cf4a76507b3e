"""What each column of an unknown data file is for: the target, an input, or nothing."""

import re
from collections.abc import Sequence
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from ..engine.arrays import Array
from ..errors import TutorError, quoted
from ..formulas.digits import count
from .cells import Cells
from .columns import is_class
from .rows import is_missing, is_numeric
from .spreadsheet import Sheet

# In order of preference: a table of passengers has both `survived` and `class`.
TARGET_NAMES = ("label", "target", "outcome", "diagnosis", "survived", "species", "class", "y")
ID_WORDS = ("id", "ids", "uid", "uuid", "rownames", "unnamed")
NUMBERING_WORDS = ("no", "nr", "num", "number", "code", "index", "idx", "key", "row", "serial", "#")
MOSTLY_DIFFERENT = 0.8  # an id may come twice, as where a patient returns
LONG_ID = 100_000
FEWEST_ROWS_OF_A_COUNT = 20  # fewer different whole numbers may lie close together by chance
STRAY_WORDS, SHARE_OF_STRAY_WORDS = 2, 0.02  # so few words among numbers are slips, and are refused
MOST_NUMBERED_CLASSES, MOST_CLASSES = 10, 100
SIGNS = "$€£¥₹; "  # that make a number look like a word
HOLDS_TEXT = "holds text"
MOST_DROPPED = 1 / 3  # of the rows; past that, the emptiest columns go instead


class Roles(NamedTuple):
    target: int
    why_target: str
    classes: int  # 0 where the target is a quantity
    inputs: list[int]
    left_out: dict[int, str]  # with the reason
    gaps: int  # rows with a missing value


def described(sheet: Sheet, k: int) -> str:
    """A column, as a sentence names it."""
    return quoted(sheet.titles[k]) if sheet.header and sheet.titles[k] else f"column {k + 1}"


def words_of(sheet: Sheet, k: int) -> list[str]:
    """The words of a column's title: 'PassengerId' has two. There are none without a header."""
    title = sheet.titles[k] if sheet.header else ""
    return re.findall(r"[^\W_]+|#", re.sub("(?<=[a-z])(?=[A-Z])", " ", title).casefold())


def choose_target(sheet: Sheet) -> tuple[int, str]:
    """The index of the column to predict, and why."""
    titles = [words_of(sheet, k) for k in range(len(sheet.titles))]
    for name in TARGET_NAMES:
        is_a_coordinate = name == "y" and ["x"] in titles
        if [name] in titles and not is_a_coordinate:
            return titles.index([name]), "its name says so"
    return len(titles) - 1, "it is the last column"


def first_word(cells: Cells, k: int) -> str:
    """A word out of a column of text; empty if it is a column of numbers."""
    if k in cells.plain:
        return ""
    labels, places = cells.labels(k)
    tally = dict(zip(labels, np.bincount(places).tolist()))
    words = [label for label in labels if not is_numeric(label) and not is_missing(label)]
    with_words = sum(tally[word] for word in words)
    with_numbers = sum(tally[label] for label in labels if is_numeric(label))
    are_slips = (
        with_words <= max(STRAY_WORDS, SHARE_OF_STRAY_WORDS * len(cells)) and with_numbers > 2 * with_words
    )
    return "" if are_slips or not words else words[0]


def is_named_as_an_id(cells: Cells, k: int) -> bool:
    """A column of decimals is none, whatever its name: ID is also an inner diameter."""
    words = words_of(cells.sheet, k)
    if not words or (words[0] not in ID_WORDS and words[-1] not in ID_WORDS):
        return False
    return not any(re.fullmatch(r"\d*[.,]\d?[1-9]0*", cell) for cell in cells.sampled[k])


def is_named_as_a_numbering(sheet: Sheet, k: int) -> bool:
    """As in `Serial No.` or `customerid`. Alone and not in front, NO may be a gas."""
    words = words_of(sheet, k)
    if not words:
        return False
    if words[-1] in NUMBERING_WORDS:
        return k == 0 or len(words) > 1
    return bool(re.fullmatch(r"\w{4,}(id|nr|number|nummer)", words[-1]))


def numbers_the_rows(sheet: Sheet, k: int, values: Array) -> bool:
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
    if not sheet.header and counts and values[0] in (0, 1) and (np.diff(values) == 1).all():
        return True
    # Long numbers in the first column, unless they are round like prices or vary in length under a title.
    is_long = np.median(values) >= LONG_ID and (values % 10).any()
    return bool(is_long and (not sheet.header or values.max() < 10 * values.min()))


def classes_among_words(cells: Cells, k: int) -> tuple[int, Array]:
    """The number of classes in a target of text, and which rows have none."""
    labels, places = cells.labels(k)
    has_class = np.array([is_class(label, labels) for label in labels])
    classes = [label for label in labels if is_class(label, labels)]
    for label in classes:
        if is_numeric(label.strip(SIGNS)) and not is_numeric(label):
            index = int(np.argmax(places == labels.index(label)))
            raise cells.error(index, k, f"{quoted(label)} has a sign beside its number. Remove those signs.")
    hardly_repeat = (
        len(classes) > max(len(cells) / 2, MOST_NUMBERED_CLASSES) or len(classes) == len(cells) > 2
    )
    if len(classes) > MOST_CLASSES or hardly_repeat:
        raise TutorError(
            f"{cells.sheet.path}: {described(cells.sheet, k)} has {len(classes):,} different texts, such as "
            f"{quoted(classes[0])}, so it holds neither classes nor numbers. Name another column to predict "
            "with --target."
        )
    spellings: dict[str, str] = {}
    for label in classes:
        other = spellings.setdefault(normalize("NFKC", label).casefold().rstrip("."), label)
        if other != label and len(label) > 1:
            index = int(np.argmax(places == labels.index(label)))
            raise cells.error(index, k, f"{quoted(label)} is also spelt {quoted(other)}. Use one spelling.")
    return len(classes), ~has_class[places]


def classes_among_numbers(values: Array, is_named_so: bool) -> int:
    """The number of classes that a target's numbers stand for; 0 if they are a quantity."""
    different = np.unique(values[~np.isnan(values)])
    if len(different) <= 2:
        return len(different)
    most = MOST_CLASSES if is_named_so else MOST_NUMBERED_CLASSES
    are_labels = (different == np.round(different)).all() and len(different) <= min(most, len(values) / 2)
    return len(different) if are_labels else 0


def emptiest_columns(missing: dict[int, Array], no_target: Array) -> list[int]:
    """The inputs to leave out, so that most rows with a target are whole. One input always stays."""
    staying = sorted(missing, key=lambda k: missing[k].sum())
    leaving: list[int] = []
    while len(staying) > 1:
        gaps = np.any([missing[k] for k in staying], axis=0)[~no_target]
        if gaps.sum() <= MOST_DROPPED * len(gaps):
            break
        leaving.append(staying.pop())
    return leaving


def other_target(cells: Cells, roles: Roles) -> int | None:
    """Where a file with no header ends in a quantity, a column of a few labels at its front."""
    if roles.classes or cells.sheet.header:
        return None
    for k in range(min(2, len(cells.sheet.titles) - 1)):
        labels, _ = cells.labels(k)
        if 2 <= len(labels) <= min(MOST_NUMBERED_CLASSES, len(cells) / 4):
            return k
    return None


def assign_roles(cells: Cells, target: int | None, features: Sequence[int]) -> Roles:
    """Each column's role. `target` and `features` are the user's own choices, if any."""
    sheet = cells.sheet
    target, why_target = choose_target(sheet) if target is None else (target, "you named it")
    others = [k for k in features or range(len(sheet.titles)) if k != target]
    left_out: dict[int, str] = {}
    for k in [] if features else others:
        if not sheet.titles[k]:
            left_out[k] = "has no title" if sheet.header else "is empty"
        elif is_named_as_an_id(cells, k):
            left_out[k] = "is an id"
        elif word := first_word(cells, k) or cells.first_with_a_slash(k):
            left_out[k] = f"{HOLDS_TEXT}, such as {quoted(word)}"
    inputs = [k for k in others if k not in left_out]

    has_words = bool(first_word(cells, target)) or (
        target not in cells.plain and "+" in cells.labels(target)[0]
    )
    numeric = inputs if has_words else [*inputs, target]
    values = dict(zip(numeric, cells.numbers(numeric).T))
    if has_words:
        classes, no_target = classes_among_words(cells, target)
    else:
        is_named_so = words_of(sheet, target) in (["label"], ["class"])
        classes, no_target = classes_among_numbers(values[target], is_named_so), np.isnan(values[target])
    if is_named_as_an_id(cells, target) and not classes and why_target != "you named it":
        raise TutorError(f"{sheet.path}: its last column is an id. Name the column to predict with --target.")
    if classes == 1 or no_target.all():
        raise TutorError(
            f"{sheet.path}: {described(sheet, target)} never varies, so there is nothing to learn. Name "
            "the column to predict with --target."
        )

    if not features:
        ids = [k for k in inputs if numbers_the_rows(sheet, k, values[k])]
        if len(inputs) == 1 and not is_named_as_a_numbering(sheet, inputs[0]):
            ids = [k for k in ids if np.nanmedian(values[k]) >= LONG_ID]  # x may well be 1, 2, 3
        left_out |= dict.fromkeys(ids, "looks like an id")
        missing = {k: np.isnan(values[k]) for k in inputs if k not in ids}
        for k in emptiest_columns(missing, no_target):
            left_out[k] = f"is missing in {count(int(missing[k].sum()), 'row')}"
        inputs = [k for k in inputs if k not in left_out]
    if not inputs:
        reasons = [f"{described(sheet, k)} {why}" for k, why in sorted(left_out.items())[:3]]
        raise TutorError(
            f"{sheet.path} has no column that can be an input: {'; '.join(reasons) or 'it has only one'}. "
            "A network computes with numbers, so write each word as one, such as 0 and 1 for no and yes."
        )
    gaps = no_target | np.any([np.isnan(values[k]) for k in inputs], axis=0)
    if classes:  # a class may vanish with the rows that are dropped
        kept = cells.labels(target)[1] if has_words else values[target]
        classes = len(np.unique(kept[~gaps]))
    return Roles(target, why_target, classes, inputs, dict(sorted(left_out.items())), int(gaps.sum()))

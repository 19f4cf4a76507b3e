"""What each column of an unknown data file is for: the target, an input, or nothing."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from ..engine.array_helpers import Array
from ..errors import TutorError, quoted
from ..inputs.cells import Cells
from ..inputs.rows import is_missing, is_numeric
from ..inputs.spreadsheet import Spreadsheet
from ..notation.digits import count
from .file_examples import class_numbers
from .id_columns import LONG_ID, is_named_as_a_numbering, is_named_as_an_id, numbers_the_rows, words_of

# In order of preference: a table of passengers has both `survived` and `class`.
TARGET_NAMES = ("label", "target", "outcome", "diagnosis", "survived", "species", "class", "y")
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


def described(sheet: Spreadsheet, k: int) -> str:
    """A column, as a sentence names it."""
    return quoted(sheet.titles[k]) if sheet.header and sheet.titles[k] else f"column {k + 1}"


def choose_target(sheet: Spreadsheet) -> tuple[int, str]:
    """The index of the column to predict, and why."""
    titles = [words_of(sheet, k) for k in range(len(sheet.titles))]
    for name in TARGET_NAMES:
        is_a_coordinate = name == "y" and ["x"] in titles and len(titles) > 2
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


def classes_among_words(cells: Cells, k: int) -> Array:
    """Each row's class as a number, or NaN where it has none. Words that are no classes are refused."""
    classes, numbers = class_numbers(cells, k)

    def error(label: str, message: str) -> TutorError:
        return cells.error(int(np.argmax(numbers == classes.index(label))), k, f"{quoted(label)} {message}")

    for label in classes:
        if is_numeric(label.strip(SIGNS)) and not is_numeric(label):
            raise error(label, "has a sign beside its number. Remove those signs.")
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
            raise error(label, f"is also spelt {quoted(other)}. Use one spelling.")
    return numbers


def are_labels(values: Array, is_named_so: bool) -> bool:
    """Whether a target's numbers stand for classes, and not for a quantity."""
    different = np.unique(values)
    if len(different) <= 2:
        return True
    most = MOST_CLASSES if is_named_so else MOST_NUMBERED_CLASSES
    return bool((different == np.round(different)).all()) and len(different) <= min(most, len(values) / 2)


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


def unfit_by_their_text(cells: Cells, columns: Sequence[int]) -> dict[int, str]:
    """The columns that their title or their words rule out as inputs, each with the reason."""
    sheet, reasons = cells.sheet, {}
    for k in columns:
        if not sheet.titles[k]:
            reasons[k] = "has no title" if sheet.header else "is empty"
        elif is_named_as_an_id(cells, k):
            reasons[k] = "is an id"
        else:
            word = first_word(cells, k) or cells.first_with_a_slash(k)
            if word:
                reasons[k] = f"{HOLDS_TEXT}, such as {quoted(word)}"
    return reasons


def unfit_by_their_numbers(
    sheet: Spreadsheet, values: Mapping[int, Array], no_target: Array
) -> dict[int, str]:
    """The same for ids that only their numbers give away, and for columns with too many gaps."""
    reasons = {}
    for k, column in values.items():
        is_the_only_x = len(sheet.titles) == 2 and not is_named_as_a_numbering(sheet, k)  # it may run 1, 2, 3
        if numbers_the_rows(sheet, k, column) and not (is_the_only_x and np.nanmedian(column) < LONG_ID):
            reasons[k] = "looks like an id"
    missing = {k: np.isnan(column) for k, column in values.items() if k not in reasons}
    for k in emptiest_columns(missing, no_target):
        reasons[k] = f"is missing in {count(int(missing[k].sum()), 'row')}"
    return reasons


def no_inputs_error(sheet: Spreadsheet, left_out: Mapping[int, str]) -> TutorError:
    reasons = [f"{described(sheet, k)} {why}" for k, why in sorted(left_out.items())[:3]]
    return TutorError(
        f"{sheet.path} has no column that can be an input: {'; '.join(reasons) or 'it has only one'}. "
        "A network computes with numbers, so write each word as one, such as 0 and 1 for no and yes."
    )


def assign_roles(cells: Cells, target: int | None, features: Sequence[int]) -> Roles:
    """Each column's role. `target` and `features` are the user's own choices, if any."""
    sheet, why_target, is_guessed = cells.sheet, "you named it", target is None
    if target is None:
        target, why_target = choose_target(sheet)
    inputs = [k for k in features or range(len(sheet.titles)) if k != target]
    left_out = {} if features else unfit_by_their_text(cells, inputs)
    inputs = [k for k in inputs if k not in left_out]

    has_words = bool(first_word(cells, target))
    values = dict(zip(inputs, cells.numbers(inputs, beside=[] if has_words else [target]).T))
    y = classes_among_words(cells, target) if has_words else cells.numbers([target], beside=inputs)[:, 0]
    if not features:
        left_out |= unfit_by_their_numbers(sheet, values, np.isnan(y))
        inputs = [k for k in inputs if k not in left_out]
    if not inputs:
        raise no_inputs_error(sheet, left_out)

    gaps = np.any([np.isnan(column) for column in (y, *(values[k] for k in inputs))], axis=0)
    is_named_so = words_of(sheet, target) in (["label"], ["class"])
    different = len(np.unique(y[~gaps]))
    classes = different if has_words or are_labels(y[~gaps], is_named_so) else 0
    advice = "Name the column to predict with --target."
    if different < 2:
        raise TutorError(
            f"{sheet.path}: {described(sheet, target)} never varies in the rows with nothing missing, so "
            f"there is nothing to learn. {advice}"
        )
    if is_guessed and not classes and is_named_as_an_id(cells, target):
        raise TutorError(f"{sheet.path}: {described(sheet, target)} is an id. {advice}")
    return Roles(target, why_target, classes, inputs, dict(sorted(left_out.items())), int(gaps.sum()))

"""A class list, and a file name for each student on it."""

import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

from ..errors import TutorError, quoted
from ..inputs.rows import SINGLE_SEPARATORS, tidy, title_key
from ..inputs.spreadsheet import Spreadsheet

NAMES = ("name", "student", "full name", "student name")
FIRST, LAST = ("first name", "given name"), ("last name", "surname", "family name")
IDS = ("id", "student id", "id number", "student number", "username", "email", "e mail", "email address")
MOST_STUDENTS = 10_000


class Student(NamedTuple):
    name: str
    id: str
    variant: str
    stem: str  # of their files


class Roster(NamedTuple):
    students: list[Student]
    remark: str  # says which encoding was assumed; empty for Unicode


def file_stem(text: str) -> str:
    """A name for files, of letters and digits alone, so that it cannot lead out of its folder."""
    kept = "".join(
        char if unicodedata.category(char)[0] in "LNM" else " " for char in unicodedata.normalize("NFC", text)
    )
    stem = "-".join(kept.split()).encode()[:150].decode(errors="ignore") or "student"
    # Reserved on Windows.
    return f"{stem}-1" if re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", stem, re.I) else stem


def unused_stem(plain: str, taken: set[str]) -> str:
    """The stem, with a number added if it is taken."""
    stem = plain
    number = 1
    while stem.casefold() in taken:
        number += 1
        stem = f"{plain}-{number}"
    return stem


def read_roster(path: Path) -> Roster:
    wanted = (*NAMES, *IDS, *LAST)
    # A name has spaces in it.
    sheet = Spreadsheet(path, wanted, has_header=True, separators=SINGLE_SEPARATORS)
    titles = [title_key(title) for title in sheet.titles]
    if not set(wanted) & set(titles):
        raise sheet.no_such_name_error(wanted[0], sheet.titles)
    students: dict[str, Student] = {}
    stems: set[str] = set()
    for number, _, cells in sheet.rows():
        row = dict(zip(titles, map(tidy, cells)))
        full, first, last, id, variant = (
            next((row[t] for t in group if row.get(t)), "")
            for group in (NAMES, FIRST, LAST, IDS, ["variant"])
        )
        name = f"{first or full} {last}".strip() if first or (last and last not in full) else full or id
        id, variant = (re.sub(r"^(\d+)\.0$", r"\1", text) for text in (id, variant))  # as pandas saves 1001
        identity = id or (name if any(map(str.isalnum, name)) else "")  # a rule of dashes is no student
        if not identity or identity in students or len(students) == MOST_STUDENTS:
            cause = (
                f"{quoted(identity)} is listed twice. Give each student their own `id`"
                if identity
                else "there is no name or id"
            )
            raise TutorError(
                f"{path}, row {number}: "
                f"{cause if len(students) < MOST_STUDENTS else f'the limit is {MOST_STUDENTS:,} students'}."
            )
        stem = unused_stem(file_stem(identity), stems)
        stems.add(stem.casefold())
        students[identity] = Student(name, id, variant or identity, stem)
    if not students:
        raise TutorError(f"{path} has no students under its header.")
    return Roster(list(students.values()), sheet.encoding_remark)

"""A class list, and a file name for each student on it."""

import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

from ..errors import TutorError, quoted
from ..scenario.spreadsheet import Sheet, tidy, title_key

NAMES = ("name", "student", "full name", "student name")
FIRST, LAST = ("first name", "given name"), ("last name", "surname", "family name")
IDS = ("id", "student id", "id number", "student number", "username", "email", "e mail", "email address")
MOST_STUDENTS = 10_000


class Student(NamedTuple):
    name: str
    id: str
    variant: str
    stem: str  # of their files


def file_stem(text: str) -> str:
    """Letters and digits of any script stay. Nothing else does, so a name cannot lead out of its folder."""
    kept = "".join(
        char if unicodedata.category(char)[0] in "LNM" else " " for char in unicodedata.normalize("NFC", text)
    )
    stem = "-".join(kept.split()).encode()[:150].decode(errors="ignore") or "student"
    return (
        f"{stem}-1" if re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", stem, re.I) else stem
    )  # reserved on Windows


def read_roster(path: Path) -> list[Student]:
    sheet = Sheet(path, (*NAMES, *IDS, *LAST))
    titles = [title_key(title) for title in sheet.header]
    students: dict[str, Student] = {}
    stems: set[str] = set()
    for number, cells in sheet.rows():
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
        plain = file_stem(identity)
        stem = next(
            s
            for k in range(1, MOST_STUDENTS + 2)
            if (s := plain if k == 1 else f"{plain}-{k}").casefold() not in stems
        )
        stems.add(stem.casefold())
        students[identity] = Student(name, id, variant or identity, stem)
    if not students:
        raise TutorError(f"{path} has no students under its header.")
    return list(students.values())

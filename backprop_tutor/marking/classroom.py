"""A whole class: sheets out, and marks in."""

import csv
import io
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ..document import Block, Step, literal, say, table
from ..errors import TutorError, printable
from ..files import check_target, write_text
from ..formulas.digits import count
from ..formulas.printing import Span
from ..lesson.verdict import percent
from ..lesson.view import View
from ..render.formats import FORMATS, write
from . import exercise
from .answers import Sheet, read_sheet
from .marks import Mark, mark_code, mark_sheet
from .roster import Student, file_stem

COLUMNS = (
    "student",
    "id",
    "file",
    "status",
    "score",
    "earned",
    "out_of",
    "first_wrong",
    "mistakes",
    "feedback",
)


def hand_out(
    v: View, students: Sequence[Student], folder: Path, format: str, inputs: Sequence[Path], force: bool
) -> Path:
    """The keys go beside the folder, not in it, so that it can be shared whole. Returns their folder."""
    ending, keys = FORMATS[format][0], Path(f"{os.path.abspath(folder)}-keys")
    views = [v.with_options(v.options._replace(variant=student.variant)) for student in students]
    for student in students:
        for path in (
            folder / f"{student.stem}.yaml",
            folder / f"{student.stem}{ending}",
            keys / f"{student.stem}{ending}",
        ):
            if os.path.exists(path):
                check_target(path, inputs, force)  # it may be filled in already
    for student, own in zip(students, views):
        write_text(
            folder / f"{student.stem}{ending}",
            write(exercise.worksheet(own, student.name), format),
            folders=True,
        )
        write_text(folder / f"{student.stem}.yaml", exercise.blank_answers(own, folder, student.name))
        write_text(
            keys / f"{student.stem}{ending}", write(exercise.key(own, student.name), format), folders=True
        )
    return keys


class Row(NamedTuple):
    student: str
    id: str
    file: str
    status: str  # passed, not passed, missing, unreadable, not run, or not on the roster
    mark: Mark | None = None
    remark: str = ""

    def figures(self) -> dict[str, Any]:
        found: dict[str, Any] = (
            dict.fromkeys(COLUMNS) | dict(zip(COLUMNS, self[:4])) | {"mistakes": [], "feedback": self.remark}
        )
        if mark := self.mark:
            found |= {name: getattr(mark, name) for name in COLUMNS[4:9]} | {
                "feedback": f"{self.remark} {mark.sentence()}".strip()
            }
        return found | {"passed": self.status == "passed"}


def owner(path: Path, sheet: Sheet | None, students: Sequence[Student]) -> Student | None:
    """By the file's name, which a course website may have added to; else by the name or variant inside."""
    stems = [file_stem(part).casefold() for part in (path.stem, path.parent.name)]
    inside = [sheet.header.text(key) for key in ("student", "variant")] if sheet else []
    for test in (
        lambda s: s.stem.casefold() == stems[0],
        lambda s: stems[0] == file_stem(s.name).casefold() or stems[1] == s.stem.casefold(),
        lambda s: any(text and text in (s.name, s.id) for text in inside),
        lambda s: any(f"-{s.stem.casefold()}-" in f"-{stem}-" for stem in stems),
    ):
        if len(found := [student for student in students if test(student)]) == 1:
            return found[0]
    return None


def mark_file(
    v: View, path: Path, name: str, students: Sequence[Student] | None, code: dict[str, Any] | None
) -> tuple[Student | None, Row]:
    """The teacher's scenario decides, and the roster's variant. A file chooses only its notation."""
    is_code, student = path.suffix.lower() == ".py", owner(path, None, students or ())
    row = Row(student.name if student else path.stem, student.id if student else "", name, "unreadable")
    try:
        if path.suffix.lower() not in (".yaml", ".yml", ".npz", ".py", ".txt") or not path.is_file():
            raise TutorError("Only .yaml, .npz and .py files can be marked.")
        sheet = None if is_code else read_sheet(path)
        student = owner(path, sheet, students or ())
        row = (
            row._replace(student=student.name, id=student.id)
            if student
            else row._replace(student=sheet.header.text("student", row.student) if sheet else row.student)
        )
        if students and not student:
            return None, row._replace(status="not on the roster", remark="Rename the file after its student.")
        if not sheet:
            if code is None:
                return student, row._replace(status="not run", remark="Python files run only with --code.")
            mark = mark_code(v, path, **code)
        else:
            variant = (
                student.variant if student else v.options.variant or sheet.header.text("variant") or None
            )
            own = v.with_options(v.options._replace(variant=variant))
            notation = sheet.header.text("notation", own.notation.name)
            mark = mark_sheet(own if notation == own.notation.name else own.seen(notation=notation), sheet)
            if student and sheet.header.text("variant", variant) != variant:
                row = row._replace(remark="The file states another variant than the roster's.")
            elif any(key in sheet.header and not getattr(v.options, key) for key in ("set", "after")):
                row = row._replace(
                    remark="The file states `set` or `after`, which this marking was not given."
                )
    except TutorError as error:
        return student, row._replace(remark=" ".join(str(error).split()))
    return student, row._replace(status="passed" if mark.passed else "not passed", mark=mark)


def mark_folder(
    v: View,
    folder: Path,
    students: Sequence[Student] | None,
    code: dict[str, Any] | None,
    skip: Sequence[Path],
) -> tuple[list[Row], list[Path]]:
    """A row for each file and each missing student, and the files that were read."""
    handouts = {ending for endings in FORMATS.values() for ending in endings} - {".txt"} | {".csv"}
    skipped = {path.resolve() for path in skip}
    paths = [
        path
        for path in sorted([*folder.glob("*"), *folder.glob("*/*")])
        if not (path.is_dir() or path.suffix.lower() in handouts or path.resolve() in skipped)
        and not any(part.startswith((".", "__")) for part in path.relative_to(folder).parts)
    ]
    if not paths and not students:
        raise TutorError(f"{folder} holds no answers to mark.")
    marked = [mark_file(v, path, path.relative_to(folder).as_posix(), students, code) for path in paths]
    tally, twice = Counter(student for student, _ in marked), "This student has more than one file."
    rows = [
        row._replace(remark=f"{twice} {row.remark}".strip()) if student and tally[student] > 1 else row
        for student, row in marked
    ]
    return rows + [
        Row(student.name, student.id, "", "missing") for student in students or () if student not in tally
    ], paths


def commonest(rows: Sequence[Row]) -> dict[str, int]:
    """Each sheet counts once, for the mistake that fits it best."""
    return dict(Counter(row.mark.mistakes[0] for row in rows if row.mark and row.mark.mistakes).most_common())


def class_step(rows: Sequence[Row]) -> Iterator[Block]:
    def cells(row: Row) -> list[str | Span]:
        score = Span(percent(row.mark.score) if row.mark else "", math=True)
        return [
            row.student,
            score,
            row.status,
            (*row.mark.mistakes, row.mark.first_wrong or "")[0] if row.mark else "",
        ]

    yield table(["student", "score", "status", "first mistake"], map(cells, rows))
    if scores := [row.mark.score for row in rows if row.mark]:
        passed = sum(row.status == "passed" for row in rows)
        yield say(
            f"{count(len(scores), 'file')} marked: {passed:,} passed, and the mean score is "
            f"{percent(sum(scores) / len(scores))}."
        )
    if mistakes := commonest(rows):
        yield table(
            ["mistake", "students"],
            ([id, Span(str(number), math=True)] for id, number in mistakes.items()),
            "The commonest mistakes",
        )
    if missing := [row.student for row in rows if row.status == "missing"]:
        yield say("Missing: ", literal("; ".join(missing)), ".", style="warning")
    yield from (say(literal(f"{row.file}: {row.remark}"), style="note") for row in rows if row.remark)


def feedback_steps(rows: Sequence[Row]) -> list[Step]:
    return [Step(f"Feedback · {printable(row.student)}", row.mark.blocks) for row in rows if row.mark]


def marks_csv(rows: Sequence[Row]) -> str:
    def cell(value: Any) -> Any:
        if isinstance(value, float):
            return round(value, 4)
        text = printable(" ".join(value) if isinstance(value, list) else "" if value is None else str(value))
        return (
            f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
        )  # or a spreadsheet would run it

    text = io.StringIO()
    csv.writer(text).writerows(
        [COLUMNS, *([cell(figures[name]) for name in COLUMNS] for figures in map(Row.figures, rows))]
    )
    return f"\ufeff{text.getvalue()}"  # the mark tells Excel that this is UTF-8

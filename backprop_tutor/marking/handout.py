"""Handing out: a worksheet, a blank answers file and a key for each student of a roster."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..lesson.view import View
from ..outputs import check_outputs, check_place, holds_work, write_output
from ..render.formats import FORMATS, write
from . import exercise
from .roster import Student


class HandOut(NamedTuple):
    keys: Path  # their folder
    kept: list[Path]  # the files that someone has filled in or edited, and that were left alone


def places(student: Student, folder: Path, keys: Path, format: str) -> list[Path]:
    """Where a student's worksheet, answers file and key go."""
    page = f"{student.stem}{FORMATS[format][0]}"
    return [folder / page, folder / f"{student.stem}.yaml", keys / page]


def texts(v: View, student: Student, folder: Path, format: str) -> list[str]:
    """A student's worksheet, blank answers file and key."""
    return [
        write(exercise.worksheet(v, student.name), format),
        exercise.blank_answers(v, folder, student.name),
        write(exercise.key(v, student.name), format),
    ]


def holds(path: Path, text: str) -> bool:
    """Whether the file exists, with just this text."""
    return os.path.isfile(path) and path.read_bytes() == text.encode(errors="backslashreplace")


def hand_out(
    v: View, students: Sequence[Student], folder: Path, format: str, inputs: Sequence[Path], force: bool
) -> HandOut:
    """Write every student's files, but for those that hold someone's work.

    The keys go beside the folder, not in it, so that it can be shared whole.
    """
    keys = Path(f"{os.path.abspath(folder)}-keys")
    views = [v.with_options(v.options._replace(variant=student.variant)) for student in students]
    kept: list[Path] = []
    at_stake: list[Path] = []
    for student, own in zip(students, views):
        paths = places(student, folder, keys, format)
        for path in filter(os.path.exists, paths):
            check_place(path, inputs)
        if force or not any(map(holds_work, paths)):
            continue
        files = zip(paths, texts(own, student, folder, format))
        differing = [path for path, text in files if os.path.isfile(path) and not holds(path, text)]
        edited = list(filter(holds_work, differing))
        if edited == differing:
            kept += edited
        else:  # a file that nobody has touched would change, so their work was done on another exercise
            at_stake += edited
    check_outputs(at_stake, inputs, force)

    left_alone = set(kept)
    for student, own in zip(students, views):
        for path, text in zip(places(student, folder, keys, format), texts(own, student, folder, format)):
            if path not in left_alone and not holds(path, text):
                write_output(path, text, folders=True)
    return HandOut(keys, kept)

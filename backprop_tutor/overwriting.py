"""The one rule for every output: what a person wrote or edited is never replaced without --force.

Each output leaves a receipt in the user's application directory: a checksum of what was written. A file that
still matches its receipt holds nobody's work. Without a receipt, the file is taken to be a person's.
"""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from hashlib import file_digest, sha256
from pathlib import Path

from .errors import TutorError, listed
from .files import application_folder, real, write_text


def receipt_of(path: Path) -> Path:
    """Where the checksum of this output is kept."""
    place = os.fsencode(real(path))
    return application_folder() / "written" / sha256(place).hexdigest()


def read_receipt(path: Path) -> str:
    """Empty if there is none."""
    try:
        return receipt_of(path).read_text("ascii", errors="replace")
    except OSError:
        return ""


def keep_receipt(path: Path, text: str) -> None:
    with suppress(TutorError):  # without a receipt, the next run only has to ask for --force
        write_text(receipt_of(path), text, folders=True)


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


def holds_work(path: Path) -> bool:
    """Whether replacing this file could lose something that a person wrote."""
    if not os.path.isfile(path) or os.path.getsize(path) == 0:
        return False
    try:
        return read_receipt(path) != checksum(path)
    except OSError:
        return True


def check_place(path: Path, inputs: Iterable[Path]) -> None:
    """Refuse a place that not even --force may write to."""
    if not os.path.exists(path):
        if not os.path.isdir(path.parent):
            raise TutorError(f"Cannot write {path}: the folder {path.parent} does not exist.")
    elif any(os.path.exists(source) and path.samefile(source) for source in inputs):
        raise TutorError(f"{path} is an input of this command. Choose another name.")
    elif not path.is_file():
        raise TutorError(f"{path} is not an ordinary file. Choose another name.")


def check_outputs(paths: Sequence[Path], inputs: Sequence[Path], force: bool) -> None:
    """Refuse to go on if any of these files must not be written. The refusal lists every file at stake."""
    for path in paths:
        check_place(path, inputs)
    if force:
        return
    at_stake = [path for path in paths if holds_work(path)]
    if len(at_stake) == 1:
        raise TutorError(
            f"{at_stake[0]} exists, and may hold someone's work: the tutor did not write it as it stands. "
            "Choose another name, or add --force to replace it."
        )
    if at_stake:
        raise TutorError(
            "These files exist, and may hold someone's work: the tutor did not write them as they stand.\n"
            f"{listed(at_stake)}\nChoose another name, or add --force to replace them."
        )


def write_output(path: Path, text: str, folders: bool = False) -> None:
    """Write a file that `check_outputs` has allowed, and keep its receipt."""
    write_text(path, text, folders)
    with suppress(OSError):
        keep_receipt(path, checksum(path))


def unused_name(path: Path, word: str) -> Path:
    """A name beside `path` that no file has: net-word.yaml, or else net-word-2.yaml, and so on."""
    candidate, number = path.with_stem(f"{path.stem}-{word}"), 1
    while os.path.lexists(candidate):
        number += 1
        candidate = path.with_stem(f"{path.stem}-{word}-{number}")
    return candidate

"""Reading files with a size limit, and writing them whole or not at all."""

import os
from pathlib import Path

from .errors import TutorError

YAML_MEGABYTES = 16  # the limit on a scenario or an answers file


def is_code(path: Path) -> bool:
    return path.suffix.lower() == ".py"


def read_bytes(path: Path, megabytes: int) -> bytes:
    limit = megabytes * 2**20
    try:
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            raw = b"" if size > limit else file.read((size or limit) + 1)  # a pipe reports no size
    except (OSError, ValueError) as error:
        raise TutorError(f"Cannot read {path}: {getattr(error, 'strerror', error)}.") from None
    if max(size, len(raw)) > limit:
        raise TutorError(f"{path} is larger than the limit of {megabytes:,} MB.")
    return raw


def decode(raw: bytes) -> tuple[str, str]:
    """The text, and the name of the encoding that it was read in."""
    from logging import getLogger

    from bs4 import UnicodeDammit

    if not raw:
        return "", "utf-8"
    getLogger("bs4.dammit").disabled = True  # a bad cell is reported with its row, which says more
    decoded = UnicodeDammit(raw, user_encodings=["utf-8", "cp1252"])
    return decoded.unicode_markup or "", decoded.original_encoding or "utf-8"


def application_folder() -> Path:
    """Where the tutor keeps what it remembers between commands."""
    from click import get_app_dir

    return Path(get_app_dir("backprop-tutor"))


def real(path: Path) -> Path:
    """The path with its links followed. Unlike `Path.resolve`, this survives a loop of links."""
    return Path(os.path.realpath(path))


def write_text(path: Path, text: str, folders: bool = False) -> None:
    """Write beside the target, then rename: a full disk or Ctrl-C leaves the old file as it was."""
    try:
        target = real(path)
        draft = target.with_name(f".tutor-{os.getpid()}.tmp")
        if folders:
            target.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_text(text, encoding="utf-8", errors="backslashreplace", newline="")
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except (OSError, ValueError) as error:
        raise TutorError(f"Cannot write {path}: {getattr(error, 'strerror', error)}.") from None

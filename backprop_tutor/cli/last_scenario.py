"""The scenario last named in each folder, kept in the user's application directory."""

import json
import os
from contextlib import suppress
from pathlib import Path
from zlib import crc32

from ..errors import TutorError
from ..files import application_folder, write_text
from ..scenario.locating import BUNDLED, find, is_data


def record() -> Path:
    return application_folder() / "folders" / f"{crc32(os.fsencode(os.getcwd())):08x}.json"


def recall() -> str | None:
    try:
        return str(json.loads(record().read_bytes())[os.getcwd()])
    except (OSError, ValueError, LookupError, TypeError):
        return None


def choose(name: str | None) -> tuple[str, str]:
    """The scenario to use, and why."""
    last = recall()
    if name is not None:
        path = find(name)
        if name != last and path.is_file() and not is_data(path):
            with suppress(OSError, TutorError):  # a read-only home only means that nothing is remembered
                write_text(record(), json.dumps({os.getcwd(): name}), folders=True)
        return name, "bundled" if path.parent == BUNDLED else "your file"
    if last is None:
        return "xor", "the default, as none has been named in this folder"
    try:
        find(last)
    except TutorError:
        return "xor", f"the default, as {last}, last named in this folder, is gone"
    return last, "last named in this folder"

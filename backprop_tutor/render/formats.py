"""The formats that a Document can be written in. Each writer is imported only when it is used."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import TutorError, either

if TYPE_CHECKING:
    from ..document import Document

# Each is a module here with a function `write`, but for JSON, which holds a result's figures and no Steps.
FORMATS = {
    "terminal": (".txt",),
    "json": (".json",),
    "markdown": (".md", ".markdown"),
    "latex": (".tex",),
    "html": (".html", ".htm"),
}
BY_ENDING = {ending: name for name, endings in FORMATS.items() for ending in endings}


def format_of(path: Path) -> str:
    if path.suffix.lower() in BY_ENDING:
        return BY_ENDING[path.suffix.lower()]
    known = either(endings[0] for endings in FORMATS.values())
    raise TutorError(f"The ending of {path} names no format. Use {known}, or add --format.")


def write(document: "Document", format: str) -> str:
    text: str = import_module(f"{__package__}.{format}").write(document)
    return text

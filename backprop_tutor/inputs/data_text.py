"""The text of a data file, or what to do with a file that holds none."""

import re
from pathlib import Path
from typing import NamedTuple

from ..errors import TutorError
from ..files import decode, read_bytes

MEGABYTES = 1000
STRAY_CONTROLS = 3  # in the first lines; a file with more control characters is not text
IN_PYTHON = 'write its inputs and target side by side with numpy.savetxt("data.csv", table, delimiter=",")'
# How a file begins, and what to do with it.
OTHER_KINDS = {
    rb"PK\x03\x04.{26}[\w./-]+\.npy|\x93NUMPY": f"holds NumPy arrays. Load it, and {IN_PYTHON}.",
    rb"PK\x03\x04.{26}(\[Content_Types]|_rels/|docProps/|xl/|mimetype)|\xd0\xcf\x11\xe0": (
        "is a workbook, not a CSV file. Open it in a spreadsheet, and save it as CSV."
    ),
    rb"PK\x03\x04": "is a workbook or a zip archive. Save it as CSV, or unpack it and name the file inside.",
    rb"MATLAB \d|Octave-1|# Created by Octave": (
        "is a MATLAB or Octave file. There, load it and run csvwrite('data.csv', [X y]). "
        f"Or read it with scipy.io.loadmat, and {IN_PYTHON}."
    ),
    rb"\x1f[\x8b\x9d]|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!": "is compressed. Unpack it first.",
    rb"\s*<(?i:!doctype html|html)": "is a web page. Download the data file itself, which may be called Raw.",
    rb'\s*(\[\s*[\[{]|\{\s*")': "holds JSON or a list in brackets. Save it as CSV, a line for each example.",
}


class Text(NamedTuple):
    text: str  # with "\n" at the end of each line, whatever the file had
    remark: str  # says which encoding was assumed; empty for Unicode


def read_text(path: Path) -> Text:
    raw = read_bytes(path, MEGABYTES)
    for start, advice in OTHER_KINDS.items():
        if re.match(start, raw[:200], re.DOTALL):
            raise TutorError(f"{path} {advice}")
    text, encoding = decode(raw)
    if len(re.findall("[\x00-\x08]", text[:2000])) > STRAY_CONTROLS:
        raise TutorError(f"{path} is not plain text. Save it as CSV, in UTF-8.")
    text = text.removesuffix("\x1a")  # DOS ended its files so
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if encoding.startswith("utf"):
        return Text(text, "")
    return Text(
        text,
        f"{path.name} is not Unicode, so it was read as {encoding.replace('cp', 'Windows-')}. If its letters "
        'look wrong, save it again as UTF-8, which Excel calls "CSV UTF-8".',
    )

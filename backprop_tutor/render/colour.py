"""Lines of text in colour, through Rich."""

from collections.abc import Iterable
from itertools import groupby
from operator import attrgetter

from rich.console import Console
from rich.segment import Segment, Segments
from rich.style import Style

from ..notation.spans import Line
from .terminal import plain

# Middle tones, which read on light and on dark, in hues that stay apart for the colour-blind.
STYLES = {
    "activation": "color(32)",
    "weight": "color(166)",
    "bias": "color(136)",
    "z": "color(30)",
    "delta": "color(168)",
    "gradient": "color(99)",
    "strong": "bold",
    "quiet": "color(244)",
    "code": "bold",
    "good": "color(35)",
    "warning": "bold color(160)",
    **{f"series{k}": f"color({colour})" for k, colour in enumerate((32, 166, 30, 168, 99, 136))},
}


def segments(lines: Iterable[Line]) -> Segments:
    """Segments are never read as markup, so W[i] and a user's [brackets] print as they are."""
    found = []
    for line in lines:
        left = len(plain(line))  # leaves off the spaces at the end
        for role, spans in groupby(line, attrgetter("role")):
            text = "".join([span.text for span in spans])[:left]
            found.append(Segment(text, Style.parse(STYLES[role]) if role in STYLES else None))
            left -= len(text)
        found.append(Segment.line())
    return Segments(found)


class Terminal(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # Rich would exit with 1, which here means that a check failed

    def show(self, lines: Iterable[Line]) -> None:
        self.print(segments(lines), end="", crop=False)

"""Documents on a terminal, through Rich."""

from collections.abc import Iterable, Iterator

from rich.console import Console
from rich.segment import Segment, Segments
from rich.style import Style

from ..document import Document, Paragraph
from ..formulas.printing import Line
from .layout import Layout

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


def layout_for(console: Console, height: int = 0) -> Layout:
    try:
        "δ⁽¹⁾ᵢ━⣿".encode(console.encoding)
    except UnicodeError:
        return Layout(console.width, True, height)
    return Layout(console.width, False, height)


def plain(line: Line) -> str:
    return "".join(span.text for span in line).rstrip()


def segments(lines: Iterable[Line]) -> Segments:
    """Segments are never read as markup, so W[i] and a user's [brackets] print as they are."""
    found = []
    for line in lines:
        left = len(plain(line))  # leaves off the spaces at the end
        for span in line:
            found.append(Segment(span.text[: max(left, 0)], Style.parse(STYLES.get(span.role, "none"))))
            left -= len(span.text)
        found.append(Segment.line())
    return Segments(found)


def parts(document: Document, layout: Layout) -> Iterator[list[Line]]:
    """The preface, then each step, built only when it is due."""
    yield [
        line
        for block in document.preface
        if isinstance(block, Paragraph)
        for line in layout.paragraph(block, 0)
    ]
    for step, number in document.numbered():
        yield [(), *layout.heading(step.title, number), *layout.lines(step.blocks())]


def show(document: Document, console: Console) -> None:
    for lines in parts(document, layout_for(console)):
        console.print(segments(lines), end="", crop=False)


def write(document: Document, width: int = 80) -> str:
    return (
        "\n".join(plain(line) for lines in parts(document, Layout(width)) for line in lines).strip("\n")
        + "\n"
    )

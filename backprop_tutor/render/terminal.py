"""Documents as lines of text."""

from collections.abc import Iterable, Iterator

from ..document import Document, Paragraph
from ..notation.spans import Line, text_of
from .text_layout import Layout


def layout_for(encoding: str | None, width: int, height: int = 0) -> Layout:
    """The Layout for a stream, in ASCII if it cannot take the mathematics."""
    sample = "δ⁽¹⁾ᵢ━⣿"
    encoding = encoding or "utf-8"
    needs_ascii = "?" in sample.encode(encoding, "replace").decode(encoding)
    return Layout(width, needs_ascii, height)


def plain(line: Line) -> str:
    return text_of(line).rstrip()


def plain_text(lines: Iterable[Line]) -> str:
    return "".join(f"{plain(line)}\n" for line in lines)


def parts(document: Document, layout: Layout) -> Iterator[list[Line]]:
    """The preface, then each step, built only when it is due."""
    yield [
        line
        for block in document.preface
        if isinstance(block, Paragraph)
        for line in layout.paragraph(block, 0)
    ]
    for step, number in document.numbered():
        yield [(), *layout.heading(step.heading, number), *layout.lines(step.blocks())]


def write(document: Document) -> str:
    return "".join(map(plain_text, parts(document, Layout()))).lstrip("\n")

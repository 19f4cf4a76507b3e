"""A Step cut into pages that each fit the screen."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..document import Block, Step
from ..formulas.printing import Line
from .frames import Frame, frames, to_predict
from .layout import Layout


class Page(NamedTuple):
    lines: Sequence[Line]
    to_predict: Sequence[Line] | None = None  # the same page with its results hidden, if it has any


def cuts(chunks: Sequence[Sequence[Line]], height: int) -> Iterator[list[Line]]:
    """Fill each page with whole chunks. Only a chunk taller than a page is split."""
    page: list[Line] = []
    for chunk in chunks:
        if page and len(page) + len(chunk) > height:
            yield page
            page = []
        page += chunk
        while len(page) > height:
            yield page[:height]
            page = page[height:]
    yield page


def frame_pages(step: Step, frame: Frame, layout: Layout, hide: bool) -> list[Page]:
    shown = [Page(lines) for lines in cuts(layout.spaced(frame.blocks), layout.height + 1)]
    hidden = to_predict(step, frame) if hide else frame
    if hidden is frame:
        return shown
    asked = list(cuts(layout.spaced(hidden.blocks), layout.height + 1))
    return [
        Page(page.lines, asked[k] if k < len(asked) and asked[k] != page.lines else None)
        for k, page in enumerate(shown)
    ]


def pages(step: Step, blocks: Sequence[Block], layout: Layout, hide: bool = False) -> list[Page]:
    """A page's first line is blank, on top of the layout's height."""
    roomy = layout.height > 26 and len(layout.lines(blocks)) <= layout.height + 1
    return [
        page
        for frame in frames(step, blocks, growing=roomy)
        for page in frame_pages(step, frame, layout, hide)
    ]

"""What a lesson consists of, whatever it is printed on: Steps, made of a few kinds of block."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from .engine.arrays import Array, quietly
from .errors import printable
from .formulas.expressions import Ref
from .formulas.printing import Line, Span, maths, text_of


class Paragraph(NamedTuple):
    line: Line
    style: str = ""  # or "note", "good", "warning", "quiet", "item"


class Code(NamedTuple):
    """A command or a program, to be copied as it stands."""

    text: str


class Rules(NamedTuple):
    lines: Sequence[Line]


class Worked(NamedTuple):
    """name = formula = numbers = result."""

    name: Span
    sides: Sequence[Line]
    unit: int | None = None  # a presentation gives each unit a frame of its own
    label: str = ""


class Table(NamedTuple):
    headers: Sequence[Line]
    rows: Sequence[Sequence[Span]]  # the first cell labels its row
    caption: Line = ()


class Node(NamedTuple):
    unit: int | None  # None stands for the units left out
    name: Span
    facts: Sequence[tuple[Span, Span]] = ()  # (name, number): its activation, then its δ


class Diagram(NamedTuple):
    columns: Mapping[int, tuple[str, Sequence[Node]]]  # by layer: a title and the units
    layer: int | None = None  # whose units are lit
    edges: int | None = None  # the layer whose incoming edges are lit
    backward: bool = False
    weights: Mapping[tuple[int, int], Span] = {}  # on those edges, by (to, from)
    unit: int | None = None  # the one unit that is lit, if not all
    source: int | None = None  # where only the edge from this unit is lit

    def lit(self, layer: int, unit: int | None) -> bool:
        return layer == self.layer and self.unit in (None, unit)

    def lit_edge(self, layer: int, to: int | None, source: int | None) -> bool:
        own = to if layer == self.layer else source
        return layer == self.edges and self.unit in (None, own) and self.source in (None, source)


class Series(NamedTuple):
    label: str
    x: Array
    y: Array
    joined: bool = True


class Plot(NamedTuple):
    series: Sequence[Series]
    x_label: str
    y_label: str
    log_x: bool = False
    log_y: bool = False
    # The class of each cell of a grid, bottom row first, and the grid's (left, right, bottom, top).
    regions: tuple[Array, tuple[float, float, float, float]] | None = None


Block = Paragraph | Code | Rules | Worked | Table | Diagram | Plot


class Step(NamedTuple):
    title: str
    build: Callable[[], Iterable[Block]]  # called only if the step is shown
    phase: str = ""
    layer: int | None = None
    results: Sequence[Ref] = ()  # the arrays that it works out
    example: int | None = None  # that it works, counted from 0

    @quietly
    def blocks(self) -> list[Block]:
        return list(self.build())


class Document(NamedTuple):
    title: str
    preface: Sequence[Block]  # what was chosen, and any warning
    steps: Sequence[Step]
    numbers: Sequence[str] = ()  # such as "step 3 of 11", for each step
    slides: bool = False  # to be presented, where the format can

    def numbered(self) -> Iterable[tuple[Step, str]]:
        return zip(self.steps, self.numbers or [""] * len(self.steps))


def literal(text: str, role: str = "") -> Span:
    """A user's own text."""
    return Span(printable(text).replace("\n", " "), role)


def prose(*parts: str | Span) -> Line:
    """Our own sentences, with $mathematics$ and `code`. Pass a user's text as a Span."""
    spans: list[Span] = []
    for part in parts:
        if isinstance(part, Span):
            spans.append(part)
            continue
        for formula, code, words in re.findall(r"\$([^$]+)\$|`([^`]+)`|([^$`]+)", part):
            spans += maths(formula) if formula else [Span(code or words, "code" if code else "")]
    return tuple(spans)


def say(*parts: str | Span, style: str = "") -> Paragraph:
    return Paragraph(prose(*parts), style)


def note(*parts: str | Span) -> Paragraph:
    """What these particular numbers mean."""
    return say(*parts, style="note")


def rules(*formulas: str) -> Rules:
    return Rules([maths(formula) for formula in formulas if formula])


def equation(name: Span, sides: Sequence[Line], unit: int | None = None) -> Worked:
    """A side that only repeats another is left out."""
    texts = list(map(text_of, sides))
    kept = [side for k, side in enumerate(sides) if texts[k] not in (name.text, *texts[k + 1 :])]
    return Worked(name, kept, unit)


def table(headers: Iterable[str | Span], rows: Iterable[Iterable[Any]], caption: str = "") -> Table:
    """A header is prose. A cell is a Span, or plain text."""
    cells = [[literal(cell) if isinstance(cell, str) else cell for cell in row] for row in rows]
    return Table([prose(header) for header in headers], cells, prose(caption))

"""Blocks as lines of text that fit a given width. A number is never cut or wrapped."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import groupby

from rich.cells import cell_len, chop_cells

from ..document import Block, Code, Diagram, Paragraph, Plot, Rules, Table, Worked
from ..errors import printable
from ..notation.print_ascii import text_in_ascii, to_ascii
from ..notation.spans import Line, Span
from . import text_diagram

DRAWING = str.maketrans("─│┌┐└┘├┤┬┴┼━┃┏┓┗┛┣┫┳┻╋○●▶◀▌░▒█✓✗", "-|+++++++++=#+++++++++o@><|.:#+x")


text_width = lru_cache(maxsize=4096)(cell_len)


def width_of(line: Iterable[Span]) -> int:
    return sum([text_width(span.text) for span in line])


def gap(size: int) -> Span:
    return Span(" " * size)


def pieces(line: Line, breaks: str) -> list[Line]:
    """Split a line before each match of `breaks`."""
    found: list[list[Span]] = [[]]
    for span in line:
        for k, text in enumerate(re.split(f"(?={breaks})", span.text)):
            if k:
                found.append([])
            if text:
                found[-1].append(span.with_text(text))
    return [tuple(piece) for piece in found if piece]


def terms(line: Line, width: int, level: int = 0) -> list[Line]:
    """Where a formula may break: at its outermost sums, then at its products, then inside its brackets."""
    if level > 6 or (level and width_of(line) <= width):
        return [line]
    found: list[Line] = []
    depth = 0
    for piece in pieces(line, " [·/⊙*] " if level % 2 else " [-+−=] "):
        if found and depth > level // 2:
            found[-1] += piece
        else:
            found.append(piece)
        depth += sum(span.text.count("(") - span.text.count(")") for span in piece)
    return [part for piece in found for part in terms(piece, width, level + 1)]


def words(line: Line, width: int) -> list[Line]:
    """Where a sentence may break. A short formula or command in it stays in one piece."""
    spans: list[Span] = []
    for tied, run in groupby(line, lambda span: span.math or span.role == "code"):
        group = list(run)
        spans += (
            [s._replace(text=s.text.replace(" ", "\0")) for s in group]
            if tied and width_of(group) < width // 2
            else group
        )
    return [
        tuple(s._replace(text=s.text.replace("\0", " ")) for s in word) for word in pieces(tuple(spans), " ")
    ]


def fill(parts: Iterable[Line], width: int) -> list[Line]:
    lines: list[Line] = []
    used = 0
    for part in parts:
        size = width_of(part)
        if lines and used + size <= width:
            lines[-1], used = lines[-1] + part, used + size
            continue
        part = (part[0].with_text(part[0].text.lstrip(" ")), *part[1:])
        if width_of(part) <= width:
            lines.append(part)
        elif len(smaller := pieces(part, " ")) > 1:
            lines += fill(smaller, width)
        else:  # one word, longer than the line
            lines += [(span.with_text(text),) for span in part for text in chop_cells(span.text, width)]
        used = width_of(lines[-1])
    return lines


def indent(lines: Iterable[Line], size: int) -> list[Line]:
    return [(gap(size), *line) if line else () for line in lines]


def is_number(cell: Span) -> bool:
    return cell.math and bool(re.fullmatch(r"[-−]?(\d[\d.]*(e-?\d+)?|∞|inf|\?)%?", cell.text))


def whole_part(number: Span) -> str:
    return re.split("[.e%]", number.text)[0]


def aligned(header: Line, cells: Sequence[Span]) -> list[Line]:
    """One column, header first, with the decimal points in line."""
    before = [len(whole_part(cell)) if is_number(cell) else 0 for cell in cells]
    point = max(before, default=0)
    lines: list[Line] = [(gap(point - n if n else 0), cell) for n, cell in zip(before, cells)]
    body = max(map(width_of, lines), default=0)
    size = max(body, width_of(header))
    lines = (
        indent([(gap(body - width_of(header)), *header)], 0) + indent(lines, size - body)
        if point
        else [header, *lines]
    )
    return [(*line, gap(size - width_of(line))) for line in lines]


def column_groups(widths: Sequence[int], room: int) -> list[list[int]]:
    """Which columns go in each part of a wide table. Every part repeats the first."""
    groups = [[0]]
    for k, width in enumerate(widths[1:], 1):
        if len(groups[-1]) > 1 and sum(widths[c] + 3 for c in groups[-1]) + width > room:
            groups.append([0])
        groups[-1].append(k)
    return groups


def in_ascii(span: Span) -> Span:
    if span.atoms:
        return span.with_text(to_ascii(span.atoms))
    return span.with_text(text_in_ascii(span.text.translate(DRAWING)))


class Layout:
    def __init__(self, width: int = 80, ascii: bool = False, height: int = 0) -> None:
        self.width, self.ascii, self.height = max(width, 30), ascii, height

    def spell(self, line: Iterable[Span]) -> Line:
        """The line as this stream can take it."""
        return tuple(map(in_ascii, line)) if self.ascii else tuple(line)

    def heading(self, title: Line, aside: str = "") -> list[Line]:
        left = self.spell([Span("── ", "quiet"), *(span._replace(role="strong") for span in title)])
        right = self.spell([Span(aside, "quiet")])
        *lines, last = fill(pieces(left, " "), self.width)
        room = self.width - width_of(last) - width_of(right) - 1 - bool(aside)
        rule = self.spell([Span(f" {'─' * room}{aside and ' '}", "quiet")])
        return [*lines, (*last, *rule, *right) if room > 0 else last]

    def paragraph(self, block: Paragraph, margin: int = 2) -> list[Line]:
        role = "" if block.style in ("note", "item") else block.style
        line = self.spell(span._replace(role=span.role or role) for span in block.line)
        bar = self.spell([Span("▌ ", role or "quiet")]) if block.style in ("note", "good", "warning") else ()
        width = min(self.width, 100) - margin - width_of(bar) - 1
        hang = 3 * (block.style == "item")
        first, *rest = fill(words(line, width), width - hang) or [()]
        return indent([(*bar, *row) for row in (first, *indent(rest, hang))], margin)

    def rules(self, block: Rules) -> list[Line]:
        """Side by side, where they fit."""
        lines: list[Line] = []
        for rule in map(self.spell, block.lines):
            if lines and width_of(lines[-1]) + width_of(rule) + 12 < self.width:
                lines[-1] += (gap(6), *rule)
            else:
                lines += fill(terms(rule, self.width - 6), self.width - 6)
        return indent(lines, 6)

    def worked(self, block: Worked) -> list[Line]:
        label = (Span(f"{block.label:<7}", "strong"),) if block.label else ()
        name = self.spell((gap(4), *label, block.name))
        sides = [self.spell((Span(" = "), *side)) for side in block.sides]
        whole = name + sum(sides, ())
        if width_of(whole) <= self.width:
            return [whole]
        margin = width_of(name) if width_of(name) < self.width // 3 else 6
        lines = [name] if margin < width_of(name) else []
        room = self.width - margin - 3
        for k, side in enumerate(sides):
            if k == len(sides) - 1 and lines and width_of(lines[-1] + side) <= self.width:
                lines[-1] += side
                continue
            first, *rest = fill(terms(side, room), room)
            lines += [(*((gap(margin),) if lines else name), gap(1), *first), *indent(rest, margin + 3)]
        return lines

    def table(self, block: Table) -> list[list[Line]]:
        """A table too wide for the screen is split by columns, and one too tall by rows."""
        columns = [
            aligned(self.spell(header), self.spell(row[k] for row in block.rows))
            for k, header in enumerate(block.headers)
        ]
        caption = self.paragraph(Paragraph(block.caption, "quiet"), 4) if block.caption else []
        parts = []
        for group in column_groups([width_of(column[0]) for column in columns], self.width - 4):
            head, *rows = (
                sum(((gap(3), *cell) for cell in row), (gap(1),)) for row in zip(*(columns[k] for k in group))
            )
            rule = self.spell([gap(4), Span("─" * (min(width_of(head), self.width) - 4), "quiet")])
            rows = [part for row in rows for part in self.long_row(row)]
            most = max(self.height - len(caption) - 2, 1) if self.height else len(rows)
            parts += [
                [*caption, *self.long_row(head), rule, *rows[k : k + most]] for k in range(0, len(rows), most)
            ]
            caption = []
        return parts

    def long_row(self, row: Line) -> list[Line]:
        """A row of long words wraps."""
        return [row] if width_of(row) <= self.width else indent(fill(words(row, 0), self.width - 4), 4)

    def chunks(self, block: Block) -> list[list[Line]]:
        """A block's lines, in runs that belong on one page."""
        if isinstance(block, Paragraph):
            return [self.paragraph(block)]
        if isinstance(block, Rules):
            return [self.rules(block)]
        if isinstance(block, Worked):
            return [self.worked(block)]
        if isinstance(block, Table):
            return self.table(block)
        if isinstance(block, Code):
            return [indent([self.spell([Span(text, "code")]) for text in self.code(block.text)], 4)]
        if isinstance(block, Diagram):
            return [indent(text_diagram.draw(block, self.width - 3, self.spell), 3)]
        assert isinstance(block, Plot)
        from . import text_plot

        height = min(max(self.height - 9, 8), 24) if self.height else 12
        *picture, legend = map(
            self.spell, text_plot.draw(block, min(self.width, 110) - 3, height, self.ascii)
        )
        return [indent([*picture, *fill(pieces(legend, "   (?! )"), self.width - 3)], 2)]

    def code(self, text: str) -> list[str]:
        """A long command breaks as a shell allows, with a backslash."""
        lines = printable(text).split("\n")
        if len(lines) > 1 or not text.startswith("tutor "):
            return lines
        rows = [""]
        for word in re.findall(r"(?:--[\w-]+ (?!-))?(?:'[^']*'|\S)+", lines[0]):
            if rows[-1] and cell_len(rows[-1] + word) + 7 > self.width:
                rows[-1:] = [rows[-1] + " \\", " "]
            rows[-1] = f"{rows[-1]} {word}" if rows[-1] else word
        return rows

    def spaced(self, blocks: Iterable[Block]) -> list[list[Line]]:
        """Every chunk, each led by a blank line unless it continues one unit's working."""
        chunks, before = [], None
        for block in blocks:
            close = isinstance(block, Worked) and isinstance(before, Worked) and block.unit == before.unit
            close |= getattr(block, "style", "") == getattr(before, "style", None) == "item"
            chunks += [chunk if close else [(), *chunk] for chunk in self.chunks(block)]
            before = block
        return chunks

    def lines(self, blocks: Iterable[Block]) -> list[Line]:
        return [line for chunk in self.spaced(blocks) for line in chunk]

"""Markdown for GitHub and Jupyter. Their inline mathematics differs, so only displays use LaTeX."""

import re
from collections.abc import Iterable, Iterator

from ..document import Block, Code, Document, Paragraph, Rules, Table, Worked, literal
from ..errors import printable
from ..notation.spans import Span
from .columns import numeric_columns
from .latex_formulas import aligned, formula
from .terminal import plain
from .text_layout import Layout

ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;", "\\": "&#92;", "$": "<span>$</span>"}


def escaped(text: str) -> str:
    return re.sub(r"[<>&\\$`*_\[\]|#~@]|:(?=\S)|(?<=www)\.", lambda m: ENTITIES.get(m[0], f"\\{m[0]}"), text)


def inline(line: Iterable[Span]) -> str:
    def one(span: Span) -> str:
        if span.role == "code" and not re.search("[`|]", span.text):
            return f"`{span.text}`"
        return f"**{escaped(span.text)}**" if span.role == "strong" else escaped(span.text)

    return "".join(map(one, line))


def fenced(text: str) -> str:
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", text)))
    return f"{fence}text\n{text}\n{fence}"


def table(block: Table) -> Iterator[str]:
    if block.caption:
        yield f"{inline(block.caption)}\n"
    marks = ["---:" if numeric else ":---" for numeric in numeric_columns(block)]
    for cells in (
        map(inline, block.headers),
        marks,
        *([inline([cell]) for cell in row] for row in block.rows),
    ):
        yield f"| {' | '.join(cells)} |"


def block_text(block: Block) -> str:
    if isinstance(block, Paragraph):
        text = inline(block.line).strip()
        text = text if block.style == "item" else re.sub(r"^(\d*)([-+=.)])", r"\1\\\2", text)  # not a list
        return f"> {text}" if block.style in ("note", "good", "warning") else text
    if isinstance(block, Code):
        return fenced(printable(block.text))
    if isinstance(block, Table):
        return "\n".join(table(block))
    if isinstance(block, Rules | Worked):
        rows = (
            aligned(block, False)
            if isinstance(block, Worked)
            else " \\\\\n".join(f"& {formula(line, False, True)}" for line in block.lines)
        )
        return f"$$\n\\begin{{aligned}}\n{rows}\n\\end{{aligned}}\n$$"
    return fenced("\n".join(map(plain, Layout().lines([block])[1:])))


def write(document: Document) -> str:
    parts = [f"# {inline([literal(document.title)])}", *map(block_text, document.preface)]
    for step, number in document.numbered():
        title = inline([literal(step.title)])
        parts.append(f"## {title} ({number})" if number else f"## {title}")
        parts += map(block_text, step.blocks())
    return "\n\n".join(parts) + "\n"

"""The network in box-drawing characters. Edges share one vertical line, and lit ones are heavy."""

from collections.abc import Callable, Iterable, Sequence

from ..document import Diagram, Unit
from ..notation.spans import Line, Span

# A junction, by its arms: 1 left, 2 right, 4 up, 8 down.
LIGHT, HEAVY = " ───│┘└┴│┐┌┬│┤├┼", " ━━━┃┛┗┻┃┓┏┳┃┫┣╋"
Spell = Callable[[Iterable[Span]], Line]


def length(line: Line) -> int:
    return sum(len(span.text) for span in line)


def padded(lines: Sequence[Line]) -> list[Line]:
    size = max(map(length, lines))
    return [(*line, Span(" " * (size - length(line)))) for line in lines]


def unit_column(diagram: Diagram, l: int, pitch: int, height: int, spell: Spell) -> list[Line]:
    title, nodes = diagram.columns[l]
    lines: list[Line] = [()] * height
    for k, node in enumerate(nodes):
        mark = Span("● ", "strong") if diagram.lit(l, node.unit) else Span("○ ", "quiet")
        lines[k * pitch] = (Span("  ") if node.unit is None else mark, node.name)
        for row, (name, value) in enumerate(node.facts[-pitch:]):
            lines[k * pitch + row] = (Span("  ") if row else mark, name, Span(" "), value)
    return padded([spell(line) for line in [(Span(title, "quiet"),), *lines]])


def edge_column(diagram: Diagram, l: int, pitch: int, height: int, spell: Spell) -> list[Line]:
    def by_row(nodes: Sequence[Unit]) -> dict[int, int | None]:
        return {k * pitch: node.unit for k, node in enumerate(nodes)}

    left, right = by_row(diagram.columns[l - 1][1]), by_row(diagram.columns[l][1])
    lit = [(r, s) for r in left for s in right if diagram.lit_edge(l, right[s], left[r])]
    # With one unit lit, each row at the far end has one lit edge, and room for its weight.
    far, labels = int(l != diagram.layer), {}
    for r, s in lit if diagram.unit is not None else []:
        if weight := diagram.weights.get((right[s], left[r])):  # type: ignore[arg-type]
            labels[(r, s)[far]] = spell([weight])[0]
    room = max((len(label.text) + 3 for label in labels.values()), default=0)
    lit_rows, last = [row for edge in lit for row in edge], max(*left, *right)

    def stub(row: int, side: int) -> Line:
        on, size = any(edge[side] == row for edge in lit), 2 + room * (side == far)
        stroke = "━" if on else "─" if row in (left, right)[side] else " "
        label = labels.get(row) if side == far else None
        parts = [Span(stroke * size, "strong" if on else "quiet")]
        if label:
            parts = [Span("━━ ", "strong"), label, Span(" " + "━" * (size - len(label.text) - 4), "strong")]
        if on and side != diagram.backward:
            end = parts[-side]
            parts[-side] = end._replace(text=end.text[:-1] + "▶" if side else "◀" + end.text[1:])
        return tuple(parts)

    lines: list[Line] = [()]
    for row in range(height):
        arms = (row in left) + 2 * (row in right) + 4 * (0 < row <= last) + 8 * (row < last)
        on = bool(lit) and min(lit_rows) <= row <= max(lit_rows)
        junction = Span((HEAVY if on else LIGHT)[arms], "strong" if on else "quiet")
        lines.append(spell((Span(" "), *stub(row, 0), junction, *stub(row, 1), Span(" "))))
    return padded(lines)


def draw(diagram: Diagram, width: int, spell: Spell) -> list[Line]:
    """Layers far from the lit one are left out until the picture fits."""
    layers = list(diagram.columns)
    tallest = max(len(nodes) for _, nodes in diagram.columns.values())
    # A tall layer has room for only the latest fact about each unit.
    pitch = (
        1
        if tallest > 3
        else max(len(node.facts) or 1 for _, nodes in diagram.columns.values() for node in nodes)
    )
    centre = (diagram.edges - 0.5 if diagram.edges else diagram.layer) or 0
    height = pitch * tallest
    units = {l: unit_column(diagram, l, pitch, height, spell) for l in layers}
    edges = {l: edge_column(diagram, l, pitch, height, spell) for l in layers[1:]}
    more = padded([(), spell([Span(" … ", "quiet")]), *[()] * (height - 1)])
    while True:
        columns = [units[layers[0]], *(column for l in layers[1:] for column in (edges[l], units[l]))]
        columns = (
            ([more] if layers[0] > min(units) else []) + columns + ([more] if layers[-1] < max(units) else [])
        )
        lines = [sum(row, ()) for row in zip(*columns)]
        if length(lines[0]) <= width or len(layers) == 1:
            return [line for line in lines if any(span.text.strip() for span in line)]
        layers.remove(max(layers[0], layers[-1], key=lambda l: abs(l - centre)))

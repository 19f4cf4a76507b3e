"""The network in box-drawing characters. Edges share one vertical line, and lit ones are heavy."""

from collections.abc import Callable, Iterable, Sequence

from ..document import Diagram
from ..notation.spans import Line, Span

# A junction's character, found by adding up its arms.
LEFT, RIGHT, UP, DOWN = 1, 2, 4, 8
LIGHT, HEAVY = " ───│┘└┴│┐┌┬│┤├┼", " ━━━┃┛┗┻┃┓┏┳┃┫┣╋"
SHORTEST_WIRE = 2
MOST_WITH_ALL_FACTS = 3  # units; a taller layer has room for only the latest fact about each
Spell = Callable[[Iterable[Span]], Line]


def length(line: Line) -> int:
    return sum(len(span.text) for span in line)


def padded(lines: Sequence[Line]) -> list[Line]:
    size = max(map(length, lines))
    return [(*line, Span(" " * (size - length(line)))) for line in lines]


def unit_column(diagram: Diagram, l: int, pitch: int, height: int, spell: Spell) -> list[Line]:
    """Layer l's title and units, each of which has `pitch` rows."""
    title, units = diagram.columns[l]
    lines: list[Line] = [()] * height
    for k, unit in enumerate(units):
        mark = Span("● ", "strong") if diagram.lit(l, unit.unit) else Span("○ ", "quiet")
        lines[k * pitch] = (Span("  ") if unit.unit is None else mark, unit.name)
        for row, (name, value) in enumerate(unit.facts[-pitch:]):
            lines[k * pitch + row] = (Span("  ") if row else mark, name, Span(" "), value)
    return padded([spell(line) for line in [(Span(title, "quiet"),), *lines]])


def lit_wire(size: int, weight: Span | None, start: str, end: str) -> Line:
    """A heavy wire between two characters, with any weight on it."""
    if not weight:
        return (Span(start + "━" * (size - 2) + end, "strong"),)
    rest = "━" * (size - len(weight.text) - 5)
    return Span(f"{start}━ ", "strong"), weight, Span(f" {rest}{end}", "strong")


def wires(
    height: int, rows: Iterable[int], lit: set[int], weights: dict[int, Span], start: str, end: str
) -> list[Line]:
    """For each row, the wire between the vertical line and the units on one side of it."""
    size = SHORTEST_WIRE + max((len(weight.text) + 3 for weight in weights.values()), default=0)
    found: list[Line] = [(Span(" " * size, "quiet"),)] * height
    for row in rows:
        found[row] = (
            lit_wire(size, weights.get(row), start, end) if row in lit else (Span("─" * size, "quiet"),)
        )
    return found


def edge_column(diagram: Diagram, l: int, pitch: int, height: int, spell: Spell) -> list[Line]:
    """The edges into layer l."""
    left = {k * pitch: unit.unit for k, unit in enumerate(diagram.columns[l - 1][1])}
    right = {k * pitch: unit.unit for k, unit in enumerate(diagram.columns[l][1])}
    lit = [(r, s) for r in left for s in right if diagram.lit_edge(l, right[s], left[r])]

    # With one unit lit, each row at the far end has one lit edge, and room for its weight.
    left_weights: dict[int, Span] = {}
    right_weights: dict[int, Span] = {}
    for r, s in lit:
        weight = diagram.weight(right[s], left[r])
        if weight and diagram.unit is not None:
            if l == diagram.layer:
                (left_weights[r],) = spell([weight])
            else:
                (right_weights[s],) = spell([weight])

    lit_left, lit_right = {r for r, _ in lit}, {s for _, s in lit}
    back, onward = ("◀", "━") if diagram.backward else ("━", "▶")
    left_wires = wires(height, left, lit_left, left_weights, back, "━")
    right_wires = wires(height, right, lit_right, right_weights, "━", onward)
    lit_rows = lit_left | lit_right
    last = max(*left, *right)
    lines: list[Line] = [()]
    for row in range(height):
        has_arm = {LEFT: row in left, RIGHT: row in right, UP: 0 < row <= last, DOWN: row < last}
        arms = sum(arm for arm, has in has_arm.items() if has)
        is_lit = bool(lit) and min(lit_rows) <= row <= max(lit_rows)
        junction = Span(HEAVY[arms], "strong") if is_lit else Span(LIGHT[arms], "quiet")
        lines.append(spell((Span(" "), *left_wires[row], junction, *right_wires[row], Span(" "))))
    return padded(lines)


def draw(diagram: Diagram, width: int, spell: Spell) -> list[Line]:
    """The picture's lines. Layers far from the lit one are left out until it fits."""
    every_layer = list(diagram.columns)
    tallest = max(len(units) for _, units in diagram.columns.values())
    pitch = 1
    if tallest <= MOST_WITH_ALL_FACTS:
        pitch = max(len(unit.facts) or 1 for _, units in diagram.columns.values() for unit in units)
    centre = diagram.edges - 0.5 if diagram.edges else diagram.layer or 0
    height = pitch * tallest
    units = {l: unit_column(diagram, l, pitch, height, spell) for l in every_layer}
    edges = {l: edge_column(diagram, l, pitch, height, spell) for l in every_layer[1:]}
    more = padded([(), spell([Span(" … ", "quiet")]), *[()] * (height - 1)])

    layers = list(every_layer)
    while True:
        columns = [more] if layers[0] > every_layer[0] else []
        columns.append(units[layers[0]])
        for l in layers[1:]:
            columns += [edges[l], units[l]]
        if layers[-1] < every_layer[-1]:
            columns.append(more)
        lines = [sum(row, ()) for row in zip(*columns)]
        if length(lines[0]) <= width or len(layers) == 1:
            return [line for line in lines if any(span.text.strip() for span in line)]
        layers.remove(max(layers[0], layers[-1], key=lambda l: abs(l - centre)))

"""The picture of the network, with the numbers that are known so far."""

from ...document import Diagram, Unit
from ...models.layered.value_kinds import LayerRef
from ...notation.spans import Span
from .pen import LayerPen
from .tables import IN_FULL

LAYERS_EACH_WAY = 3  # that are drawn beside the lit one
MOST_UNLIT_UNITS = 5  # a larger layer that is not lit shows only its first few
FIRST_FEW = 2


def units_of(pen: LayerPen, l: int, known: list[str], is_lit: bool) -> list[Unit]:
    """Layer l's units, each with its values of the `known` kinds."""
    size = pen.network.sizes[l]
    most = IN_FULL if is_lit else MOST_UNLIT_UNITS
    shown = size if size <= most else FIRST_FEW
    units = []
    for i in range(shown):
        facts = [LayerRef(kind, l, (i,)) for kind in known]
        name = pen.symbol(LayerRef("a", l, (i,)))
        units.append(Unit(i, name, [(pen.symbol(ref), pen.number(ref)) for ref in facts]))
    if shown < size:
        units.append(Unit(None, Span(f"⋮ {size - shown:,} more", "quiet")))
    return units


def diagram(
    pen: LayerPen,
    forward_to: int,
    back_to: int | None = None,
    layer: int | None = None,
    edges: int | None = None,
) -> Diagram:
    """The network with activations known up to one layer, and δ back to another.

    The units of `layer` are lit, and so are the weights into the layer `edges`.
    """
    first = max(0, (layer or 0) - LAYERS_EACH_WAY)
    last = min(pen.network.n, first + 2 * LAYERS_EACH_WAY)
    columns = {}
    for l in range(first, last + 1):
        known = []
        if l <= forward_to:
            known.append("a")
        if back_to is not None and l >= max(back_to, 1):
            known.append("delta")
        title = f"layer {pen.names.layer(l)}" if l else "input"
        columns[l] = (title, units_of(pen, l, known, l == layer))

    weights = {}
    if edges:
        to, sources = (
            [unit.unit for unit in columns[l][1] if unit.unit is not None] for l in (edges, edges - 1)
        )
        weights = {(i, j): pen.number(LayerRef("W", edges, (i, j))) for i in to for j in sources}
    return Diagram(columns, layer, edges, back_to is not None, weights)

"""Pieces that the steps share: the diagram, rules in the notation in force, and tables with excerpts."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..document import Block, Code, Diagram, Node, Table, say, table
from ..formulas.digits import count
from ..formulas.expressions import Ref
from ..formulas.printing import Span
from .view import View

IN_FULL = 8  # a layer or a batch up to this size is shown whole
MOST_ROWS = 30  # and a table of parameters up to this one


def excerpt(size: int, most: int = IN_FULL) -> range:
    return range(size if size <= most else 3)


def worked_units(v: View, l: int) -> range:
    return range(v.network.sizes[l] if v.network.sizes[l] <= IN_FULL else 1)


def some_examples(v: View) -> list[int]:
    return sorted({*excerpt(v.m), v.focus})


def title(v: View, phase: str, l: int) -> str:
    return f"{phase} · {v.symbols.layer_words(l)}"


def whose(v: View) -> str:
    row = f"number {v.rows[v.focus] + 1:,} in the training set"
    if v.m == v.network.examples:
        return f", for example {v.focus + 1} of {v.m:,}" if v.m > 1 else ""
    return (
        f", for example {v.focus + 1} of this batch of {v.m:,} ({row})" if v.m > 1 else f", for example {row}"
    )


def set_size(v: View) -> str:
    """The penalty divides by the size of the whole set, which needs its own letter beside a smaller batch."""
    needed = v.network.c and v.network.penalty_form == "lambda/2m" and v.m < v.network.examples
    return (
        f" The batch has $m = {v.m}$ of the $N = {v.network.examples}$ training examples." if needed else ""
    )


def rule(v: View, key: str, l: int) -> str:
    """One of the notation's rules, filled in for layer l."""
    network, layer, above = v.network, v.network.layers[l], min(l + 1, v.network.n)
    names = {kind: v.symbol(kind, l) for kind in ("z", "a", "W", "b", "slope", "da", "delta", "dW", "dW_sum")}
    threshold, has_bias = v.symbols.is_threshold(Ref("b", l)), layer.bias != "none"
    m = "m" if v.m == network.examples else "N"
    decay = {"lambda/2m": f"(λ/{m})", "lambda/2": "λ", "lambda": "2λ"}[network.penalty_form]
    if (key.startswith("db") and not has_bias) or (key == "b_new" and not layer.trains_bias):
        return ""
    return v.notation.rules.get(key, "").format(
        **names,
        f=v.symbols.f(l),
        below=v.symbol("a", l - 1),
        W_above=v.symbol("W", above),
        delta_above=v.symbol("delta", above),
        plus_b=f" {'−' if threshold else '+'} {names['b']}" if has_bias else "",
        a0=", with a₀ = 1" if has_bias else "",
        without_bias=", without its bias entry" if network.layers[above].bias != "none" else "",
        minus="" if threshold else "−",
        sum="Σ " if layer.bias == "shared" else "",
        shared=f"∂E/∂{names['b']} = Σ {names['delta']}" if layer.bias == "shared" else "",
        mean="(1/m) " if network.mean else "",
        decay=f" + {decay} {names['W']}" if network.c else "",
        decay_ij=f" + {decay} {names['W']}ᵢⱼ" if network.c else "",
        cancellation=network.loss.cancellation,
    )


def for_any_parameter(v: View, *formulas: str) -> list[str]:
    return [formula.replace("θ", v.notation.parameter) for formula in formulas]


def about_f(v: View, l: int, formula: str) -> str:
    """A formula about the layer's activation, under the notation's letter for it."""
    symbol = v.network.layers[l].activation.symbol
    return v.symbols.f(l) + formula.removeprefix(symbol) if formula.startswith(symbol) else formula


def mistake_banner(v: View, l: int, *kinds: str) -> Iterator[Block]:
    """Flag a step in which a planted mistake replaces the rule."""
    if v.mistake and not v.secret and set(kinds) & set(v.network.layers[l].definitions):
        spelt = ", in their own notation" if v.notation.name != "standard" else ""
        yield say(f"Planted mistake: the lines below use ${v.mistake.formula}${spelt}.", style="warning")


def diagram(
    v: View, forward_to: int, back_to: int | None = None, layer: int | None = None, edges: int | None = None
) -> Diagram:
    """With activations known up to one layer, and δ back to another."""
    n, centre, columns = v.network.n, layer or 0, {}
    for l in range(max(0, centre - 3), min(n, max(centre, 3) + 3) + 1):
        known = (["a"] if l <= forward_to else []) + (
            ["delta"] if back_to is not None and l >= max(back_to, 1) else []
        )
        size = v.network.sizes[l]
        shown = range(size if size <= (IN_FULL if l == layer else 5) else 2)
        nodes = [
            Node(
                i,
                v.pen.symbol(Ref("a", l, (i,))),
                [(v.pen.symbol(r), v.pen.number(r)) for r in (Ref(k, l, (i,)) for k in known)],
            )
            for i in shown
        ]
        if size > len(shown):
            nodes.append(Node(None, Span(f"⋮ {size - len(shown):,} more", "quiet")))
        columns[l] = (f"layer {v.symbols.layer(l)}" if l else "input", nodes)
    weights = {}
    if edges:
        pairs = ((to.unit, source.unit) for to in columns[edges][1] for source in columns[edges - 1][1])
        weights = {
            (i, j): v.pen.number(Ref("W", edges, (i, j))) for i, j in pairs if i is not None and j is not None
        }
    return Diagram(columns, layer, edges, back_to is not None, weights)


def see_any(v: View, ref: Ref) -> Iterator[Block]:
    """After an excerpt: the range of the whole array, and how to see the rest."""
    whole = v.symbols.sign(ref) * v.values.row(ref)
    low, mean, high = (v.pen.figure(figure) for figure in (whole.min(), whole.mean(), whole.max()))
    name = v.pen.symbol(ref)
    yield say(
        f"The {whole.size:,} entries of ",
        name,
        " outside column 0" if v.notation.bias_column and whole.ndim == 2 else "",
        " run from ",
        low,
        " to ",
        high,
        ", with mean ",
        mean,
        ". To see any one:",
    )
    yield Code(v.command("explain", v.typed(ref.at(*(size - 1 for size in whole.shape)))))


def unit_table(v: View, l: int, kinds: Sequence[str]) -> Iterator[Block]:
    size = v.network.sizes[l]
    rows = [
        [str(v.symbols.unit(l, i)), *(v.pen.number(Ref(kind, l, (i,))) for kind in kinds)]
        for i in excerpt(size)
    ]
    caption = f"The first {len(rows)} of {size:,} units" if len(rows) < size else ""
    yield table(["unit", *(v.pen.symbol(Ref(kind, l)) for kind in kinds)], rows, caption)
    if caption:
        yield from see_any(v, Ref(kinds[-1], l))


def matrix_table(v: View, weights: Ref, caption: str, most: int = IN_FULL) -> Table:
    """A value for each parameter of a layer: a row for each unit, and a column for each input."""
    l, layer = weights.layer, v.network.layers[weights.layer]
    bias = weights.of(weights.kind.replace("W", "b"))
    columns = [(f"from ${v.symbol('a', l - 1, j)}$", weights, (j,)) for j in excerpt(layer.inputs, most)]
    if layer.bias != "none":
        word = "threshold" if v.symbols.is_threshold(bias) else "bias"
        columns.insert(0 if v.notation.bias_column else len(columns), (word, bias, ()))  # type: ignore[arg-type]
    rows = [
        [str(v.symbols.unit(l, i)), *(v.pen.number(ref.at(i, *j)) for _, ref, j in columns)]
        for i in excerpt(layer.units, most)
    ]
    if max(layer.inputs, layer.units) > most:
        caption += f" (a corner of {layer.units:,} × {layer.inputs:,})"
    return table(["unit", *(header for header, _, _ in columns)], rows, caption)


def parameters(v: View, l: int, trained: bool = False) -> list[Ref]:
    """Each unit's parameters in turn; for a large layer, the few weights with the largest gradients."""
    layer = v.network.layers[l]
    if is_large(v, l):
        size = np.nan_to_num(np.abs(v.values.array(Ref("dW", l)))).ravel()
        return [Ref("W", l, divmod(int(k), layer.inputs)) for k in np.argsort(-size, kind="stable")[:3]]
    found: list[Ref] = []
    for i in range(layer.units):
        weights = [Ref("W", l, (i, j)) for j in range(layer.inputs)]
        bias = [Ref("b", l, (i,))] * (layer.trains_bias if trained else layer.bias != "none")
        found += bias + weights if v.notation.bias_column else weights + bias
    return found


def is_large(v: View, l: int) -> bool:
    layer = v.network.layers[l]
    return layer.units * (layer.inputs + 1) > MOST_ROWS


def excerpt_caption(v: View, l: int) -> str:
    layer = v.network.layers[l]
    return (
        f"The largest gradients among {count(layer.units * layer.inputs, 'weight')}" if is_large(v, l) else ""
    )


def of(parameter: Ref, family: str) -> Ref:
    """of(W⁽¹⁾₁₂, "d{}") is its gradient."""
    return parameter.of(family.format(parameter.kind))

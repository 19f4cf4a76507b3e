"""The forward pass and the loss."""

from collections.abc import Callable, Iterator

from ..document import Block, Table, rules, say, table
from ..engine.losses import Loss
from ..formulas.expressions import Expr, Num, Ref
from ..formulas.printing import lettered
from . import notes
from .parts import (
    about_f,
    diagram,
    excerpt,
    mistake_banner,
    rule,
    set_size,
    some_examples,
    unit_table,
    whose,
    worked_units,
)
from .view import View


def forward_step(v: View, l: int) -> Iterator[Block]:
    f, bias = v.network.layers[l].activation, Ref("b", l)
    extra = (
        ""
        if v.network.layers[l].bias == "none"
        else ", less its threshold"
        if v.symbols.is_threshold(bias)
        else " and its bias"
    )
    yield say(f"Each unit adds up its weighted inputs{extra}, then applies {f.name}{whose(v)}.")
    yield diagram(v, l, layer=l, edges=l)
    yield rules(rule(v, "z", l), rule(v, "a", l) if f.slope else "", about_f(v, l, f.definition))
    yield from mistake_banner(v, l, "z", "a")
    units = worked_units(v, l)
    if f.slope:
        yield from (v.worked(Ref(kind, l, (i,)), unit=i) for i in units for kind in "za")
    else:  # every z is needed before any a
        yield from (v.worked(Ref(kind, l, (i,))) for kind in "za" for i in units)
    yield from unit_table(v, l, "za")
    yield from notes.forward(v, l)


def in_letters(formula: Callable[[Expr, Expr], Expr], within: int = 0) -> str:
    return lettered(formula(Num(0, "ŷ"), Num(0, "y")), within)


def loss_rule(loss: Loss) -> str:
    factor = {1: "", -1: "−", 0.5: "½ "}.get(loss.factor, f"{loss.factor} ")
    return f"E = {factor}Σ {in_letters(loss.term_by_hand, 2)}"


def example_table(v: View, kinds: tuple[str, ...]) -> Table:
    """A row for each example, with a column for each output where there are few."""
    n, shown = v.network.n, some_examples(v)
    outputs = excerpt(v.network.sizes[n], 3) if v.network.sizes[n] <= 3 else range(0)
    columns = [
        ref
        for kind in kinds
        for ref in ([Ref(kind, n)] if "losses" in kind else [Ref(kind, n, (i,)) for i in outputs])
    ]
    columns = [Ref("a", 0, (j,)) for j in range(v.network.sizes[0])] * (
        v.network.sizes[0] + len(columns) <= 6
    ) + columns
    rows = [
        [str(e + 1), *(v.pen.number(Ref(ref.kind, ref.layer, ref.index, e)) for ref in columns)]
        for e in shown
    ]
    caption = f"{len(shown)} of the {v.m:,} examples" if len(shown) < v.m else ""
    return table(["example", *map(v.pen.symbol, columns)], rows, caption)


def cost_lines(v: View, ending: str = "") -> Iterator[Block]:
    if v.network.c:
        yield v.worked(Ref(f"penalty{ending}", v.network.n))
    yield v.worked(Ref(f"loss{ending}", v.network.n))


def loss_step(v: View) -> Iterator[Block]:
    n, network, output = v.network.n, v.network, v.symbol("a", v.network.n)
    total = (
        f"the {'mean' if network.mean else 'sum'} of $E$ over the $m = {v.m}$ examples" if v.m > 1 else "$E$"
    )
    penalty = ", plus a penalty on the weights that leaves out the biases" if network.c else ""
    yield say(
        "The loss $E$ measures how far the output "
        f"$ŷ{f' = {output}' * (not v.symbols.numbers_units)}$ is from the target $y${whose(v)}. "
        f"The cost $J$ is {total}{penalty or ', as there is one example' * (v.m == 1)}."
    )
    if set_size(v):
        yield say(set_size(v).strip())
    yield rules(loss_rule(network.loss))
    yield from mistake_banner(v, n, "losses")
    yield v.worked(Ref("losses", n))
    if v.m > 1:
        yield example_table(v, ("a", "y", "losses"))
    else:
        yield from unit_table(v, n, ("y", "a"))
    yield from cost_lines(v)
    yield from notes.loss(v)

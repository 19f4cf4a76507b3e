"""The backward pass: each layer's δ, one example's gradients, and the batch's."""

from collections.abc import Iterator

from ..document import Block, note, rules, say, table
from ..formulas.definitions import definition
from ..formulas.expressions import Ref
from ..formulas.kinds import absence
from ..formulas.printing import Span
from . import notes
from .parts import (
    IN_FULL,
    about_f,
    diagram,
    excerpt_caption,
    is_large,
    matrix_table,
    mistake_banner,
    of,
    parameters,
    rule,
    see_any,
    set_size,
    some_examples,
    unit_table,
    whose,
    worked_units,
)
from .view import View


def delta_step(v: View, l: int) -> Iterator[Block]:
    network, f = v.network, v.network.layers[l].activation
    kinds = [
        k for k in ("da", "slope", "delta") if k not in v.notation.inline and not absence(network, Ref(k, l))
    ]
    if l < network.n:
        key = "hidden"
        story = "Each unit collects the error of the units it feeds, then scales it by its own slope"
    elif network.cancels(l):
        key = "cancelled"
        story = f"With {network.loss.title}, the {f.name}'s derivative cancels against that of the loss"
    elif f.slope:
        key = "output"
        story = (
            "The error signal $δ$ tells how the loss moves with $z$: how it moves with the output, "
            "times the slope"
        )
    else:
        key, story = "softmax", "Each $z$ moves every output of a softmax, so $δ$ collects a term from each"
    yield say(f"{story}{whose(v)}.")
    yield diagram(v, network.n, l, layer=l, edges=l + 1 if l < network.n else None)
    yield rules(rule(v, key, l), about_f(v, l, f.derivative) if f.slope else "")
    yield from mistake_banner(v, l, "da", "slope", "delta")
    yield from (v.worked(Ref(kind, l, (i,)), unit=i) for i in worked_units(v, l) for kind in kinds)
    yield from unit_table(v, l, kinds)
    if key == "cancelled" and not v.mistake:
        check = (
            "Multiplying the table's two factors gives the same $δ$. "
            if len(kinds) == 3 and bool(v.values.row(Ref("slope", l)).all())
            else ""
        )
        yield note(f"{check}The cancelling is why a confident wrong answer still sends back a large error.")
    yield from notes.backward(v, l)


def to_work(v: View, l: int, trained: bool = False) -> list[Ref]:
    """The parameters that get a line of their own."""
    found = parameters(v, l, trained)
    return found[:1] if is_large(v, l) else found


def gradient_step(v: View, l: int) -> Iterator[Block]:
    chain = v.network.n == 1 and not v.network.cancels(l) and bool(v.network.layers[l].activation.slope)
    turned = ", with the sign turned" if v.notation.delta_sign < 0 else ""
    yield say(
        f"A weight's gradient is the $δ$ of the unit it feeds times the value it carries{turned}{whose(v)}."
    )
    yield diagram(v, v.network.n, l, layer=l, edges=l)._replace(weights={})
    yield rules(
        rule(v, "dW_example", l), rule(v, "db_example", l), "∂E/∂w = ∂E/∂ŷ · ∂ŷ/∂z · ∂z/∂w" if chain else ""
    )
    yield from mistake_banner(v, l, "dW_example", "db_example")
    for p in [Ref("W", l, (0, 0))] if is_large(v, l) else parameters(v, l):
        yield v.worked(
            of(p, "d{}_example"), ["delta"] if chain else [], None if is_large(v, l) else int(p.index[0])
        )
    yield matrix_table(v, Ref("dW_example", l), f"${v.symbol('dW_example', l)}$")
    yield from notes.gradients(v, l)


def has_batch_step(v: View) -> bool:
    """With one example and no penalty, ∂J/∂W is ∂E/∂W and there is nothing to add."""
    replaced = any({"dW", "db"} & set(layer.definitions) for layer in v.network.layers.values())
    return v.m > 1 or bool(v.network.c) or replaced or "dW_sum" in v.notation.rules


def folds_into_batch(v: View, l: int) -> bool:
    """A corner of one example's gradients says little about a wide layer, so one line of it is enough."""
    return max(v.network.sizes[l - 1 : l + 1]) > IN_FULL and v.m > 1


def running_total(v: View, ref: Ref, examples: int) -> Span:
    """Δ as it stands after this many examples."""
    total = (
        v.values[definition(v.pen.case._replace(m=examples), ref)]
        if examples > 1
        else v.values[Ref(ref.kind.replace("sum", "example"), ref.layer, ref.index, 0)]
    )
    return v.pen.figure(total, "gradient")._replace(value_of=ref)


def batch_step(v: View, l: int) -> Iterator[Block]:
    accumulates, shown, found = "dW_sum" in v.notation.rules, some_examples(v), parameters(v, l)
    total = "mean" if v.network.mean else "sum"
    story = (
        f"The gradient of the cost is the {total} of the examples' gradients"
        if v.m > 1
        else "The gradient of the cost is the example's"
    )
    story = (
        (
            "$Δ$ starts at 0, and each example adds its gradient. $D$, the gradient of the cost, is "
            f"their {total}"
        )
        if accumulates
        else story
    )
    yield say(
        story + (", plus the penalty's gradient on the weights alone" if v.network.c else "") + ".",
        set_size(v),
    )
    if folds_into_batch(v, l):
        yield say(f"Each example's own gradient comes from its $δ$ and its inputs{whose(v)}:")
        yield from mistake_banner(v, l, "dW_example", "db_example")
        yield v.worked(of(found[0], "d{}_example"))
    yield rules(*(rule(v, key, l) for key in ("dW_sum", "dW", "db")))
    yield from mistake_banner(v, l, "dW_sum", "db_sum", "dW", "db")
    first = [next((p for p in found if p.kind == kind), None) for kind in "Wb"]
    for p in filter(None, first):
        yield from (v.worked(of(p, family)) for family in (["d{}_sum"] if accumulates else []) + ["d{}"])
    shares = [[v.pen.number(Ref(f"d{p.kind}_example", l, p.index, e)) for e in shown] for p in found]
    columns = [f"ex. {e + 1}" for e in shown]
    caption = excerpt_caption(v, l) or "Each example's gradient"
    if len(shown) < v.m:
        caption += f", for {len(shown)} of {v.m:,} examples"
    if accumulates:
        yield table(["for", *columns], ([v.pen.symbol(p), *row] for p, row in zip(found, shares)), caption)
        shown = sorted({*shown, v.m - 1})
        shares = [[running_total(v, of(p, "d{}_sum"), e + 1) for e in shown] for p in found]
        columns, caption = [f"$Δ$ after {e + 1}" for e in shown], "$Δ$ growing, example by example"
    if v.network.c:
        columns, shares = [*columns, "value"], [[*row, v.pen.number(p)] for p, row in zip(found, shares)]
    rows = ([v.pen.symbol(p), *row, v.pen.number(of(p, "d{}"))] for p, row in zip(found, shares))
    yield table(["for", *columns, "$D$" if accumulates else "gradient"], rows, caption)
    if is_large(v, l):
        yield from see_any(v, Ref("dW", l))
    if v.m > 1 and not v.mistake:
        yield from notes.batch(v, found[0])

"""The steps of the backward pass for one example: each layer's δ, and its gradients."""

from collections.abc import Iterator

from ...document import Block, note, rules, say
from ...models.layered.value_kinds import SHARE, LayerRef, W
from . import notes
from .diagram import diagram
from .pen import LayerPen
from .rules import about_f, rule
from .tables import is_large, matrix_table, parameters, unit_table, worked_units

DELTA_KINDS = ("da", "slope", "delta")


def delta_story(pen: LayerPen, l: int) -> tuple[str, str]:
    """The key of the rule for layer l's δ, and the same in words."""
    network, f = pen.network, pen.network.f[l]
    if l < network.n:
        return "hidden", "Each unit collects the error of the units it feeds, then scales it by its own slope"
    if network.cancels(l):
        return (
            "cancelled",
            f"With {network.loss.title}, the {f.name}'s derivative cancels against that of the loss",
        )
    if f.is_softmax:
        return "softmax", "Each $z$ moves every output of a softmax, so $δ$ collects a term from each"
    return "output", (
        "The error signal $δ$ tells how the loss moves with $z$: how it moves with the output, "
        "times the slope"
    )


def delta_step(pen: LayerPen, l: int) -> Iterator[Block]:
    n, f = pen.network.n, pen.network.f[l]
    kinds = [
        kind for kind in DELTA_KINDS if kind not in pen.names.inline and LayerRef(kind, l) in pen.values.graph
    ]
    key, story = delta_story(pen, l)
    yield say(pen.of_example(story))
    yield diagram(pen, n, l, layer=l, edges=l + 1 if l < n else None)
    yield rules(rule(pen, key, l), "" if f.is_softmax else about_f(pen, l, f.derivative))
    yield from pen.mistake_banner(l, *DELTA_KINDS)
    for i in worked_units(pen, l):
        yield from (pen.worked(LayerRef(kind, l, (i,)), unit=i) for kind in kinds)
    yield from unit_table(pen, l, kinds)
    if pen.network.cancels(l) and not pen.planting:
        moral = "The cancelling is why a confident wrong answer still sends back a large error."
        if len(kinds) == len(DELTA_KINDS) and pen.values.row(LayerRef("slope", l)).all():
            yield note(f"Multiplying the table's two factors gives the same $δ$. {moral}")
        else:
            yield note(moral)
    yield from notes.backward(pen, l)


def gradient_step(pen: LayerPen, l: int) -> Iterator[Block]:
    network = pen.network
    story = "A weight's gradient is the $δ$ of the unit it feeds times the value it carries"
    if pen.notation.delta_sign < 0:
        story += ", with the sign turned"
    yield say(pen.of_example(story))
    yield diagram(pen, network.n, l, layer=l, edges=l)._replace(weights={})

    # With no hidden layer, the whole chain rule fits on one line.
    in_one_line = network.n == 1 and network.has_output_slope
    chain_rule = "∂E/∂w = ∂E/∂ŷ · ∂ŷ/∂z · ∂z/∂w" if in_one_line else ""
    inline = ["delta"] if in_one_line else []
    yield rules(rule(pen, "dW_example", l), rule(pen, "db_example", l), chain_rule)
    yield from pen.mistake_banner(l, "dW_example", "db_example")
    if is_large(pen, l):
        yield pen.worked(W(l, 0, 0).relative(SHARE), inline)
    else:
        yield from (pen.worked(p.relative(SHARE), inline, p.position[0]) for p in parameters(pen, l))
    shares = W(l).relative(SHARE)
    yield matrix_table(pen, shares, pen.symbol(shares))
    yield from notes.gradients(pen, l)

"""The steps that frame a walkthrough: what was chosen, the network, and the recipe."""

from collections.abc import Iterator, Sequence

from ..document import Block, Code, Paragraph, literal, note, say, table
from ..formulas.definitions import SETTING_SYMBOLS
from ..formulas.digits import count, show
from ..formulas.expressions import Ref
from ..formulas.printing import Span
from ..scenario.finding import BUNDLED
from .parts import IN_FULL, diagram, matrix_table, unit_table, whose
from .view import View


def preface(v: View, why: str = "", brief: bool = False) -> list[Paragraph]:
    """The scenario, why it was chosen, the options in force, and any planted mistake."""
    changes = [f"variant {v.options.variant}"] if v.options.variant is not None else []
    changes += ([f"after {count(v.state.updates, 'update')}"] if v.state.updates else []) + list(
        v.options.set
    )
    found = [
        say(
            literal(f"Scenario: {v.name}{why and f' ({why})'}{''.join(f', {c}' for c in changes)}"),
            style="quiet",
        )
    ]
    if not brief:
        found += [note(literal(remark)) for remark in v.scenario.examples.remarks]
    if v.secret:
        found.append(
            say(
                "One equation here is wrong. Can you find it before the gradient check does?",
                style="warning",
            )
        )
    elif v.mistake:
        story = "" if brief else f" {v.mistake.story} It computes ${v.mistake.formula}$."
        found.append(say(f"WRONG ON PURPOSE: {v.mistake.id}.{story}", style="warning"))
    return found


def user_notes(v: View) -> Iterator[Block]:
    if (
        v.options.variant is not None or v.options.set or v.state.updates
    ) and v.scenario.path.parent == BUNDLED:
        return  # they are about other numbers
    for paragraph in v.scenario.notes.replace("\r", "").split("\n"):
        if paragraph.strip():
            yield (
                Code(paragraph.strip())
                if paragraph.strip().startswith("tutor ")
                else say(literal(paragraph.strip()))
            )


def settings(v: View) -> Paragraph:
    network = v.network
    numbers = [f"$η = {show(network.learning_rate, 10)}$"]
    numbers += [
        f"${SETTING_SYMBOLS.get(name, name)} = {show(value, 10)}$" for name, value in network.settings.items()
    ]
    if network.lam:
        numbers.append(f"$λ = {show(network.lam, 10)}$")
    descent = "gradient descent" if network.optimizer.name == "sgd" else network.optimizer.name
    batch = f", in batches of {v.scenario.batch_size:,}" if v.scenario.data.per_epoch > 1 else ""
    return say(
        f"The loss is {network.loss.title}, on {count(network.examples, 'example')}{batch}. It learns "
        f"by {descent}, with {', '.join(numbers)}."
    )


def columns(v: View) -> Iterator[Block]:
    """Which column of a file is which input, since that follows their order."""
    examples = v.scenario.examples

    def listed(names: Sequence[str]) -> Span:
        return literal(", ".join(names[:IN_FULL]) + ", …" * (len(names) > IN_FULL))

    if examples.file:
        scaled = ", each standardised" * examples.standardized
        classes: list[str | Span] = (
            [" The classes, in order, are ", listed(examples.classes), "."] if examples.classes else []
        )
        yield say("The inputs, in order, are ", listed(examples.features), f"{scaled}.", *classes)
    elif examples.standardized:
        yield say("Each input is standardised.")
    if examples.target_scale:
        means, deviations = (
            listed([show(value, v.digits) for value in part]) for part in examples.target_scale
        )
        yield say(
            "The target is standardised: $y$ is the given value less ", means, ", over ", deviations, "."
        )


def layer_table(v: View) -> Iterator[Block]:
    rows, total = [], 0
    for l, layer in v.network.layers.items():
        size = layer.units * layer.inputs + layer.trained_biases
        biases = {
            "trained": f" + {layer.units}",
            "shared": " + 1 shared",
            "frozen": ", biases frozen",
            "none": ", no biases",
        }
        sum_ = f"{layer.units} × {layer.inputs}{biases[layer.bias]}"
        rows.append(
            [
                str(v.symbols.layer(l)),
                Span(str(layer.units), math=True),
                layer.activation.name,
                sum_,
                Span(str(size), math=True),
            ]
        )
        total += size
    caption = (
        f"A {'-'.join(map(str, v.network.sizes[:12]))}{'-…' * (v.network.n > 11)} network with "
        f"{count(total, 'trained parameter')}"
    )
    yield table(["layer", "units", "activation", "weights + biases", "total"], rows, caption)


def starting_point(v: View) -> Iterator[Block]:
    for l, layer in v.network.layers.items():
        if max(layer.inputs, layer.units) <= IN_FULL:
            yield matrix_table(
                v, Ref("W", l), f"${v.symbol('W', l)}$, the weights into layer {v.symbols.layer(l)}"
            )


def network_step(v: View) -> Iterator[Block]:
    yield say(literal(v.scenario.title, "strong"))
    yield from user_notes(v)
    yield diagram(v, 0)
    yield from layer_table(v)
    yield settings(v)
    yield from columns(v)
    yield from starting_point(v)
    if v.scenario.drawn:
        layers = (
            "every layer"
            if len(v.scenario.drawn) == v.network.n
            else "layer " + ", ".join(str(v.symbols.layer(l)) for l in v.scenario.drawn)
        )
        seed = f", seed {v.scenario.init.seed}" if v.scenario.init.method != "constant" else ""
        yield say(f"The starting weights of {layers} come from `init`: {v.scenario.init.method}{seed}.")
    yield say(
        v.notation.conventions,
        " Numbers are rounded for display only, so a calculator may differ in the last digit.",
        style="quiet",
    )


def input_step(v: View) -> Iterator[Block]:
    yield say(f"The input layer holds the example's features{whose(v)}.")
    yield diagram(v, 0, layer=0)
    yield from unit_table(v, 0, ["a"])
    yield note(
        "It has no $δ$. An error signal serves to change the weights into a unit, and no weights "
        "lead into an input."
    )


def recipe(v: View) -> Iterator[Block]:
    for k, line in enumerate(
        (
            "Choose the network: an input for each feature, one output for two classes or $K$ for "
            "$K$, and one hidden layer to begin with.",
            "Start from small random weights, so that the units differ.",
            "Run forward, keeping every $z$ and $a$, and compute the cost.",
            "Run backward: $δ$ at the output, then layer by layer. Each weight's gradient comes from "
            "$δ$ at one end and $a$ at the other.",
            "Check the gradient once against differences, then turn the check off.",
            "Descend. The cost need not be convex, so try several starts.",
        ),
        1,
    ):
        yield Paragraph(say(f"{k}. {line}").line, "item")
    yield say("To follow one gradient back from the loss, path by path:")
    yield Code(
        v.command(
            "explain",
            v.typed(Ref("dW", 1, (0, 0))),
            example=None if v.options.example == "all" else v.options.example,
        )
    )

"""The steps that frame a walkthrough: what was chosen, the network, and the recipe."""

from collections.abc import Iterator, Sequence

from ...document import Block, Code, Paragraph, Table, literal, note, say, table
from ...engine.network import Layer
from ...models.layered.formulas import SETTING_SYMBOLS
from ...models.layered.value_kinds import LayerRef, W
from ...notation.digits import count, show
from ...notation.spans import Span, figure
from ...scenario.locating import BUNDLED
from ...scenario.model import Examples, Scenario
from ..session import Session
from .diagram import diagram
from .pen import LayerPen
from .tables import IN_FULL, matrix_table, unit_table

SETTING_DIGITS = 10  # so that a setting shows as it was typed
MOST_SIZES = 12  # in a caption
RECIPE = (
    "Choose the network: an input for each feature, one output for two classes or $K$ for "
    "$K$, and one hidden layer to begin with.",
    "Start from small random weights, so that the units differ.",
    "Run forward, keeping every $z$ and $a$, and compute the cost.",
    "Run backward: $δ$ at the output, then layer by layer. Each weight's gradient comes from "
    "$δ$ at one end and $a$ at the other.",
    "Check the gradient once against differences, then turn the check off.",
    "Descend. The cost need not be convex, so try several starts.",
)


def changes(session: Session) -> list[str]:
    """How the numbers differ from the scenario's own."""
    found = []
    if session.options.variant is not None:
        found.append(f"variant {session.options.variant}")
    if session.state.updates:
        found.append(f"after {count(session.state.updates, 'update')}")
    return [*found, *session.options.set]


def preface(session: Session, why: str = "", brief: bool = False) -> list[Paragraph]:
    """The scenario, why it was chosen, the options in force, and any planted mistake."""
    name = f"{session.name} ({why})" if why else session.name
    found = [say(literal(", ".join([f"Scenario: {name}", *changes(session)])), style="quiet")]
    if not brief:
        found += [note(literal(remark)) for remark in session.scenario.examples.remarks]
    if session.secret:
        challenge = "One equation here is wrong. Can you find it before the gradient check does?"
        found.append(say(challenge, style="warning"))
    elif session.planting:
        mistake = session.planting.mistake
        story = "" if brief else f" {mistake.story} It computes ${mistake.caption}$."
        found.append(say(f"WRONG ON PURPOSE: {mistake.id}.{story}", style="warning"))
    return found


def user_notes(session: Session) -> Iterator[Block]:
    if changes(session) and session.scenario.path.parent == BUNDLED:
        return  # they are about other numbers
    for line in session.scenario.notes.replace("\r", "").split("\n"):
        text = line.strip()
        if text.startswith("tutor "):
            yield Code(text)
        elif text:
            yield say(literal(text))


def settings(scenario: Scenario) -> Paragraph:
    """The sentences on the loss and on how the network learns."""
    network = scenario.network
    numbers = {"η": network.learning_rate}
    numbers |= {SETTING_SYMBOLS.get(name, name): value for name, value in network.settings.items()}
    if network.lam:
        numbers["λ"] = network.lam
    listed = ", ".join(f"${symbol} = {show(value, SETTING_DIGITS)}$" for symbol, value in numbers.items())
    descent = "gradient descent" if network.optimizer.name == "sgd" else network.optimizer.name
    batch = f", in batches of {scenario.batch_size:,}" if scenario.data.per_epoch > 1 else ""
    return say(
        f"The loss is {network.loss.title}, on {count(network.examples, 'example')}{batch}. It learns "
        f"by {descent}, with {listed}."
    )


def first_few(names: Sequence[str]) -> Span:
    return literal(", ".join([*names[:IN_FULL], "…"] if len(names) > IN_FULL else names))


def columns(examples: Examples, digits: int) -> Iterator[Block]:
    """Which column of a file is which input, since that follows their order."""
    if examples.file:
        scaled = ", each standardised" if examples.standardized else ""
        classes = (
            (" The classes, in order, are ", first_few(examples.classes), ".") if examples.classes else ""
        )
        yield say("The inputs, in order, are ", first_few(examples.features), f"{scaled}.", classes)
    elif examples.standardized:
        yield say("Each input is standardised.")
    if examples.target_scale:
        means, deviations = (
            first_few([show(value, digits) for value in part]) for part in examples.target_scale
        )
        yield say(
            "The target is standardised: $y$ is the given value less ", means, ", over ", deviations, "."
        )


def counted(layer: Layer) -> str:
    """How a layer's number of parameters comes about."""
    biases = {
        "trained": f" + {layer.units}",
        "shared": " + 1 shared",
        "frozen": ", biases frozen",
        "none": ", no biases",
    }
    return f"{layer.units} × {layer.inputs}{biases[layer.bias]}"


def layer_table(pen: LayerPen) -> Table:
    rows = []
    total = 0
    for l, layer in pen.network.layers.items():
        size = layer.units * layer.inputs + layer.trained_biases
        rows.append(
            [
                str(pen.names.layer(l)),
                figure(layer.units),
                layer.activation.name,
                counted(layer),
                figure(size),
            ]
        )
        total += size
    sizes = "-".join(map(str, pen.network.sizes[:MOST_SIZES]))
    if len(pen.network.sizes) > MOST_SIZES:
        sizes += "-…"
    caption = f"A {sizes} network with {count(total, 'trained parameter')}"
    return table(["layer", "units", "activation", "weights + biases", "total"], rows, caption)


def starting_weights(pen: LayerPen, scenario: Scenario) -> Iterator[Block]:
    for l, layer in pen.network.layers.items():
        if max(layer.inputs, layer.units) <= IN_FULL:
            yield matrix_table(
                pen, W(l), (pen.symbol(W(l)), f", the weights into layer {pen.names.layer(l)}")
            )
    if scenario.drawn:
        layers = "layer " + ", ".join(str(pen.names.layer(l)) for l in scenario.drawn)
        if len(scenario.drawn) == pen.network.n:
            layers = "every layer"
        seed = "" if scenario.init.method == "constant" else f", seed {scenario.init.seed}"
        yield say(f"The starting weights of {layers} come from `init`: {scenario.init.method}{seed}.")


def network_step(session: Session) -> Iterator[Block]:
    pen, scenario = session.pen, session.scenario
    yield say(literal(scenario.title, "strong"))
    yield from user_notes(session)
    yield diagram(pen, 0)
    yield layer_table(pen)
    yield settings(scenario)
    yield from columns(scenario.examples, pen.digits)
    yield from starting_weights(pen, scenario)
    yield say(
        pen.notation.conventions,
        " Numbers are rounded for display only, so a calculator may differ in the last digit.",
        style="quiet",
    )


def input_step(pen: LayerPen) -> Iterator[Block]:
    yield say(pen.of_example("The input layer holds the example's features"))
    yield diagram(pen, 0, layer=0)
    yield from unit_table(pen, 0, ["a"])
    yield note(
        "It has no $δ$. An error signal serves to change the weights into a unit, and no weights "
        "lead into an input."
    )


def recipe(session: Session) -> Iterator[Block]:
    for number, line in enumerate(RECIPE, 1):
        yield say(f"{number}. {line}", style="item")
    yield say("To follow one gradient back from the loss, path by path:")
    example = None if session.options.example == "all" else session.options.example
    yield session.pen.pointer(LayerRef("dW", 1, (0, 0)), example=example)

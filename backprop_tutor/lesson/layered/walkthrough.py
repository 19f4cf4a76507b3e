"""The walkthrough: one sequence of Steps, which `run` prints, `step` moves through and an export writes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from ...document import Block, Step
from ...errors import TutorError
from ...inputs.yaml_fields import pick
from ...models.layered.names import LayerNames
from ...models.layered.network_graph import FORWARD, LOSS, UPDATE
from ...models.layered.value_kinds import AFTERWARDS, KINDS, LayerRef, in_every_layer
from ..session import Session
from .backward import DELTA_KINDS, delta_step, gradient_step
from .batch import batch_step, folds_into_batch, has_batch_step
from .forward import forward_step, loss_step
from .gradient_check import quick_check_step
from .overview import input_step, network_step
from .update import afterwards_step, update_step

PHASES = ("forward", "loss", "backward", "gradcheck", "update")
PHASE_ALIASES = {"check": "gradcheck", "gradient check": "gradcheck", "gradients": "backward", "cost": "loss"}


def phase_named(word: str | None) -> str | None:
    return None if word is None else pick(word, PHASES, "phase", PHASE_ALIASES)


def title(names: LayerNames, name: str, l: int) -> str:
    return f"{name} · {names.layer_words(l)}"


def on_example(
    session: Session, example: int, build: Callable[..., Iterable[Block]], *layer: int
) -> Iterable[Block]:
    """A step's blocks, with this example in focus."""
    if example != session.focus:
        session = session.seen(example=example + 1)
    return build(session.pen, *layer)


def walkthrough(session: Session, only_layer: int | None = None) -> Iterator[Step]:
    """Every step of one update. With `only_layer`, the gradient check keeps to that layer."""
    pen, n, focus = session.pen, session.network.n, session.focus
    layers = list(session.network.layers)
    examples = range(session.m) if session.options.example == "all" else [focus]

    def step(
        name: str, build: Callable[..., Iterable[Block]], phase: str, l: int, kinds: Sequence[str], e: int
    ) -> Step:
        results = [LayerRef(kind, l) for kind in kinds]
        return Step(
            title(pen.names, name, l), partial(on_example, session, e, build, l), phase, l, results, e
        )

    yield Step("The network", partial(network_step, session))
    for e in examples:
        for l in layers:
            yield step("Forward", forward_step, "forward", l, FORWARD, e)
        costs = [LayerRef(kind, n) for kind in LOSS]
        yield Step("Loss", partial(on_example, session, e, loss_step), "loss", n, costs, e)

    for l in reversed(layers):
        for e in examples:
            yield step("Backward", delta_step, "backward", l, DELTA_KINDS, e)
            if not folds_into_batch(pen, l):
                yield step("Gradients", gradient_step, "backward", l, ("dW_example", "db_example"), e)
        if has_batch_step(pen):
            yield step("Batch gradient", batch_step, "backward", l, ("dW_sum", "db_sum", "dW", "db"), focus)

    name = title(pen.names, "Gradient check", only_layer) if only_layer else "Gradient check"
    yield Step(name, partial(quick_check_step, pen, session.scenario.h, only_layer), "gradcheck", only_layer)

    for l in layers:
        yield step("Update", update_step, "update", l, UPDATE, focus)
    second_pass = [LayerRef(kind, l) for l in layers for kind in AFTERWARDS]
    yield Step("The loss afterwards", partial(afterwards_step, pen), "update", None, second_pass)


def inner_layer(names: LayerNames, layer: int | None) -> int | None:
    """The engine's number for the layer that the notation numbers so."""
    if layer is None:
        return None
    first, last = names.layer(0), names.layer(names.network.n)
    if not first <= layer <= last:
        raise TutorError(
            f"There is no layer {layer}. In this notation the input is layer {first}, and the output "
            f"is layer {last}."
        )
    return layer - first


def select(
    session: Session, layer: int | None = None, phase: str | None = None
) -> tuple[list[Step], list[str]]:
    """The chosen steps, and each one's place in the whole walkthrough."""
    l = inner_layer(session.names, layer)
    if l == 0:
        return [Step(title(session.names, "Input", 0), partial(input_step, session.pen), "forward", 0)], [""]
    steps = list(walkthrough(session, l))
    chosen = []
    places = []
    for number, step in enumerate(steps, 1):
        in_layer = l in (None, step.layer) or phase == "loss"  # the loss belongs to no one layer
        if in_layer and phase in (None, step.phase):
            chosen.append(step)
            places.append(f"step {number} of {len(steps)}")
    return chosen, places


def is_in_phase(ref: LayerRef, phase: str) -> bool:
    """Whether JSON gives this value for that phase."""
    if phase == "gradcheck":
        return ref.kind in ("dW", "db")
    if ref.kind in AFTERWARDS:
        return phase == "update"
    own = KINDS[ref.kind].phase
    return phase == ("forward" if own == "given" else own)


def selected_values(session: Session, layer: int | None, phase: str | None) -> Sequence[LayerRef]:
    """The arrays that JSON gives for the chosen steps."""
    l = inner_layer(session.names, layer)
    if l == 0:
        return [LayerRef("a", 0)]
    chosen = [ref for ref in session.values.public() if phase is None or is_in_phase(ref, phase)]
    if l is None or phase == "loss":
        return chosen
    return [ref for ref in chosen if ref.layer == l and in_every_layer(ref.kind)]

"""The walkthrough: one sequence of Steps, which `run` prints, `step` moves through and an export writes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from ..document import Block, Step
from ..errors import TutorError
from ..formulas.expressions import Ref
from ..formulas.kinds import layered
from ..scenario.fields import pick
from .backward import batch_step, delta_step, folds_into_batch, gradient_step, has_batch_step
from .checking import quick_check_step
from .forward import forward_step, loss_step
from .overview import input_step, network_step
from .parts import title
from .update import afterwards_step, update_step
from .view import View

# The values that each phase gives in JSON.
PHASES = {
    "forward": ("W", "b", "z", "a"),
    "loss": ("losses", "penalty", "loss"),
    "backward": ("da", "slope", "delta", "dW_example", "db_example", "dW", "db"),
    "gradcheck": ("dW", "db"),
    "update": ("vW", "vb", "sW", "sb", "W_new", "b_new", "loss_new"),
}
PHASE_ALIASES = {"check": "gradcheck", "gradient check": "gradcheck", "gradients": "backward", "cost": "loss"}


def phase_named(word: str | None) -> str | None:
    return None if word is None else pick(word, PHASES, "phase", PHASE_ALIASES)


def for_example(
    v: View, example: int, build: Callable[..., Iterable[Block]], *arguments: int
) -> Iterable[Block]:
    return build(v if example == v.focus else v.seen(example=example + 1), *arguments)


def walkthrough(v: View, only_layer: int | None = None) -> Iterator[Step]:
    """With `only_layer`, the gradient check keeps to that layer."""
    n, layers = v.network.n, list(v.network.layers)
    examples = range(v.m) if v.options.example == "all" else [v.focus]

    def step(
        name: str, build: Callable[..., Iterable[Block]], phase: str, l: int, kinds: str, e: int = v.focus
    ) -> Step:
        return Step(
            title(v, name, l),
            partial(for_example, v, e, build, l),
            phase,
            l,
            [Ref(kind, l) for kind in kinds.split()],
            e,
        )

    yield Step("The network", partial(network_step, v))
    for e in examples:
        yield from (step("Forward", forward_step, "forward", l, "z a", e) for l in layers)
        yield Step(
            "Loss",
            partial(for_example, v, e, loss_step),
            "loss",
            n,
            [Ref(kind, n) for kind in PHASES["loss"]],
            e,
        )
    for l in reversed(layers):
        for e in examples:
            yield step("Backward", delta_step, "backward", l, "da slope delta", e)
            if not folds_into_batch(v, l):
                yield step("Gradients", gradient_step, "backward", l, "dW_example db_example", e)
        if has_batch_step(v):
            yield step("Batch gradient", batch_step, "backward", l, "dW_sum db_sum dW db")
    name = title(v, "Gradient check", only_layer) if only_layer else "Gradient check"
    yield Step(name, partial(quick_check_step, v, only_layer or None), "gradcheck", only_layer or None)
    yield from (step("Update", update_step, "update", l, "vW vb sW sb W_new b_new") for l in layers)
    results = [
        Ref(kind, l) for l in layers for kind in ("z_new", "a_new", "losses_new", "penalty_new", "loss_new")
    ]
    yield Step("The loss afterwards", partial(afterwards_step, v), "update", None, results)


def inner_layer(v: View, layer: int | None) -> int | None:
    """A layer's number as the notation counts, as the engine counts."""
    first, last = v.symbols.layer(0), v.symbols.layer(v.network.n)
    if layer is not None and not first <= layer <= last:
        raise TutorError(
            f"There is no layer {layer}. In this notation the input is layer {first}, and the output "
            f"is layer {last}."
        )
    return None if layer is None else layer - first


def select(v: View, layer: int | None = None, phase: str | None = None) -> tuple[list[Step], list[str]]:
    """The chosen steps, and each one's place in the whole walkthrough."""
    l = inner_layer(v, layer)
    if l == 0:
        return [Step(title(v, "Input", 0), partial(input_step, v), "forward", 0)], [""]
    steps = list(walkthrough(v, l))
    chosen = [
        k
        for k, step in enumerate(steps)
        if phase in (None, step.phase) and (l in (None, step.layer) or phase == "loss")
    ]
    return [steps[k] for k in chosen], [f"step {k + 1} of {len(steps)}" for k in chosen]


def selected_values(v: View, layer: int | None, phase: str | None) -> Sequence[Ref]:
    l = inner_layer(v, layer)
    in_phase = [ref for ref in v.values.public() if phase is None or ref.kind in PHASES[phase]]
    return (
        [Ref("a", 0)]
        if l == 0
        else [
            ref for ref in in_phase if l is None or phase == "loss" or (ref.layer == l and layered(ref.kind))
        ]
    )

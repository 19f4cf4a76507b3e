"""An activation, a loss or a mistake, explained."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

import numpy as np

from ..document import Block, Code, Plot, Series, Step, Worked, note, rules, say, table
from ..engine.activations import ACTIVATIONS, Activation
from ..engine.losses import LOSSES, Loss
from ..errors import TutorError
from ..formulas.digits import show
from ..formulas.expressions import Ref
from ..formulas.mistakes import MISTAKES
from ..formulas.planting import Mistake
from ..formulas.printing import Span
from ..formulas.slips import SLIPS
from ..scenario.fields import folded
from ..scenario.finding import BUNDLED
from .forward import in_letters, loss_rule
from .view import Options, View, first_difference, open_view

# Between them, these bundled scenarios show every mistake.
STAGES = ("one-step", "mazur", "xor", "regularization", "dead-relu", "circles", "iris")


def curves(
    names: tuple[str, str, str], x: np.ndarray, value: np.ndarray, slope: np.ndarray, every: int
) -> Iterator[Block]:
    yield Plot([Series(names[1], x, value), Series(names[2], x, slope)], names[0], "")
    rows = (
        [Span(show(round(column[k], 12)), math=True) for column in (x, value, slope)]
        for k in range(0, len(x), every)
    )
    yield table([f"${name}$" for name in names], rows)


def activation_step(f: Activation) -> Iterator[Block]:
    z = np.arange(-80, 81) / 20
    yield rules(f.definition, f.derivative)
    if f.slope:
        yield from curves(
            ("z", f"{f.symbol}(z)", f"{f.symbol}′(z)"), z, f.value(z), f.slope(z, f.value(z)), 40
        )
    else:
        a = f.value(np.stack([z, 0 * z, 0 * z]))[0]
        yield say("Here is the first of three outputs, while the other two scores stay at 0.")
        yield from curves(("z₁", "a₁", "∂a₁/∂z₁"), z, a, a * (1 - a), 40)
    yield note(f.facts)


def loss_step(loss: Loss) -> Iterator[Block]:
    a, y = np.arange(10, 91) / 100 if loss.partner else np.arange(-40, 121) / 40, np.array(1.0)
    yield rules(loss_rule(loss), f"∂E/∂ŷ = {in_letters(loss.derivative_by_hand)}")
    yield say("Here is one output, with the target $y = 1$.")
    yield from curves(
        ("ŷ", "E", "∂E/∂ŷ"),
        a,
        loss.factor * loss.term_by_hand(a, y),
        loss.derivative_by_hand(a, y),
        len(a) // 4,
    )
    if loss.partner:
        yield say(f"It needs a {loss.partner} output, whose derivative cancels against it:")
        yield rules(f"δ = {loss.cancellation} = ŷ − y")
    yield note(loss.facts)


def side_by_side(
    wrong: View, right: View, ref: Ref, labels: tuple[str, str] = ("wrong", "right")
) -> Iterator[Worked]:
    for view, label in zip((wrong, right), labels):
        yield view.worked(ref)._replace(label=label)


def mistake_step(mistake: Mistake, v: View) -> Iterator[Block]:
    """`v` has the mistake planted, and shows its effect."""
    right = v.without_mistake()
    ref = first_difference(v, right)
    assert ref
    yield say(mistake.story)
    yield rules(mistake.formula)
    yield say("In the scenario ", Span(v.name), ", this is the first value that it changes:")
    yield from side_by_side(v, right, ref)
    yield note(mistake.hint)
    yield say("To watch it spread through a whole update:")
    yield Code(v.command("run"))


def staged(mistake: Mistake, v: View | None) -> View:
    """The mistake planted where it shows: in the scenario at hand, or else in a bundled one."""
    if v:
        planted = View(v.name, v.scenario, v.state, v.options._replace(bug=mistake.id))
        if first_difference(planted, planted.without_mistake()):
            return planted
    for after in (None, 1):
        for name in STAGES:
            with suppress(TutorError):
                planted = open_view(
                    name,
                    Options(after=after, bug=mistake.id, notation=v.options.notation if v else None),
                    BUNDLED,
                )
                if first_difference(planted, planted.without_mistake()):
                    planted.name = name
                    return planted
    raise TutorError(f"No bundled scenario shows {mistake.id}.")


def topic(name: str, v: View | None) -> Step | None:
    """The step about an activation, a loss or a mistake; None if the name is none of these."""
    word = folded(name)
    if word == "mse":
        raise TutorError("Books disagree on whether it has a ½. Explain half_squared_error or squared_error.")
    for f in ACTIVATIONS.values():
        if word in map(folded, (f.name, *f.aliases)):
            return Step(f"The activation {f.name}", partial(activation_step, f))
    for loss in LOSSES.values():
        if word in map(folded, (loss.name, *loss.aliases)):
            return Step(f"The loss {loss.name}", partial(loss_step, loss))
    if mistake := next((mistake for id, mistake in MISTAKES.items() if folded(id) == word), None):
        return Step(f"The mistake {mistake.id}", partial(mistake_step, mistake, staged(mistake, v)))
    if slip := next((slip for id, slip in SLIPS.items() if folded(id) == word), None):
        return Step(f"The slip {slip.id}", lambda: [say(slip.story), note(slip.hint)])
    return None

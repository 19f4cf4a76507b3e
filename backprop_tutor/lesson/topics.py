"""An activation, a loss or a mistake, explained."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

import numpy as np

from ..document import Block, Code, Plot, Series, Step, note, rules, say, table
from ..engine.activations import ACTIVATIONS, Activation
from ..engine.array_helpers import Array
from ..engine.losses import LOSSES, Loss
from ..errors import TutorError
from ..inputs.yaml_fields import folded
from ..models.layered.mistakes import MISTAKES
from ..models.slips import SLIPS, Slip
from ..notation.digits import show
from ..notation.spans import Span, figure, maths
from ..scenario.locating import BUNDLED
from .layered.rules import loss_rule, of_output
from .open_session import first_effect, open_session
from .options import Options
from .pen import side_by_side
from .session import Session

# Between them, these bundled scenarios show every mistake.
STAGES = ("one-step", "mazur", "xor", "regularization", "dead-relu", "circles", "iris")
ROWS = 5  # in the table under a plot
DECIMALS = 12  # beyond these, a value in that table is only rounding


def curves(names: tuple[str, str, str], x: Array, value: Array, slope: Array) -> Iterator[Block]:
    """A plot of a function and its slope, and a table of a few points. `names` are those of the three."""
    yield Plot([Series(names[1], x, value), Series(names[2], x, slope)], names[0], "")
    rows = []
    for k in range(0, len(x), len(x) // (ROWS - 1)):
        rows.append([figure(show(round(column[k], DECIMALS))) for column in (x, value, slope)])
    yield table([f"${name}$" for name in names], rows)


def activation_step(f: Activation) -> Iterator[Block]:
    z = np.arange(-80, 81) / 20
    yield rules(f.definition, f.derivative)
    if f.is_softmax:
        a = f.value(np.stack([z, 0 * z, 0 * z]))[0]
        names = ("z₁", "a₁", "∂a₁/∂z₁")
        yield say("Here is the first of three outputs, while the other two scores stay at 0.")
    else:
        a = f.value(z)
        names = ("z", f"{f.symbol}(z)", f"{f.symbol}′(z)")
    yield from curves(names, z, a, f.slope(z, a))
    yield note(f.facts)


def loss_step(loss: Loss) -> Iterator[Block]:
    a = np.arange(10, 91) / 100 if loss.is_cross_entropy else np.arange(-40, 121) / 40
    y = np.array(1.0)
    yield rules(loss_rule(loss), maths("∂E/∂ŷ = ") + of_output(loss.derivative_by_hand))
    yield say("Here is one output, with the target $y = 1$.")
    yield from curves(
        ("ŷ", "E", "∂E/∂ŷ"), a, loss.factor * loss.term_by_hand(a, y), loss.derivative_by_hand(a, y)
    )
    if loss.is_cross_entropy:
        yield say(f"It needs a {loss.partner} output, whose derivative cancels against it:")
        yield rules(f"δ = {loss.cancellation} = ŷ − y")
    yield note(loss.facts)


def mistake_step(session: Session) -> Iterator[Block]:
    """The blocks on the mistake that is planted in this session, where it has an effect."""
    ref = first_effect(session)
    assert ref and session.planting
    mistake = session.planting.mistake
    yield say(mistake.story)
    yield rules(mistake.caption)
    yield say("In the scenario ", Span(session.name), ", this is the first value that it changes:")
    yield from side_by_side(session.pen, session.without_mistake().pen, ref)
    yield note(mistake.hint)
    yield say("To watch it spread through a whole update:")
    yield Code(session.command("run"))


def slip_step(slip: Slip) -> Iterator[Block]:
    yield say(slip.story)
    yield note(slip.hint)


def staged(bug: str, session: Session) -> Session:
    """A session in which the mistake shows: with the scenario at hand, or else with a bundled one."""
    planted = session.seen(bug=bug)
    if first_effect(planted):
        return planted
    for after in (None, 1):
        for name in STAGES:
            with suppress(TutorError):  # it changes nothing there
                planted = open_session(name, Options(session.options.notation, after=after, bug=bug), BUNDLED)
                if first_effect(planted):
                    return Session(name, planted.scenario, planted.state, planted.options)
    raise TutorError(f"No bundled scenario shows {bug}.")


def topic(name: str, session: Session) -> Step | None:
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
    for id in MISTAKES:
        if word == folded(id):
            return Step(f"The mistake {id}", partial(mistake_step, staged(id, session)))
    for id, slip in SLIPS.items():
        if word == folded(id):
            return Step(f"The slip {id}", partial(slip_step, slip))
    return None

"""Other ways of writing right work, and neighbouring scenarios in which other numbers are right."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from ..engine.activations import ACTIVATIONS
from ..engine.losses import LOSSES
from ..engine.network import PENALTY_FORMS, Network
from ..formulas.expressions import Ref
from ..formulas.kinds import KINDS, SHARES
from ..formulas.values import Values
from ..lesson.view import View
from .answers import COLUMNS, TRANSPOSED, Answers, Given

GRADIENTS = ("dW", "db", "dW_sum", "db_sum", *SHARES)


def distance(answers: Answers, truth: Values) -> float:
    """How far the answers lie from the truth, with at most 1 for each."""
    total = 0.0
    for ref, given in answers.items():
        right = truth.array(ref)
        total += np.nansum(np.abs(given.value - right) / (np.abs(given.value) + np.abs(right) + given.unit))
    return total


def changed(
    answers: Answers, chosen: Callable[[Ref], object], change: Callable[[Given], Given], note: str
) -> Answers:
    return {
        ref: change(g)._replace(notes=(*g.notes, note)) if chosen(ref) else g for ref, g in answers.items()
    }


def scaled(answers: Answers, kinds: tuple[str, ...], factor: float, note: str) -> Answers:
    return changed(
        answers,
        lambda ref: ref.kind in kinds,
        lambda g: g._replace(value=g.value * factor, unit=g.unit * abs(factor)),
        note,
    )


def turned(given: Given) -> Given:
    return given._replace(
        value=given.value.T, unit=given.unit.T, figures=given.figures.T, typed=given.typed.T
    )


def renamed(answers: Answers, old: str, new: str, note: str) -> Answers:
    """Gradients handed in under one ending, such as _sum, read under another."""
    moved = {ref: ref.of(ref.kind[:2] + new) for ref in answers if ref.kind in (f"dW{old}", f"db{old}")}
    if any(ref in answers for ref in moved.values()):
        return answers
    return {
        moved.get(ref, ref): given
        for ref, given in changed(answers, moved.__contains__, lambda g: g, note).items()
    }


def candidates(v: View, answers: Answers) -> Iterator[Callable[[Answers], Answers]]:
    """Each convention rewrites every value of its kinds, so it counts only if it is used throughout."""
    signs = ("$−∂E/∂z$", "$∂E/∂z$")[:: v.notation.delta_sign]
    negated = f"Your $δ$ is {signs[0]}, where this notation has {signs[1]}."
    inside = "Your $δ$ includes the $1/m$ of the mean."

    downhill = "Your gradients have the opposite sign: they are $δ · a$ with $δ = −∂E/∂z$."

    def after(
        note: str, kinds: tuple[str, ...], factor: float, own: str = ""
    ) -> Callable[[Answers], Answers]:
        """What may go with a convention for δ."""
        return lambda found: (
            scaled(found, kinds, factor, own or note)
            if any(note in g.notes for g in found.values())
            else found
        )

    def square(ref: Ref) -> bool:
        return (
            answers[ref].value.ndim == 2 and len(set(answers[ref].value.shape)) == 1 < answers[ref].value.size
        )

    if not any(given.layout == "standard" for given in answers.values()):
        yield lambda found: changed(
            found, lambda ref: KINDS[ref.kind].parameter == "W" and square(ref), turned, TRANSPOSED
        )
    yield lambda found: changed(
        found,
        lambda ref: not KINDS[ref.kind].parameter and square(ref) and found[ref].answered.all(),
        turned,
        COLUMNS,
    )
    yield lambda found: scaled(found, ("delta",), -1, negated)
    yield after(negated, ("da",), -1)
    if v.notation.delta_sign < 0:
        yield lambda found: scaled(found, GRADIENTS, -1, downhill)
    else:
        yield after(negated, GRADIENTS, -1, downhill)
    if v.m > 1 and v.network.mean:
        yield lambda found: scaled(found, ("delta",), v.m, inside)
        yield from (after(inside, ("da",), v.m), after(inside, SHARES, v.m))
        yield lambda found: scaled(found, ("dW_sum", "db_sum"), v.m, "Your $Δ$ is already divided by $m$.")
        stepped = (
            ref.of(f"{ref.kind[1]}_new")
            for ref in answers
            if ref.kind == "dW" or (ref.kind == "db" and v.network.layers[ref.layer].trains_bias)
        )
        if any(new in answers for new in stepped):
            yield lambda found: renamed(
                found,
                "",
                "_sum",
                "Your gradients are sums over the batch, which you divide by $m$ in the update.",
            )
    if v.m > 1 and not any(ref.kind.endswith("_new") for ref in answers):
        alone = f"Your gradients are those of example {v.focus + 1} alone, not of the batch."
        yield from (partial(renamed, old=old, new="_example", note=alone) for old in ("", "_sum"))
        yield partial(as_one_loss, v)


def as_one_loss(v: View, answers: Answers) -> Answers:
    cost, losses = Ref("loss", v.network.n), Ref("losses", v.network.n)
    if cost not in answers or losses in answers:
        return answers
    value, unit, figures = (np.where(np.arange(v.m) == v.focus, part, np.nan) for part in answers[cost][:3])
    note = f"Your loss is $E$ of example {v.focus + 1} alone, where `loss` is $J$ of the batch."
    others = {ref: given for ref, given in answers.items() if ref != cost}
    return {**others, losses: Given(value, unit, figures, losses, value, "", (note,))}


def spoils(before: Answers, after: Answers, truth: Values) -> bool:
    """Does a plainly right value become plainly wrong? Then the convention is not used throughout."""
    for ref in before.keys() & after.keys():
        right, old, new = truth.array(ref), before[ref], after[ref]
        was_right = np.abs(old.value - right) <= np.minimum(2 * old.unit, 0.02 * np.abs(right))
        if (was_right & (np.abs(new.value - right) > 5 * new.unit + 0.2 * np.abs(right))).any():
            return True
    return False


def by_convention(v: View, answers: Answers) -> Answers:
    """The answers under whichever conventions bring them nearer to the truth."""
    best = answers
    for convention in candidates(v, answers):
        trial = convention(best)
        moved = {ref: given for ref, given in trial.items() if given is not best.get(ref)}
        before = {ref: given for ref, given in best.items() if given is not trial.get(ref)}
        if (
            moved
            and distance(moved, v.values) < 0.7 * distance(before, v.values)
            and not spoils(before, moved, v.values)
        ):
            best = trial
    return best


def neighbouring_networks(network: Network) -> Iterator[tuple[str, Network]]:
    """One convention changed, with the words that would say so in a scenario."""
    output = network.layers[network.n].activation.name
    for loss in LOSSES.values():
        if loss is not network.loss and loss.partner in (None, output):
            yield f"`loss: {loss.name}`", replace(network, loss=loss)
    for bias in ("frozen", "trained", "shared"):
        layers = {
            l: layer if layer.bias == "none" else layer._replace(bias=bias)
            for l, layer in network.layers.items()
        }
        if any(layers[l].bias != layer.bias for l, layer in network.layers.items()):
            yield f"`bias: {bias}`", replace(network, layers=layers)
    for name in ("sigmoid", "tanh", "relu") if network.n > 1 else ():
        if name != network.layers[1].activation.name:
            hidden = {
                l: network.layers[l]._replace(activation=ACTIVATIONS[name]) for l in range(1, network.n)
            }
            yield (
                f"hidden layers with `activation: {name}`",
                replace(network, layers={**network.layers, **hidden}),
            )
    if network.examples > 1:
        yield f"`reduction: {'sum' if network.mean else 'mean'}`", replace(network, mean=not network.mean)
    for form in PENALTY_FORMS if network.lam else ():
        if form != network.penalty_form:
            yield f"a penalty with `form: {form}`", replace(network, penalty_form=form)
    if network.lam:
        yield "no penalty, `lambda: 0`", replace(network, lam=0.0)


def neighbours(v: View) -> list[tuple[str, View]]:
    found = [(words, v.under(network)) for words, network in neighbouring_networks(v.network)]
    turned, negated = v.state.theta.copy(), v.state.theta.copy()
    for W, b in zip(v.network.unpack(turned)[0].values(), v.network.unpack(negated)[1].values()):
        W[:], b[:] = W.T.copy() if W.shape[0] == W.shape[1] else W, -b
    for words, theta in (
        ("transposed weights (`weights` against `weights_from`)", turned),
        ("biases of the opposite sign (`biases` against `thresholds`)", negated),
    ):
        if not np.array_equal(theta, v.state.theta):
            found.append(
                (words, View(v.name, v.scenario, v.state._replace(theta=theta), v.options, v.network))
            )
    return found


def differs_at_once(rival: View, v: View) -> bool:
    """Has this neighbour other activations in its very first layer?"""
    return (
        rival.state is not v.state or rival.network.layers[1].activation is not v.network.layers[1].activation
    )

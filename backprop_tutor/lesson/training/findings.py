"""A training run's verdict in words, and what else its numbers show. It gives no advice."""

from collections.abc import Iterator
from math import log
from typing import NamedTuple

import numpy as np

from ...engine.array_helpers import Array, quietly
from ...errors import either
from ...notation.digits import count, show
from ..layered.notes import MISTAKE, twins, units, verb
from .scored_run import Trained
from .verdict import ABOVE_ITS_START

HARDLY_MOVED = 0.01  # of the size of the starting parameters
MUCH_WORSE = 1.5  # times the cost
LARGE_GAP, SMALL_GAP = 0.15, 0.05  # in accuracy


class Finding(NamedTuple):
    name: str
    words: str


def dead_units(run: Trained, l: int) -> Array:
    """The ReLUs of layer l that are off for every example."""
    outcome = run.outcome
    return np.flatnonzero(~outcome.a[l].any(axis=1) & (outcome.network.f[l].name == "relu"))


@quietly
def targets_are_out_of_reach(run: Trained) -> bool:
    network, y = run.session.network, run.training.data.y
    low, high = network.layers[network.n].activation.value(np.array([-np.inf, np.inf]))
    return bool(y.min() < low or y.max() > high)


def is_one_layer_in_effect(run: Trained) -> bool:
    """Whether no hidden layer bends: a chain of linear maps is one linear map."""
    network = run.session.network
    return all(network.layers[l].activation.name == "linear" for l in range(1, network.n))


def overfits(run: Trained) -> bool:
    if not run.test_curve or not run.test_outcome or run.ending in ("diverged", "unstable"):
        return False
    if not run.test_outcome.losses.mean() > MUCH_WORSE * run.outcome.losses.mean():
        return False
    _, costs = run.test_curve
    was_better = costs[-1] > MUCH_WORSE * costs.min()
    if run.accuracy is None or run.test_accuracy is None:
        return bool(was_better)
    gap = run.accuracy - run.test_accuracy
    return bool(gap > LARGE_GAP or (was_better and gap > SMALL_GAP))


def findings(run: Trained) -> Iterator[Finding]:
    """What else went wrong, beside the ending."""
    if run.ending == "diverged":
        return
    session, outcome = run.session, run.outcome
    for l in session.network.layers:
        is_hidden = l < session.network.n
        layer = f"of layer {session.names.layer(l)}" if is_hidden else "of the output layer"
        same = twins(outcome.W[l], outcome.b[l]) if is_hidden else []
        if same:
            which = units(session.names, l, same).lower()
            yield Finding(
                "identical units", f"{which} {layer} have the same weights, so they do the work of one."
            )
        dead = dead_units(run, l)
        if len(dead) and (is_hidden or outcome.y[dead].any()):
            which = units(session.names, l, dead).lower()
            yield Finding(
                "dead units",
                f"{which} {layer} {verb(dead, 'is', 'are')} off for every example, so no gradient passes. "
                "A bad start or one large step can do that.",
            )
    if overfits(run):
        yield Finding("overfitting", "it does much better on its training examples than on new ones.")


def halves(run: Trained) -> str:
    """A sentence on the mark that outputs stuck at ½ leave in the cost, if they do."""
    network, outcome = run.session.network, run.outcome
    undecided, m = int((np.abs(outcome.outputs - 0.5) < 0.05).sum()), len(run.outcome.losses)
    level = undecided * log(2) / float(outcome.m)
    if network.loss.partner != "sigmoid" or not undecided or abs(run.loss - level) > 0.05 * level:
        return ""
    share = {m: "", m / 2: "½ "}.get(undecided, f"{undecided}/{m} · ") if network.mean else f"{undecided} · "
    rest = ", and the others cost almost nothing" if undecided < outcome.y.size else ""
    return (
        f"The network answers 0.5 for {count(undecided, 'output')}. Each of those costs "
        f"$ln 2${rest}, so $J ≈ {share}ln 2 = {show(level)}$."
    )


@quietly
def obstacles(run: Trained) -> Iterator[str]:
    """Sentences on what keeps an unfinished run from a lower cost, and how much lower it could be."""
    session = run.session
    if targets_are_out_of_reach(run):
        yield f"A {session.network.f[session.network.n].name} output cannot reach some of these targets."
    start = session.state.theta
    if run.ending == "stuck" and np.linalg.norm(run.theta - start) < HARDLY_MOVED * np.linalg.norm(start):
        yield "The parameters have hardly moved."
    if run.ending == "stuck" and run.lowest is None and is_one_layer_in_effect(run):
        yield "It has no hidden layer that bends, so each output depends on one weighted sum of the inputs."
    if run.lowest is not None:
        yield f"With other weights, the cost can come down to ${show(run.lowest, session.digits)}$."
    if session.planting and run.ending in ("diverged", "unstable", "stuck"):
        yield MISTAKE


def sentences_on(run: Trained) -> list[str]:
    session, training = run.session, run.training
    first = run.curve[1][0]
    match run.ending:
        case "interrupted":
            return [f"it was stopped after {training.done:,} of its {count(training.total, 'update')}."]
        case "solved":
            outputs = "the outputs" if run.accuracy in (None, 1) else "nearly all the outputs"
            return [f"{outputs} are close to their targets."]
        case "converged":
            causes = ["noise"]
            if session.network.penalty_factor:
                causes.append("the penalty")
            if not session.network.layers[1].trains_bias:
                causes.append("the lack of a trained bias")
            return [
                f"the cost is within 1% of ${show(run.lowest or 0, session.digits)}$, the lowest that "
                "any weights give this network.",
                halves(run),
                f"What remains is {either([*causes, 'a pattern that needs a hidden layer'])}.",
            ]
        case "diverged" if training.ending == "diverged":
            opening = [
                "the cost grows out of all bounds.",
                f"It overflows after update {training.state.updates:,}; this is the last finite state.",
            ]
        case "diverged":
            opening = ["the cost grows out of all bounds."]
        case "unstable" if run.loss > ABOVE_ITS_START * first:
            opening = [f"the cost ended above its start, ${show(first, session.digits)}$."]
        case "unstable":
            opening = [
                "the steps are so long that they jump across the valley, and the cost does not settle."
            ]
        case "still falling":
            opening = ["the cost has not levelled off yet."]
        case _:
            opening = ["the cost has levelled off short of a full fit.", halves(run)]
    return [*opening, *obstacles(run)]


def verdict_in_words(run: Trained) -> Finding:
    return Finding(run.ending, " ".join(filter(None, sentences_on(run))))

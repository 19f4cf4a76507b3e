"""How a training run ended, in words drawn from its numbers, and what to try."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from math import inf, isfinite, log
from typing import NamedTuple

import numpy as np

from ..engine.arrays import Array, quietly
from ..engine.descent import Descent, Pass, predict
from ..engine.network import Network
from ..engine.training import Training, accuracy
from ..formulas.digits import count, show
from ..scenario.model import Scenario
from .notes import MISTAKE, twins, units, verb
from .view import View


class Finding(NamedTuple):
    name: str
    words: str


def is_classification(scenario: Scenario) -> bool:
    y, network = scenario.examples.y, scenario.network
    bounded = network.layers[network.n].activation.name in ("sigmoid", "softmax")
    return bool(network.loss.partner or (((y == 0) | (y == 1)).all() and (bounded or y.min() < y.max())))


def is_convex(network: Network) -> bool:
    """Linear or logistic regression: the cost is one valley."""
    layer = network.layers[1]
    plain = network.n == 1 and not layer.definitions
    return plain and (network.cancels(1) or layer.activation.name == "linear")


def percent(share: float) -> str:
    """Never 100% for nearly all."""
    return f"{min(share, 0.999) if share < 1 else 1:.1%}".replace(".0%", "%")


@quietly
def endings(curve: Array, outcome: Pass, classifies: bool) -> Array:
    """How it ended, in a word or two. Like the engine, this takes one run or many."""
    t, first, last = outcome.trace, curve[0], curve[-1]
    miss = ((t.a[t.network.n] - t.y) ** 2).mean(axis=(0, 1))
    solved = (accuracy(outcome) >= 0.95) & (miss < 0.03) if classifies else miss < 0.01 * (t.y.var() or 0.01)
    fifth = max(len(curve) // 5, 1)
    drop = (
        curve[-2 * fifth : -fifth].mean(axis=0) - curve[-fifth:].mean(axis=0) if len(curve) > 1 else 0 * last
    )
    falling = (drop > 0.01 * last) | (drop > 0.1 * (first - last)) & (drop > 1e-12 * last)
    diverged = ~np.isfinite(last) | (last > 100 * first) & (last > 10)
    at_the_bottom = is_convex(t.network) & (np.abs(drop) < 1e-4 * last) & (drop < 1e-3 * (first - last))
    falling |= is_convex(t.network) & ~at_the_bottom & (np.diff(curve, axis=0) < 0).all(axis=0)
    return np.select(
        [diverged, solved, last > 1.001 * first, falling, at_the_bottom],
        ["diverged", "solved", "unstable", "still falling", "converged"],
        "stuck",
    )


class Trained:
    """A training run and its scores. Each is computed when it is first asked for."""

    def __init__(self, v: View, training: Training) -> None:
        self.v, self.training, self.theta = v, training, training.state.theta
        self.outcome, self.test = training.outcome, v.scenario.examples.test
        self.classifies = is_classification(v.scenario)
        self.loss = float(self.outcome.loss)
        self.accuracy = float(accuracy(self.outcome)) if self.classifies else None
        self.test_outcome = self.test and predict(v.network, self.theta, *self.test)
        self.test_accuracy = (
            float(accuracy(self.test_outcome)) if self.classifies and self.test_outcome else None
        )

    @cached_property
    def curve(self) -> tuple[Array, Array]:
        return self.training.curve(self.training.data.x, self.training.data.y)

    @cached_property
    def test_curve(self) -> tuple[Array, Array] | None:
        return self.test and self.training.curve(*self.test)

    @cached_property
    def ending(self) -> str:
        return (
            "diverged"
            if self.training.ending == "diverged"
            else str(endings(self.curve[1], self.outcome, self.classifies))
        )

    @property
    def diverged(self) -> bool:
        """As `ending` tells, but without the whole curve where the cost is plainly small."""
        return (self.training.ending == "diverged" or self.loss > 10) and self.ending == "diverged"

    def signature(self) -> str:
        """Outputs stuck at ½ leave their mark in the loss."""
        network, t = self.v.network, self.outcome.trace
        undecided, m = int((np.abs(t.a[network.n] - 0.5) < 0.05).sum()), len(self.outcome.losses)
        level = undecided * log(2) / float(t.m)
        if network.loss.partner != "sigmoid" or not undecided or abs(self.loss - level) > 0.05 * level:
            return ""
        share = f"{undecided}/{m} · " if network.mean else f"{undecided} · "
        share = {m: "", m / 2: "½ "}.get(undecided, share) if network.mean else share
        rest = ", and the others cost almost nothing" if undecided < t.y.size else ""
        return (
            f" The network answers 0.5 for {count(undecided, 'output')}. Each of those costs "
            f"$ln 2${rest}, so $J ≈ {share}ln 2 = {show(level)}$."
        )

    def better_rate(self) -> str:
        """Go on a little with a third of the rate, the same, and three times it, to see which does best."""
        training, network = self.training, self.v.network

        def cost_with(factor: float) -> float:
            other = replace(network, learning_rate=factor * network.learning_rate)
            state = Descent(other, training.data, training.state).advance(min(training.done // 10 + 1, 30))
            cost = float(predict(network, state.theta, training.data.x, training.data.y).loss)
            return cost if isfinite(cost) else inf

        same, smaller, larger = map(cost_with, (1, 1 / 3, 3))
        if same - min(smaller, larger) < max(0.1 * abs(self.loss - same), 1e-9 * self.loss):
            return ""
        return f" From here, a {'smaller' if smaller < larger else 'larger'} learning rate lowers it faster."

    def way_out(self) -> str:
        f, y = self.v.network.layers[self.v.network.n].activation, self.training.data.y
        with np.errstate(all="ignore"):
            low, high = f.value(np.array([-1e6, 1e6]))
        if y.min() < low or y.max() > high:
            return (
                f"A {f.name} output cannot reach some of these targets. Make the output linear, or "
                "scale them."
            )
        start = self.v.state.theta
        if np.linalg.norm(self.theta - start) < 0.1 * np.linalg.norm(start):
            return "The parameters have hardly moved yet. Try more epochs, or a larger learning rate."
        if is_convex(self.v.network):
            return f"Try more epochs.{self.better_rate()}"
        if self.v.scenario.init.method == "constant":
            return "Every parameter started from the same value. Try `--set init.method=xavier`."
        penalty = ", a smaller $λ$" if self.v.network.c else ""
        return (
            f"Try other starts with `--restarts`, more hidden units{penalty} or another learning "
            "rate. A plateau may also end "
            "with more epochs."
        )

    def ending_in_words(self) -> str:
        lower = MISTAKE if self.v.mistake else "Try a learning rate a tenth as large."
        match self.ending:
            case "diverged":
                last = self.training.state.updates
                stop = f"It overflows after update {last:,}; this is the last finite state. "
                stop *= self.training.ending == "diverged"
                return f"the cost grows out of all bounds. {stop}{lower}"
            case "unstable":
                return f"the cost ended above its start, ${show(self.curve[1][0], self.v.digits)}$. {lower}"
            case "solved":
                outputs = "the outputs" if self.accuracy in (None, 1) else "nearly all the outputs"
                return f"{outputs} are close to their targets."
            case "still falling":
                return f"the cost has not levelled off yet. Try more epochs.{self.better_rate()}"
            case "converged":
                penalty = ", the penalty" if self.v.network.c else ""
                return (
                    f"the cost has levelled off.{self.signature()} With no hidden layer it has only one "
                    f"valley, so another start would do no better. What remains is noise{penalty} or a "
                    "pattern that needs a hidden layer."
                )
        return f"the cost has levelled off short of a full fit.{self.signature()} {self.way_out()}"

    def findings(self) -> Iterator[Finding]:
        """What else went wrong, beside the ending."""
        if self.ending == "diverged":
            return
        v, t = self.v, self.outcome.trace
        for l in range(1, v.network.n):
            layer = f"of layer {v.symbols.layer(l)}"
            if same := twins(t.W[l], t.b[l]):
                yield Finding(
                    "identical units",
                    f"{units(v, l, same).lower()} {layer} have the same weights, so they do the work "
                    "of one. Start from random weights.",
                )
            if t.f[l].name == "relu" and len(dead := np.flatnonzero(~t.a[l].any(axis=1))):
                yield Finding(
                    "dead units",
                    f"{units(v, l, dead).lower()} {layer} {verb(dead, 'is', 'are')} off for every "
                    "example, so no gradient "
                    "passes. A bad start or one large step can do that. Try leaky_relu, or another start.",
                )
        if self.test_curve and self.test_outcome:
            costs = self.test_curve[1]
            worse = self.test_outcome.losses.mean() > 1.5 * self.outcome.losses.mean()
            gap = (self.accuracy or 0) - (self.test_accuracy or 0)
            if (
                worse
                and self.ending != "unstable"
                and (gap > 0.15 or (costs[-1] > 1.5 * costs.min() and (gap > 0.05 or not self.classifies)))
            ):
                yield Finding(
                    "overfitting",
                    "it does much better on its training examples than on new ones. Try a penalty, "
                    "fewer epochs or more data.",
                )


def train(v: View, points: int = 100) -> Training:
    """The scenario's training run, from the view's state. It has not begun yet."""
    data = v.scenario.data
    return Training(v.network, data, v.state, v.scenario.epochs * data.per_epoch, points)

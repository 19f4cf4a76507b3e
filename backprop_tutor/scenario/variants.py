"""The same exercise with other short numbers, fixed by an ID.

Worksheets that were handed out depend on every constant here, and on the order of the draws.
"""

import unicodedata
from dataclasses import replace
from random import Random

import numpy as np

from ..engine.arrays import Array
from ..engine.descent import Update, start
from ..engine.draws import uniform
from ..errors import TutorError
from ..formulas.mistakes import MISTAKES
from .model import Scenario, draws_inputs

TRIES, FAIR_TRIES = 2000, 200
COMMON = [
    "bias-left-out",
    "output-slope-left-out",
    "output-slope-extra",
    "hidden-slope-left-out",
    "slope-of-activation",
    "one-path-only",
    "updated-weights-going-back",
    "z-for-a",
]


def tenths(random: Random, count: int, most: int) -> Array:
    """From ±0.1 to ±most/10."""
    k = np.floor(uniform(random, count) * 2 * most) - most
    return np.asarray((k + (k >= 0)) / 10)


def draw(scenario: Scenario, random: Random) -> Scenario:
    network, examples = scenario.network, scenario.examples
    theta = tenths(random, network.size, 9)
    for l, b in network.unpack(theta)[1].items():
        b[:] = {"none": 0.0, "shared": b[0]}.get(network.layers[l].bias, b)
    if draws_inputs(examples):
        examples = examples._replace(x=tenths(random, examples.x.size, 20).reshape(examples.x.shape))
    return replace(scenario, theta=theta, examples=examples, drawn=())


def fingerprint(update: Update) -> Array:
    return np.concatenate([update.after.theta, *(delta.ravel() for delta in update.trace.delta.values())])


def unfairness(scenario: Scenario, update: Update) -> str:
    """What is wrong with this draw as an exercise; empty if it is fair."""
    network, unit = scenario.network, 10.0**-scenario.quiz_digits
    moved_W, moved_b = network.unpack(np.abs(update.after.theta - scenario.theta))
    for l, layer in network.layers.items():
        z = update.trace.z[l]
        if (layer.activation.saturates or not layer.activation.slope) and np.abs(z).max() > 2.5005:
            return "a unit saturates"
        if layer.activation.kinked and (z.max(axis=1).min() < 0 or np.abs(z).min() < 0.0105):
            return "a unit is dead, or on its kink"
        # Softmax ignores a bias that all its units share, so that one never moves.
        moves = layer.trains_bias and (layer.bias != "shared" or layer.activation.slope)
        if min(moved_W[l].min(), moved_b[l].min() if moves else 1) < 2.05 * unit:
            return f"an update is too small to see at {scenario.quiz_digits} decimals"
    return ""


def confusions(scenario: Scenario, update: Update) -> int:
    """How many pairs, among the right way and the common mistakes, give nearly the same answers."""
    network = scenario.network
    planted = [MISTAKES[id].plant(network) for id in COMMON if MISTAKES[id].layers(network)]
    updates = [update, *(Update(wrong, scenario.data, update.before) for wrong in planted)]
    prints = np.array(list(map(fingerprint, updates)))
    apart = np.abs(prints[:, None] - prints).max(axis=2)
    # Two that agree exactly do so on every draw of this network, and no redrawing parts them.
    return int(((apart > 1e-12) & (apart < 4.05 * 10.0**-scenario.quiz_digits)).sum()) // 2


def variant(scenario: Scenario, id: str) -> Scenario:
    """The first fair draw that parts the common mistakes. Under a small η none may, so then the best."""
    random = Random(f"variant {unicodedata.normalize('NFC', id.strip())}".encode(errors="replace"))
    fair: list[tuple[int, Scenario]] = []
    network, reason = scenario.network, ""
    for _ in range(max(1, min(TRIES, 2_000_000 // (network.size * (scenario.batch_size or 1))))):
        candidate = draw(scenario, random)
        update = Update(network, candidate.data, start(network, candidate.theta))
        if not (reason := unfairness(candidate, update)):
            fair.append((confusions(candidate, update), candidate))
            if not fair[-1][0] or len(fair) == FAIR_TRIES:
                break
    if not fair:
        raise TutorError(
            f"This scenario has no fair variant: in the last draw, {reason}. "
            "Use a smaller network, a larger learning rate, or more `quiz.digits`."
        )
    return min(fair, key=lambda pair: pair[0])[1].started()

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
from .model import Scenario

TRIES = 2000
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
    truth_table = len(examples.x) > 1 and np.isin(examples.x, (-1, 0, 1)).all()
    if len(examples.x) <= 8 and not (truth_table or examples.file or examples.test):
        examples = examples._replace(x=tenths(random, examples.x.size, 20).reshape(examples.x.shape))
    return replace(scenario, theta=theta, examples=examples, drawn=())


def fingerprint(update: Update) -> Array:
    return np.concatenate([update.after.theta, *(delta.ravel() for delta in update.trace.delta.values())])


def unfairness(scenario: Scenario) -> str:
    """What is wrong with this draw as an exercise; empty if it is fair."""
    network, data, unit = scenario.network, scenario.data, 10.0**-scenario.quiz_digits
    state = start(network, scenario.theta)
    update = Update(network, data, state)
    moved_W, moved_b = network.unpack(np.abs(update.after.theta - state.theta))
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
    planted = [MISTAKES[id].plant(network) for id in COMMON if MISTAKES[id].layers(network)]
    prints = np.array([fingerprint(update), *(fingerprint(Update(wrong, data, state)) for wrong in planted)])
    apart = np.abs(prints[:, None] - prints).max(axis=2)
    # Two that agree exactly do so on every draw of this network, and no redrawing parts them.
    return (
        "two common mistakes give the same answers" if ((apart > 1e-12) & (apart < 4.05 * unit)).any() else ""
    )


def variant(scenario: Scenario, id: str) -> Scenario:
    random = Random(f"variant {unicodedata.normalize('NFC', id.strip())}".encode(errors="replace"))
    reason = ""
    batch = scenario.batch_size or 1
    for _ in range(max(1, min(TRIES, 2_000_000 // (scenario.network.size * batch)))):
        candidate = draw(scenario, random)
        if not (reason := unfairness(candidate)):
            return candidate
    raise TutorError(
        f"This scenario has no fair variant: in the last draw, {reason}. "
        "Use a smaller network, a larger learning rate, or more `quiz.digits`."
    )

"""A network's description, and the Trace that records one pass through it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from .activations import Activation
from .arrays import Array
from .losses import Loss
from .optimizers import OPTIMIZERS, Optimizer

BIAS_MODES = ("trained", "frozen", "none", "shared")
# The penalty is c·ΣW². Each form gives c from λ and the number of training examples.
PENALTY_FORMS: dict[str, Callable[[Any, Any], Any]] = {
    "lambda/2m": lambda lam, m: lam / (2 * m),
    "lambda/2": lambda lam, m: lam / 2,
    "lambda": lambda lam, m: lam,
}
Equation = Callable[["Trace", int], Any]


class Layer(NamedTuple):
    inputs: int
    units: int
    activation: Activation
    bias: str = "trained"
    thresholds: bool = False  # its biases were given as θ = −b
    # A planted mistake replaces equations by name, and says how its own are written.
    equations: Mapping[str, Equation] = {}
    definitions: Mapping[str, Callable[..., Any]] = {}

    @property
    def trains_bias(self) -> bool:
        return self.bias in ("trained", "shared")

    @property
    def trained_biases(self) -> int:
        return {"trained": self.units, "shared": 1}.get(self.bias, 0)


@dataclass(frozen=True, eq=False)
class Network:
    """Everything that an update depends on, but for the parameters and the examples."""

    layers: Mapping[int, Layer]  # numbered from 1, as in the textbook
    loss: Loss
    examples: int = 1  # in the whole training set, whatever the batch size
    mean: bool = True  # J is the mean of E over the batch, or else its sum
    lam: float = 0.0
    penalty_form: str = "lambda/2m"
    learning_rate: float = 0.5
    optimizer: Optimizer = OPTIMIZERS["sgd"]
    settings: Mapping[str, float] = field(default_factory=dict)

    @cached_property
    def n(self) -> int:
        return len(self.layers)

    @cached_property
    def sizes(self) -> list[int]:
        return [self.layers[1].inputs, *(layer.units for layer in self.layers.values())]

    @cached_property
    def c(self) -> float:
        return float(PENALTY_FORMS[self.penalty_form](self.lam, self.examples))

    @cached_property
    def size(self) -> int:
        """The length of θ, which keeps a place for every bias, trained or not."""
        return sum(layer.units * (layer.inputs + 1) for layer in self.layers.values())

    def cancels(self, l: int) -> bool:
        """Does the slope of layer l cancel against the loss?"""
        return l == self.n and self.loss.partner is not None

    def unpack(self, theta: Array) -> tuple[dict[int, Array], dict[int, Array]]:
        """Each layer's W and b, as views of one flat vector θ, so that an update is one subtraction."""
        W, b, start, runs = {}, {}, 0, theta.shape[1:]
        for l, layer in self.layers.items():
            middle = start + layer.units * layer.inputs
            W[l] = theta[start:middle].reshape(layer.units, layer.inputs, *runs)
            start = middle + layer.units
            b[l] = theta[middle:start].reshape(layer.units, 1, *runs)
        return W, b


class Trace:
    """Every value of one pass, by layer: t.z[2] is z⁽²⁾, with a column for each example."""

    def __init__(self, network: Network, theta: Array, x: Array, y: Array) -> None:
        self.network = network
        self.f = {l: layer.activation for l, layer in network.layers.items()}
        self.W, self.b = network.unpack(theta)
        self.z: dict[int, Array] = {}
        self.a: dict[int, Array] = {}
        self.slope: dict[int, Array] = {}  # f′(z)
        self.da: dict[int, Array] = {}  # ∂E/∂a
        self.delta: dict[int, Array] = {}
        self.dW_sum: dict[int, Array] = {}  # ∂E/∂W, summed over the batch
        self.db_sum: dict[int, Array] = {}
        self.dW: dict[int, Array] = {}  # ∂J/∂W
        self.db: dict[int, Array] = {}
        self.ones = np.ones(0)  # the input that a bias multiplies, for each example
        self.runs = (..., *[None] * (theta.ndim - 1))  # the examples are the same for every run
        self.feed(x, y)

    def feed(self, x: Array, y: Array) -> None:
        """Take a batch, given with a row for each example."""
        self.a[0], self.y = x.T[self.runs], y.T[self.runs]
        if len(x) != len(self.ones):
            self.ones = np.ones((len(x), 1))[self.runs]
            self.m = np.array(float(len(x) if self.network.mean else 1))  # what J divides by
            self.one_over_m = np.array(1 / self.m)  # multiplying is twice as fast

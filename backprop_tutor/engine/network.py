"""A network's description: its layers, its loss, and how it learns."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple, get_args

import numpy as np

from .activations import Activation
from .array_helpers import Array
from .losses import Loss
from .optimizers import OPTIMIZERS, Optimizer

ByLayer = dict[int, Array]
BiasMode = Literal["trained", "frozen", "none", "shared"]
BIAS_MODES: dict[str, BiasMode] = {mode: mode for mode in get_args(BiasMode)}
# The penalty is c·ΣW². Each form gives c from λ and the number of training examples.
PENALTY_FORMS: dict[str, Callable[[Any, Any], Any]] = {
    "lambda/2m": lambda lam, m: lam / (2 * m),
    "lambda/2": lambda lam, m: lam / 2,
    "lambda": lambda lam, m: lam,
}


class Layer(NamedTuple):
    inputs: int
    units: int
    activation: Activation
    bias: BiasMode = "trained"
    thresholds: bool = False  # its biases were given as θ = −b

    @property
    def has_bias(self) -> bool:
        return self.bias != "none"

    @property
    def shares_bias(self) -> bool:
        """Whether one bias feeds every unit. It is kept once for each unit, and the copies stay equal."""
        return self.bias == "shared"

    @property
    def trains_bias(self) -> bool:
        return self.bias in ("trained", "shared")

    @property
    def trained_biases(self) -> int:
        """How many separate biases learn."""
        if not self.trains_bias:
            return 0
        return 1 if self.shares_bias else self.units

    def allowed_biases(self, drawn: Array) -> Array:
        """Drawn biases as this layer can have them: all 0, all the first, or as they are."""
        if not self.has_bias:
            return np.zeros_like(drawn)
        return np.full_like(drawn, drawn[0]) if self.shares_bias else drawn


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
    settings: Mapping[str, float] = field(default_factory=dict)  # the optimizer's

    @cached_property
    def n(self) -> int:
        """The number of layers, which is also the number of the output layer."""
        return len(self.layers)

    @cached_property
    def f(self) -> dict[int, Activation]:
        """Each layer's activation function."""
        return {l: layer.activation for l, layer in self.layers.items()}

    @cached_property
    def sizes(self) -> list[int]:
        """The number of inputs, then of each layer's units."""
        return [self.layers[1].inputs, *(layer.units for layer in self.layers.values())]

    @cached_property
    def penalty_factor(self) -> float:
        """The c of the penalty c·ΣW²."""
        return float(PENALTY_FORMS[self.penalty_form](self.lam, self.examples))

    @cached_property
    def size(self) -> int:
        """The length of θ, which keeps a place for every bias, trained or not."""
        return sum(layer.units * (layer.inputs + 1) for layer in self.layers.values())

    @cached_property
    def has_output_slope(self) -> bool:
        """Whether the output's δ is ∂E/∂a times a slope: it has no cross-entropy, and no softmax."""
        return not self.cancels(self.n) and not self.f[self.n].is_softmax

    def cancels(self, l: int) -> bool:
        """Whether the slope of layer l cancels against the loss, as a cross-entropy's output does."""
        return l == self.n and self.loss.is_cross_entropy

    def divisor(self, batch: Array) -> int:
        """What J divides by: the m examples in these columns, or 1 where J is a sum."""
        return batch.shape[1] if self.mean else 1

    def one_over_m(self, batch: Array) -> Array:
        """1 over that. NumPy multiplies by an array faster than by a float, and faster than it divides."""
        return np.array(1 / self.divisor(batch))

    def penalty(self, W: ByLayer) -> Array:
        """c·ΣW², over every weight and no bias."""
        if not self.penalty_factor:
            return np.array(0.0)
        squares = sum((weights**2).sum(axis=(0, 1)) for weights in W.values())
        return np.asarray(self.penalty_factor * squares)

    def unpack(self, theta: Array) -> tuple[ByLayer, ByLayer]:
        """Each layer's W and b, as views of one flat vector θ, so that an update is one subtraction."""
        W = {}
        b = {}
        runs = theta.shape[1:]
        start = 0
        for l, layer in self.layers.items():
            middle = start + layer.units * layer.inputs
            end = middle + layer.units
            W[l] = theta[start:middle].reshape(layer.units, layer.inputs, *runs)
            b[l] = theta[middle:end].reshape(layer.units, 1, *runs)
            start = end
        return W, b

    def pack(self, W: ByLayer, b: ByLayer) -> Array:
        """Each layer's W and b in one flat vector, laid out as θ is."""
        parts: list[Array] = []
        for l in W:
            parts += (W[l], b[l])
        flat = np.concatenate(parts, axis=None)
        return flat if W[1].ndim == 2 else flat.reshape(self.size, -1)  # a column for each run

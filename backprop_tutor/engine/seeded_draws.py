"""Seeded random numbers that are the same on every machine and in every release.

Python promises never to change the stream of `Random.random()`. Everything here is exact arithmetic on it.
"""

from math import sqrt
from random import Random
from typing import NamedTuple

import numpy as np

from .array_helpers import Array
from .network import Layer, Network

INIT_METHODS = ("xavier", "he", "uniform", "constant")


class Init(NamedTuple):
    method: str = "xavier"
    seed: int = 0
    size: float = 0.0  # ε for `uniform`, the value for `constant`


def uniform(random: Random, count: int) -> Array:
    """Numbers from 0 to 1."""
    return np.fromiter(iter(random.random, None), float, count)


def shuffled(count: int, seed: str) -> Array:
    return uniform(Random(seed), count).argsort()


def spread(init: Init, layer: Layer) -> float:
    """The ε of the interval [−ε, ε] that a layer's weights are drawn from."""
    if init.method == "xavier":  # variance 2/(in + out)
        return sqrt(6 / (layer.inputs + layer.units))
    if init.method == "he":  # variance 2/in
        return sqrt(6 / layer.inputs)
    return init.size


def initial(network: Network, init: Init) -> Array:
    """θ with every layer drawn."""
    constant = init.method == "constant"
    theta = np.ones(network.size) if constant else 2 * uniform(Random(init.seed), network.size) - 1
    W, b = network.unpack(theta)
    for l, layer in network.layers.items():
        W[l] *= spread(init, layer)
        b[l][:] = layer.allowed_biases(b[l] * init.size) if init.size else 0.0
    return theta

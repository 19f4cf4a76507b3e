"""Small two-dimensional data sets. Each function places points of given classes, from two uniform draws."""

from random import Random

import numpy as np

from ..engine.array_helpers import Array
from ..engine.seeded_draws import uniform
from .model import Examples


def polar(radius: Array, turns: Array) -> Array:
    return np.stack([radius * np.cos(2 * np.pi * turns), radius * np.sin(2 * np.pi * turns)], axis=1)


def circles(label: Array, classes: int, u: Array, v: Array) -> Array:
    return polar(1 - 0.55 * label, u)


def moons(label: Array, classes: int, u: Array, v: Array) -> Array:
    return np.asarray(polar(1.0 - 2 * label, u / 2) + np.outer(label, [1, 0.5]))


def spirals(label: Array, classes: int, u: Array, v: Array) -> Array:
    return polar(0.3 + 1.7 * u, 1.25 * u + label / classes)


def blobs(label: Array, classes: int, u: Array, v: Array) -> Array:
    return polar(np.ones_like(u), label / classes + 0.125) + polar(0.4 * np.sqrt(v), u)


def xor(label: Array, classes: int, u: Array, v: Array) -> Array:
    first = np.where(u < 0.5, -1, 1) * (0.15 + 0.85 * np.abs(2 * u - 1))
    return np.stack([first, np.sign(first) * (1 - 2 * label) * (0.15 + 0.85 * v)], axis=1)


SETS = {place.__name__: place for place in (circles, moons, spirals, blobs, xor)}


def one_hot(label: Array, outputs: int) -> Array:
    """One output holds the class itself, 0 or 1; several have a 1 for the right class."""
    return np.asarray(label[:, None] == (np.arange(outputs) if outputs > 1 else 1), float)


def generate(name: str, points: int, noise: float, outputs: int, seed: int) -> Examples:
    classes = max(outputs, 2)
    label = np.arange(points) % classes
    u, v, size, angle = uniform(Random(f"{name} {seed}"), 4 * points).reshape(points, 4).T
    jitter = polar(np.sqrt(-2 * np.log(1 - size)), angle)  # Box and Muller's normal pair
    x = SETS[name](label, classes, u, v) + noise * jitter
    return Examples(x.round(4), one_hot(label, outputs))  # rounded, as sin and cos differ between machines

"""Gradient descent: backprop.py's steps, repeated for each batch."""

from collections.abc import Mapping
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np

from .array_helpers import Array, quietly
from .backprop import backward, forward, gradients, update
from .batches import Data
from .network import Network
from .prediction import Pass, predict


class State(NamedTuple):
    """All that descent carries from one update to the next."""

    theta: Array
    gradient: Array  # of the latest update
    memory: Mapping[str, Array]  # the optimizer's
    updates: int


def start(network: Network, theta: Array) -> State:
    """The State before the first update."""
    zeros = np.zeros_like(theta)
    return State(theta, zeros, dict.fromkeys(network.optimizer.memory, zeros), 0)


def learning_rates(network: Network, theta: Array) -> Array:
    """η for each entry of θ, and 0 for a bias that does not learn."""
    eta = np.full_like(theta, network.learning_rate)
    _, for_biases = network.unpack(eta)
    for l, layer in network.layers.items():
        if not layer.trains_bias:
            for_biases[l][:] = 0.0
    return eta


class Descent:
    """Makes updates, in place, on its own copy of a State."""

    def __init__(self, network: Network, data: Data, state: State) -> None:
        self.network = network
        self.data = data
        self.theta = state.theta.copy()
        self.W, self.b = network.unpack(self.theta)
        self.eta = learning_rates(network, self.theta)
        # What the optimizer's rules read: its settings and memory, the gradient g, and the update's number t.
        self.o = SimpleNamespace(**network.settings, **state.memory, g=state.gradient, t=state.updates)

    def step(self, x: Array, y: Array) -> None:
        """Make one update, on this batch."""
        z, a = forward(self.network, self.W, self.b, x)
        delta = backward(self.network, self.W, z, a, y)
        dW, db = gradients(self.network, self.W, a, delta)
        self.follow(self.network.pack(dW, db))
        # If these were all freed at once, the system would take their memory back after every step.
        self.latest = z, a, delta, dW

    def follow(self, gradient: Array) -> None:
        """Move θ against this gradient, as the optimizer directs."""
        optimizer = self.network.optimizer
        self.o.g = gradient
        self.o.t += 1
        for name, rule in optimizer.memory.items():
            setattr(self.o, name, rule(self.o))
        update(self.theta, self.eta, optimizer.direction(self.o))

    @property
    def state(self) -> State:
        memory = {name: getattr(self.o, name) for name in self.network.optimizer.memory}
        return State(self.theta.copy(), self.o.g, memory, self.o.t)

    @quietly
    def advance(self, count: int) -> State:
        """The State after so many more updates."""
        for x, y in self.data.batches(self.o.t, count, self.theta):
            self.step(x, y)
        return self.state


class Algorithm:
    """How a network is run and trained. Training takes one of these, so that it can be given another."""

    def __init__(self, network: Network) -> None:
        self.network = network

    def predict(self, theta: Array, x: Array, y: Array) -> Pass:
        return predict(self.network, theta, x, y)

    def descent(self, data: Data, state: State) -> Descent:
        return Descent(self.network, data, state)

"""Gradient descent: backprop.py's steps, repeated for each batch."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import repeat
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np

from .arrays import Array, in_columns, quietly
from .backprop import backward, cost, forward, gradients, update
from .network import ByLayer, Network
from .seeded_draws import shuffled

Batch = tuple[Array, Array]  # inputs and targets


class Data(NamedTuple):
    """Examples, a row each, and the order in which descent takes them."""

    x: Array
    y: Array
    batch_size: int | None = None  # None for all
    shuffle: int | None = None  # the seed of each epoch's order

    @property
    def per_epoch(self) -> int:
        """The number of updates that it takes to see every example."""
        whole, left_over = divmod(len(self.x), self.batch_size or len(self.x))
        return whole + 1 if left_over else whole

    def rows(self, start: int, count: int) -> Iterator[Array | slice]:
        """Which examples each of `count` updates takes, after `start` updates."""
        size = self.batch_size or len(self.x)
        per_epoch = self.per_epoch
        shuffles = self.shuffle is not None and per_epoch > 1
        order = None
        for number in range(start, start + count):
            epoch, k = divmod(number, per_epoch)
            if shuffles and (order is None or k == 0):
                order = shuffled(len(self.x), f"epoch {epoch} of {self.shuffle}")
            part = slice(k * size, (k + 1) * size)
            yield part if order is None else order[part]

    def batches(self, start: int, count: int, theta: Array) -> Iterable[Batch]:
        """Those updates' examples, in columns, to go with θ."""

        def batch(rows: Array | slice) -> Batch:
            return in_columns(self.x[rows], theta), in_columns(self.y[rows], theta)

        if self.per_epoch == 1:
            return repeat(batch(slice(None)), count)
        return map(batch, self.rows(start, count))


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


class Pass(NamedTuple):
    """Every value of one forward pass, with a column for each example."""

    network: Network
    W: ByLayer
    b: ByLayer
    z: ByLayer
    a: ByLayer
    y: Array
    losses: Array  # E
    penalty: Array
    loss: Array  # J

    @property
    def outputs(self) -> Array:
        return self.a[self.network.n]

    @property
    def m(self) -> int:
        """What J divides by."""
        return self.network.divisor(self.y)


@quietly
def predict(network: Network, theta: Array, x: Array, y: Array) -> Pass:
    """One forward pass and its cost, for examples given in rows."""
    W, b = network.unpack(theta)
    targets = in_columns(y, theta)
    z, a = forward(network, W, b, in_columns(x, theta))
    return Pass(network, W, b, z, a, targets, *cost(network, W, z, a, targets))


class Algorithm:
    """How a network is run and trained. Training takes one of these, so that it can be given another."""

    def __init__(self, network: Network) -> None:
        self.network = network

    def predict(self, theta: Array, x: Array, y: Array) -> Pass:
        return predict(self.network, theta, x, y)

    def descent(self, data: Data, state: State) -> Descent:
        return Descent(self.network, data, state)

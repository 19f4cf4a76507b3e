"""Gradient descent: the loop that both training and the walkthrough's single update run."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import repeat
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np

from .arrays import Array, quietly
from .backprop import backward, cost, equations_of, forward
from .draws import shuffled
from .network import Network, Trace

Batch = tuple[Array, Array]


class Data(NamedTuple):
    """Examples, a row each, and the order in which descent takes them."""

    x: Array
    y: Array
    batch_size: int | None = None  # None for all
    shuffle: int | None = None  # the seed of each epoch's order

    @property
    def per_epoch(self) -> int:
        return -(-len(self.x) // (self.batch_size or len(self.x)))

    def rows(self, start: int, count: int) -> Iterator[Array | slice]:
        """Which examples each of `count` updates takes, after `start` updates."""
        size, per_epoch, order = self.batch_size or len(self.x), self.per_epoch, None
        for update in range(start, start + count):
            epoch, k = divmod(update, per_epoch)
            part = slice(k * size, (k + 1) * size)
            if self.shuffle is not None and per_epoch > 1 and (order is None or k == 0):
                order = shuffled(len(self.x), f"epoch {epoch} of {self.shuffle}")
            yield part if order is None else order[part]

    def batches(self, start: int, count: int) -> Iterable[Batch | None]:
        """Each update's batch; None where it is the whole set, as the Trace holds that already."""
        if self.per_epoch == 1:
            return repeat(None, count)
        return ((self.x[rows], self.y[rows]) for rows in self.rows(start, count))


class State(NamedTuple):
    """All that descent carries from one update to the next."""

    theta: Array
    gradient: Array  # of the latest update
    memory: Mapping[str, Array]  # the optimizer's
    updates: int


def start(network: Network, theta: Array) -> State:
    zeros = np.zeros_like(theta)
    return State(theta, zeros, dict.fromkeys(network.optimizer.memory, zeros), 0)


class Descent:
    """Makes updates in place on its own copy of a State. `trace` holds the latest pass."""

    def __init__(self, network: Network, data: Data, state: State) -> None:
        self.network, self.data, self.equations = network, data, equations_of(network)
        self.theta = state.theta.copy()
        self.trace = t = Trace(network, self.theta, data.x, data.y)
        t.dW, t.db = network.unpack(state.gradient)
        self.o = SimpleNamespace(**network.settings, **state.memory, g=state.gradient, t=state.updates)
        self.rates = np.zeros_like(self.theta)  # one for each parameter: a frozen bias has 0
        for_W, for_b = network.unpack(self.rates)
        for l, layer in network.layers.items():
            for_W[l][:] = rate = self.equations[l].rate(t, l)
            for_b[l][:] = rate * layer.trains_bias

    @quietly
    def advance(self, count: int) -> State:
        t, o, theta, equations, rates = self.trace, self.o, self.theta, self.equations, self.rates
        memory, direction = self.network.optimizer.memory.items(), self.network.optimizer.direction
        places = [(gradients, l) for l in equations for gradients in (t.dW, t.db)]
        for batch in self.data.batches(o.t, count):
            if batch:
                t.feed(*batch)
            forward(t, equations)
            backward(t, equations)
            o.g = np.concatenate([gradients[l] for gradients, l in places], axis=None).reshape(theta.shape)
            o.t += 1
            for name, rule in memory:
                setattr(o, name, rule(o))
            theta -= rates * direction(o)
        return State(theta.copy(), o.g, {name: getattr(o, name) for name, _ in memory}, o.t)


class Pass(NamedTuple):
    trace: Trace
    losses: Array
    penalty: Array
    loss: Array


@quietly
def predict(network: Network, theta: Array, x: Array, y: Array) -> Pass:
    """One forward pass, and its cost."""
    t, equations = Trace(network, theta, x, y), equations_of(network)
    forward(t, equations)
    E = equations[network.n].losses(t, network.n)
    J, penalty = cost(t, E)
    return Pass(t, E, np.asarray(penalty), np.asarray(J))


class Update:
    """The record of the one update that training would make next from `before`."""

    @quietly
    def __init__(self, network: Network, data: Data, before: State) -> None:
        self.network, self.before = network, before
        self.rows = np.arange(len(data.x))[next(data.rows(before.updates, 1))]
        batch: Batch = next(iter(data.batches(before.updates, 1))) or (data.x, data.y)
        self.x, self.y = batch
        descent = Descent(network, data, before)
        self.after = descent.advance(1)
        self.trace = t = descent.trace
        t.W, t.b = network.unpack(before.theta)
        n, output = network.n, descent.equations[network.n]
        t.da[n], t.slope[n] = output.da(t, n), output.slope(t, n)  # shown even where they cancel
        self.losses = output.losses(t, n)
        self.loss, self.penalty = map(np.asarray, cost(t, self.losses))

    @cached_property
    def afterwards(self) -> Pass:
        """The same batch, run forward with the new parameters."""
        return predict(self.network, self.after.theta, self.x, self.y)

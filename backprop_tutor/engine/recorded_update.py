"""One update, with every value that it computes kept for the lesson."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from .array_helpers import Array, T, dot, quietly
from .backprop import backward, gradients
from .batches import Data
from .descent import Descent, State
from .network import ByLayer, Network
from .prediction import Pass, predict


class Recording:
    """The update that training would make next from `before`. Each part is computed when first read."""

    def __init__(self, network: Network, data: Data, before: State) -> None:
        self.network = network
        self.data = data
        self.before = before
        batch = next(data.rows(before.updates, 1))
        self.rows = np.arange(len(data.x))[batch]  # the batch's places in the data
        self.x = data.x[batch]
        self.y = data.y[batch]

    @cached_property
    def forward(self) -> Pass:
        return predict(self.network, self.before.theta, self.x, self.y)

    @cached_property
    @quietly
    def delta(self) -> ByLayer:
        done = self.forward
        return backward(self.network, done.W, done.z, done.a, done.y)

    @quietly
    def da(self, l: int) -> Array:
        """∂E/∂a of layer l, the first factor of its δ."""
        done = self.forward
        if l == self.network.n:
            return self.network.loss.derivative(done.z[l], done.a[l], done.y)
        return dot(T(done.W[l + 1]), self.delta[l + 1])

    @quietly
    def slope(self, l: int) -> Array:
        """f′(z) of layer l, the second factor of its δ."""
        return self.network.f[l].slope(self.forward.z[l], self.forward.a[l])

    @cached_property
    @quietly
    def totals(self) -> tuple[ByLayer, ByLayer]:
        """The examples' ∂E/∂W and ∂E/∂b, added up: the gradients of a cost with no mean and no penalty."""
        summed = replace(self.network, mean=False, lam=0.0)
        return gradients(summed, self.forward.W, self.forward.a, self.delta)

    @cached_property
    @quietly
    def after(self) -> State:
        dW, db = gradients(self.network, self.forward.W, self.forward.a, self.delta)
        descent = Descent(self.network, self.data, self.before)
        descent.follow(self.network.pack(dW, db))
        return descent.state

    @cached_property
    def afterwards(self) -> Pass:
        """The same batch, run forward with the new parameters."""
        return predict(self.network, self.after.theta, self.x, self.y)

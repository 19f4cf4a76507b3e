"""One forward pass with its cost, and no learning."""

from typing import NamedTuple

from .array_helpers import Array, in_columns, quietly
from .backprop import cost, forward
from .network import ByLayer, Network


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

"""Roughly how long work takes, reckoned from its size.

No clock is read, so that a scenario gets the same verdict and advice on every machine. The figures are
seconds on the machine of docs/measurements.md.
"""

from .batches import Data
from .network import Network

FOR_A_LAYER = 8e-6  # calling NumPy, however small the arrays
FOR_A_PRODUCT = 1e-10  # one weight, for one example
FOR_A_UNIT = 6e-9  # its activation and slope, for one example
FOR_A_NUMBER = 1e-9  # copying or adding it

# The evidence for a verdict may take this share of the training's own time, within these bounds.
SHARE, LEAST_SECONDS, MOST_SECONDS = 0.7, 0.16, 5.0


def example_seconds(network: Network) -> float:
    return FOR_A_PRODUCT * network.size + FOR_A_UNIT * sum(network.sizes[1:])


def pass_seconds(network: Network, examples: int) -> float:
    """The time of one call of `predict`."""
    return FOR_A_LAYER * (network.n + 3) + examples * example_seconds(network)


def update_seconds(network: Network, data: Data) -> float:
    memories = len(network.optimizer.memory)
    batch = data.batch_size or len(data.x)
    calls = network.n + memories / 2 + (0.5 if data.per_epoch > 1 else 0)
    numbers = network.size * (1 + 2 * memories) + batch * network.sizes[0] / 2
    return FOR_A_LAYER * calls + FOR_A_NUMBER * numbers + batch * example_seconds(network)


class Allowance:
    """Seconds that may still be spent."""

    def __init__(self, seconds: float) -> None:
        self.left = seconds

    def spend(self, seconds: float) -> bool:
        """Whether that much was left. If so, it is now spent."""
        if seconds > self.left:
            return False
        self.left -= seconds
        return True


def allowance_after(network: Network, data: Data, updates: int) -> Allowance:
    """What may be spent on finding out about a training run of this length."""
    own = updates * update_seconds(network, data)
    return Allowance(min(max(SHARE * own, LEAST_SECONDS), MOST_SECONDS))

"""The examples, and the batches in which descent takes them."""

from collections.abc import Iterable, Iterator
from itertools import repeat
from typing import NamedTuple

from .array_helpers import Array, in_columns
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

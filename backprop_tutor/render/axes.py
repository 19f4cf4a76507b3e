"""Where a plot's points and ticks fall, as fractions of its width and height."""

from math import ceil, floor, log10
from typing import NamedTuple

import numpy as np

from ..document import Plot, Series
from ..engine.array_helpers import Array, quietly

PLAIN_POWERS = 5  # from this power of ten on, a log scale is labelled 1e5


class Axis(NamedTuple):
    low: float
    high: float
    log: bool

    @quietly
    def place(self, values: Array) -> Array:
        return ((np.log10(values) if self.log else values) - self.low) / (self.high - self.low)

    def ticks(self, most: int) -> list[tuple[float, str]]:
        """Round values, each with its place and its label."""
        span = self.high - self.low
        unit = 10.0 ** floor(log10(span / most))
        step = next(unit * k for k in (1, 2, 5, 10) if unit * k >= span / most)
        step = max(step, 1) if self.log else step
        values = [k * step for k in range(ceil(self.low / step - 1e-9), floor(self.high / step + 1e-9) + 1)]
        return [((value - self.low) / span, self.label(value)) for value in values]

    def label(self, value: float) -> str:
        if not self.log:
            text = f"{value:.7g}"
        elif max(-self.low, self.high) < PLAIN_POWERS:
            text = f"{10.0**value:g}"
        else:
            text = f"1e{value:.0f}"
        text = text.replace("e+0", "e").replace("e+", "e").replace("e-0", "e-")
        return f"−{text[1:]}" if text.startswith("-") else text


@quietly
def fit(arrays: list[Array], log: bool) -> Axis:
    values = np.log10(np.concatenate(arrays)) if log else np.concatenate(arrays)
    values = values[np.abs(values) < (308 if log else 1e300)]
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
    if log:
        return Axis(floor(low), max(ceil(high), floor(low) + 1), True)
    flat = high - low <= 1e-5 * abs(high) + 1e-300
    margin = 0.025 * (high - low)
    if flat:
        margin = abs(high) * 0.1 + 1e-300 if high else 1
    return Axis(low - margin if low or flat else 0, high + margin, False)


def axes(plot: Plot) -> tuple[Axis, Axis]:
    if plot.regions:
        left, right, bottom, top = plot.regions[1]
        return Axis(left, right, False), Axis(bottom, top, False)
    return fit([s.x for s in plot.series], plot.log_x), fit([s.y for s in plot.series], plot.log_y)


def points(series: Series, across: Axis, up: Axis) -> tuple[Array, Array]:
    """The points that can be drawn."""
    x, y = across.place(series.x), up.place(series.y)
    inside = (np.abs(x - 0.5) <= 0.500001) & (np.abs(y - 0.5) <= 0.500001)
    return x[inside].clip(0, 1), y[inside].clip(0, 1)

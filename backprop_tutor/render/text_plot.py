"""Plots in text. Curves are braille dots; letters tell several apart, with or without colour."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np

from ..document import Plot, literal
from ..engine.array_helpers import Array
from ..notation.spans import Line, Span
from .axes import Axis, axes, points

DOTS = np.array([[0x40, 0x80], [0x04, 0x20], [0x02, 0x10], [0x01, 0x08]])  # braille bits, bottom row first
MARKS, SHADES = "ox+*#@%&$=", " .:-~^'\"`,"


def cell(fraction: Array, size: int) -> Array:
    return np.asarray(np.minimum((fraction * size).astype(int), size - 1))


class Canvas:
    """A character for each cell, bottom row first, and the series that it belongs to."""

    def __init__(self, width: int, height: int, regions: Array | None) -> None:
        self.width, self.height = width, height
        self.series = np.zeros((height, width), int)
        if regions is not None:
            middles = (
                cell((np.arange(n) + 0.5) / n, size) for n, size in zip((height, width), regions.shape)
            )
            self.series = regions[np.ix_(*middles)]
        self.chars = np.array(list(SHADES))[self.series % 10]

    def marks(self, k: int, x: Array, y: Array, mark: str) -> None:
        where = cell(y, self.height), cell(x, self.width)
        self.chars[where], self.series[where] = mark, k

    def curve(self, k: int, x: Array, y: Array, ascii: bool) -> None:
        walked = np.concatenate([[0], np.hypot(np.diff(x), np.diff(y)).cumsum()])
        # Close enough to leave no gap.
        steps = np.linspace(0, walked[-1], int(walked[-1] * 4 * self.width) + 2)
        column = cell(np.interp(steps, walked, x), 2 * self.width)
        row = cell(np.interp(steps, walked, y), 4 * self.height)
        bits = np.zeros(self.chars.shape, int)
        np.bitwise_or.at(bits, (row // 4, column // 2), DOTS[row % 4, column % 2])
        self.chars[bits > 0] = ["." if ascii else chr(0x2800 + dots) for dots in bits[bits > 0]]
        self.series[bits > 0] = k

    def line(self, row: int) -> Line:
        runs = groupby(zip(self.chars[row], self.series[row]), lambda pair: pair[1])
        return tuple(Span("".join(char for char, _ in run), f"series{k % 6}") for k, run in runs)


def paint(plot: Plot, canvas: Canvas, ascii: bool) -> Iterator[Span]:
    """Draw each series, and give its entry in the legend."""
    across, up = axes(plot)
    curves = sum(series.joined for series in plot.series)
    letters = []
    for k, series in enumerate(plot.series):
        x, y = points(series, across, up)
        mark = chr(ord("A") + k % 26) if curves > 1 else "line:"
        if not series.joined:
            mark = MARKS[k % 10]
            canvas.marks(k, x, y, mark)
        elif len(x):
            canvas.curve(k, x, y, ascii)
            at = (len(x) - 1) * (np.arange(3) + (k + 0.5) / curves) / 3
            x, y = (np.interp(at, np.arange(len(x)), axis) for axis in (x, y))
            if curves > 1:
                letters.append((k, x, y, mark))
        region = f" ({SHADES[k % 10].strip() or 'blank'} region)" if plot.regions else ""
        yield from (Span(f"   {mark} ", f"series{k % 6}"), literal(series.label + region))
    for letter in letters:  # last, so that no curve covers one
        canvas.marks(*letter)


def bottom_axis(across: Axis, width: int, margin: int) -> list[Line]:
    axis, labels = ["─"] * width, ""
    for place, label in across.ticks(max(width // 9, 2)):
        column = min(int(place * width), width - 1)
        start = margin + 2 + min(column - len(label) // 2, width - len(label))
        if start > len(labels):
            axis[column], labels = "┬", labels.ljust(start) + label
    return [(Span(f"{'':{margin}} └{''.join(axis)}", "quiet"),), (Span(labels, "quiet"),)]


def draw(plot: Plot, width: int, height: int, ascii: bool) -> list[Line]:
    """The plot's lines, of which the last is the legend."""
    across, up = axes(plot)
    labels = {min(int(place * height), height - 1): label for place, label in up.ticks(height // 2)}
    margin = max(map(len, labels.values()), default=0) + 1
    inside = min(width - margin - 2, 4 * height if plot.regions else width)
    canvas = Canvas(inside, height, plot.regions[0] if plot.regions else None)
    legend = tuple(paint(plot, canvas, ascii))
    rows = [
        (Span(f"{labels.get(row, ''):>{margin}} {'┤' if row in labels else '│'}", "quiet"), *canvas.line(row))
        for row in reversed(range(height))
    ]
    title: list[Line] = [(literal(plot.y_label[:width], "quiet"),)] if plot.y_label else []
    footer: Line = (literal(f"across: {plot.x_label}", "quiet"),)
    if len(plot.series) > 1:
        footer += legend
    return [*title, *rows, *bottom_axis(across, inside, margin), footer]

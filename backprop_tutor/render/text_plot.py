"""Plots in text. Curves are braille dots; letters tell several apart, with or without colour."""

from itertools import groupby

import numpy as np

from ..document import Plot, literal
from ..engine.arrays import Array
from ..formulas.printing import Line, Span
from .axes import axes, points

DOTS = np.array([[0x40, 0x80], [0x04, 0x20], [0x02, 0x10], [0x01, 0x08]])  # braille bits, bottom row first
MARKS, SHADES = "ox+*#@%&$=", " ·:-~^'\"`,"


def dense(x: Array, y: Array, size: int) -> tuple[Array, Array]:
    """Enough points along a curve to leave no gap."""
    walked = np.concatenate([[0], np.hypot(np.diff(x), np.diff(y)).cumsum()])
    steps = np.linspace(0, walked[-1], int(walked[-1] * size) + 2)
    return np.interp(steps, walked, x), np.interp(steps, walked, y)


def cell(fraction: Array, size: int) -> Array:
    return np.minimum((fraction * size).astype(int), size - 1)


def draw(plot: Plot, width: int, height: int, ascii: bool) -> list[Line]:
    """The last line is the legend."""
    across, up = axes(plot)
    y_labels = {min(int(place * height), height - 1): label for place, label in up.ticks(height // 2)}
    margin = max(map(len, y_labels.values()), default=0) + 1
    width = min(width - margin - 2, 4 * height if plot.regions else width)
    chars, roles = np.full((height, width), " "), np.full((height, width), "", object)
    shades = SHADES.replace("·", ".") if ascii else SHADES
    if plot.regions:
        grid = plot.regions[0]
        rows, columns = (cell((np.arange(n) + 0.5) / n, size) for n, size in zip(chars.shape, grid.shape))
        classes = grid[np.ix_(rows, columns)]
        chars, roles = (
            np.array(list(shades))[classes % 10],
            np.array([f"series{k}" for k in range(6)], object)[classes % 6],
        )
    legend: list[Span] = []
    curves = sum(series.joined for series in plot.series)
    for k, series in enumerate(plot.series):
        x, y = points(series, across, up)
        role, mark = f"series{k % 6}", chr(ord("A") + k % 26) if series.joined else MARKS[k % 10]
        if series.joined and len(x):
            fine_x, fine_y = dense(x, y, 4 * width)
            column, row, bits = cell(fine_x, 2 * width), cell(fine_y, 4 * height), np.zeros(chars.shape, int)
            np.bitwise_or.at(bits, (row // 4, column // 2), DOTS[row % 4, column % 2])
            chars[bits > 0] = ["." if ascii else chr(0x2800 + dots) for dots in bits[bits > 0]]
            roles[bits > 0] = role
            labelled = [
                int(len(fine_x) * (part + k / curves) / 3.2 + 0.04 * len(fine_x)) % len(fine_x)
                for part in range(3)
            ]
            x, y = fine_x[labelled * (curves > 1)], fine_y[labelled * (curves > 1)]
        chars[cell(y, height), cell(x, width)], roles[cell(y, height), cell(x, width)] = mark, role
        if len(plot.series) > 1:
            key = "line:" if series.joined and curves == 1 else mark
            area = (f" (its region: {shades[k % 10].strip() or 'blank'})") if plot.regions else ""
            legend += [Span(f"   {key} ", role), literal(series.label + area)]
    lines: list[Line] = [(literal(plot.y_label[: width + margin], "quiet"),)]
    for row in reversed(range(height)):
        runs = groupby(zip(chars[row], roles[row]), lambda pair: pair[1])
        edge = Span(f"{y_labels.get(row, ''):>{margin}} {'┤' if row in y_labels else '│'}", "quiet")
        lines.append((edge, *(Span("".join(char for char, _ in run), role) for role, run in runs)))
    axis, labels = ["─"] * width, ""
    for place, label in across.ticks(max(width // 9, 2)):
        column = min(int(place * width), width - 1)
        start = margin + 2 + min(column - len(label) // 2, width - len(label))
        if start > len(labels):
            axis[column], labels = "┬", labels.ljust(start) + label
    lines += [(Span(f"{'':{margin}} └{''.join(axis)}", "quiet"),), (Span(labels, "quiet"),)]
    return [*lines, (literal(f"across: {plot.x_label}", "quiet"), *legend)]

"""One line of a sheet as a grid of cells: each a value, the unit of its last digit, and its figures."""

import re
from math import prod

import numpy as np

from ..engine.array_helpers import Array, quietly
from ..errors import quoted
from ..inputs.numbers import read_typed
from ..inputs.yaml_fields import grid, scalar, shape_error
from ..inputs.yaml_tree import Node
from .answers import place_value

BLANK = (np.nan, np.nan, np.nan)
LEFT_OUT = r"_*|\?+|\.\.\.|None"
FLOAT32_FIGURES, FLOAT64_FIGURES = 6, 12  # beyond these, a program's digits are noise
PRINTED_FLOAT32 = 9  # figures; a float32 that prints with more has been widened to 64 bits
LARGEST_FLOAT32 = 1e38


@quietly
def computed(values: Array) -> Array:
    """The cells of an array from a program, which may have rounded it or used float32."""
    exact = values.astype(float)
    most_decimals = 6 if values.dtype.itemsize < 8 else 10
    for decimals in range(2, most_decimals + 1):
        if (exact.round(decimals).astype(values.dtype) == values).all():
            is_short = decimals == 2 and (exact.round(1) == exact).all()  # tenths are exact, and not rounded
            unit = np.full_like(exact, 10.0**-FLOAT64_FIGURES if is_short else 10.0**-decimals)
            return np.stack([exact, unit, np.log10(place_value(exact, 0) / unit).round().clip(0)], axis=-1)
    figures = FLOAT32_FIGURES if (exact.astype(np.float32) == exact).all() else FLOAT64_FIGURES
    return np.stack([exact, place_value(exact, figures), np.full_like(exact, figures)], axis=-1)


def read_cell(cell: Node) -> tuple[float, float, float]:
    if cell.value is None or (isinstance(cell.value, str) and re.fullmatch(LEFT_OUT, cell.value.strip())):
        return BLANK
    value, unit, figures = scalar(cell, lambda text: read_typed(text, "decimal"))
    is_float32 = (
        figures > PRINTED_FLOAT32 and abs(value) < LARGEST_FLOAT32 and float(np.float32(value)) == value
    )
    most = FLOAT32_FIGURES if is_float32 else FLOAT64_FIGURES
    if figures > most:
        return value, float(place_value(np.array(value), most)), most
    return value, unit, figures


def is_ragged(rows: list[list[Node]]) -> bool:
    return len({len(row) for row in rows}) > 1


def read_grid(node: Node, text: str, size: tuple[int, ...]) -> Array:
    """Rows × columns × (value, unit, figures), for an array of this size that was named `text`."""
    if isinstance(node.value, np.ndarray):
        if node.value.ndim > 2 or not node.value.size or not np.isfinite(node.value).all():
            raise node.error(
                "An array needs one or two dimensions, with no NaN or infinity. Look for a log of 0 "
                "or an overflow."
            )
        return computed(np.atleast_2d(node.value))
    rows = grid(node, size[-1] if prod(size) > 1 else -1)
    if is_ragged(rows):  # one null may stand for a whole row
        rows = [row * size[-1] if len(row) == 1 and row[0].value is None else row for row in rows]
    if is_ragged(rows) or not rows[0]:
        raise shape_error(node, quoted(text), rows, size)
    return np.array([[read_cell(cell) for cell in row] for row in rows])

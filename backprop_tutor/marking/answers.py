"""A learner's answers, from a YAML file, an .npz file or a dict, laid out like the true values."""

import re
import zipfile
from collections.abc import Iterator, Mapping
from functools import cached_property
from io import BytesIO
from math import prod
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..engine.arrays import Array, quietly
from ..errors import TutorError, quoted
from ..files import read_bytes
from ..formulas.definitions import is_given
from ..formulas.expressions import Ref
from ..formulas.kinds import KINDS, SHARES, has_rows, shape
from ..formulas.names import Name, read_name
from ..lesson.view import View
from ..scenario.fields import Fields, folded, grid, items, scalar, shape_error
from ..scenario.model import MOST_NUMBERS
from ..scenario.numbers import read_typed
from ..scenario.tree import Node, Source, read_tree

HEADER = ("scenario", "notation", "example", "variant", "set", "after", "student", "comment")
BLANK = (np.nan, np.nan, np.nan)
TRANSPOSED = "Your matrices are transposed: a row for each unit of the layer before."
COLUMNS = "Your examples are in columns."
NOTATION = "Layers are numbered as in the {} notation; a `notation` key changes that."
BIAS_ENTRY = "Your vectors begin with the bias unit's entry, as in Ng's course."


class Cells(NamedTuple):
    value: Array
    unit: Array  # of the last digit typed
    figures: Array
    origin: Ref  # what it was handed in as
    typed: Array  # its values as handed in, before any convention
    layout: str = ""  # "standard" where its shape rules out a transposed layout
    notes: tuple[str, ...] = ()  # the conventions that it was read by


class Given(Cells):
    """One array of answers, with the sign used inside. NaN marks what was not answered."""

    @cached_property
    def answered(self) -> Array:
        return ~np.isnan(self.value)

    @cached_property
    def window(self) -> tuple[Array, Array]:
        """The least and the greatest number that rounds, or truncates, to the digits typed."""
        # A program may truncate 0.01, held as 0.00999…, to 0.009. But 0.5 never stands for 0.6.
        outwards = self.unit * np.where(self.unit > 0.05, 1 - 1e-7, 1 + 1e-7)
        inwards, noise = self.unit * 0.5000001, 1e-14 * np.abs(self.value) + 1e-15
        low = self.value - np.where(self.value > 0, inwards, outwards) - noise
        return low, self.value + np.where(self.value < 0, inwards, outwards) + noise


Answers = dict[Ref, Given]


class Sheet(NamedTuple):
    """What was handed in, before it is read against a network."""

    header: Fields
    entries: Mapping[str, Node]  # a Node holds YAML text, or a NumPy array


def split_header(tree: Node) -> Sheet:
    if tree.value is not None and not isinstance(tree.value, dict):
        raise tree.error("An answers file has a name and a value on each line, such as `a1: [0.593, 0.597]`.")
    nodes = tree.value or {}
    if "layers" in nodes:
        raise nodes["layers"].error(
            "This is a scenario, not an answers file. The order is: tutor check ANSWERS SCENARIO."
        )
    header = {key: node for key, node in nodes.items() if folded(key) in HEADER}
    entries = {key: node for key, node in nodes.items() if key not in header}
    return Sheet(Fields(tree._replace(value=header), "an answers file", HEADER), entries)


def from_arrays(arrays: Mapping[str, Any], name: str) -> Sheet:
    """Python's floats and strings count with the digits that they print with, as if typed."""

    def node(value: Any, source: Source) -> Node:
        value = value.detach().numpy() if hasattr(value, "detach") else value
        if isinstance(value, np.ndarray) and value.dtype.kind in "fiub":
            return Node(value, 0, source)
        if isinstance(value, list | tuple) or np.ndim(value):
            return Node(
                [node(item.tolist() if isinstance(item, np.ndarray) else item, source) for item in value],
                0,
                source,
            )
        return Node(None if value is None else str(value), 0, source)

    def top(key: str, value: Any) -> Node:
        return node(
            str(value) if key in HEADER and not np.ndim(value) else value,
            Source(f"{name}, {quoted(key)}", b"", False),
        )

    return split_header(
        Node({str(key): top(str(key), value) for key, value in arrays.items()}, 0, Source(name, b"", False))
    )


def read_sheet(path: Path) -> Sheet:
    if path.suffix.lower() != ".npz":
        return split_header(read_tree(path))
    raw = BytesIO(read_bytes(path, 1000))
    try:
        if sum(member.file_size for member in zipfile.ZipFile(raw).infolist()) > 8 * MOST_NUMBERS:
            raise ValueError(f"it holds more than {MOST_NUMBERS:,} values")
        raw.seek(0)
        arrays = dict(np.load(raw, allow_pickle=False))
    except Exception as error:  # a damaged archive fails in many ways
        raise TutorError(f"Cannot read {path}: {error}. Save arrays of numbers with np.savez.") from None
    return from_arrays(arrays, str(path))


@quietly
def place_value(values: Array, figures: Array | float) -> Array:
    """One unit in the last of so many significant figures; 0 for 0."""
    return np.asarray(10.0 ** (np.floor(np.log10(np.abs(values))) + 1 - figures))


@quietly
def computed(values: Array) -> Array:
    """Value, unit and figures for an array from a program, which may have rounded it or used float32."""
    exact = values.astype(float)
    for decimals in range(2, 7 if values.dtype.itemsize < 8 else 11):
        if (exact.round(decimals).astype(values.dtype) == values).all():
            unit = np.full_like(
                exact, 10.0**-decimals if decimals > 2 or (exact.round(1) != exact).any() else 1e-12
            )
            return np.stack([exact, unit, np.log10(place_value(exact, 0) / unit).round().clip(0)], axis=-1)
    figures = 6.0 if (exact.astype(np.float32) == exact).all() else 12.0
    return np.stack([exact, place_value(exact, figures), np.full_like(exact, figures)], axis=-1)


def read_cell(cell: Node) -> tuple[float, float, float]:
    if cell.value is None or (
        isinstance(cell.value, str) and re.fullmatch(r"_*|\?+|\.\.\.|None", cell.value.strip())
    ):
        return BLANK
    value, unit, figures = scalar(cell, lambda text: read_typed(text, "decimal"))
    most = (
        6 if figures > 9 and abs(value) < 1e38 and float(np.float32(value)) == value else 12
    )  # beyond these, digits are noise
    return (
        (value, float(place_value(np.array(value), most)), most) if figures > most else (value, unit, figures)
    )


def read_grid(node: Node, text: str, size: tuple[int, ...]) -> Array:
    """Rows × columns × (value, unit, figures)."""
    if isinstance(node.value, np.ndarray):
        if node.value.ndim > 2 or not node.value.size or not np.isfinite(node.value).all():
            raise node.error(
                "An array needs one or two dimensions, with no NaN or infinity. Look for a log of 0 "
                "or an overflow."
            )
        return computed(np.atleast_2d(node.value))
    rows = grid(node, size[-1] if prod(size) > 1 else -1)
    if len({len(row) for row in rows}) > 1:
        rows = [
            row if row[1:] or not row or row[0].value is not None else row * size[-1] for row in rows
        ]  # a null row
    if len({len(row) for row in rows}) > 1 or not rows[0]:
        raise shape_error(node, quoted(text), rows, size)
    return np.array([[read_cell(cell) for cell in row] for row in rows])


def layouts(
    cells: Array, ref: Ref, size: tuple[int, ...], m: int, bias_entry: bool
) -> Iterator[tuple[Array, str]]:
    """The ways to read a grid as an array of this size, plainest first, each with its convention."""
    turned, flat = cells.swapaxes(0, 1), cells.reshape(-1, 3)
    if len(size) == 2:
        options = [(cells, "standard" if size[0] != size[1] else ""), (turned, TRANSPOSED)]
        yield from ((array, note) for array, note in options if array.shape[:2] == size)
        return
    width, per_example = prod(size), has_rows(ref.kind) and not ref.index
    options = [(flat[None], "")] if min(cells.shape[:2]) == 1 else []
    if per_example:
        options += [(cells, ""), (turned, COLUMNS * (width > 1))]
    for extra in (0, 1) if bias_entry else (0,):
        for array, note in options:
            if (
                len(array) in (1, m)
                and array.shape[1] == width + extra
                and (not extra or ref.kind != "a" or (array[:, 0, 0] == 1).all())
            ):
                yield array[:, extra:], BIAS_ENTRY if extra else note


def blank(v: View, ref: Ref) -> Array:
    return np.full((*v.values.array(ref).shape, 3), np.nan)


def placed(v: View, name: Name, text: str, node: Node) -> Iterator[tuple[Ref, Array, str]]:
    """One line of the sheet, as whole arrays with NaN elsewhere."""
    ref = name.ref
    size = (
        (1,)
        if ref.index
        else shape(v.network, Ref("Theta", ref.layer) if len(name.parts) > 1 else ref) or (1,)
    )
    cells = read_grid(node, text, size)
    if np.isnan(cells).all():
        return
    if (
        len(size) == 2
        and size[1] == 1
        and cells.shape[:2] == size[::-1]
        and not isinstance(items(node)[0].value, list)
    ):
        cells = cells.swapaxes(0, 1)  # a plain list for a column
    if KINDS[ref.kind].parameter == "b" and v.network.layers[ref.layer].bias == "shared" and cells.size == 3:
        cells = cells.repeat(size[0], axis=1)
    bias_entry = not ref.index and (
        ref.kind == "a" or (ref.kind in ("da", "delta") and ref.layer < v.network.n)
    )
    array, note = next(layouts(cells, ref, size, v.m, bias_entry), (None, ""))
    if array is None:
        rows = (
            [[node] * cells.shape[1]] * len(cells) if isinstance(node.value, np.ndarray) else grid(node, -1)
        )
        raise shape_error(
            node,
            quoted(text),
            rows,
            size,
            "Write null for an entry that you leave out. " + NOTATION.format(v.notation.name),
        )
    note = (
        ""
        if note == "standard"
        and not (isinstance(node.value, np.ndarray) or isinstance(items(node)[0].value, list))
        else note
    )
    example = ref.example_or(v.focus)
    if example >= v.m or (ref.kind in SHARES and example != v.focus):
        raise node.error(
            f"Example {example + 1} is not {'in the batch' if example >= v.m else 'the one in focus'}."
        )
    for part, values in zip(name.parts, (array[:, 0], array[:, 1:]) if len(name.parts) > 1 else (array,)):
        key = Ref(part.kind, part.layer)
        whole = blank(v, key)
        by_example = has_rows(key.kind) and len(values) == 1
        where = (*[example] * by_example, *map(int, part.index))
        whole[where] = values.reshape(whole[where].shape) * (name.sign, 1, 1)
        yield key, whole, note


def check_start(v: View, name: Name, text: str, node: Node) -> None:
    """Work from other starting values cannot be marked by this scenario."""
    for ref, cells, _ in placed(v, name, text, node):
        truth, value, unit = v.values.array(ref), cells[..., 0], cells[..., 1]
        layouts = [truth, truth.T] if truth.T.shape == truth.shape else [truth]
        if all((np.abs(value - start) > unit + 1e-6 * np.abs(start)).any() for start in layouts):
            new = (
                f" For its value after the update, write {v.typed(name.ref.of(name.ref.kind + '_new'))}."
                if ref.kind in ("W", "b")
                else ""
            )
            raise node.error(f"{quoted(text)} is a starting value, and the scenario has another.{new}")


def read_answers(v: View, sheet: Sheet) -> Answers:
    answers: Answers = {}
    for text, node in sheet.entries.items():
        name = scalar(node._replace(value=text), lambda typed: read_name(v.symbols, typed))
        if is_given(name.ref):  # the starting values may be saved along with the results
            check_start(v, name, text, node)
            continue
        for ref, cells, note in placed(v, name, text, node):
            if before := answers.get(ref):
                if (before.answered & (np.abs(before.value - cells[..., 0]) > 0)).any():
                    raise node.error(f"{quoted(text)} was already answered, with another number. Keep one.")
                cells = np.where(before.answered[..., None], np.stack(before[:3], axis=-1), cells)
            value, unit, figures = (np.asarray(cells[..., k]) for k in range(3))
            layout, notes = (note, ()) if note in ("", "standard") else ("turned", (note,))
            if not np.isnan(value).all():
                answers[ref] = Given(value, unit, figures, ref, value, layout, notes)
    return answers

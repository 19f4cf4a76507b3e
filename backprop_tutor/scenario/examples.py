"""A scenario's examples: typed in, read from a CSV file, or generated."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from ..engine.arrays import Array, quietly
from ..engine.draws import shuffled
from ..engine.losses import Loss
from ..errors import TutorError
from .fields import Fields, array, items, scalar
from .finding import BUNDLED
from .layers import MOST_SEED
from .model import MOST_NUMBERS, Examples
from .tree import Node

DATA_KEYS = (
    "file",
    "target",
    "features",
    "generate",
    "points",
    "noise",
    "test_fraction",
    "seed",
    "standardize",
)


def check_targets(y: Array, loss: Loss, error: Callable[[int, str], TutorError]) -> None:
    if loss.partner and len(rows := np.flatnonzero(((y < 0) | (y > 1)).any(axis=1))):
        raise error(
            int(rows[0]), f"{loss.name} needs targets from 0 to 1. Change the target, or use a squared error."
        )
    if loss.partner == "softmax" and len(rows := np.flatnonzero(np.abs(y.sum(axis=1) - 1) > 1e-12)):
        raise error(
            int(rows[0]), "cross_entropy needs targets that sum to 1, such as [0, 1, 0] or [1/3, 2/3, 0]."
        )


def check_size(node: Node, examples: int, sizes: Sequence[int]) -> None:
    if examples * sum(sizes) > MOST_NUMBERS:
        raise node.error(
            f"{examples:,} examples through {sum(sizes):,} inputs and units are past the limit of "
            f"{MOST_NUMBERS:,} values in one pass. Use fewer examples or a smaller network."
        )


def typed_examples(node: Node, sizes: Sequence[int], loss: Loss) -> tuple[Array, Array]:
    check_size(node, len(items(node)), sizes)
    given = [Fields(item, "an example", ("x", "y")) for item in items(node)]
    if not given:
        raise node.error("Give at least one example, such as `- {x: [1, 0], y: [1]}`.")
    x = np.array([array(example["x"], "`x`", (sizes[0],)) for example in given])
    y = np.array([array(example["y"], "`y`", (sizes[-1],)) for example in given])
    check_targets(y, loss, lambda row, message: given[row]["y"].error(message))
    return x, y


def data_file(given: Fields, folder: Path) -> Path:
    """Relative to the scenario. A bundled file is found from anywhere, as a bundled scenario is."""
    name = given.text("file", None)
    for path in (folder / name, folder / name.replace("\\", "/"), BUNDLED / name):
        if os.path.isfile(path):
            return path
    raise given["file"].error(
        f"There is no file {folder / name}. The path counts from the scenario's folder."
    )


def read_data(given: Fields, folder: Path, sizes: Sequence[int], loss: Loss, seed: int) -> Examples:
    if given.one_of("file", "generate") == "generate":
        from .generated import SETS, generate

        given.idle(("target", "features"), "generate", "on generated data")
        name, points = given.word("generate", SETS), given.whole("points", 2, MOST_NUMBERS, 200)
        check_size(given.node, points, sizes)
        if sizes[0] != 2 or (sizes[-1] > 2 and name not in ("blobs", "spirals")):
            raise given["generate"].error(
                f"{name} has 2 inputs and 2 classes. Use `inputs: 2`, and 1 or 2 outputs."
            )
        return generate(name, points, given.number("noise", 0.1, 0, 1e6), sizes[-1], seed)
    from .spreadsheet import read_csv

    given.idle(("points", "noise"), "file", "on a CSV file")
    target = [scalar(node, str) for node in items(given["target"])]
    features = [scalar(node, str) for node in items(given["features"])] if "features" in given else []
    if not target:
        raise given["target"].error("Name the column to predict.")
    examples, error = read_csv(data_file(given, folder), target, features, sizes)
    check_targets(examples.y, loss, error)
    return examples


@quietly
def standardized(examples: Examples) -> Examples:
    """Mean 0 and standard deviation 1, fitted on the training part so that the test part stays unseen."""
    mean, spread = examples.x.mean(axis=0), examples.x.std(axis=0)
    spread[np.ptp(examples.x, axis=0) == 0] = 1.0
    test = examples.test and ((examples.test[0] - mean) / spread, examples.test[1])
    return examples._replace(x=(examples.x - mean) / spread, test=test, standardized=True)


def read_examples(top: Fields, folder: Path, sizes: Sequence[int], loss: Loss) -> Examples:
    test = typed_examples(top["test_examples"], sizes, loss) if "test_examples" in top else None
    if top.one_of("examples", "data") != "data":
        return Examples(*typed_examples(top["examples"], sizes, loss), test)
    given = top.section("data", DATA_KEYS)
    seed, fraction = given.whole("seed", 0, MOST_SEED, 0), given.number("test_fraction", 0.0, 0, 1)
    examples = read_data(given, folder, sizes, loss, seed)._replace(test=test)
    if fraction:
        x, y = examples.x, examples.y
        held = round(fraction * len(x))
        if test or not 0 < held < len(x):
            cause = "`test_examples` are given too" if test else f"it holds out {held} of {len(x)} examples"
            raise given["test_fraction"].error(f"`test_fraction` cannot be used: {cause}.")
        out = np.isin(np.arange(len(x)), shuffled(len(x), f"split {seed}")[:held])
        examples = examples._replace(x=x[~out], y=y[~out], test=(x[out], y[out]))
    if not given.flag("standardize"):
        return examples
    if np.abs(examples.x).max() > 1e150:
        raise given["standardize"].error(
            "These features are too large to standardise: their squares overflow."
        )
    return standardized(examples)

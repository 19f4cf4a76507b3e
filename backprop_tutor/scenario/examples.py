"""A scenario's examples: typed in, read from a CSV file, or generated."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..engine.array_helpers import Array, quietly
from ..engine.losses import Loss
from ..engine.seeded_draws import shuffled
from ..inputs.yaml_fields import Fields, array, items
from ..inputs.yaml_tree import Node
from .layers import MOST_SEED
from .locating import BUNDLED
from .model import MOST_NUMBERS, Examples, check_targets

FILE_KEYS = ("target", "features", "header", "decimal", "missing")
GENERATOR_KEYS = ("points", "noise")
PREPARING_KEYS = ("test_fraction", "seed", "standardize", "standardize_target")
DATA_KEYS = ("file", *FILE_KEYS, "generate", *GENERATOR_KEYS, *PREPARING_KEYS)
LARGEST_TO_STANDARDIZE = 1e150  # the square of anything larger may overflow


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
        from .generated_data import SETS, generate

        given.idle(FILE_KEYS, "generate", "on generated data")
        name, points = given.word("generate", SETS), given.whole("points", 2, MOST_NUMBERS, 200)
        check_size(given.node, points, sizes)
        if sizes[0] != 2 or (sizes[-1] > 2 and name not in ("blobs", "spirals")):
            raise given["generate"].error(
                f"{name} has 2 inputs and 2 classes. Use `inputs: 2`, and 1 or 2 outputs."
            )
        return generate(name, points, given.number("noise", 0.1, 0, 1e6), sizes[-1], seed)
    from .file_examples import read_file, request_of

    given.idle(GENERATOR_KEYS, "file", "on a CSV file")
    if not items(given["target"]):
        raise given["target"].error("Name the column to predict.")
    return read_file(request_of(given, data_file(given, folder)), sizes, loss)


def mean_and_deviation(values: Array) -> tuple[Array, Array]:
    """Of each column. One that never changes gets the deviation 1, so that it can be divided by."""
    deviation = values.std(axis=0)
    deviation[(np.ptp(values, axis=0) == 0) | (deviation == 0)] = 1.0
    return values.mean(axis=0), deviation


@quietly
def standardized(examples: Examples) -> Examples:
    """Mean 0 and standard deviation 1, fitted on the training part so that the test part stays unseen."""
    mean, deviation = mean_and_deviation(examples.x)
    test = examples.test and ((examples.test[0] - mean) / deviation, examples.test[1])
    return examples._replace(x=(examples.x - mean) / deviation, test=test, standardized=True)


@quietly
def with_standardized_targets(examples: Examples) -> Examples:
    mean, deviation = mean_and_deviation(examples.y)
    test = examples.test and (examples.test[0], (examples.test[1] - mean) / deviation)
    return examples._replace(y=(examples.y - mean) / deviation, test=test, target_scale=(mean, deviation))


def held_out(examples: Examples, number: int, seed: int) -> Examples:
    """With this number of them, chosen by the seed, set aside as the test part."""
    x, y = examples.x, examples.y
    out = np.isin(np.arange(len(x)), shuffled(len(x), f"split {seed}")[:number])
    return examples._replace(x=x[~out], y=y[~out], test=(x[out], y[out]))


def prepared(examples: Examples, given: Fields, loss: Loss, seed: int) -> Examples:
    """Split and scaled, as `data` asks."""
    fraction = given.number("test_fraction", 0.0, 0, 1)
    if fraction:
        total = len(examples.x)
        held = round(fraction * total)
        if examples.test:
            raise given["test_fraction"].error(
                "`test_fraction` cannot be used: `test_examples` are given too."
            )
        if not 0 < held < total:
            raise given["test_fraction"].error(
                f"`test_fraction` cannot be used: it holds out {held} of {total} examples."
            )
        examples = held_out(examples, held, seed)
    for key, values in (("standardize", examples.x), ("standardize_target", examples.y)):
        if given.flag(key) and max(values.max(), -values.min()) > LARGEST_TO_STANDARDIZE:
            raise given[key].error("These numbers are too large to standardise: their squares overflow.")
    if given.flag("standardize"):
        examples = standardized(examples)
    if given.flag("standardize_target"):
        if loss.is_cross_entropy or (examples.classes and examples.y.shape[1] == 1):
            raise given["standardize_target"].error("Classes cannot be standardised. Remove this key.")
        examples = with_standardized_targets(examples)
    return examples


def read_examples(top: Fields, folder: Path, sizes: Sequence[int], loss: Loss) -> Examples:
    test = typed_examples(top["test_examples"], sizes, loss) if "test_examples" in top else None
    given = top.section("data", DATA_KEYS)
    seed = given.whole("seed", 0, MOST_SEED, 0)
    if "file" in given or "generate" in given:
        top.one_of("examples", "data")
    if "data" in top and "examples" not in top:
        examples = read_data(given, folder, sizes, loss, seed)
    else:
        given.idle((*FILE_KEYS, *GENERATOR_KEYS), "file", "on typed examples")
        examples = Examples(*typed_examples(top["examples"], sizes, loss))
    return prepared(examples._replace(test=test), given, loss, seed)

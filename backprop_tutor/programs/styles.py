"""The six ways in which a learner's function may be written, and how to call each.

Here W is out × in, b is a vector, and X and Y have a row for each example.
"""

from collections.abc import Callable, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from ..engine.array_helpers import Array


class Arguments(NamedTuple):
    """One set of numbers to call the function with."""

    W: list[Array]
    b: list[Array]
    X: Array
    Y: Array
    lam: float
    rate: float
    cache: dict[str, Array]  # the right forward pass, with examples in columns


class ReturnError(Exception):
    """The function ran, but gave back the wrong thing."""


Gradients = tuple[list[Array], list[Array], Any]  # by layer, and the cost if the style gives it


class Style(NamedTuple):
    name: str
    function: str
    arguments: str
    pattern: str  # of the parameters' names
    returns: str
    layout: str
    call: Callable[[Any, Arguments, Any], Gradients]
    batch: bool = False
    penalty: bool = False
    variations: Sequence[Any] = ("",)  # what cannot be told from the signature


def shaped(value: Any, like: Array, what: str) -> Array:
    """A row or a column will do for a vector, and one number for pooled biases."""
    array = np.asarray(value.detach() if hasattr(value, "detach") else value)
    if array.dtype.kind not in "fiu":
        raise ReturnError(f"{what} is {type(value).__name__}, where an array of numbers is due")
    if like.ndim == 1 and array.size == 1:
        return array.reshape(1).repeat(len(like))
    if array.squeeze().shape != like.squeeze().shape:
        turned = " It looks transposed." if array.shape == like.shape[::-1] else ""
        raise ReturnError(
            f"{what} has the shape {array.shape}, where {like.shape} is due.{turned}".rstrip(".")
        )
    return array.reshape(like.shape).copy()


def two(result: Any) -> Any:
    if not isinstance(result, tuple | list) or len(result) != 2:
        found = f"{len(result)} values" if isinstance(result, tuple | list) else type(result).__name__
        raise ReturnError(f"it returns {'nothing' if result is None else found}, where a pair is due")
    return result


def by_layer(
    for_W: Any, for_b: Any, W: Sequence[Array], b: Sequence[Array]
) -> tuple[list[Array], list[Array]]:
    if any(not hasattr(part, "__len__") or len(part) != len(W) for part in (for_W, for_b)):
        raise ReturnError(
            f"each of the two results must be a list with an array for each of the {len(W)} layers"
        )
    return (
        [
            shaped(given, like, f"the result for the weights of layer {l}")
            for l, (given, like) in enumerate(zip(for_W, W), 1)
        ],
        [
            shaped(given, like, f"the result for the biases of layer {l}")
            for l, (given, like) in enumerate(zip(for_b, b), 1)
        ],
    )


def copies(arrays: Sequence[Array], change: Callable[[Array], Array] = np.asarray) -> list[Array]:
    return [change(array).copy() for array in arrays]


def column(vector: Array) -> Array:
    return vector[:, None]


def plain(function: Any, t: Arguments, _: Any) -> Gradients:
    for_W, for_b = two(function(copies(t.W), copies(t.b), t.X[0].copy(), t.Y[0].copy()))
    return *by_layer(for_W, for_b, t.W, t.b), None


def ng(function: Any, t: Arguments, variation: tuple[Any, int, tuple[int, ...]]) -> Gradients:
    order, first_label, label_shape = variation
    thetas = [np.hstack([column(b), W]) for W, b in zip(t.W, t.b)]
    params = np.concatenate([theta.ravel(order) for theta in thetas])
    labels = (t.Y.argmax(axis=1) + first_label if t.Y.shape[1] > 1 else t.Y[:, 0].astype(int)).reshape(
        label_shape
    )
    J, grad = two(function(params.copy(), t.X.shape[1], len(t.b[0]), len(t.b[1]), t.X.copy(), labels, t.lam))
    parts = np.split(shaped(grad, params, "the unrolled gradient"), [thetas[0].size])
    D = [part.reshape(theta.shape, order=order) for part, theta in zip(parts, thetas)]
    return [d[:, 1:] for d in D], [d[:, 0] for d in D], shaped(J, np.zeros(1), "the cost")[0]


def deeplearning_ai(function: Any, t: Arguments, _: Any) -> Gradients:
    layers = range(1, len(t.W) + 1)
    parameters = {f"W{l}": t.W[l - 1].copy() for l in layers} | {
        f"b{l}": column(t.b[l - 1]).copy() for l in layers
    }
    grads = function(
        parameters, {name: value.copy() for name, value in t.cache.items()}, t.X.T.copy(), t.Y.T.copy()
    )
    missing = [f"d{name}" for name in parameters if not isinstance(grads, dict) or f"d{name}" not in grads]
    if missing:
        raise ReturnError(f"it must return a dict with {missing[0]} in it")
    return *by_layer([grads[f"dW{l}"] for l in layers], [grads[f"db{l}"] for l in layers], t.W, t.b), None


def nielsen(cls: Any, t: Arguments, _: Any) -> Gradients:
    network = cls([t.X.shape[1], *map(len, t.b)])
    network.weights, network.biases = copies(t.W), copies(t.b, column)
    for_b, for_W = two(network.backprop(column(t.X[0]).copy(), column(t.Y[0]).copy()))
    return *by_layer(for_W, for_b, t.W, t.b), None


def batch(function: Any, t: Arguments, _: Any) -> Gradients:
    for_W, for_b = two(function(copies(t.W, np.transpose), copies(t.b), t.X.copy(), t.Y.copy(), t.lam))
    dW, db = by_layer(for_W, for_b, [W.T for W in t.W], t.b)
    return [d.T for d in dW], db, None


def update(function: Any, t: Arguments, _: Any) -> Gradients:
    W, b = copies(t.W), copies(t.b)
    result = function(W, b, t.X[0].copy(), t.Y[0].copy(), t.rate)
    gives_lists = isinstance(result, tuple | list) and all(isinstance(part, tuple | list) for part in result)
    changed = not all(map(np.array_equal, W + b, t.W + t.b))
    # An update in place may return its loss, or its output too.
    in_place = result is None or np.isscalar(result) or (changed and not gives_lists)
    for_W, for_b = (W, b) if in_place else two(result)
    new_W, new_b = by_layer(for_W, for_b, t.W, t.b)
    dW, db = (
        [((old - new) / t.rate).astype(np.result_type(new, np.float32)) for old, new in zip(*pair)]
        for pair in ((t.W, new_W), (t.b, new_b))
    )
    return dW, db, None


WEIGHTS = r"(w|theta)\w*,b\w*,\w+,\w+"
STYLES = {
    style.name: style
    for style in (
        Style(
            "plain",
            "backprop",
            "weights, biases, x, y",
            WEIGHTS,
            "weight_grads, bias_grads",
            "weights and biases are lists, by layer. Each W is out x in; b, x and y are 1-D. One "
            "example, no penalty.",
            plain,
        ),
        Style(
            "ng",
            "nnCostFunction",
            "params, n_in, n_hidden, n_labels, X, y, lam",
            r"(\w+,){6}\w+",
            "J, grad",
            "params and grad are Theta1 and Theta2 unrolled, by rows or by columns. y holds labels, "
            "from 0 or from 1.",
            ng,
            batch=True,
            penalty=True,
            variations=[
                (order, first, shape) for shape, order, first in product([(-1,), (-1, 1)], "CF", (0, 1))
            ],
        ),
        Style(
            "deeplearning-ai",
            "backward_propagation",
            "parameters, cache, X, Y",
            r"\w+,cache\w*,\w+,\w+",
            '{"dW1": dW1, "db1": db1, "dW2": dW2, "db2": db2}',
            "parameters has W1 (out x in), b1 (out x 1) and so on; cache has Z1, A1 and so on. "
            "Examples are columns.",
            deeplearning_ai,
            batch=True,
        ),
        Style(
            "nielsen",
            "Network",
            "x, y",
            "class",
            "bias_grads, weight_grads",
            "self.weights (out x in) and self.biases are lists, by layer. Vectors are columns. One example.",
            nielsen,
        ),
        Style(
            "update",
            "train_step",
            "weights, biases, x, y, learning_rate",
            WEIGHTS + r",(\w*rate|lr|eta|alpha|step\w*)",
            "weights, biases",
            "weights and biases are lists, by layer. Each W is out x in; b, x and y are 1-D. One "
            "step on one example.",
            update,
        ),
        Style(
            "batch",
            "gradients",
            "weights, biases, X, Y, lam",
            WEIGHTS + r",\w+",
            "weight_grads, bias_grads",
            "weights and biases are lists, by layer. Each W is in x out, as in X @ W. Examples are rows.",
            batch,
            batch=True,
            penalty=True,
        ),
    )
}

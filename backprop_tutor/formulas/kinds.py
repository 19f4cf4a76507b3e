"""The kinds of value that one update computes, and the order in which it computes them."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..engine.network import Network
from .expressions import Index, Ref


class Kind(NamedTuple):
    letters: str  # "i" for each unit, "ij" for each weight, "" for a single number
    per_example: bool
    role: str  # its colour
    words: str
    parameter: str = ""  # "W" or "b", where it belongs to a parameter
    family: str = ""  # its key in FAMILIES


# Values that exist for each parameter p: how each is written around p's symbol, its colour, and its words.
FAMILIES = {
    "{}": ("{}", "", "a {}"),
    "d{}_example": ("∂E/∂{}", "gradient", "one example's gradient for a {}"),
    "d{}_sum": ("Σ ∂E/∂{}", "gradient", "the examples' gradients for a {}, added up"),
    "d{}": ("∂J/∂{}", "gradient", "the gradient of the cost for a {}"),
    "d{}_old": ("old ∂J/∂{}", "gradient", "the previous update's gradient for a {}"),
    "v{}": ("v({})", "gradient", "the optimizer's running gradient for a {}"),
    "v{}_old": ("old v({})", "gradient", "the optimizer's running gradient for a {}, before this update"),
    "s{}": ("s({})", "gradient", "the optimizer's running square for a {}"),
    "s{}_old": ("old s({})", "gradient", "the optimizer's running square for a {}, before this update"),
    "{}_new": ("new {}", "", "a {} after the update"),
    "{}_change": ("Δ{}", "gradient", "what the update adds to a {}"),
}
KINDS = {
    "z": Kind("i", True, "z", "a unit's weighted sum"),
    "a": Kind("i", True, "activation", "a unit's activation"),
    "y": Kind("i", True, "", "a target"),
    "losses": Kind("", True, "", "the loss of one example"),
    "penalty": Kind("", False, "", "the penalty on large weights"),
    "loss": Kind("", False, "", "the cost of the batch"),
    "da": Kind("i", True, "delta", "how the loss changes with a unit's activation"),
    "slope": Kind("i", True, "z", "the slope of a unit's activation function"),
    "delta": Kind("i", True, "delta", "a unit's error signal"),
    "Theta": Kind("ij", False, "weight", "the weights, with the biases as column 0"),
    **{
        family.format(p): Kind(letters, "example" in family, role or noun, words.format(noun), p, family)
        for p, letters, noun in (("W", "ij", "weight"), ("b", "i", "bias"))
        for family, (_, role, words) in FAMILIES.items()
    },
}
# The second forward pass, with the new parameters.
AFTERWARDS = {f"{kind}_new": kind for kind in ("z", "a", "losses", "penalty", "loss")}
KINDS |= {
    new: KINDS[old]._replace(words=f"{KINDS[old].words} after the update") for new, old in AFTERWARDS.items()
}
SHARES, CHANGES = ("dW_example", "db_example"), ("W_change", "b_change")


def maker(kind: str) -> Callable[..., Ref]:
    def make(l: int, *index: Index) -> Ref:
        return Ref(kind, l, index)

    return make


W, b, z, a, y, slope, da, delta = map(maker, ("W", "b", "z", "a", "y", "slope", "da", "delta"))


def layered(kind: str) -> bool:
    """Does every layer have one? The loss and the targets belong to the output alone."""
    return bool(KINDS[kind].letters) and kind != "y"


def has_rows(kind: str) -> bool:
    """Is it kept with a row for each example? An example's gradients are kept for the one in focus only."""
    return KINDS[kind].per_example and kind not in SHARES


def shape(network: Network, ref: Ref) -> tuple[int, ...]:
    """The shape of ref's array, for one example."""
    sizes = network.sizes
    columns = sizes[ref.layer - 1] + (ref.kind == "Theta")
    return (sizes[ref.layer], columns)[: len(KINDS[ref.kind].letters)]


def entries(network: Network, ref: Ref) -> Iterator[Ref]:
    return iter([ref]) if ref.index else (ref.at(*index) for index in np.ndindex(shape(network, ref)))


def absence(network: Network, ref: Ref) -> str:
    """Why this network has no such value; empty if it has."""
    kind = KINDS[ref.kind]
    if ref.layer == 0:
        return "" if ref.kind == "a" else "the input layer only holds x, and computes nothing"
    layer = network.layers[ref.layer]
    if kind.parameter == "b" and layer.bias == "none":
        return "that layer has no biases"
    if ref.kind == "slope" and layer.activation.slope is None:
        return "softmax has a Jacobian, and no slope for each unit"
    if kind.family[:1] in ("v", "s") and kind.family[0] not in network.optimizer.memory:
        return f"the optimizer is {network.optimizer.name}"
    return ""


@lru_cache(maxsize=8)
def in_order(network: Network) -> list[Ref]:
    """Every array that a learner might compute, in the order of computing it."""
    up, n = list(network.layers), network.n
    gradients = ("dW_example", "db_example", "dW_sum", "db_sum", "dW", "db")
    order = [
        *(Ref(kind, l) for l in up for kind in ("z", "a")),
        *(Ref(kind, n) for kind in ("losses", "penalty", "loss")),
        *(Ref(kind, l) for l in up[::-1] for kind in ("da", "slope", "delta", *gradients)),
        *(Ref(kind, l) for l in up[::-1] for kind in ("vW", "vb", "sW", "sb", "W_new", "b_new")),
        *(Ref(kind, l) for l in up[::-1] for kind in CHANGES),
        *(Ref(kind, l) for l in up for kind in ("z_new", "a_new")),
        *(Ref(kind, n) for kind in ("losses_new", "penalty_new", "loss_new")),
    ]
    return [ref for ref in order if not absence(network, ref)]

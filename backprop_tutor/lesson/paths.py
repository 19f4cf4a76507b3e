"""The chain rule, path by path: every route from the loss back to a unit is a product of factors."""

from math import prod
from typing import NamedTuple

import numpy as np

from ..formulas.expressions import Expr, Ref, joined
from .view import View

MOST_PATHS = 8  # with more, the three largest are shown


class Path(NamedTuple):
    units: tuple[int, ...]  # one in each layer, from the output back
    factors: tuple[Ref, ...]

    @property
    def product(self) -> Expr:
        return joined("·", self.factors)


def starts(v: View, ref: Ref) -> list[int]:
    """The units of its own layer through which the value acts: a shared bias feeds them all."""
    shared = ref.kind == "db_example" and v.network.layers[ref.layer].bias == "shared"
    return list(range(v.network.sizes[ref.layer])) if shared else [int(ref.index[0])]


def path_count(v: View, ref: Ref) -> int:
    return len(starts(v, ref)) * prod(v.network.sizes[ref.layer + 1 :])


def largest_routes(v: View, ref: Ref, most: int) -> list[tuple[int, ...]]:
    """Going up, each unit keeps only its largest routes: no other can be part of a largest path."""
    first, n = ref.layer, v.network.n
    units = np.array(starts(v, ref))
    size = (
        np.abs(v.values.row(Ref("slope", first))[units])
        if len(units) > 1 and first < n
        else np.ones(len(units))
    )
    routes = units[:, None]
    for l in range(first + 1, n + 1):
        sizes = np.abs(v.values.array(Ref("W", l)))[:, routes[:, 0]] * size
        kept = np.argsort(-sizes, axis=1, kind="stable")[:, :most]
        units = np.arange(len(kept)).repeat(kept.shape[1])
        routes, size = np.column_stack([units, routes[kept.ravel()]]), sizes[units, kept.ravel()]
        size = size * np.abs(v.values.row(Ref("slope", l))[units]) if l < n else size
    size = size * np.abs(v.values.row(Ref("delta", n))[routes[:, 0]])
    return sorted(map(tuple, routes[np.argsort(-size, kind="stable")[:most]].tolist()))


def factors(v: View, ref: Ref, units: tuple[int, ...]) -> tuple[Ref, ...]:
    n, found = v.network.n, []
    at_once = v.network.cancels(n) or not v.network.layers[n].activation.slope
    for l, i, above in zip(range(n, 0, -1), units, (0, *units)):
        if l == n and at_once:
            found.append(Ref("delta", n, (i,)))
        else:
            found += [Ref("da", n, (i,)) if l == n else Ref("W", l + 1, (above, i)), Ref("slope", l, (i,))]
    last = found[:-1] if ref.kind == "da" else found
    return (*last, Ref("a", ref.layer - 1, ref.index[1:])) if ref.kind == "dW_example" else tuple(last)


def paths(v: View, ref: Ref) -> list[Path]:
    """For an entry of da, delta, dW_example or db_example."""
    total = path_count(v, ref)
    return [
        Path(units, factors(v, ref, units))
        for units in largest_routes(v, ref, total if total <= MOST_PATHS else 3)
    ]

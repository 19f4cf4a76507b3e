"""What these particular numbers mean. Each rule holds for any scenario, or says nothing."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..document import Paragraph, note
from ..engine.arrays import Array
from ..errors import either
from ..formulas.digits import count, show
from ..formulas.expressions import Ref
from .view import View

MISTAKE = "The planted mistake may be the cause."
SATURATED = 0.04  # of the largest slope


def units(v: View, l: int, which: Array | Sequence[int]) -> str:
    """'Unit 2', 'Units 1 and 3', or 'Units 1, 2, 3 and 9 more'."""
    names = [str(v.symbols.unit(l, int(i))) for i in which[:4]]
    names = names if len(which) <= 4 else [*names[:3], f"{len(which) - 3:,} more"]
    return f"Unit{'s' * (len(which) > 1)} {either(names, 'and')}"


def verb(which: Array, one: str, many: str) -> str:
    return one if len(which) == 1 else many


def twins(W: Array, b: Array) -> list[int]:
    """The largest group of units with the same weights and bias, if any two have."""
    groups: dict[bytes, list[int]] = {}
    digits, powers = np.frexp(np.hstack([W, b]) + 0.0)  # so that seven digits can be kept at any size
    for i, row in enumerate(digits.astype(np.float32)):
        groups.setdefault(row.tobytes() + powers[i].tobytes(), []).append(i)
    largest = max(groups.values(), key=len)
    return largest if len(largest) > 1 else []


def forward(v: View, l: int) -> Iterator[Paragraph]:
    f, t, z = v.network.layers[l].activation, v.update.trace, v.values.row(Ref("z", l))
    if f.saturates and f.slope:
        flat = np.flatnonzero(f.slope(z, f.value(z)) < SATURATED * f.slope(0 * z, f.value(0 * z)))
        if len(flat):
            yield note(
                f"{units(v, l, flat)} {verb(flat, 'is', 'are')} saturated: $z$ lies so far from 0 that the "
                "activation is nearly flat there, and a small change in $z$ hardly shows."
            )
    if f.kinked and len(off := np.flatnonzero(z < 0)):
        passes = "passes on 0" if f.name == "relu" else "passes on only a small part of it"
        yield note(
            f"{units(v, l, off)} {verb(off, 'is', 'are')} off: with $z < 0$, "
            f"{verb(off, 'it', 'each')} {passes}."
        )
    if f.kinked and len(edge := np.flatnonzero(z == 0)):
        yield note(
            f"{units(v, l, edge)} {verb(edge, 'sits', 'sit')} on the kink, $z = 0$, where there is no "
            "derivative."
        )
    if f.slope is None:
        top = int(z.argmax())
        yield note(
            f"The outputs sum to 1. None is larger than that of {units(v, l, [top]).lower()}, ",
            v.pen.number(Ref("a", l, (top,))),
            ".",
        )
    if l < v.network.n and (same := twins(t.W[l], t.b[l])):
        yield note(
            f"{units(v, l, same)} have the same weights and bias, so they compute the same for every input."
        )


def loss(v: View) -> Iterator[Paragraph]:
    n, E = v.network.n, v.values.array(Ref("losses", v.network.n))
    if v.m > 1 and E.max() > 1.05 * E.min():
        worst = int(E.argmax())
        yield note(f"Example {worst + 1} costs most, ", v.pen.figure(E[worst]), ".")
    miss = v.values.row(Ref("a", n)) - v.values.row(Ref("y", n))
    i = int(np.abs(miss).argmax())
    if miss[i] and np.isfinite(miss[i]):
        which = (
            "The output"
            if len(miss) == 1
            else f"The output furthest from its target, ${v.symbol('a', n, i)}$,"
        )
        which = f"In example {v.focus + 1}, {which[0].lower()}{which[1:]}" if v.m > 1 else which
        yield note(f"{which} is ", v.pen.figure(abs(miss[i])), f" too {'high' if miss[i] > 0 else 'low'}.")


def direction(v: View, l: int, i: int) -> str:
    delta = v.values[Ref("delta", l, (i,))]
    sign = "positive" if delta * v.notation.delta_sign > 0 else "negative"
    return (
        f"a {sign} $δ$: a slightly {'smaller' if delta > 0 else 'larger'} $z$ would lower this "
        "example's loss."
    )


def backward(v: View, l: int) -> Iterator[Paragraph]:
    if v.mistake:
        return  # a wrong δ means none of these things
    t, f, delta = v.update.trace, v.network.layers[l].activation, v.values.row(Ref("delta", l))
    if not np.isfinite(delta).all():
        return
    i, hidden = int(np.abs(delta).argmax()), l < v.network.n
    against = (
        np.flatnonzero((t.W[l + 1][0] < 0) & (delta != 0)) if hidden and len(t.W[l + 1]) == 1 else np.zeros(0)
    )
    if len(against):
        i = int(against[0])
        weight = v.pen.number(Ref("W", l + 1, (0, i)))
        yield note(
            f"{units(v, l, [i])} has {direction(v, l, i)} The weight ",
            weight,
            " turns the error's sign round on its way back.",
        )
    elif delta[i]:
        most = (
            " carries the most error, with"
            if np.sum(np.abs(delta) == abs(delta[i])) == 1 < len(delta)
            else " has"
        )
        yield note(f"{units(v, l, [i])}{most} {direction(v, l, i)}")
    if f.kinked and len(off := np.flatnonzero(v.values.row(Ref("slope", l)) == 0)):
        dead = np.flatnonzero(~t.slope[l].any(axis=1))
        yield note(
            f"{units(v, l, off)} {verb(off, 'passes', 'pass')} no error back: the slope is 0, so $δ$ is 0."
        )
        if len(dead) and v.m == v.network.examples > 1:
            yield note(
                f"{units(v, l, dead)} {verb(dead, 'is', 'are')} off for every example: dead, with "
                "nothing to learn from."
            )
    if hidden and (above := np.abs(v.values.row(Ref("delta", l + 1))).max()) and delta.any():
        ratio = np.abs(delta).max() / above
        if not 0.5 < ratio < 2:
            story = "shrinks" if ratio < 1 else "grows"
            fate = "vanishes" if ratio < 1 else "explodes"
            yield note(
                f"The error {story} on its way back: the largest $δ$ here is ${show(ratio, 2)}$ times "
                f"the largest in layer {v.symbols.layer(l + 1)}. Repeated over many layers, that is "
                f"how a gradient {fate}."
            )
    if (
        hidden
        and (same := twins(t.W[l], t.b[l]))
        and np.allclose(t.W[l + 1][:, same], t.W[l + 1][:, same[:1]], 1e-9, 0)
    ):
        yield note(
            f"{units(v, l, same)} get the same $δ$, so they will take the same step and stay identical."
        )


def gradients(v: View, l: int) -> Iterator[Paragraph]:
    layer, zero = v.network.layers[l], np.flatnonzero(v.values.row(Ref("a", l - 1)) == 0)
    if len(zero) and not v.mistake:
        names = (
            either([f"${v.symbol('a', l - 1, int(j))}$" for j in zero], "and")
            if len(zero) <= 3
            else f"{len(zero):,} inputs"
        )
        yield note(
            f"{names} {verb(zero, 'is', 'are')} 0, so the weights from {verb(zero, 'it', 'them')} had "
            "no effect on this "
            "example and learn nothing from it."
        )
    if layer.bias == "shared":
        yield note("One bias feeds every unit of this layer, so its gradient adds up all their $δ$.")
    if layer.bias == "frozen":
        yield note("These biases are frozen. They have a gradient, but the update leaves them alone.")


def update(v: View, l: int) -> Iterator[Paragraph]:
    kinds = "Wb" if v.network.layers[l].trains_bias else "W"
    moves = {p: np.abs(v.values.array(Ref(f"{p}_new", l)) - v.values.array(Ref(p, l))) for p in kinds}
    p = max(moves, key=lambda kind: moves[kind].max())
    ref = Ref(p, l, tuple(int(i) for i in np.unravel_index(moves[p].argmax(), moves[p].shape)))
    size = moves[p].max()
    ties = sum(int(np.isclose(move, size, 1e-6, 0).sum()) for move in moves.values())
    small_inputs = np.abs(v.values.array(Ref("a", l - 1))).max() < 1
    plain = v.m == 1 and not (v.mistake or v.network.optimizer.memory or v.network.c)
    why = (
        ": a bias has the input 1, and the weights here have smaller inputs"
        if p == "b" and plain and small_inputs
        else ""
    )
    if size == 0:
        yield note("Nothing in this layer moves.")
    elif np.isfinite(size):
        most = "moves most" if ties == 1 else "is among those that move most"
        yield note("In this layer ", v.pen.symbol(ref), f" {most}, by ", v.pen.figure(size), f"{why}.")


def afterwards(v: View) -> Iterator[Paragraph]:
    old, new = float(v.update.loss), float(v.update.afterwards.loss)
    change = v.pen.figure(abs(new - old))
    if new < old:
        yield note("The cost fell by ", change, ". Training repeats these steps until it stops falling.")
    elif new == old:
        yield note("The cost did not change.")
    elif np.isfinite(old):
        cause = "The step went too far: a gradient holds only nearby. Try a smaller $η$."
        cause = (
            "The optimizer's memory, or too large an $η$, carried it too far."
            if v.network.optimizer.memory
            else cause
        )
        cause = "Rounding alone can do that." if new - old < 1e-14 * old else cause
        yield note("The cost rose by ", change, ". ", MISTAKE if v.mistake else cause)


def batch(v: View, p: Ref) -> Iterator[Paragraph]:
    """Whether the examples agree about one parameter."""
    l, i = p.layer, int(p.index[0])
    shares = v.values.array(Ref("delta", l))[:, i] * (
        v.values.array(Ref("a", l - 1))[:, int(p.index[1])] if p.kind == "W" else 1
    )
    up, down = int((shares < 0).sum()), int((shares > 0).sum())
    if (
        up
        and down
        and (p.kind == "W" or v.network.layers[l].bias == "trained")
        and not v.symbols.is_threshold(p)
    ):
        yield note(
            "The batch disagrees about ",
            v.pen.symbol(p),
            f": {count(up, 'example')} would raise it and {count(down, 'example')} would lower it, so their "
            "pulls partly cancel.",
        )

"""How the error of a difference depends on its step."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..document import Block, Plot, Series, note, rules, say, table
from ..engine.arrays import Array
from ..engine.differences import Probe
from ..engine.gradcheck import Check, sweep
from ..formulas.digits import show
from ..formulas.expressions import Ref
from ..formulas.printing import Span
from .checking import clearest, ref_of
from .parts import for_any_parameter
from .view import View


class Sweep(NamedTuple):
    ref: Ref
    backprop: float
    h: Array
    forward: Array
    central: Array


def sweep_of(probe: Probe, result: Check) -> Sweep:
    k = clearest(result)
    return Sweep(
        ref_of(result.parameters, k),
        float(result.backprop[k]),
        *sweep(probe, result.parameters.take(slice(k, k + 1))),
    )


def sweep_step(v: View, swept: Sweep) -> Iterator[Block]:
    ref, backprop, steps, forward, central = swept
    errors = np.abs(forward - backprop), np.abs(central - backprop)
    sign = v.symbols.sign(ref)
    yield say(
        "How small should $h$ be? Here are two estimates for ",
        v.pen.symbol(ref),
        ", whose gradient by backpropagation is ",
        Span(show(sign * backprop, 10), "gradient", True),
        ".",
    )
    yield rules(
        *for_any_parameter(v, "forward = (J(θ + h) − J(θ)) / h", "central = (J(θ + h) − J(θ − h)) / 2h")
    )
    rows = (
        [
            f"{h:.0e}".replace("e-0", "e-"),
            Span(show(sign * D, 10), math=True),
            *(Span(show(e[k], 3), math=True) for e in errors),
        ]
        for k, (h, D) in enumerate(zip(steps, central))
    )
    yield table(["$h$", "central", "forward's error", "central's error"], rows)
    yield Plot(
        [Series("forward", steps, errors[0]), Series("central", steps, errors[1])], "h", "error", True, True
    )
    yield say("Taylor's expansion gives the reason:")
    yield rules(*for_any_parameter(v, "J(θ ± h) = J ± h J′ + h² J″/2 ± h³ J‴/6 + …"))
    yield say(
        "The forward difference is off by $h J″/2$, which falls 10 times for each tenth of $h$. In "
        "the central one the even terms "
        "cancel, leaving $h² J‴/6$, which falls 100 times. Both divide the rounding error of $J$ by "
        "$h$, so at last that takes over."
    )
    best = int(np.nan_to_num(errors[1], nan=np.inf).argmin())
    exact = " A large step does no harm when $J$ is a parabola in this parameter, as $J‴$ is then 0."
    yield note(
        f"Here the central difference comes closest at $h = {show(steps[best])}$.",
        exact if errors[1][1] < 1e-13 < abs(backprop) else "",
    )

"""The gradient check, explained."""

from collections.abc import Iterator
from math import isfinite
from typing import Any

import numpy as np

from ...document import Block, Code, Table, Worked, note, rules, say, table
from ...engine.gradcheck import Check, check
from ...engine.network import Network
from ...engine.nudged_costs import BIAS, Parameters, Probe, pick, trained_parameters
from ...errors import TutorError
from ...models.layered.names import LayerNames
from ...models.layered.value_kinds import PARAMETER, LayerRef, W, b, in_layers
from ...models.layered.values import LayerValues
from ...notation.digits import count, digits_to_subtract, show
from ...notation.names import standard_name
from ...notation.spans import Span, figure, maths
from .pen import LayerPen
from .rules import for_any_parameter

QUICK = 1_500_000  # the work that a walkthrough spends on its check, in units × examples
UNITS_FOR_A_LAYER = 10  # what a layer costs in that reckoning, however narrow
FEWEST_CHECKED = 4
MOST_ROWS, WORST_ROWS = 40, 5  # a longer table shows only the parameters that are furthest apart
MOST_LAYERS_NAMED = 10


def probe_of(values: LayerValues) -> Probe:
    probe = Probe(values.network, values.before.theta, values.x, values.y)
    if not isfinite(probe.J):
        raise TutorError(
            "The cost overflows 64-bit numbers here, so nothing can be checked. Use smaller weights "
            "or inputs."
        )
    return probe


def as_parameters(network: Network, ref: LayerRef) -> Parameters:
    """One weight or bias, as the engine counts them."""
    if ref.kind == "W":
        row, column = ref.position
    else:
        row, column = 0 if network.layers[ref.layer].shares_bias else ref.position[0], BIAS
    return Parameters(np.array([ref.layer]), np.array([row]), np.array([column]))


def ref_of(p: Parameters, k: int) -> LayerRef:
    """Parameter number k of these."""
    l, row, column = (int(part[k]) for part in p)
    return b(l, row) if column == BIAS else W(l, row, column)


def choose(names: LayerNames, name: str | None, layer: int | None) -> Parameters:
    """The trained parameters, or those of one name or layer."""
    p = trained_parameters(names.network)
    keep = np.full(len(p.layer), name is None)
    parts = () if name is None else names.read(str(name)).parts
    for ref in map(in_layers, parts):
        if not ref.parameter:
            raise TutorError(f"--parameter needs a weight or a bias, such as '{names.typed(W(1, 0, 0))}'.")
        if ref.index:
            one = as_parameters(names.network, ref.relative(PARAMETER))
            is_named = (p.row == one.row) & (p.column == one.column)
        else:
            is_named = (p.column == BIAS) == (ref.parameter == "b")
        keep |= (p.layer == ref.layer) & is_named
    if layer is not None:
        keep &= p.layer == layer
    if not keep.any():
        raise TutorError("That leaves no trained parameter to check.")
    return p.take(keep)


def run_check(values: LayerValues, probe: Probe, p: Parameters, h: float) -> Check:
    dW, db = values.network.unpack(values.after.gradient)
    return check(probe, p, pick(dW, db, p), h)


def parameter_figures(result: Check) -> list[dict[str, Any]]:
    """Each parameter's result, as JSON gives it."""
    columns = {
        "backprop": result.backprop,
        "numeric": result.numeric,
        "verdict": result.verdicts,
        "too_small": result.too_small,
    }
    rows = zip(*(column.tolist() for column in columns.values()))
    return [
        {"name": standard_name(ref_of(result.parameters, k)), **dict(zip(columns, row))}
        for k, row in enumerate(rows)
    ]


def quick_check_step(pen: LayerPen, h: float, layer: int | None) -> Iterator[Block]:
    """The check inside a walkthrough, where a large network has an even sample of its parameters checked."""
    every = choose(pen.names, None, layer)
    total = len(every.layer)
    one_pass = pen.values.m * (sum(pen.network.sizes[1:]) + UNITS_FOR_A_LAYER * pen.network.n)
    size = min(total, max(QUICK // one_pass // 2, FEWEST_CHECKED))
    sample = every.take(np.linspace(0, total - 1, size).round().astype(int))
    try:
        probe = probe_of(pen.values)
    except TutorError as cause:
        yield say(str(cause), style="warning")
        return
    yield from check_step(pen, probe, run_check(pen.values, probe, sample, h))
    if size < total:
        yield say(f"That was a sample of the {total:,} parameters. To check them all:")
        yield Code(pen.command("gradcheck"))


def clearest(result: Check) -> int:
    """The parameter to work through: wrong before right, smooth before kinked, large before small."""
    return int(np.lexsort((np.nan_to_num(np.abs(result.backprop)), ~result.kink, result.wrong))[-1])


def one_difference(pen: LayerPen, probe: Probe, result: Check, k: int) -> Iterator[Block]:
    ref, h = ref_of(result.parameters, k), result.h
    one = result.parameters.take(slice(k, k + 1))
    sign = pen.names.sign(ref)
    up = probe.J + probe.change(one, sign * h)[0][0]
    down = probe.J + probe.change(one, -sign * h)[0][0]
    digits = digits_to_subtract(probe.J, up - down, pen.digits + 1)
    numbers = maths(f"({show(up, digits)} − {show(down, digits)}) / (2 · {show(h)})")
    symbol = pen.symbol(ref)
    value = pen.figure(sign * pick(probe.unmoved.W, probe.unmoved.b, one)[0], symbol.role)
    yield say("For ", symbol, " = ", value, f", with $h = {show(h)}$:")
    yield Worked(figure("numeric"), [numbers, (pen.figure(sign * result.numeric[k], "gradient"),)])


def verdict_cell(result: Check, k: int) -> Span:
    if result.wrong[k]:
        return Span("✗ WRONG", "warning")
    if result.kink[k]:
        return Span("kink")
    if result.too_small[k]:
        return Span("too small to check")
    return Span("ok" if result.step[k] == result.h else f"ok at h = {show(result.step[k], 2)}")


def check_table(pen: LayerPen, result: Check) -> Table:
    size = len(result.backprop)
    gap = np.abs(result.numeric - result.backprop)
    shown = list(range(size))
    caption = ""
    if size > MOST_ROWS:
        shown = np.lexsort((gap, result.kink, result.wrong))[::-1][:WORST_ROWS].tolist()
        caption = f"The {WORST_ROWS} furthest apart of {size:,}"
    rows = []
    for k in shown:
        ref = ref_of(result.parameters, k)
        sign = pen.names.sign(ref)
        backprop = figure(show(sign * result.backprop[k], pen.digits + 2), "gradient")
        numeric = figure(show(sign * result.numeric[k], pen.digits + 2), "gradient")
        rows.append([pen.symbol(ref), backprop, numeric, figure(show(gap[k], 2)), verdict_cell(result, k)])
    return table(["parameter", "backprop", "numeric", "gap", "verdict"], rows, caption)


def conclusion(pen: LayerPen, result: Check) -> Iterator[Block]:
    size = len(result.wrong)
    wrong = int(result.wrong.sum())
    kinks = int((result.kink & ~result.wrong).sum())
    small = int((result.too_small & ~result.kink).sum())
    overall = ""
    if result.difference is not None:
        overall = f" Overall, $‖numeric − backprop‖ / ‖numeric + backprop‖ = {show(result.difference, 3)}$."
    if wrong:
        failed = sorted(set(result.parameters.layer[result.wrong].tolist()))
        layers = ", ".join(str(pen.names.layer(l)) for l in failed[:MOST_LAYERS_NAMED])
        yield say(
            f"Failed: {wrong:,} of {count(size, 'gradient')} wrong, on the way into layer {layers}.{overall}",
            style="warning",
        )
    else:
        yield say(f"Passed: no error in {count(size, 'gradient')}.{overall}", style="good")
    if kinks:
        yield note(
            f"A kink ({kinks:,} here) means that moving the parameter by $±h$ takes a ReLU across 0, so the "
            "difference mixes two slopes. That is no fault of backpropagation, and the overall figure leaves "
            "kinks out."
        )
    if small:
        yield note(
            f"Too small to check ({small:,} here): so near 0 that rounding in $J$ could hide an error "
            "of 0.1%."
        )
    if pen.planting:
        mistake = pen.planting.mistake
        unseen = "" if wrong else " The check cannot see it, since these gradients are right."
        yield say(
            f"The planted mistake is {mistake.id}: ${mistake.caption}$. {mistake.story}{unseen}",
            style="warning",
        )
    yield note(
        "The check tests this one point and proves nothing elsewhere. It costs two forward passes "
        f"for each parameter, {2 * size:,} in all, where backpropagation needs one backward pass."
    )


def check_step(pen: LayerPen, probe: Probe, result: Check) -> Iterator[Block]:
    yield say(
        "Move one parameter up and down by a tiny $h$, and see how the cost responds. That slope "
        "uses no calculus, so it tests backpropagation."
    )
    yield rules(*for_any_parameter(pen, "numeric = (J({p} + h) − J({p} − h)) / 2h"))
    yield from one_difference(pen, probe, result, clearest(result))
    yield check_table(pen, result)
    yield from conclusion(pen, result)

"""The gradient check, explained."""

from collections.abc import Iterator
from math import isfinite
from typing import Any

import numpy as np

from ..document import Block, Code, Worked, note, rules, say, table
from ..engine.differences import Parameters, Probe, pick, trained_parameters
from ..engine.gradcheck import Check, check
from ..errors import TutorError
from ..formulas.digits import count, digits_to_subtract, show
from ..formulas.expressions import Ref
from ..formulas.kinds import KINDS
from ..formulas.names import read_name
from ..formulas.printing import Span, maths
from ..formulas.values import standard_name
from .parts import MOST_ROWS, for_any_parameter
from .view import View

QUICK = 1_500_000  # the work that a walkthrough spends on its check


def probe_of(v: View) -> Probe:
    probe = Probe(v.network, v.state.theta, v.update.x, v.update.y)
    if not isfinite(probe.J):
        raise TutorError(
            "The cost overflows 64-bit numbers here, so nothing can be checked. Use smaller weights "
            "or inputs."
        )
    return probe


def as_parameters(v: View, ref: Ref) -> Parameters:
    shared = ref.kind == "b" and v.network.layers[ref.layer].bias == "shared"
    row, column = (*ref.index, -1)[:2]
    return Parameters(np.array([ref.layer]), np.array([0 if shared else row]), np.array([column]))


def ref_of(p: Parameters, k: int) -> Ref:
    l, row, column = (int(part[k]) for part in p)
    return Ref("W", l, (row, column)) if column >= 0 else Ref("b", l, (row,))


def choose(v: View, name: str | None, layer: int | None) -> Parameters:
    """The trained parameters, or those of one name or layer."""
    p = trained_parameters(v.network)
    keep = np.full(len(p.layer), name is None)
    for ref in read_name(v.symbols, name).parts if name is not None else ():
        if not (kind := KINDS[ref.kind].parameter):
            raise TutorError(
                f"--parameter needs a weight or a bias, such as '{v.typed(Ref('W', 1, (0, 0)))}'."
            )
        one = as_parameters(v, ref.of(kind)) if ref.index else None
        place = (p.row == one.row) & (p.column == one.column) if one else (p.column >= 0) == (kind == "W")
        keep |= (p.layer == ref.layer) & place
    p = p.take(keep if layer is None else keep & (p.layer == layer))
    if not len(p.layer):
        raise TutorError("That leaves no trained parameter to check.")
    return p


def run_check(v: View, probe: Probe, p: Parameters, h: float) -> Check:
    return check(probe, p, pick(v.update.trace.dW, v.update.trace.db, p), h)


def parameter_figures(result: Check) -> list[dict[str, Any]]:
    """As JSON gives them."""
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


def quick_check_step(v: View, layer: int | None) -> Iterator[Block]:
    """Inside a walkthrough, a large network has an even sample of its parameters checked."""
    p = choose(v, None, layer)
    total, work = len(p.layer), v.m * (sum(v.network.sizes[1:]) + 10 * v.network.n)
    p = p.take(np.linspace(0, total - 1, min(total, max(QUICK // work // 2, 4))).round().astype(int))
    try:
        probe = probe_of(v)
    except TutorError as cause:
        yield say(str(cause), style="warning")
        return
    yield from check_step(v, probe, run_check(v, probe, p, v.scenario.h))
    if len(p.layer) < total:
        yield say(f"That was a sample of the {total:,} parameters. To check them all:")
        yield Code(v.command("gradcheck"))


def clearest(result: Check) -> int:
    """The parameter to work through: wrong before right, smooth before kinked, large before small."""
    return int(np.lexsort((np.nan_to_num(np.abs(result.backprop)), ~result.kink, result.wrong))[-1])


def one_difference(v: View, probe: Probe, result: Check, k: int) -> Iterator[Block]:
    ref, h = ref_of(result.parameters, k), result.h
    sign = v.symbols.sign(ref)
    up, down = (
        probe.J + probe.change(result.parameters.take(slice(k, k + 1)), side * sign * h)[0][0]
        for side in (1, -1)
    )
    digits = digits_to_subtract(probe.J, up - down, v.digits + 1)
    yield say("For ", v.pen.symbol(ref), " = ", v.pen.number(ref), f", with $h = {show(h)}$:")
    numbers = maths(f"({show(up, digits)} − {show(down, digits)}) / (2 · {show(h)})")
    yield Worked(Span("numeric", math=True), [numbers, (v.pen.figure(sign * result.numeric[k], "gradient"),)])


def verdict_words(result: Check, k: int) -> str:
    if result.wrong[k]:
        return "✗ WRONG"
    if result.kink[k]:
        return "kink"
    if result.too_small[k]:
        return "too small to check"
    return "ok" if result.step[k] == result.h else f"ok at h = {show(result.step[k], 2)}"


def check_table(v: View, result: Check) -> Block:
    size, gap = len(result.backprop), np.abs(result.numeric - result.backprop)
    shown = (
        np.arange(size) if size <= MOST_ROWS + 10 else np.lexsort((gap, result.kink, result.wrong))[::-1][:5]
    )
    rows = []
    for k in shown.tolist():
        ref = ref_of(result.parameters, k)
        figures = (
            Span(show(v.symbols.sign(ref) * x[k], v.digits + 2), "gradient", True)
            for x in (result.backprop, result.numeric)
        )
        role = "warning" if result.wrong[k] else ""
        rows.append(
            [
                v.pen.symbol(ref),
                *figures,
                Span(show(gap[k], 2), math=True),
                Span(verdict_words(result, k), role),
            ]
        )
    caption = f"The {len(shown)} furthest apart of {size:,}" if len(shown) < size else ""
    return table(["parameter", "backprop", "numeric", "gap", "verdict"], rows, caption)


def conclusion(v: View, result: Check) -> Iterator[Block]:
    size, wrong = len(result.wrong), int(result.wrong.sum())
    kinks, small = int((result.kink & ~result.wrong).sum()), int((result.too_small & ~result.kink).sum())
    overall = ""
    if result.difference is not None:
        overall = f" Overall, $‖numeric − backprop‖ / ‖numeric + backprop‖ = {show(result.difference, 3)}$."
    if wrong:
        layers = ", ".join(
            str(v.symbols.layer(int(l)))
            for l in sorted(set(result.parameters.layer[result.wrong].tolist()))[:10]
        )
        yield say(
            f"Failed: {wrong:,} of {count(size, 'gradient')} wrong, on the way into layer {layers}.{overall}",
            style="warning",
        )
    else:
        yield say(f"Passed: no error in {count(size, 'gradient')}.{overall}", style="good")
    if kinks:
        yield note(
            f"A kink ({kinks:,} here) means that moving the parameter by $±h$ takes a ReLU across 0, "
            "so the difference mixes "
            "two slopes. That is no fault of backpropagation, and the overall figure leaves kinks out."
        )
    if small:
        yield note(
            f"Too small to check ({small:,} here): so near 0 that rounding in $J$ could hide an error "
            "of 0.1%."
        )
    if v.mistake:
        found = "" if wrong else " The check cannot see it, since these gradients are right."
        yield say(
            f"The planted mistake is {v.mistake.id}: ${v.mistake.formula}$. {v.mistake.story}{found}",
            style="warning",
        )
    yield note(
        "The check tests this one point and proves nothing elsewhere. It costs two forward passes "
        f"for each parameter, {2 * size:,} "
        "in all, where backpropagation needs one backward pass."
    )


def check_step(v: View, probe: Probe, result: Check) -> Iterator[Block]:
    yield say(
        "Move one parameter up and down by a tiny $h$, and see how the cost responds. That slope "
        "uses no calculus, so it tests backpropagation."
    )
    yield rules(*for_any_parameter(v, "numeric = (J(θ + h) − J(θ − h)) / 2h"))
    yield from one_difference(v, probe, result, clearest(result))
    yield check_table(v, result)
    yield from conclusion(v, result)

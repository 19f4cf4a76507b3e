"""Where one value comes from."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from math import floor, isfinite, log10
from typing import Any

import numpy as np

from ..document import Block, Code, Step, Worked, equation, note, say, table
from ..engine.differences import Probe
from ..errors import TutorError
from ..formulas.definitions import is_given
from ..formulas.digits import count, digits_to_subtract, show
from ..formulas.expressions import Num, Ref
from ..formulas.kinds import KINDS, entries, layered
from ..formulas.names import Name, read_name
from ..formulas.printing import Span, maths
from ..formulas.values import standard_name
from .checking import as_parameters
from .parts import diagram, matrix_table, see_any, unit_table, whose
from .paths import path_count, paths
from .view import View

CHAINED = ("da", "delta", "dW_example", "db_example")


def meaning(v: View, factor: Ref) -> str:
    l, unit = factor.layer, v.symbols.unit(factor.layer, int(factor.index[0]))
    place = f"unit {unit}" + (f" in layer {v.symbols.layer(l)}" if not v.symbols.numbers_units else "")
    return {
        "da": "how the loss moves with this output",
        "delta": "the error signal of this output",
        "slope": f"the slope of {place}",
        "W": f"the weight into {place}",
        "a": "the input that the weight multiplies",
    }[factor.kind]


def chain(v: View, ref: Ref) -> Iterator[Block]:
    found, total, pen, sign = paths(v, ref), path_count(v, ref), v.pen, v.symbols.sign(ref)
    routes = (
        "There is one path"
        if total == 1
        else f"There are {show(total) if total > 1e7 else format(total, ',')} paths"
    )
    largest = f" These are the {len(found)} largest." if len(found) < total else ""
    yield say(
        f"{routes} back from the loss{whose(v)}. Multiply the factors along a "
        f"path{', then add up the paths' * (total > 1)}.{largest}"
    )
    products = [sign * v.values[path.product] for path in found]
    for k, (path, product) in enumerate(zip(found, products), 1):
        sides = pen.sides([pen.in_notation(ref, path.product)], product)
        yield equation(Span(f"path {k}", math=True), [*sides, (pen.figure(product, "gradient"),)], k)
    if total > 1:
        terms = products + ([pen.value(ref) - sum(products)] if len(found) < total else [])
        names = [f"path {k}" for k in range(1, len(found) + 1)] + (
            ["the other paths"] if len(found) < total else []
        )
        _, numbers = pen.sides([sum(map(Num, terms[1:]), Num(terms[0]))], pen.value(ref))
        yield Worked(pen.symbol(ref), [maths(" + ".join(names)), numbers, (pen.number(ref),)], 0)
    named = list(dict.fromkeys(factor for path in found for factor in path.factors))[:24]
    yield table(
        ["factor", "value", "what it is"], ([pen.symbol(f), pen.number(f), meaning(v, f)] for f in named)
    )


def nudge(v: View, ref: Ref) -> Iterator[Block]:
    """Move the weight a little, and compare the loss with what the gradient predicts."""
    kind, batch = KINDS[ref.kind].parameter, ref.kind in ("dW", "db")
    moved, rows = ref.of(kind or "z"), slice(None) if batch else slice(v.focus, v.focus + 1)
    probe = Probe(
        v.network if batch else replace(v.network, lam=0.0), v.state.theta, v.update.x[rows], v.update.y[rows]
    )
    gradient, sign = v.values[ref], v.symbols.sign(moved)
    if not isfinite(gradient + probe.J):
        return
    carried = (
        np.abs(v.values.array(Ref("a", ref.layer - 1))[rows, int(ref.index[1])]).max() if kind == "W" else 1
    )
    step = 10.0 ** -(3 + floor(log10(max(carried, 1))))
    if kind:
        change, kink = probe.change(as_parameters(v, moved), sign * step)
    else:
        change, kink = probe.move_units(ref.layer, np.array(ref.index), np.full((1, 1), step))
    cost, predicted = "J" if batch else "E", sign * gradient * step
    digits = digits_to_subtract(probe.J, change[0], v.digits - 1)
    yield say(
        "Try it: add ",
        v.pen.figure(step),
        " to ",
        v.pen.symbol(moved),
        f" and run forward again. ${cost}$ should move by the gradient times the nudge.",
    )
    yield Worked(
        Span("predicted", math=True),
        [maths(f"{show(sign * gradient, v.digits)} · {show(step)}"), (v.pen.figure(predicted),)],
    )
    yield Worked(
        Span("measured", math=True),
        [maths(f"{show(probe.J + change[0], digits)} − {show(probe.J, digits)}"), (v.pen.figure(change[0]),)],
    )
    if kink[0]:
        yield note("The nudge takes a ReLU across its kink, where the gradient no longer holds.")
    elif abs(change[0] - predicted) <= 0.05 * abs(predicted):
        yield note("They agree. Any small gap is the curve of the loss, and a smaller nudge shrinks it.")
    elif max(abs(change[0]), abs(predicted)) < 1e-15 * probe.J:
        yield note("Both are too small to tell from 0.")
    else:
        cause = (
            "the planted mistake may be the cause"
            if v.mistake
            else "the gradient is so small that curvature or rounding outweighs it"
        )
        yield note(f"They differ: {cause}.")


def described(v: View, ref: Ref) -> str:
    words = KINDS[ref.kind].words if ref.layer else "an input"
    return words.replace("bias", "threshold") if v.symbols.is_threshold(ref) else words


def origin(v: View, ref: Ref) -> str:
    if KINDS[ref.kind].family.endswith("_old"):
        return "It is carried over from the update before, and starts at 0."
    if ref.kind not in ("W", "b"):
        return "It is part of the example."
    if v.state.updates:
        return f"It is where {count(v.state.updates, 'update')} left it, unless it was set since."
    return "It is a starting value, and not computed from anything."


def share_of(ref: Ref) -> Ref:
    """A batch's gradient is explained through the share of the example in focus."""
    return (
        ref.of(f"d{KINDS[ref.kind].parameter}_example")
        if ref.kind in ("dW", "db", "dW_sum", "db_sum")
        else ref
    )


def has_chain(v: View, ref: Ref) -> bool:
    return (
        ref.kind in CHAINED and not v.mistake and (ref.layer < v.network.n or bool(KINDS[ref.kind].parameter))
    )


def entry_step(v: View, ref: Ref) -> Iterator[Block]:
    kind, l = KINDS[ref.kind], ref.layer
    words = described(v, ref)
    place = f", in {v.symbols.layer_words(l)}" if layered(ref.kind) and l > 0 else ""
    yield say(v.pen.symbol(ref), f" is {words}{place}{whose(v) * kind.per_example}.")
    if is_given(ref):
        yield Worked(v.pen.symbol(ref), [(v.pen.number(ref),)])
        yield say(origin(v, ref))
        if ref.kind in ("W", "b"):
            yield say("To see how the cost depends on it:")
            yield Code(v.command("explain", v.typed(ref.of(f"d{ref.kind}"))))
        return
    if ref.kind in ("z", "a", *CHAINED, "dW", "db"):
        back = ref.kind not in ("z", "a")
        edges = l if kind.parameter == "W" or not back else l + 1 if l < v.network.n else None
        yield diagram(v, v.network.n if back else l, l if back else None, l, edges)._replace(
            unit=int(ref.index[0]), source=int(ref.index[1]) if kind.parameter == "W" else None
        )
    if ref.kind == "penalty" and not v.network.c:
        yield say("This scenario has no penalty, so it is 0.")
        return
    share = share_of(ref)
    yield from (v.worked(r) for r in dict.fromkeys((ref, share)))
    if has_chain(v, share):
        yield from chain(v, share)
    if ref.kind in ("delta", "dW", "db", "dW_example", "db_example"):
        yield from nudge(v, ref)


def array_step(v: View, name: Name) -> Iterator[Block]:
    ref, kind = name.ref, KINDS[name.ref.kind]
    yield say(
        "Each entry of ",
        v.pen.symbol(ref),
        f" is {described(v, ref)}{whose(v) * kind.per_example}.",
    )
    size = sum(v.values.row(part).size for part in name.parts)
    if not is_given(ref):
        yield from (
            v.worked(entry)
            for part in name.parts
            for entry, _ in zip(entries(v.network, part), range(size if size <= 16 else 1))
        )
    if len(kind.letters) == 2:
        yield matrix_table(v, ref, "")
        yield from see_any(v, ref)
    else:
        yield from unit_table(v, ref.layer, [ref.kind])


def path_figures(v: View, ref: Ref) -> list[dict[str, Any]]:
    """The paths as JSON gives them, for the example in focus."""
    share = share_of(Ref(ref.kind, ref.layer, ref.index))
    found = paths(v, share) if ref.index and has_chain(v, share) else []
    return [
        {"factors": {standard_name(f): v.values[f] for f in path.factors}, "product": v.values[path.product]}
        for path in found
    ]


def explain_value(v: View, text: str) -> tuple[Step, View, Name]:
    """The step, with the view and the name that it is about: a name may choose its own example."""
    name = read_name(v.symbols, text)
    ref = name.ref
    if isinstance(ref.example, int):
        if ref.example >= v.m:
            raise TutorError(
                f"The batch has {count(v.m, 'example')}, so there is no example {ref.example + 1}."
            )
        v, ref = v.seen(example=ref.example + 1), Ref(ref.kind, ref.layer, ref.index)
    if not ref.index and len(name.parts) == 1 and v.values.row(ref).size == 1:
        ref = next(entries(v.network, ref))
    whole = bool(KINDS[ref.kind].letters) and not ref.index
    build = partial(array_step, v, name) if whole else partial(entry_step, v, ref)
    return Step(f"Where {v.symbols.symbol(ref)} comes from", build), v, name

"""The update, and the loss afterwards."""

from collections.abc import Iterator

from ..document import Block, rules, say, table
from ..formulas.definitions import optimizer_values
from ..formulas.expressions import Num, Ref
from ..formulas.printing import lettered
from . import notes
from .backward import has_batch_step, to_work
from .forward import cost_lines, example_table
from .parts import (
    excerpt_caption,
    for_any_parameter,
    is_large,
    mistake_banner,
    of,
    parameters,
    rule,
    worked_units,
)
from .view import View


def optimizer_rules(v: View) -> list[str]:
    """The optimizer's own lines, for any parameter θ with the gradient g."""
    optimizer, o = v.network.optimizer, optimizer_values(v.pen.case, Ref("W", 1))
    vars(o).update({name: Num(0, name) for name in ("g", *optimizer.memory)})
    memory = [f"{name} ← {lettered(line(o))}" for name, line in optimizer.memory.items()]
    step = lettered(v.pen.case.eta * optimizer.direction(o))
    return for_any_parameter(v, "g = ∂J/∂θ", *memory, f"θ ← θ − {step}")


def update_step(v: View, l: int) -> Iterator[Block]:
    optimizer, found = v.network.optimizer, parameters(v, l, trained=True)
    alone = not has_batch_step(v)
    gradient = "d{}_example" if alone else "d{}"
    inline = (["dW", "db"] if alone else []) + (
        ["dW_example", "db_example"] if alone and v.notation.delta_sign < 0 else []
    )
    yield say(
        optimizer.idea,
        " With one example and no penalty, $J$ is $E$." if alone else "",
        f" This is update {v.update.after.updates:,}." if optimizer.memory else "",
    )
    plain = [rule(v, key, l) for key in ["W_new", "b_new"] + (["one_example"] if alone else [])]
    yield rules(*optimizer_rules(v) if optimizer.memory else plain)
    yield from mistake_banner(v, l, "W_new", "b_new")
    memory = [f"{name}{{}}" for name in optimizer.memory]
    for p in found[:1] if memory else to_work(v, l, trained=True):
        yield from (
            v.worked(of(p, family), inline, None if is_large(v, l) else int(p.index[0]))
            for family in (*memory, "{}_new")
        )
    families = ["{}", gradient, *(f"{family}{age}" for family in memory for age in ("_old", "")), "{}_new"]
    headers = [
        "old",
        "gradient",
        *(f"{age}${name}$" for name in optimizer.memory for age in ("old ", "")),
        "new",
    ]
    rows = ([v.pen.symbol(p), *(v.pen.number(of(p, family)) for family in families)] for p in found)
    yield table(["parameter", *headers], rows, excerpt_caption(v, l))
    yield from notes.update(v, l)


def afterwards_step(v: View) -> Iterator[Block]:
    n = v.network.n
    yield say(f"Run the same {'batch' if v.m > 1 else 'example'} forward again, with the new parameters.")
    if v.m == 1 and sum(v.network.sizes[1:]) <= 6:
        for l in v.network.layers:
            units = worked_units(v, l)
            yield from (v.worked(Ref(kind, l, (i,))) for kind in ("z_new", "a_new") for i in units)
    if v.m == 1:
        yield v.worked(Ref("losses_new", n))
    yield example_table(v, ("a", "a_new", "losses", "losses_new"))
    yield from cost_lines(v, "_new")
    yield say("Before the update, $J$ was ", v.pen.number(Ref("loss", n)), ".")
    yield from notes.afterwards(v)

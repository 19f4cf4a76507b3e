"""An exercise: what it asks for, its worksheet and key, and a blank answers file."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from ..document import Block, Document, Step, Worked, literal, rules, say, table
from ..errors import TutorError, printable
from ..formulas.definitions import is_given
from ..formulas.digits import count
from ..formulas.expressions import Ref
from ..formulas.kinds import KINDS, entries, in_order, shape
from ..formulas.names import read_name
from ..formulas.printing import Span
from ..lesson.forward import loss_rule
from ..lesson.overview import settings, user_notes
from ..lesson.parts import about_f, diagram, matrix_table, set_size, whose
from ..lesson.update import optimizer_rules
from ..lesson.view import View
from ..scenario.fields import pick, scalar
from ..scenario.finding import BUNDLED
from ..scenario.writer import path_from, scalar_text

USUAL = ("z", "a", "loss", "delta", "dW", "db", "W_new", "b_new")
MOST_UNITS, MOST_EXAMPLES = 30, 200  # for a worksheet or a quiz


def asked(v: View) -> list[Ref]:
    """Each number that the exercise asks for."""
    return list(dict.fromkeys(entry for ref in asked_names(v) for entry in entries(v.network, ref)))


def asked_names(v: View) -> list[Ref]:
    """The arrays and entries that `quiz.ask` names, in its order; by default, those of a whole update."""
    network = v.network
    arrays: list[Ref] = []
    symbols = v.seen(notation=v.scenario.notation).symbols if v.scenario.ask else v.symbols
    for node in v.scenario.ask:
        arrays += scalar(node, lambda text: read_name(symbols, text)).parts
        if is_given(arrays[-1]) or arrays[-1].example_or(v.focus) >= v.m:
            raise node.error("Only a value that the update computes can be asked for.")
    usual = (ref for ref in in_order(network) if ref.kind in USUAL)
    return arrays or [
        ref for ref in usual if KINDS[ref.kind].parameter != "b" or network.layers[ref.layer].trains_bias
    ]


def givens(v: View) -> Iterator[Block]:
    """All that the learner needs, and no result."""
    network, exact = v.network, v.seen(digits=min(v.digits + 3, 15))
    if max(network.sizes) > MOST_UNITS or v.m > MOST_EXAMPLES:
        raise TutorError(
            f"A quiz is worked by hand, so it takes at most {MOST_UNITS} units in a layer and "
            f"{MOST_EXAMPLES} examples in a batch."
        )
    if v.scenario.path.parent != BUNDLED:  # a bundled lesson's notes give results away
        yield from user_notes(v)
    yield diagram(v, -1)
    yield settings(v)
    for l, layer in network.layers.items():
        bias = {"frozen": "; the biases are not updated", "shared": "; the units share one bias"}.get(
            layer.bias, ""
        )
        yield matrix_table(
            exact, Ref("W", l), f"Layer {v.symbols.layer(l)}, {layer.activation.name}{bias}", MOST_UNITS
        )
        for name in network.optimizer.memory if v.state.updates else ():
            yield matrix_table(exact, Ref(f"{name}W_old", l), f"The optimizer's ${name}$ so far", MOST_UNITS)
    columns = [entry for ref in (Ref("a", 0), Ref("y", network.n)) for entry in entries(network, ref)]
    rows = (
        [str(e + 1), *(exact.pen.number(Ref(r.kind, r.layer, r.index, e)) for r in columns)]
        for e in range(v.m)
    )
    yield table(["example", *map(v.pen.symbol, columns)], rows)
    yield from formulas(v)


def formulas(v: View) -> Iterator[Block]:
    network = v.network
    factor = network.penalty_form.replace("lambda", "λ").replace("m", "m" if v.m == network.examples else "N")
    cost = f"J = {'(1/m) ' * network.mean}Σ E" if v.m > 1 else "J = E"
    penalty = f" + ({factor}) Σ {v.symbol('W', 1)[0]}²" if network.c else ""
    functions = dict.fromkeys(layer.activation.definition for layer in network.layers.values())
    if len(functions) == 1:  # one letter cannot stand for two
        functions = dict.fromkeys(about_f(v, 1, function) for function in functions)
    yield rules(
        *functions,
        loss_rule(network.loss),
        cost + penalty,
        *optimizer_rules(v) if network.optimizer.memory else (),
    )
    facts = [
        f"$m = {v.m}$ is the number of examples." if v.m > 1 and not set_size(v) else set_size(v).strip(),
        "The penalty covers every weight, and no bias." if network.c else "",
        f"This is update $t = {v.update.after.updates}$." if network.optimizer.memory else "",
    ]
    if any(facts):
        yield say(" ".join(filter(None, facts)))
    yield say(v.notation.conventions, style="quiet")


def instructions(v: View) -> Block:
    per_example = (
        f" Work the units' values{whose(v)[1:]}; the cost and its gradients are for the whole batch."
        if v.m > 1
        else ""
    )
    return say(f"Work through one update, and give each value to {count(v.digits, 'decimal')}.{per_example}")


def label(v: View, ref: Ref) -> Span:
    symbol = v.pen.symbol(ref)
    return (
        symbol._replace(text=f"{symbol.text} (example {ref.example + 1})")
        if isinstance(ref.example, int)
        else symbol
    )


def blanks(v: View) -> Iterator[Block]:
    yield instructions(v)
    cells = [[label(v, ref), Span("_" * 12, "blank")] for ref in asked(v)]
    half = (len(cells) + 1) // 2 if len(cells) > 6 else len(cells)
    if half < len(cells):
        cells = [[*left, *right] for left, right in zip(cells[:half], [*cells[half:], [Span(""), Span("")]])]
    yield table(["value", "your answer"] * (len(cells[0]) // 2), cells)


def worked_from_asked(v: View, ref: Ref) -> Worked:
    """In terms of the values that a quiz usually asks for."""
    return v.worked(ref, ["da", "slope", "dW_example", "db_example", "losses"][: 5 if v.m == 1 else 2])


def solutions(v: View) -> Iterator[Block]:
    yield table(["value", "answer"], ([label(v, ref), v.pen.number(ref)] for ref in asked(v)))
    yield from (worked_from_asked(v, ref) for ref in asked(v))


def paper(v: View, student: str, title: str, steps: Sequence[Step]) -> Document:
    about = [
        f"Name: {student or '_' * 30}",
        *([f"Variant: {v.options.variant}"] if v.options.variant not in (None, student) else []),
    ]
    return Document(title, [say(literal(line)) for line in about], steps)


def worksheet(v: View, student: str = "") -> Document:
    return paper(
        v,
        student,
        v.scenario.title,
        [Step("The network", lambda: givens(v)), Step("Your answers", lambda: blanks(v))],
    )


def key(v: View, student: str = "") -> Document:
    return paper(
        v,
        student,
        f"{v.scenario.title}: the key",
        [Step("The network", lambda: givens(v)), Step("Answers", lambda: solutions(v))],
    )


def blank_answers(v: View, folder: Path, student: str = "") -> str:
    path, options = v.scenario.path, v.options
    bundled = path.parent == BUNDLED
    header = {
        "student": student or None,
        "scenario": path.stem if bundled else path_from(folder, path),
        "notation": v.notation.name,
        "example": v.focus + 1 if v.m > 1 else None,
        "variant": options.variant,
        "after": options.after,
    }
    lines = [
        f"# Put a number, to {count(v.digits, 'decimal')}, in place of each _ that you can answer. "
        "Then: tutor check THIS-FILE"
    ]
    lines += [f"{name}: {scalar_text(str(value))}" for name, value in header.items() if value is not None]
    if options.set:
        lines.append(f"set: [{', '.join(map(scalar_text, options.set))}]")
    for (kind, l, example), group in groupby(asked(v), lambda ref: (ref.kind, ref.layer, ref.example)):
        found, size = list(group), shape(v.network, Ref(kind, l))
        one_by_one = (
            v.symbols.numbers_units or (v.notation.bias_column and KINDS[kind].parameter) or example != "e"
        )
        if one_by_one or found != list(entries(v.network, Ref(kind, l))):
            lines += [f"{v.typed(ref)}: _" for ref in found]
            continue
        row = f"[{', '.join('_' * size[-1])}]" if size else "_"
        lines.append(
            f"{v.typed(Ref(kind, l))}: "
            + (f"[{', '.join([row] * size[0])}]  # a row for each unit" if len(size) == 2 else row)
        )
    return "\n".join(lines) + "\n"


def blank_function(v: View, style: str, command: str) -> str:
    from .styles import STYLES, template

    network = v.network
    about = (
        f"Layer sizes: {network.sizes}. Activations: "
        f"{', '.join(layer.activation.name for layer in network.layers.values())}."
    )
    cost = f"The loss is {network.loss.name}; a batch takes its {'mean' if network.mean else 'sum'}."
    return template(
        STYLES[pick(style, STYLES, "style")], printable(f"{about}\n{cost}\nTo check it: {command}")
    )

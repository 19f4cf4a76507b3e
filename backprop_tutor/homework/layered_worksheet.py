"""A scenario's worksheet and its key: the network with all that is given, and then the questions."""

from collections.abc import Iterator
from functools import partial

from ..document import Block, Document, Step, literal, rules, say, table
from ..errors import TutorError
from ..lesson.layered.diagram import diagram
from ..lesson.layered.overview import settings, user_notes
from ..lesson.layered.pen import LayerPen
from ..lesson.layered.rules import about_f, loss_rule, optimizer_rules, set_letter, set_size
from ..lesson.layered.tables import matrix_table
from ..lesson.session import Session
from ..marking.layered_exercise import exercise_of
from ..models.layered.symbols import template
from ..models.layered.value_kinds import W, a, memory_family, y
from ..notation.spans import Line, maths
from ..scenario.locating import BUNDLED
from ..scenario.reader import MOST_DIGITS
from .worksheet import blanks, solutions

MOST_UNITS, MOST_EXAMPLES = 30, 200  # for a worksheet or a quiz
EXTRA_DIGITS = 3  # for what is given, so that the answers can be right to their last digit
ABOUT_BIASES = {"frozen": "; the biases are not updated", "shared": "; the units share one bias"}
NAME_LINE = "_" * 30


def givens(session: Session) -> Iterator[Block]:
    """All that the learner needs, and no result."""
    network, pen = session.network, session.pen
    if max(network.sizes) > MOST_UNITS or session.m > MOST_EXAMPLES:
        raise TutorError(
            f"A quiz is worked by hand, so it takes at most {MOST_UNITS} units in a layer and "
            f"{MOST_EXAMPLES} examples in a batch."
        )
    if session.scenario.path.parent != BUNDLED:  # a bundled lesson's notes give results away
        yield from user_notes(session)
    yield diagram(pen, -1)
    yield settings(session.scenario)

    exact = pen.with_digits(min(pen.digits + EXTRA_DIGITS, MOST_DIGITS))
    for l, layer in network.layers.items():
        caption = f"Layer {pen.names.layer(l)}, {layer.activation.name}{ABOUT_BIASES.get(layer.bias, '')}"
        yield matrix_table(exact, W(l), caption, MOST_UNITS)
        for name in network.optimizer.memory if session.state.updates else ():
            so_far = W(l).relative(memory_family(name, old=True))
            yield matrix_table(exact, so_far, f"The optimizer's ${name}$ so far", MOST_UNITS)

    graph = pen.values.graph
    columns = [*graph.entries(a(0)), *graph.entries(y(network.n))]
    rows = ([str(e + 1), *(exact.number(ref.for_example(e)) for ref in columns)] for e in range(session.m))
    yield table(["example", *map(pen.symbol, columns)], rows)
    yield from formulas(pen)


def cost_rule(pen: LayerPen) -> Line:
    network = pen.network
    rule = "J = E"
    if pen.values.m > 1:
        rule = "J = (1/m) Σ E" if network.mean else "J = Σ E"
    if network.penalty_factor:
        factor = network.penalty_form.replace("lambda", "λ").replace("m", set_letter(pen))
        rule += f" + ({factor}) Σ {{W}}²"
    return maths(rule, W=template(pen.notation, "W").base)


def formulas(pen: LayerPen) -> Iterator[Block]:
    network = pen.network
    functions = list(dict.fromkeys(f.definition for f in network.f.values()))
    if len(functions) == 1:  # one letter cannot stand for two
        functions = [about_f(pen, 1, functions[0])]
    steps = optimizer_rules(pen) if network.optimizer.memory else []
    yield rules(*functions, loss_rule(network.loss), cost_rule(pen), *steps)

    facts = []
    if set_size(pen):
        facts.append(set_size(pen))
    elif pen.values.m > 1:
        facts.append(f"$m = {pen.values.m}$ is the number of examples.")
    if network.penalty_factor:
        facts.append("The penalty covers every weight, and no bias.")
    if network.optimizer.memory:
        facts.append(f"This is update $t = {pen.values.earlier_updates + 1}$.")
    if facts:
        yield say(" ".join(facts))
    yield say(pen.notation.conventions, style="quiet")


def paper(session: Session, student: str, title: str, questions: Step) -> Document:
    about = [f"Name: {student or NAME_LINE}"]
    if session.options.variant not in (None, student):
        about.append(f"Variant: {session.options.variant}")
    steps = [Step("The network", partial(givens, session)), questions]
    return Document(title, [say(literal(line)) for line in about], steps).in_letters(session.names.letters)


def worksheet(session: Session, student: str = "") -> Document:
    questions = Step("Your answers", partial(blanks, exercise_of(session)))
    return paper(session, student, session.scenario.title, questions)


def key(session: Session, student: str = "") -> Document:
    answers = Step("Answers", partial(solutions, exercise_of(session)))
    return paper(session, student, f"{session.scenario.title}: the key", answers)

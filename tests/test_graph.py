"""A Graph that is built by hand, with no layers: f = (x + y)·z.

Its numbers are those of the first example in Stanford's CS231n notes on backpropagation.
"""

import io

import numpy as np
import pytest

from backprop_tutor import TutorError
from backprop_tutor.cli.terminal_quiz import Quiz
from backprop_tutor.document import Document, Step
from backprop_tutor.graph.edits import Edit, Mistake
from backprop_tutor.graph.expressions import Num, Ref
from backprop_tutor.graph.graph import Graph
from backprop_tutor.graph.paths import path_count, paths
from backprop_tutor.graph.quantities import Definition, Quantity
from backprop_tutor.graph.values import Values
from backprop_tutor.homework.mark_submission import mark_sheet
from backprop_tutor.lesson.explain import Explanation
from backprop_tutor.lesson.pen import Pen
from backprop_tutor.marking.exercise import Exercise
from backprop_tutor.marking.sheets import from_arrays
from backprop_tutor.notation.names import PlainNames
from backprop_tutor.notation.spans import text_of
from backprop_tutor.render import formats

x, y, z, q, f = map(Ref, "xyzqf")
df, dq, dx, dy, dz = (Ref(f"df/d{name}") for name in "fqxyz")
FORWARD = {q: x + y, f: q * z}
BACKWARD = {df: Num(1), dq: df * z, dz: df * q, dx: dq * 1, dy: dq * 1}
NOT_SWAPPED = Edit(
    Mistake(
        "product-not-swapped",
        "A product's input got its own value as its local derivative.",
        "∂f/∂q = q",
        "The derivative of a product for one input is the other input.",
    ),
    {dq.name: Definition(lambda: df * q), dz.name: Definition(lambda: df * z)},
    enters={dq, dz},
)


def pen_for(given, forward=FORWARD, backward=BACKWARD):
    def defined(formula):
        return Definition(lambda: formula)

    quantities = [Quantity(Ref(name), "given", "an input") for name in given]
    quantities += [Quantity(ref, "forward", "a step", defined(formula)) for ref, formula in forward.items()]
    for ref, formula in backward.items():
        chain = "start" if ref == df else "link"
        quantities.append(
            Quantity(ref, "backward", "a gradient", defined(formula), role="gradient", chain=chain)
        )
    graph = Graph(quantities)
    values = Values(graph, lambda ref: np.array(float(given[ref.name])) if ref.name in given else None)
    return Pen(values, PlainNames(graph, {ref.name: ref.name.replace("d", "∂") for ref in backward}))


@pytest.fixture
def pen():
    return pen_for({"x": -2, "y": 5, "z": -4})


def line(worked):
    return " = ".join([worked.name.text, *map(text_of, worked.sides)])


def written(step, format="terminal"):
    return " ".join(formats.write(Document("", [], [step]), format).replace("▌", "").split())


def marked(pen, answers):
    return mark_sheet(Exercise(pen, [NOT_SWAPPED]), from_arrays(answers, "answers"))


def test_its_values_are_the_published_ones(pen):
    assert [pen.values[ref] for ref in (q, f, dx, dy, dz)] == [3, -12, -4, -4, 3]


def test_it_gets_worked_lines(pen):
    assert [line(pen.worked(ref)) for ref in (q, f, dz, dx)] == [
        "q = x + y = −2 + 5 = 3",
        "f = q · z = 3 · (−4) = −12",
        "∂f/∂z = ∂f/∂f · q = 1 · 3 = 3",
        "∂f/∂x = ∂f/∂q · 1 = (−4) · 1 = −4",
    ]


def test_it_gets_paths(pen):
    explanation = Explanation(pen, "∂f/∂x")
    assert "path 1 = ∂f/∂f · z · 1 = 1 · (−4) · 1 = −4" in written(explanation.step())
    assert r"\frac{\partial f}{\partial x}" in written(explanation.step(), "latex")
    assert "<mfrac>" in written(explanation.step(), "html")
    assert explanation.path_figures() == [{"factors": {"df/df": 1, "z": -4}, "product": -4}]


def test_a_value_that_is_used_twice_gets_a_path_for_each_use():
    """f = (x + y)·x, so ∂f/∂x = 2x + y."""
    backward = {df: Num(1), dq: df * x, dx: dq * 1 + df * q}
    pen = pen_for({"x": -2, "y": 5}, {q: x + y, f: q * x}, backward)
    assert path_count(pen.values.graph, dx) == 2
    assert sorted(pen.values[path.product] for path in paths(pen.values, dx)) == [-2, 3]
    assert "∂f/∂x = path 1 + path 2 = −2 + 3 = 1" in written(Explanation(pen, "df/dx").step())


def test_a_right_sheet_earns_full_marks(pen):
    answers = {"q": 3, "f": -12, "df/df": 1, "df/dq": -4, "∂f/∂z": 3, "df/dx": -4, "df/dy": -4}
    mark = marked(pen, answers)
    assert (mark.passed, mark.earned, mark.out_of) == (True, 7, 7)


def test_rounded_work_passes():
    pen = pen_for({"x": 1.2345, "y": 2.3456, "z": 7.891})
    mark = marked(pen, {"q": "3.58", "f": "28.25", "df/dz": "3.58", "df/dx": "7.89"})
    assert mark.passed


def test_a_wrong_sheet_gets_the_name_of_its_mistake(pen):
    mark = marked(pen, {"q": 3, "f": -12, "df/dq": 3, "df/dz": -4, "df/dx": 3, "df/dy": 3})
    assert (mark.passed, mark.first_wrong, mark.mistakes) == (False, "df/dq", ["product-not-swapped"])
    verdicts = {answer["name"]: answer["verdict"] for answer in mark.answers()}
    assert [verdicts[name] for name in ("f", "df/dq", "df/dx")] == ["correct", "mistake", "follows"]
    assert "∂f/∂q = ∂f/∂f · q = 1 · 3 = 3 right ∂f/∂q = ∂f/∂f · z" in written(Step("Check", mark.blocks))


def test_an_unknown_name_is_refused(pen):
    with pytest.raises(TutorError, match="Did you mean df/d"):
        marked(pen, {"df/dw": 1})


def test_it_can_be_a_quiz(pen, monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("3\n12\n-12\n1\n-4\nq\n"))
    Quiz(Exercise(pen, [NOT_SWAPPED])).run([])
    shown = capsys.readouterr().out
    assert "Hint   f = q · z" in shown
    assert "Score: 3.5 of 7" in shown

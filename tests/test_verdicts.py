"""Verdicts that rest on evidence, advice that has been tried, and runs that were interrupted."""

import shlex
from pathlib import Path

import numpy as np
import problems
import pytest
from screens import flat

from backprop_tutor import load
from backprop_tutor.engine.training_run import Training

CASES = Path(__file__).parent / "cases" / "training"
# The verdict, the change that is advised first, and words that the report holds.
RESULTS = {
    "constant-0.7": ("solved", None, "to 3.768e-8"),
    "converged-bouncing": ("unstable", "a smaller learning rate", "can come down to 0.4130"),
    "converged": ("stuck", "standardised inputs and a larger learning rate", "can come down to 0."),
    "solved-rare": ("converged", None, "class 1 1 0%"),
    "solved-tiny-target": ("still falling", "more epochs", "1.213e-5"),
    "solved-two-outputs": ("converged", None, "would cost 22.2222"),
    "stuck-dead-output": ("stuck", "a linear output and a smaller learning rate", "output layer is off"),
    "stuck-rate-too-large": ("unstable", "a smaller learning rate", "jump across the valley"),
    "unscaled": ("stuck", "standardised inputs", "at an accuracy of 100%"),
}


def assert_advice_holds(tutor, advice):
    assert advice
    for piece in advice:
        again = tutor.json(*shlex.split(piece["command"])[1:])
        assert [again[key] for key in list(piece)[2:]] == list(piece.values())[2:]


@pytest.mark.parametrize("case", sorted(path.stem for path in CASES.glob("*.yaml")))
def test_each_case_gives_the_result_in_its_first_line(tutor, case):
    verdict, change, words = RESULTS[case]
    result = load(CASES / case).train()
    assert (result.verdict, [piece["change"] for piece in result.advice]) == (
        verdict,
        [change] if change else [],
    )
    assert words in flat(result)
    if change:
        assert_advice_holds(tutor, result.advice)


@pytest.mark.parametrize("first", range(0, 60, 10))
def test_nothing_false_is_said_of_random_problems(first):
    audits = [problems.audit(seed) for seed in range(first, first + 10)]
    assert [faults for _, _, faults in audits if faults] == []
    assert sum(advice for _, advice, _ in audits) >= 5


@pytest.mark.parametrize(
    "words",
    [
        "xor-stuck --notation ng --digits 6",
        "symmetry",
        "xor --after 20 --set training.epochs=50 --set W1[1,1]=2",
        "xor --set training.learning_rate=0.001 --set x=[2,1]",
        "one-step --variant A",
        "iris --set training.learning_rate=1e-4 --set training.optimizer=adam",
        "xor --set regularization.lambda=0.1",
        "circles --set layers.1.activation=linear",
    ],
)
def test_advice_holds_under_other_options(tutor, words):
    assert_advice_holds(tutor, tutor.json("train", *words.split())["advice"])


def test_advice_against_overfitting_lowers_the_test_cost(tutor):
    noisy = {"data.noise": 0.25, "data.points": 60, "data.test_fraction": 0.5, "layers.1.units": 20}
    result = load("optimizers", set=noisy).train(epochs=2000)
    assert "overfitting" in result.findings
    assert result.advice[0]["test_loss"] < 0.5 * result.test_loss
    assert_advice_holds(tutor, result.advice)


def test_where_nothing_helps_it_says_what_it_tried(lesson):
    contradiction = [{"x": 1, "y": 0}, {"x": 1, "y": 1}]
    scenario = {"inputs": 1, "layers": [{"units": 2}, {"units": 1}], "loss": "bce", "examples": contradiction}
    result = lesson(scenario).train(epochs=500)
    assert (result.verdict, result.advice) == ("stuck", [])
    assert "did not do clearly better with another start, a " in flat(result)


def test_a_remedy_that_the_command_would_refuse_is_not_offered():
    """New weights would overrule these biases."""
    result = load("dead-relu", set="layers.1.biases=[-9,-9,-9]").train(epochs=2000)
    assert (result.verdict, "another start" in flat(result)) == ("stuck", False)


def test_advice_against_overfitting_is_not_to_learn_nothing():
    result = load("circles", set={"data.seed": 2, "data.points": 40}).train()
    assert "overfitting" in result.findings
    assert [piece for piece in result.advice if piece["test_accuracy"] < result.test_accuracy] == []


def test_a_run_that_its_penalty_blows_up_is_not_solved(lesson):
    scenario = {
        "inputs": 1,
        "layers": [{"units": 1, "weights": 0.5}],
        "loss": "bce",
        "examples": [{"x": -1, "y": 0}, {"x": 1, "y": 1}],
        "regularization": {"lambda": 1, "form": "lambda/2"},
        "training": {"learning_rate": 2.05, "epochs": 12},
    }
    result = lesson(scenario).train()
    assert (result.accuracy, result.verdict) == (1, "unstable")


def test_a_rate_is_found_for_the_updates_before_the_start_too():
    lesson = load("dead-relu", after=4, set={"training.learning_rate": 10, "layers.1.activation": "linear"})
    assert [piece["change"] for piece in lesson.train().advice] == ["a smaller learning rate"]


def test_huge_weights_are_not_identical():
    lesson = load(
        "dead-relu", set={"W1": "[[1e39,0],[2e39,0],[3e39,0]]", "b1": "[0,0,0]", "training.learning_rate": 0}
    )
    assert "identical units" not in lesson.train().findings


def test_what_there_was_no_time_for_is_not_advised(lesson):
    layers = [{"units": 300}, {"units": 300}, {"units": 1}]
    scenario = {"inputs": 2, "layers": layers, "loss": "bce", "data": {"generate": "xor", "points": 6000}}
    result = lesson(scenario).train()
    assert result.advice == []
    assert "There was no time for a trial of another learning rate" in flat(result)


def test_a_planted_mistake_gets_no_advice():
    assert load("xor", bug="uphill-update").train().advice == []


def test_one_poor_output_or_class_is_not_solved(lesson):
    x = np.linspace(-1, 1, 100)
    examples = [{"x": a, "y": [1000 * a, 0.01 * np.sin(9 * a)]} for a in x]
    layers = [{"units": 2, "activation": "linear"}]
    result = lesson({"inputs": 1, "layers": layers, "loss": "squared_error", "examples": examples}).train(
        epochs=200
    )
    assert result.verdict == "converged"

    examples = [
        {"x": np.sign(a), "y": np.eye(3)[2 if k == 0 else int(a > 0)].tolist()} for k, a in enumerate(x)
    ]
    layers = [{"units": 3, "activation": "softmax"}]
    result = lesson({"inputs": 1, "layers": layers, "loss": "cross_entropy", "examples": examples}).train(
        epochs=500
    )
    assert (result.accuracy, list(result.recall.values())) == (0.99, [1, 1, 0])
    assert result.verdict != "solved"
    assert "a column for each answer" in flat(result)


@pytest.mark.parametrize("bias", ["trained", "frozen", "none"])
def test_the_lowest_cost_is_that_of_least_squares(lesson, bias):
    x, y = np.array([1e9 + 1, 1e9 + 2, 1e9 + 3, 1e9 + 4]), np.array([1.2, 1.7, 3.6, 3.7])
    layer = {"units": 1, "activation": "linear", "bias": bias} | ({"biases": 2} if bias == "frozen" else {})
    examples = [{"x": a, "y": b} for a, b in zip(x, y)]
    run = lesson({"inputs": 1, "layers": [layer], "loss": "squared_error", "examples": examples}).train().run
    # Without a trained bias, so large an x is all but a constant.
    fitted = np.polyval(np.polyfit(x - 1e9, y, 1), x - 1e9) if bias == "trained" else y.mean()
    assert run.lowest == pytest.approx(np.mean((fitted - y) ** 2), rel=1e-5)


def test_showing_a_result_does_not_change_it():
    for rate, ok in ((1, True), (1e300, False)):
        result = load("xor", set={"training.learning_rate": rate}).run()
        assert [bool(result), str(result) == str(result), bool(result)] == [ok, True, ok]


def test_the_best_restart_has_the_curve_and_the_verdict_of_its_replay():
    best = load("xor").train(restarts=1000)
    alone = load("xor", set=["init.redraw=true", f"init.seed={best.seed}"]).train()
    assert len(best.curve["loss"]) == 101
    assert best.curve["loss"] == pytest.approx(alone.curve["loss"], rel=1e-9)
    assert best.verdict == alone.verdict


@pytest.fixture
def ctrl_c(monkeypatch):
    """Press Ctrl-C once training has passed this many checkpoints."""

    def press_after(checkpoints):
        advance, left = Training.advance, iter(range(checkpoints, -(10**9), -1))

        def interrupted(training):
            if next(left) == 0:
                raise KeyboardInterrupt
            advance(training)

        monkeypatch.setattr(Training, "advance", interrupted)

    return press_after


def test_an_interrupted_run_is_not_stuck_and_replaces_no_file(tutor, folder, ctrl_c):
    tutor("train", "xor", "--save", "net.yaml")
    finished = (folder / "net.yaml").read_text()
    ctrl_c(90)
    report = tutor.json("train", "xor-stuck", "--save", "net.yaml", "--force")
    assert (report["verdict"], report["updates"], report["advice"]) == ("interrupted", 2700, [])
    assert (folder / "net.yaml").read_text() == finished
    assert load("net-interrupted.yaml").values["W1"].tolist() == report["values"]["W1"]


def test_an_interrupted_comparison_keeps_every_row(ctrl_c):
    ctrl_c(150)
    result = load("xor").compare("training.learning_rate", [1, 2, 3])
    assert [(run["verdict"], run["updates"]) for run in result.runs] == [
        ("solved", 3000),
        ("interrupted", 1500),
        ("interrupted", 0),
    ]
    assert "the run with 3 made 0 of its 3,000 updates" in flat(result)


def test_interrupted_restarts_are_counted_apart(ctrl_c):
    ctrl_c(3)
    result = load("xor").train(restarts=50)
    assert (result.interrupted, {run["verdict"] for run in result.runs}) == (True, {"interrupted"})
    assert "0 of the 50 runs finished" in flat(result)


def test_verdicts():
    assert load("xor", set="training.learning_rate=1e300").train().findings == ["diverged"]
    assert load("xor", set="training.epochs=150").train().findings == ["still falling"]
    assert load("xor", set="training.learning_rate=0.0001").train().findings == ["still falling"]


def test_advice_fits_the_cause(tutor):
    assert "init.method=uniform" in tutor("train", "symmetry", "--restarts", 3, status=2)
    assert "--restarts" not in tutor("train", "symmetry")
    assert "cannot reach" in flat(
        tutor("train", "one-neuron", "--set", "y=5", "--set", "training.epochs=2000")
    )


LINE = {
    "inputs": 1,
    "layers": [{"units": 1, "activation": "linear", "weights": [0]}],
    "loss": "half_squared_error",
    "examples": [{"x": x, "y": y} for x, y in enumerate([1.2, 1.7, 3.6, 3.7], 1)],
}


def test_the_least_squares_line_has_converged(lesson):
    result = lesson(LINE | {"training": {"learning_rate": 0.1, "epochs": 1000}}).train()
    slope, _ = np.polyfit([1, 2, 3, 4], [1.2, 1.7, 3.6, 3.7], 1)
    assert (result.verdict, result.values["W1"][0, 0]) == ("converged", pytest.approx(slope))


@pytest.mark.parametrize(("rate", "epochs", "advice"), [(0.239, 50, "smaller"), (0.001, 1000, "larger")])
def test_advice_on_the_learning_rate_points_the_right_way(lesson, rate, epochs, advice):
    result = lesson(LINE | {"training": {"learning_rate": rate, "epochs": epochs}}).train()
    assert result.verdict == "still falling"
    assert f"a {advice} learning rate" in flat(result)

"""What each bundled lesson claims holds for the numbers that it computes."""

from math import log

import numpy as np
import pytest
from screens import flat

from backprop_tutor import load
from backprop_tutor.engine.activations import ACTIVATIONS
from backprop_tutor.engine.losses import LOSSES
from backprop_tutor.models.layered.mistakes import MISTAKES
from backprop_tutor.models.slips import SLIPS
from backprop_tutor.scenario.locating import BUNDLED, COURSE


def test_every_bundled_file_is_listed(tutor):
    assert {path.stem for path in BUNDLED.glob("*.yaml")} == {*COURSE, "template"}
    assert list(tutor.json("list")["scenarios"]) == list(COURSE)


def test_one_neuron():
    lesson = load("one-neuron")
    assert lesson.values["dW1"][0, 0] == pytest.approx(
        lesson.values["da1"][0, 0] * lesson.values["slope1"][0, 0] * 1.5
    )
    assert "∂E/∂W⁽¹⁾₁₁ = ∂E/∂a⁽¹⁾₁ · σ′(z⁽¹⁾₁) · x₁" in flat(lesson)


def test_one_step():
    lesson = load("one-step")
    v = lesson.values
    assert np.round([v["loss"], v["dW2"][0, 0], v["loss_new"]], 4).tolist() == [0.1028, -0.0725, 0.0817]
    assert not v["dW1"][:, 1].any()
    assert abs(v["db2"][0]) > max(np.abs(v[name]).max() for name in ("dW1", "db1", "dW2"))
    assert v["delta1"][0, 1] > 0 > v["delta2"][0, 0]
    for words in ("x₂ is 0", "Unit 2 has a positive δ", "b⁽²⁾₁ moves most", "The cost fell by 0.0211"):
        assert words in flat(lesson)
    for words in ("saturated", "identical", "dead", "rose"):
        assert words not in flat(lesson)


def test_xor_learns_and_has_no_step_of_zeros():
    lesson = load("xor")
    assert all(
        np.all(value[-1] if value.shape[:1] == (4,) else value)
        for name, value in lesson.values.items()
        if name != "penalty"
    )
    result = lesson.train()
    assert (result.accuracy, result.verdict, result.updates) == (1, "solved", 3000)
    outputs = [float(line.split()[-1]) for line in str(lesson).splitlines()[-4:]]
    assert outputs == pytest.approx([0, 1, 1, 0], abs=0.01)


def test_xor_stuck():
    result = load("xor-stuck").train()
    assert result.loss == pytest.approx(log(2) / 2, abs=0.01)
    assert "J ≈ ½ ln 2 = 0.3466" in flat(result)
    assert np.sum(np.abs(load("xor-stuck", after=3000).values["a2"] - 0.5) < 0.01) == 2


@pytest.mark.parametrize(("units", "least", "most"), [(2, 0.17, 0.24), (3, 0.005, 0.04)])
def test_the_share_of_starts_that_get_stuck(units, least, most):
    runs = load("xor-stuck", set={"layers.1.units": units}).train(restarts=1000).runs
    assert least < np.mean([abs(run["loss"] - log(2) / 2) < 0.01 for run in runs]) < most


def test_symmetry():
    result = load("symmetry").train()
    assert np.array_equal(*result.values["W1"])
    assert result.findings == ["stuck", "identical units"]
    assert "stay identical" in flat(load("symmetry"))
    assert load("symmetry", set=["init.method=uniform", "init.epsilon=1"]).train().findings == ["solved"]


def test_regularization():
    lesson, plain = load("regularization"), load("regularization", set="regularization.lambda=0")
    assert np.array_equal(lesson.values["db1"], plain.values["db1"])
    assert lesson.values["dW1"] - plain.values["dW1"] == pytest.approx(0.1 * lesson.values["W1"])
    running = np.cumsum(lesson.values["delta1"][:, 0])
    assert f"Θ⁽¹⁾₁₀ {' '.join(f'{total:.4f}' for total in running)}".replace("-", "−") in flat(lesson)


def test_hidden_bug():
    lesson = load("hidden-bug")
    assert (np.diff(lesson.train().curve["loss"]) < 0).all()
    assert lesson.train().accuracy == 1
    assert not lesson.gradcheck().passed
    assert "slope-of-activation" not in str(lesson.steps(phase="backward")) + str(lesson.train())
    assert "The planted mistake is slope-of-activation" in flat(lesson.gradcheck())


def test_vanishing():
    def sizes(**options):
        return np.array([abs(load("vanishing", **options).values[f"delta{l}"].item()) for l in range(1, 7)])

    assert (sizes()[:-1] < sizes()[1:] / 4).all()
    assert all(sizes(set=f"layers.hidden.activation={f}")[0] > 100 * sizes()[0] for f in ("tanh", "relu"))


def test_dead_relu():
    lesson = load("dead-relu")
    assert (lesson.values["z1"][:, 1] < 0).all()
    assert lesson.values["z1"][0, 2] == 0
    assert np.array_equal(lesson.train().values["W1"][1], lesson.values["W1"][1])
    assert "dead units" in lesson.train().findings
    assert {p["verdict"] for p in lesson.gradcheck().parameters} == {"ok", "kink"}


@pytest.mark.parametrize(("name", "held_out"), [("iris", 30), ("circles", 50)])
def test_accuracy_on_new_points(name, held_out):
    result = load(name).train()
    assert result.test_accuracy >= 0.9
    assert f"{held_out} test examples" in flat(result)


def test_optimizers():
    sgd, momentum, adam = load("optimizers").compare("training.optimizer", ["sgd", "momentum", "adam"]).runs
    assert max(momentum["loss"], adam["loss"]) < sgd["loss"] / 5
    assert sgd["curve"]["loss"][0] == momentum["curve"]["loss"][0] == adam["curve"]["loss"][0]


def test_notes_follow_the_numbers():
    assert "Unit 1 is saturated" in flat(load("one-step", set="W1[1,1]=9"))
    assert "The cost rose" in flat(load("dead-relu", set="training.learning_rate=2").steps(phase="update"))
    assert "threshold" in flat(load("han-kamber", set=["layers.2.biases=null", "layers.2.thresholds=0.1"]))


@pytest.mark.parametrize("name", [*ACTIVATIONS, *LOSSES, *MISTAKES, *SLIPS])
def test_every_topic_is_explained(tutor, name):
    text = tutor("explain", name)
    assert name in text.splitlines()[2 if text.startswith("\n\n") else 1]
    assert ("┤" in text) == (name in ACTIVATIONS or name in LOSSES)
    assert ("    right  " in text) == (name in MISTAKES)


def test_a_nudge_moves_the_loss_as_predicted():
    for name in ("dW1[1,1]", "db2", "delta1[2]", "dW2_example[1,2]"):
        assert "They agree" in flat(load("xor").explain(name))
    assert "They differ" in flat(load("xor", bug="hidden-slope-left-out").explain("dW1[1,1]"))

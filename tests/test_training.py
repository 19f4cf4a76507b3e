"""Training: its arithmetic, restarts, comparisons, and saving."""

import shlex

import numpy as np
import pytest
from networks import CSV, DATA, ONE_STEP

from backprop_tutor import TutorError, load
from backprop_tutor.engine.optimizers import OPTIMIZERS
from backprop_tutor.models.layered.mistakes import MISTAKES

# xor after 100 updates with η = 0.05, by PyTorch 2.13 in float64: W⁽¹⁾₁₁, b⁽²⁾₁ and the loss.
PYTORCH = {
    "sgd": [0.8297463597359828, 0.13061100935440714, 0.6885754163990883],
    "momentum": [1.0555294012543415, 0.21927288947832194, 0.6804440921531425],
    "rmsprop": [7.114038530548871, 2.6213794210263095, 0.05204411785908765],
    "adam": [5.71806600187303, 2.599063113096563, 0.09160397261575046],
}


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_optimizers_match_pytorch(optimizer):
    result = load(
        "xor", set={"training.optimizer": optimizer, "training.learning_rate": 0.05, "training.epochs": 100}
    ).train()
    assert [result.values["W1"][0, 0], result.values["b2"][0], result.loss] == pytest.approx(
        PYTORCH[optimizer], abs=1e-10, rel=0
    )


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize("batch_size", [1, 50, "all"])
def test_the_walkthrough_lands_on_the_state_that_training_reaches(optimizer, batch_size):
    settings = {
        "training.optimizer": optimizer,
        "training.batch_size": batch_size,
        "training.epochs": 3,
        "training.learning_rate": 0.01,
    }
    settings |= {"training": "{shuffle: true}"}
    settings = dict(sorted(settings.items()))
    trained = load("iris", set=settings).train()
    assert np.array_equal(
        load("iris", set=settings, after=trained.updates).values["W1"], trained.values["W1"]
    )
    assert np.array_equal(
        load("iris", set=settings, after=trained.updates - 1).values["b2_new"], trained.values["b2"]
    )


def test_online_descent_takes_the_examples_in_turn():
    assert [
        load("xor", set="training.batch_size=1", after=k).session.values.x.tolist() for k in (1, 2, 5)
    ] == [
        [[0, 1]],
        [[1, 0]],
        [[0, 1]],
    ]
    rows = [load("iris", after=k).session.rows.tolist() for k in range(7)]
    assert sorted(sum(rows[:6], [])) == list(range(120))  # noqa: RUF017
    assert rows[6] != rows[0]


def test_any_restart_replays_alone(tutor):
    report = tutor.json("train", "xor", "--restarts", 40, "--set", "init.seed=5")
    assert [run["seed"] for run in report["runs"]] == list(range(5, 45))
    assert report["loss"] == min(run["loss"] for run in report["runs"])
    for run in report["runs"][::8]:
        assert load(
            "xor", set=["init.redraw=true", f"init.seed={run['seed']}"]
        ).train().loss == pytest.approx(run["loss"], rel=1e-9)
    text = tutor("train", "xor", "--restarts", 40)
    command = text.split("ended stuck:")[1].strip().splitlines()[0]
    assert tutor.json(*shlex.split(command)[1:])["verdict"] == "stuck"


@pytest.mark.parametrize("name", ["iris", "optimizers", "regularization", "mazur", "dead-relu"])
def test_restarts_compute_as_single_runs_do(name):
    short = {"training.epochs": 3, "init.redraw": True}
    for bug in [None, *MISTAKES]:
        try:
            runs = load(name, set=short, bug=bug).train(restarts=2).runs
            alone = load(name, set={**short, "init.seed": 1}, bug=bug).train()
        except TutorError as refusal:
            assert "changes nothing" in str(refusal)
        else:
            assert runs[1]["loss"] == pytest.approx(alone.loss, rel=1e-7), bug


def test_divergence_stops_at_the_last_finite_state(tutor, write):
    write(
        "s.yaml",
        ONE_STEP.replace("sigmoid", "linear").replace("units: 1", "units: 1\n    activation: linear")
        + "  epochs: 100000000",
    )
    report = tutor.json("train", "s.yaml", "--set", "training.learning_rate=5", status=1)
    assert (report["verdict"], report["accuracy"]) == ("diverged", None)
    assert np.isfinite([report["loss"], *np.ravel(report["values"]["W1"])]).all()
    last = load("s.yaml", set="training.learning_rate=5", after=report["updates"]).values
    assert not np.isfinite(last["loss_new"])
    assert "last finite state" in " ".join(
        tutor("run", "s.yaml", "--set", "training.learning_rate=5", status=1).replace("▌", "").split()
    )
    assert "diverges" in tutor("run", "s.yaml", "--set", "training.learning_rate=5", "--after", 99, status=2)


def test_memory_does_not_grow_with_the_epochs():
    assert len(load("xor", set="training.epochs=20000").train().run.training.history) <= 101


@pytest.mark.parametrize("name", ["circles", "moons", "spirals", "blobs", "xor"])
def test_generated_sets_can_be_learnt(name):
    settings = {
        "data": f"{{generate: {name}, test_fraction: 0.25}}",
        "layers.1.units": 16,
        "training.epochs": 1000,
    }
    assert load("optimizers", set=settings).train().test_accuracy >= 0.9


def test_one_input_shows_the_fitted_curve(lesson):
    examples = [{"x": x / 4, "y": (x / 4) ** 2} for x in range(-4, 5)]
    layers = [{"units": 4, "activation": "tanh"}, {"units": 1, "activation": "linear"}]
    result = lesson(
        {
            "inputs": 1,
            "layers": layers,
            "loss": "squared_error",
            "examples": examples,
            "training": {"epochs": 2000, "learning_rate": 0.1},
        }
    ).train()
    assert (result.verdict, result.accuracy) == ("solved", None)
    assert "the fitted curve" in str(result)
    assert "Accuracy" not in str(result)


@pytest.mark.parametrize(
    "words",
    [
        ["iris"],
        ["circles"],
        ["mazur"],
        ["s.yaml"],
        ["s.yaml", "--set", "x=[1,1]"],
        ["dead-relu", "--set", "data.standardize=true"],
        ["dead-relu", "--set", "data.standardize=true", "--variant", "A"],
        ["xor", "--restarts", 3],
        ["symmetry", "--set", "init.method=he"],
    ],
)
def test_a_saved_network_reloads_to_the_same_bits_from_any_folder(tutor, write, folder, monkeypatch, words):
    write("d.csv", CSV), write("s.yaml", DATA), write("out/keep", "")
    report = tutor.json("train", *words, "--save", "out/net.yaml")
    title = load(words[0]).session.scenario.title
    monkeypatch.chdir(folder.parent)
    saved = load("work/out/net.yaml")
    assert {name: saved.values[name].tolist() for name in report["values"]} == report["values"]
    assert saved.train().curve["loss"][0] == pytest.approx(report["loss"], rel=1e-12)
    assert saved.session.scenario.title == title


def test_a_large_saved_network_reloads(lesson):
    wide = {
        "inputs": 1,
        "layers": [{"units": 200}, {"units": 200}, {"units": 1}],
        "loss": "bce",
        "examples": [{"x": 1, "y": 1}],
    }
    result = lesson(wide).train()
    result.save("net.yaml")
    assert np.array_equal(load("net.yaml").values["W2"], result.values["W2"])


def test_restarts_of_a_variant_replay(tutor):
    words = ["train", "one-step", "--variant", "A", "--set", "training.epochs=5"]
    for run in tutor.json(*words, "--restarts", 3)["runs"]:
        alone = tutor.json(*words, "--set", "init.redraw=true", "--set", f"init.seed={run['seed']}")
        assert alone["loss"] == pytest.approx(run["loss"], rel=1e-12)


def test_the_hint_after_a_lesson_trains_on_the_same_examples(tutor):
    assert "tutor train xor --example 1 --set 'y=[1]'" in tutor(
        "run", "xor", "--example", 1, "--set", "y=[1]"
    )


@pytest.mark.parametrize(
    "words",
    [
        "--variant A --set layers.1.weights=[[1,2],[3,4]]",
        "--variant A --set examples.1.x=[1,2]",
        "--variant A --set init.seed=1",
        "--set init.redraw=true --set layers.1.biases=[1,2]",
        "--set training.learning_rate=2 --compare training.learning_rate=0.1,1",
    ],
)
def test_a_setting_that_is_overruled_is_refused(tutor, words):
    assert "no effect" in tutor("train", "one-step", *words.split(), status=2)


def test_decimal_commas_in_a_comparison_are_not_misread(tutor):
    assert "decimal points" in tutor("train", "xor", "--compare", "training.learning_rate=0,1,0,5", status=2)


def test_a_matrix_can_be_set_in_another_layout():
    values = load("one-step", set="layers.1.theta=[[9,1,2],[8,3,4]]").values
    assert (values["b1"].tolist(), values["W1"].tolist()) == ([9, 8], [[1, 2], [3, 4]])

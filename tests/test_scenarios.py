"""Scenario files as people type and save them, the limits, and --set."""

import numpy as np
import pytest
from networks import ONE_STEP

from backprop_tutor import TutorError, load
from backprop_tutor.inputs.numbers import read_number, read_typed, read_whole

MATRIX, BIASES, RATE = "[[0.5, -0.3], [0.2, 0.8]]", "[0.1, -0.1]", "learning_rate: 0.5"


def same_values(one, other):
    return one.values.keys() == other.values.keys() and all(
        np.array_equal(one.values[k], other.values[k]) for k in one.values
    )


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *{
            "1e-4": 1e-4,
            "1.0e4": 1e4,
            "-.5": -0.5,
            "+2": 2,
            "010": 10,
            "−0.6": -0.6,
            "–0.6": -0.6,
            "1/3": 1 / 3,
        }.items(),
        *{
            "10^-4": 1e-4,
            "2.5 × 10⁻³": 0.0025,
            "0,5": 0.5,
            "0,500": 0.5,
            "1,5e-3": 0.0015,
            "- 0.5": -0.5,
            "20%": 0.2,
        }.items(),
        *{
            "3 000": 3000,
            "1,234.5": 1234.5,
            "1.234,5": 1234.5,
            "1,234,567": 1234567,
            "1'000": 1000,
            "-10^2": -100,
        }.items(),
    ],
)
def test_numbers_as_typed(text, value):
    assert read_number(text) == value


@pytest.mark.parametrize(
    "text",
    [".nan", ".inf", "nan", "inf", "1/0", "true", "1e999", "1,234", "1 2", "0x10", "1:30", "1.2.3", ""],
)
def test_what_is_no_number_is_refused(text):
    with pytest.raises(TutorError):
        read_number(text)


def test_whole_numbers_and_typed_digits():
    assert {read_whole(text, 1, 10**9) for text in ("3 000", "3,000", "3e3", "3000.0", "3_000")} == {3000}
    with pytest.raises(TutorError, match="could be 3000 or 3"):
        read_whole("3.000", 1, 10**9)
    assert read_typed("0.0180") == (0.018, 1e-4, 3)
    assert read_typed("-4.386e-4") == (-0.0004386, 1e-7, 4)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (MATRIX, "[0.5 -0.3; 0.2 0.8]"),
        (MATRIX, "[0.5, -0.3; 0.2, 0.8]"),
        (MATRIX, '[[1/2, "−0.3"], [.2, 8e-1]]'),
        (MATRIX, "\n      - 0.5 -0.3\n      - 0.2 0.8"),
        (f"weights: {MATRIX}", "weights_from: [[0.5, 0.2], [-0.3, 0.8]]"),
        (f"weights: {MATRIX}\n    biases: {BIASES}", "theta: [[0.1, 0.5, -0.3], [-0.1, 0.2, 0.8]]"),
        (f"biases: {BIASES}", "thresholds: [-0.1, 0.1]"),
        (BIASES, "[[0.1], [-0.1]]"),
        (BIASES, "0,1 -0,1"),
        ("[[0.7, -0.6]]", "[0.7, -0.6]"),
        ("[0.05]", "0,05"),
        ("{x: [1, 0], y: [1]}", "{x:[1,0], y: 1}"),
        ("[1, 0]", "[1 0]"),
        ("sigmoid", "Logistic"),
        ("half_squared_error", "Half-Squared Error"),
        (RATE, "Learning-Rate: 0,5"),
        ("title: One step", "title: no\nregularisation: {lambda: 0}"),
        ("  - units: 1", "  - <<: {units: 1, biases: [9]}"),
        ("\n", "\r\n"),
    ],
)
def test_other_spellings_give_the_same_values(lesson, old, new):
    assert old in ONE_STEP
    assert same_values(lesson(ONE_STEP.replace(old, new)), lesson(ONE_STEP))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_windows_encodings(lesson, encoding):
    saved = lesson(ONE_STEP.replace("One step", "Šíření [1]").encode(encoding))
    assert same_values(saved, lesson(ONE_STEP))
    assert "Šíření [1]" in str(saved)


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        (BIASES, "[0,1, -0,1]", 7, "decimal comma"),
        (f"training:\n  {RATE}", "training: {learning_rate: 0,5}", 14, "decimal comma"),
        (RATE, "learnig_rate: 0.5", 15, "Did you mean learning_rate"),
        (RATE, f"{RATE}\n  Learning Rate: 1", 16, "lines 15 and 16"),
        (RATE, f"{RATE}\n  {RATE}", 16, "lines 15 and 16"),
        (f"  {RATE}", f"\t{RATE}", 15, "tab"),
        ("[[0.7, -0.6]]", "[[0.7], [-0.6]]", 9, "1 × 2 .* 2 × 1.*weights_from"),
        (MATRIX, "[0.5, -0.3, 0.2, 0.8]", 6, "2 × 2"),
        (MATRIX, "[[0.5, -0.3], [0.2]]", 6, "rows of 1 and of 2"),
        (MATRIX, "[[0.5, -0.3], [0.2, .nan]]", 6, "not a number"),
        (MATRIX, "[[0.5, -0.3], [0.2, 0.8]", 6, "bracket"),
        ("half_squared_error", "mse", 11, "half_squared_error or squared_error"),
        ("half_squared_error", "cross_entropy", 11, "softmax"),
        (
            "half_squared_error\nexamples:\n  - {x: [1, 0], y: [1]}",
            "bce\nexamples:\n  - {x: [1, 0], y: [2]}",
            13,
            "0 to 1",
        ),
        ("sigmoid", "softmax", 5, "output layer"),
        ("biases: [0.05]", "bias: 0.05", 10, "under `biases`"),
        ("biases: [0.05]", "biases: [0.05]\n    bias: none", 10, "no effect"),
        (RATE, "optimizer: adam", 15, "needs a `learning_rate`"),
        (RATE, "momentum: 0.9", 15, "no effect with sgd"),
        ("One step", "Week 5: XOR", 1, "quotes"),
        ("One step", "&x [*x]", 1, "must come after"),
        ("One step", "!!python/object:os.system x", 1, "tag"),
        ("inputs: 2\n", "", 1, "needs `inputs`"),
        ("loss:", "---\nloss:", 12, "second YAML document"),
    ],
)
def test_refusals_give_the_file_the_line_and_the_cause(tutor, write, old, new, line, cause):
    text = ONE_STEP.replace(old, new)
    message = tutor("run", write("bad.yaml", text), status=2)
    assert f"bad.yaml, line {line}:\n    {text.splitlines()[line - 1].strip()}\n" in message
    with pytest.raises(TutorError, match=cause):
        load("bad.yaml")


def sized(inputs, *units, **more):
    return {
        "inputs": inputs,
        "layers": [{"units": n} for n in units],
        "loss": "squared_error",
        "examples": [{"x": 1, "y": 1}],
        **more,
    }


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"#" * (16 * 2**20 + 1), "16 MB"),
        (lambda: "[" * 100_000, "20 deep"),
        (
            lambda: "a0: &a0 [1, 1]\n" + "".join(f"a{k + 1}: &a{k + 1} [*a{k}, *a{k}]\n" for k in range(40)),
            "2,000,000 values",
        ),
        (lambda: sized(1, *[1] * 201), "200 layers"),
        (lambda: sized(1, 1000, 500, 1), "500,000 parameters"),
        (
            lambda: sized(2, 1000, 1, examples=None, data={"generate": "xor", "points": 100_000}),
            "100,000,000 values",
        ),
        (lambda: "", "empty"),
        (lambda: "title: café".encode("cp1252"), "UTF-8"),
    ],
)
def test_limits(lesson, content, cause):
    with pytest.raises(TutorError, match=cause):
        lesson(content())


def test_the_deepest_network_allowed_works(lesson):
    deep = lesson(sized(1, *[1] * 200))
    assert (
        deep.check({"delta1": "0.123", "loss_new": f"{deep.values['loss_new']:.4f}"}).first_wrong
        == "delta1[1]"
    )
    assert "path 1" in str(deep.explain("dW1"))


def test_set_changes_keys_inputs_and_parameters(lesson):
    changed = lesson(
        ONE_STEP,
        set=["training.learning_rate=0,1", "layers.1.activation=tanh", "x=[1,1]", "W1[1,2]=0.3", "b2=1"],
    )
    edits = {
        RATE: "learning_rate: 0.1",
        "sigmoid": "tanh",
        "[1, 0]": "[1, 1]",
        "-0.3": "0.3",
        "[0.05]": "[1]",
    }
    text = ONE_STEP
    for old, new in edits.items():
        text = text.replace(old, new)
    assert same_values(changed, lesson(text))
    assert same_values(
        lesson(ONE_STEP, notation="ng", set={"Theta1[2,0]": 2}),
        lesson(ONE_STEP, set={"b1": np.array([0.1, 2])}),
    )


def test_keys_apply_before_the_updates_and_values_after():
    faster = {"training.learning_rate": 2}
    values = load("xor", after=1, set={"W1[1,1]": 5, **faster}).values
    assert values["W1"][0, 0] == 5
    assert values["W1"][0, 1] == load("xor", set=faster).values["W1_new"][0, 1]


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("init.seed=3", "no effect"),
        ("training.shuffle=true", "no effect"),
        ("training.beta1=0.5", "no effect"),
        ("z1[1]=3", "computed"),
        ("layers.3.units=1", "from 1 to 2"),
        ("W1[3,1]=1", "2 × 2"),
        ("learning_rate=1", "training.learning_rate"),
        ("y=2", "0 to 1"),
        ("x", "NAME=VALUE"),
    ],
)
def test_bad_settings_are_refused(tutor, setting, cause):
    assert cause in tutor("run", "xor", "--set", setting, status=2)

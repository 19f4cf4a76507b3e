"""Random training problems, and an audit of what the tutor says of them.

The audit shares no code with the package: it has its own forward pass, and takes the optimum from SciPy.
"""

import json
import re
import shlex
from pathlib import Path

import numpy as np
from click.testing import CliRunner
from scipy.optimize import minimize
from scipy.special import expit, log_expit, log_softmax, softmax
from screens import flat

from backprop_tutor.cli import main

KINDS = ("regression", "rare class", "several outputs", "several classes", "several labels")
FUNCTIONS = {
    "linear": lambda z: z,
    "sigmoid": expit,
    "tanh": np.tanh,
    "relu": lambda z: np.maximum(z, 0),
    "softmax": lambda z: softmax(z, axis=1),
}


def targets(random, kind, x):
    """The targets, the output activation and the loss."""
    outputs = 1 if kind in KINDS[:2] else random.integers(2, 5)
    signal = x @ random.normal(size=(x.shape[1], outputs))
    signal += random.choice([0, 0, 1]) * np.sin(2 * signal)
    signal += random.choice([0, 0.05, 0.3, 1]) * random.normal(size=signal.shape)
    if kind == "several classes":
        return (
            np.eye(outputs)[(signal + random.normal(size=outputs)).argmax(axis=1)],
            "softmax",
            "cross_entropy",
        )
    if kind in ("rare class", "several labels"):
        rare = signal > np.quantile(signal, random.choice([0.5, 0.9, 0.97]), axis=0)
        return rare.astype(float), "sigmoid", "binary_cross_entropy"
    y = signal * random.choice([1e-3, 1, 1, 1, 100], outputs) + random.choice([0, 0, 5, 200], outputs)
    return y, "linear", str(random.choice(["half_squared_error", "squared_error"]))


def problem(seed):
    """A scenario, with the x and y that it trains on. Its data are typed, or else written to data.csv."""
    random = np.random.default_rng(seed)
    kind, inputs = KINDS[seed % len(KINDS)], int(random.integers(1, 6))
    x = random.normal(size=(random.choice([8, 20, 60, 200]), inputs))
    y, activation, loss = targets(random, kind, x)
    if random.random() < 0.4:
        x = (x + random.choice([0, 3, 30], inputs)) * 10.0 ** random.integers(-3, 5, inputs)
    layers = [{"units": y.shape[1], "activation": activation}]
    if random.random() < 0.35:
        hidden = str(random.choice(["tanh", "sigmoid", "relu"]))
        layers.insert(0, {"units": int(random.integers(2, 9)), "activation": hidden})
    elif random.random() < 0.1:
        layers[0]["bias"] = "none"
    rate = 10 ** (random.uniform(-1.5, 0.3) if random.random() < 0.6 else random.uniform(-8, 2))
    training = {"learning_rate": float(f"{rate:.2g}"), "epochs": int(random.choice([20, 200, 1000, 3000]))}
    if random.random() < 0.2:
        training |= {"batch_size": 8, "shuffle": True, "epochs": training["epochs"] // 10}
    if random.random() < 0.25:
        training["optimizer"] = str(random.choice(["momentum", "rmsprop", "adam"]))
    scenario = {
        "inputs": inputs,
        "layers": layers,
        "loss": loss,
        "training": training,
        "init": {"seed": seed},
    }
    if random.random() < 0.2:
        scenario["regularization"] = {"lambda": float(random.choice([0.01, 1]))}
    if random.random() < 0.1:
        scenario["reduction"] = "sum"
    if random.random() < 0.5:
        scenario["examples"] = [{"x": a, "y": b} for a, b in zip(x.tolist(), y.tolist())]
    else:
        np.savetxt("data.csv", np.hstack([x, y]), delimiter=",")
        scenario["data"] = {"file": "data.csv", "target": list(range(inputs + 1, inputs + y.shape[1] + 1))}
    return scenario, x, y


def terms(loss, z, y):
    """Each output's share of each example's loss, and its derivative by z."""
    if loss == "cross_entropy":
        return -y * log_softmax(z, axis=1), softmax(z, axis=1) - y
    if loss == "binary_cross_entropy":
        return -y * log_expit(z) - (1 - y) * log_expit(-z), expit(z) - y
    factor = 0.5 if loss == "half_squared_error" else 1
    return factor * (z - y) ** 2, 2 * factor * (z - y)


def optimum(scenario, x, y):
    """The lowest cost that SciPy finds with no hidden layer, which any network is held to."""
    has_bias = scenario["layers"][-1].get("bias") != "none"
    scale = x.std(axis=0) if has_bias else np.sqrt((x**2).mean(axis=0))
    scaled = (x - has_bias * x.mean(axis=0)) / scale
    c = scenario.get("regularization", {}).get("lambda", 0) / (2 * len(x))
    divisor = 1 if scenario.get("reduction") == "sum" else len(x)

    def cost(theta):
        W, b = theta[y.shape[1] :].reshape(x.shape[1], -1), has_bias * theta[: y.shape[1]]
        losses, delta = terms(scenario["loss"], scaled @ W + b, y)
        dW = scaled.T @ delta / divisor + 2 * c * W / scale[:, None] ** 2
        total = losses.sum() / divisor + c * ((W / scale[:, None]) ** 2).sum()
        return total, np.concatenate([has_bias * delta.sum(axis=0) / divisor, dW.ravel()])

    start = np.zeros((x.shape[1] + 1) * y.shape[1])
    with np.errstate(all="ignore"):
        return minimize(cost, start, jac=True, method="BFGS", options={"gtol": 1e-12}).fun


def beats_the_trivial_predictor(scenario, values, x, y):
    """For every output that varies and every class that occurs."""
    a = x
    for l, layer in enumerate(scenario["layers"], 1):
        z = a @ np.array(values[f"W{l}"]).T + values.get(f"b{l}", 0)
        a = FUNCTIONS[layer["activation"]](z)
    varies = np.ptp(y, axis=0) > 0
    if not (((a - y) ** 2).mean(axis=0) < y.var(axis=0))[varies].all():
        return False
    if "entropy" not in scenario["loss"]:
        return True
    said = a == a.max(axis=1, keepdims=True) if scenario["loss"] == "cross_entropy" else a > 0.5
    for answer, truth in zip(said.T[varies], y.T[varies] == 1):
        commoner = max(truth.mean(), 1 - truth.mean())
        if (
            (answer == truth).mean() <= commoner
            or answer[truth].mean() <= 0.5
            or answer[~truth].mean() >= 0.5
        ):
            return False
    return True


def tutor(*words):
    result = CliRunner().invoke(main, words, catch_exceptions=False)
    assert result.exit_code in (0, 1), result.output
    return result.stdout


def printed_advice(text):
    """Each piece of advice on a screen: the cost that it promises, and its command's words."""
    pieces = re.findall(r"(?s)\n  With ((?:[^\n]|\n  \S)*?):\n\n    (tutor train .*?[^\\])\n", text)
    return [
        (
            re.search(r"cost reaches (\S+?)[.,]?(?: |$)", " ".join(words.split()))[1],
            shlex.split(command.replace("\\\n", "")),
        )
        for words, command in pieces
    ]


def audit(seed):
    """The verdict on this problem, the number of pieces of advice, and whatever was false."""
    scenario, x, y = problem(seed)
    Path("problem.yaml").write_text(json.dumps(scenario))
    report = json.loads(tutor("train", "problem.yaml", "--format", "json"))
    verdict, faults = report["verdict"], []
    if verdict == "converged" and report["loss"] > 1.01 * optimum(scenario, x, y):
        faults.append("converged above the optimum")
    if verdict == "solved" and not beats_the_trivial_predictor(scenario, report["values"], x, y):
        faults.append("solved without beating the trivial predictor")
    text = tutor("train", "problem.yaml", "--digits", "8")
    lowest = re.search(r"come down to (\S+)\.", flat(text))
    if lowest and not np.isclose(float(lowest[1]), optimum(scenario, x, y), rtol=1e-3, atol=1e-7):
        faults.append("another lowest cost than SciPy's")
    advice = printed_advice(text)
    if len(advice) != len(report["advice"]):
        faults.append("other advice on the screen than in JSON")
    for (promised, command), figures in zip(advice, report["advice"]):
        reached = json.loads(tutor(*command[1:], "--format", "json"))["loss"]
        if reached != figures["loss"] or not np.isclose(float(promised), reached, rtol=1e-7, atol=1e-8):
            faults.append(f"{shlex.join(command)} reaches {reached}, not {promised}")
        if not reached < report["loss"]:
            faults.append(f"{shlex.join(command)} does not help")
    return verdict, len(advice), faults

"""The report of a training run: its curve, what the network has learnt, and the verdict."""

from collections.abc import Iterator, Mapping

import numpy as np

from ..document import Block, Code, Plot, Series, literal, say, table
from ..engine.arrays import Array
from ..engine.descent import predict
from ..engine.training import classes
from ..formulas.digits import count, show
from ..formulas.printing import Span
from .overview import columns, settings
from .verdict import Trained, percent, train

GRID, MOST_POINTS = 96, 400


def outputs_at(run: Trained, x: Array) -> Array:
    network = run.v.network
    size = max(1, 1_000_000 // sum(network.sizes))
    parts = (x[k : k + size] for k in range(0, len(x), size))
    return np.hstack(
        [
            predict(network, run.theta, part, np.zeros((len(part), network.sizes[-1]))).trace.a[network.n]
            for part in parts
        ]
    )


def loss_plot(curves: Mapping[str, tuple[Array, Array]]) -> Plot:
    """On a logarithmic scale where the cost spans more than two powers of ten."""
    costs = np.concatenate([cost for _, cost in curves.values()])
    costs = costs[np.isfinite(costs)]
    log = bool(len(costs) and 0 < costs.min() < costs.max() / 100)
    return Plot(
        [Series(label, *curve) for label, curve in curves.items()],
        "epoch",
        "cost J" + (", on a log scale" if log else ""),
        log_y=log,
    )


def class_names(run: Trained) -> list[str]:
    outputs = run.v.network.sizes[-1]
    return list(run.v.scenario.examples.classes) or [
        f"output {k + 1}" if outputs > 1 else f"class {k}" for k in range(max(outputs, 2))
    ]


def padded(values: Array) -> tuple[float, float]:
    margin = 0.12 * (np.ptp(values) or abs(values[0]) or 1)
    return float(values.min() - margin), float(values.max() + margin)


def picture(run: Trained) -> Plot | None:
    """The decision boundary for two inputs, or the fitted curve for one."""
    examples, sizes = run.v.scenario.examples, run.v.network.sizes
    x, y = (part[:: len(examples.x) // MOST_POINTS + 1] for part in (examples.x, examples.y))
    names = [
        name + (" (standardised)" if examples.standardized else "")
        for name in examples.features or ("x₁", "x₂")
    ]
    if len(x) < 2 or np.abs(x).max() > 1e100:
        return None
    if sizes[0] == 1 and sizes[-1] == 1:
        line = np.linspace(*padded(x[:, 0]), 2 * GRID)
        series = [
            Series("the network", line, outputs_at(run, line[:, None])[0]),
            Series("examples", x[:, 0], y[:, 0], False),
        ]
        return Plot(series, names[0], "the fitted curve")
    if sizes[0] != 2 or not run.classifies:
        return None
    (left, right), (bottom, top), middles = padded(x[:, 0]), padded(x[:, 1]), (np.arange(GRID) + 0.5) / GRID
    grid = np.stack(np.meshgrid(left + middles * (right - left), bottom + middles * (top - bottom)), axis=-1)
    regions, label = classes(outputs_at(run, grid.reshape(-1, 2))).reshape(GRID, GRID), classes(y.T)
    series = [
        Series(name, x[label == k, 0], x[label == k, 1], False) for k, name in enumerate(class_names(run))
    ]
    return Plot(
        series, names[0], f"{names[1]}: the decision boundary", regions=(regions, (left, right, bottom, top))
    )


def predictions(run: Trained) -> Iterator[Block]:
    v, t = run.v, run.outcome.trace
    n = v.network.n
    if len(run.outcome.losses) <= 12 and v.network.sizes[n] <= 4:
        parts = ([("a", 0, t.a[0])] if v.network.sizes[0] <= 4 else []) + [("y", n, t.y), ("a", n, t.a[n])]
        headers = [
            f"{'output ' * (kind == 'a' and l > 0)}${v.symbol(kind, l, i)}$"
            for kind, l, rows in parts
            for i in range(len(rows))
        ]
        rows = (
            [str(e), *map(v.pen.figure, column)]
            for e, column in enumerate(np.vstack([rows for _, _, rows in parts]).T, 1)
        )
        yield table(["example", *headers], rows, "The trained network")


def confusion(run: Trained) -> Iterator[Block]:
    t, names = (run.test_outcome or run.outcome).trace, class_names(run)
    if run.classifies and 2 < len(names) <= 20 and ((t.y > 0.5).sum(axis=0) == 1).all():
        tally = np.zeros((len(names), len(names)), int)
        np.add.at(tally, (classes(t.y), classes(t.a[t.network.n])), 1)
        rows = ([name, *(Span(str(n), math=True) for n in row)] for name, row in zip(names, tally))
        which = "test" if run.test_outcome else "training"
        yield table(
            ["truth", *map(literal, names)],
            rows,
            f"The {which} examples: a column for each answer of the network",
        )


def scores(run: Trained) -> Block:
    training, figure = run.training, run.v.pen.figure
    epochs, extra = divmod(training.done, training.data.per_epoch)
    span = count(epochs, "epoch") + (
        f" ({count(training.done, 'update')})" if training.data.per_epoch > 1 or bool(extra) else ""
    )
    parts: list[str | Span] = [
        "Interrupted. " if training.ending == "interrupted" else "",
        f"In {span} the cost went from ",
        figure(run.curve[1][0]),
        " to ",
        figure(run.loss),
        ".",
    ]
    if run.accuracy is not None:
        parts.append(
            f" Accuracy is {percent(run.accuracy)} on {count(len(training.data.x), 'training example')}"
        )
        test = (
            run.test
            and run.test_accuracy is not None
            and f", and {percent(run.test_accuracy)} on {count(len(run.test[0]), 'test example')}"
        )
        parts.append(f"{test or ''}.")
    elif run.test_outcome:
        parts += [" On the test examples it is ", figure(float(run.test_outcome.loss)), "."]
    return say(*parts)


def verdict(run: Trained) -> Iterator[Block]:
    for name, words in [(run.ending, run.ending_in_words()), *run.findings()]:
        yield say(
            f"{name.capitalize()}: {words}", style={"solved": "good", "diverged": "warning"}.get(name, "note")
        )


def curves_of(run: Trained) -> dict[str, tuple[Array, Array]]:
    return {"training": run.curve, **({"test": run.test_curve} if run.test_curve else {})}


def summary(run: Trained) -> Iterator[Block]:
    """The short result that ends `tutor run`."""
    yield scores(run)
    yield from verdict(run)
    yield say("For the loss curve, and more:")
    yield Code(run.v.command("train"))
    yield from predictions(run)


def report(run: Trained) -> Iterator[Block]:
    v, curves = run.v, curves_of(run)
    if v.mistake and run.training.ending != "interrupted":
        right = v.without_mistake()
        curves = {"with the mistake": run.curve, "without": Trained(right, train(right).finish()).curve}
    yield settings(v)
    yield from columns(v)
    yield loss_plot(curves)
    yield from filter(None, [picture(run)])
    yield from predictions(run)
    yield from confusion(run)
    yield scores(run)
    yield from verdict(run)
    if v.secret:
        yield say("A falling cost does not show that the gradient is right. This does:")
        yield Code(v.command("gradcheck"))


def comparison(runs: Mapping[str, Trained]) -> Iterator[Block]:
    first = next(iter(runs.values()))
    same = all(np.array_equal(run.v.state.theta, first.v.state.theta) for run in runs.values())
    yield say(
        "Each run starts from the same weights." if same else "This setting changes the starting weights too."
    )
    finite = {label: run.curve for label, run in runs.items() if run.ending != "diverged"}
    yield loss_plot(finite or {label: run.curve for label, run in runs.items()})
    scored = [name for name in ("accuracy", "test_accuracy") if getattr(first, name) is not None]
    rows = (
        [
            label,
            Span(show(run.loss, first.v.digits), math=True),
            *(Span(percent(getattr(run, name) or 0), math=True) for name in scored),
            run.ending,
        ]
        for label, run in runs.items()
    )
    yield table(["run", "final cost", *(name.replace("_", " ") for name in scored), "verdict"], rows)
    if 0 < len(finite) < len(runs):
        yield say("The plot leaves out what diverged.", style="quiet")

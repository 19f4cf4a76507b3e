"""Many starts, trained at once and grouped by how they ended."""

from collections.abc import Iterator, Sequence
from math import inf, isfinite
from typing import NamedTuple

import numpy as np

from ..document import Block, Code, say, table
from ..engine.descent import predict
from ..engine.training import Progress, Training, accuracy, runs_at_once, train_together
from ..errors import TutorError
from ..formulas.digits import count
from ..formulas.printing import Span
from ..scenario.settings import is_key
from .verdict import endings, is_classification, percent
from .view import Options, View

MOST = 100_000
REDRAW = "init.redraw=true"


class Run(NamedTuple):
    seed: int
    loss: float
    accuracy: float | None
    verdict: str


def rank(run: Run) -> float:
    return run.loss if isfinite(run.loss) else inf


def restart(v: View, number: int, progress: Progress = lambda share: None) -> tuple[list[Run], Training]:
    """Every run's ending, and the whole of the run of lowest loss. Ctrl-C keeps the runs so far."""
    scenario, data = v.scenario, v.scenario.data
    if v.state.updates or not np.array_equal(v.state.theta, scenario.theta):
        raise TutorError(
            "--restarts draws every parameter afresh, so --after and --set on a parameter can have no effect."
        )
    if scenario.init.method == "constant":
        raise TutorError(
            "With `init: constant` every start is the same. Add --set init.method=uniform --set "
            "init.epsilon=1."
        )
    size, classifies = runs_at_once(v.network, len(data.x)), is_classification(scenario)
    seeds, lowest = range(scenario.init.seed, scenario.init.seed + number), inf
    runs: list[Run] = []

    def report(share: float) -> None:
        progress((len(runs) + share * min(size, number - len(runs))) / number)

    for group in (seeds[k : k + size] for k in range(0, number, size)):
        training = train_together(
            v.network, data, [scenario.redrawn(seed) for seed in group], scenario.epochs
        ).finish(report)
        curve = np.array(
            [predict(v.network, state.theta, data.x, data.y).loss for state in training.checkpoints]
        )
        verdicts = (
            "diverged" if training.ending == "diverged" else endings(curve, training.outcome, classifies)
        )
        columns = (curve[-1], accuracy(training.outcome) if classifies else np.array(None), verdicts)
        ended = list(map(Run, group, *(np.broadcast_to(column, len(group)).tolist() for column in columns)))
        if not runs or rank(min(ended, key=rank)) < lowest:
            best, lowest = training.only(ended.index(min(ended, key=rank))), rank(min(ended, key=rank))
        runs += ended
        if training.ending == "interrupted":
            best.ending = training.ending
            break
    return runs, best


def replay(v: View, seed: int) -> Options:
    kept = [
        s
        for s in v.options.set
        if not (is_key(s) and s.replace(" ", "").startswith(("init.seed=", "init.redraw=")))
    ]
    return v.options._replace(set=(*kept, REDRAW, f"init.seed={seed}"))


def restarts_step(v: View, runs: Sequence[Run], interrupted: bool) -> Iterator[Block]:
    groups: dict[str, list[Run]] = {}
    for run in runs:
        groups.setdefault(run.verdict, []).append(run)
    yield say(
        (
            f"{count(len(runs), 'start')}, drawn by {v.scenario.init.method} from the seeds "
            f"{runs[0].seed} to {runs[-1].seed}, "
        )
        + (
            "interrupted before the end."
            if interrupted
            else f"each trained for {count(v.scenario.epochs, 'epoch')}."
        )
    )
    ordered = sorted(groups.items(), key=lambda group: -len(group[1]))
    typical = {name: sorted(group, key=rank)[len(group) // 2] for name, group in ordered}
    rows = (
        [
            name,
            Span(str(len(group)), math=True),
            Span(percent(len(group) / len(runs)), math=True),
            v.pen.figure(typical[name].loss),
        ]
        + ([Span(percent(typical[name].accuracy or 0), math=True)] if runs[0].accuracy is not None else [])
        for name, group in ordered
    )
    yield table(
        [
            "ending",
            "runs",
            "share",
            "median cost",
            *(["its accuracy"] if runs[0].accuracy is not None else []),
        ],
        rows,
    )
    for name, run in typical.items():
        yield say(f"To replay a run that ended {name}:")
        yield Code(v.command("train", set=replay(v, run.seed).set))

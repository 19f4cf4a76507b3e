"""Judging a learner's function: call it on revealing numbers, and find the equations that give its results."""

import json
import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np

from ..engine.arrays import Array, quietly
from ..engine.descent import Data, Update, start
from ..engine.draws import uniform
from ..engine.network import Network
from ..engine.optimizers import OPTIMIZERS
from ..errors import TutorError
from ..files import read_bytes
from ..formulas.expressions import Ref
from ..formulas.mistakes import CATALOGUE, Mistake
from ..lesson.view import View
from ..scenario.generated import one_hot
from .conventions import neighbouring_networks
from .runner import Report, examine
from .styles import STYLES, Style, Trial

SECONDS = 10


class Case(NamedTuple):
    """A trial, on the tutor's side."""

    words: str
    network: Network
    theta: Array
    data: Data
    required: bool  # code that is written for one architecture may fail on another

    @property
    def update(self) -> Update:
        return Update(self.network, self.data, start(self.network, self.theta))

    def trial(self) -> Trial:
        t, network = self.update.trace, self.network
        cache = {f"Z{l}": z for l, z in t.z.items()} | {f"A{l}": a for l, a in t.a.items()}
        return Trial(
            list(t.W.values()),
            [b[:, 0] for b in t.b.values()],
            *self.data[:2],
            network.lam,
            network.learning_rate,
            cache,
        )


def drawn(base: Network, sizes: Sequence[int], style: Style, seed: int, words: str, required: bool) -> Case:
    """Non-zero biases, several examples and λ > 0: without them, most mistakes hide."""
    random, m = Random(seed), 7 if style.batch else 1
    layers = {l: layer._replace(inputs=sizes[l - 1], units=sizes[l]) for l, layer in base.layers.items()}
    network = replace(base, layers=layers, examples=m, lam=1.3 * style.penalty, learning_rate=0.37)
    theta = 2 * uniform(random, network.size) - 1
    W, b = network.unpack(theta)
    for l, layer in layers.items():
        W[l] *= min(1.5, 2.5 / layer.inputs**0.5)
        b[l][:] = {"none": 0.0, "shared": b[l][0]}.get(layer.bias, b[l])
    x = (3 * uniform(random, m * sizes[0]) - 1.5).reshape(m, -1)
    return Case(
        words,
        network,
        theta,
        Data(x, one_hot((np.arange(m) + seed) % max(sizes[-1], 2), sizes[-1])),
        required,
    )


def cases(v: View, style: Style) -> list[Case]:
    base, sizes = replace(v.network, optimizer=OPTIMIZERS["sgd"], settings={}), v.network.sizes
    if style.name == "ng" and base.n != 2:
        return []
    rows = slice(50) if style.batch else slice(v.focus, v.focus + 1)
    x, y = v.update.x[rows], v.update.y[rows]
    own = replace(
        base, examples=len(x), lam=base.lam * style.penalty, learning_rate=base.learning_rate or 0.5
    )
    found = [Case("the scenario's own numbers", own, v.state.theta, Data(x, y), True)]
    on_kink = any(
        layer.activation.kinked and (np.abs(found[0].update.trace.z[l]) < 1e-9).any()
        for l, layer in own.layers.items()
    )
    if style.name == "ng" and not (np.isin(y, (0, 1)).all() and (y.sum(axis=1) == 1).all() and sizes[-1] > 1):
        found, sizes = (
            [],
            [*sizes[:-1], max(sizes[-1], 3)],
        )  # it takes class labels, which these targets are not
    found = [] if on_kink else found  # either slope is fair there
    found += [drawn(base, sizes, style, seed, "random weights", True) for seed in (1, 2, 3)]
    found += [
        drawn(
            base,
            [(4, 5, 3, 6)[l % 4] for l in range(len(sizes))],
            style,
            seed,
            "layers of other widths",
            False,
        )
        for seed in (4, 5)
    ]
    return [*found, drawn(base, [3] * len(sizes), style, 6, "square matrices", False)]


def run_file(
    path: Path, name: str | None, style: str | None, trials: dict[str, list[Trial]], seconds: float
) -> Report:
    """In a child process, so that a crash or an endless loop cannot take the tutor with it. It is no sandbox."""
    read_bytes(path, 16)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "job").write_bytes(pickle.dumps((str(path.resolve()), name, style, trials, seconds)))
        command, nowhere = (
            [sys.executable, "-B", "-P", "-m", f"{__package__}.runner", folder],
            subprocess.DEVNULL,
        )
        try:
            subprocess.run(
                command,
                stdin=nowhere,
                stdout=nowhere,
                stderr=nowhere,
                timeout=seconds + 3,
                env={**os.environ, "MPLBACKEND": "agg"},
            )
            report: Report = json.loads(Path(folder, "report").read_text())
        except subprocess.TimeoutExpired:
            return {"failure": "time"}
        except (OSError, ValueError):
            return {"failure": "died"}
    return report


class Outcome(NamedTuple):
    """One array of one trial, against what some equations give."""

    case: Case
    ref: Ref
    given: Array
    expected: Array
    error: float  # as a share of the tolerance

    @property
    def right(self) -> bool:
        return self.error <= 1


@quietly
def outcomes(
    style: Style, ran: Sequence[tuple[Case, Report]], change: Callable[[Network], Network] | None = None
) -> Iterator[Outcome]:
    """Lazily, so that a wrong guess is dropped at its first miss."""
    carried = None
    for case, run in ran:
        network = change(case.network) if change else case.network
        state = start(network, case.theta)
        state = (
            state._replace(gradient=carried)
            if carried is not None and len(carried) == network.size
            else state
        )
        update = Update(network, case.data, state)
        carried = update.after.gradient  # as code that never resets its gradients has them
        moved = (case.theta - update.after.theta) / network.learning_rate
        given, expected = (
            network.unpack(flat)
            for flat in (np.array(run["gradient"]), moved if style.name == "update" else carried)
        )
        pairs = [(Ref("loss", network.n), np.array(run["J"]), update.loss)] if run["J"] is not None else []
        for l, layer in reversed(list(case.network.layers.items())):
            pairs.append((Ref("dW", l), given[0][l], expected[0][l]))
            if layer.trains_bias or (
                layer.bias == "frozen" and (given[1][l].any() or style.name == "update")
            ):
                pairs.append((Ref("db", l), given[1][l][:, 0], expected[1][l][:, 0]))
        for ref, theirs, ours in pairs:
            tolerance = 1e-4 * np.abs(ours).max() + (2e-6 if run["float32"] else 1e-11)
            yield Outcome(
                case,
                ref,
                theirs,
                ours,
                float(np.nan_to_num(np.abs(theirs - ours).max() / tolerance, nan=1e300)),
            )


def plantings(network: Network) -> Iterator[tuple[Mistake, Callable[[Network], Network]]]:
    """Each mistake wherever a trial's shapes allow it, or in one layer only."""
    for mistake in CATALOGUE:
        for form in range(len(mistake.forms)):
            for only in (None, *network.layers) if 1 < network.n <= 12 else (None,):

                def plant(
                    trial: Network, mistake: Mistake = mistake, form: int = form, only: int | None = only
                ) -> Network:
                    return mistake.plant(
                        trial, form, [l for l in mistake.layers(trial, form) if only in (None, l)]
                    )

                yield mistake, plant


class CodeJudgement:
    def __init__(
        self, v: View, code: Any, name: str | None = None, style: str | None = None, seconds: float = SECONDS
    ) -> None:
        """`code` is the path of a file, or a function or class."""
        self.v, self.seconds = v, seconds
        by_style = {s.name: cases(v, s) for s in STYLES.values() if style in (None, s.name)}
        trials = {key: [case.trial() for case in found] for key, found in by_style.items()}
        if isinstance(code, Path):
            self.report = run_file(code, name, style, trials, seconds)
        else:
            source = getattr(getattr(getattr(code, "backprop", code), "__code__", None), "co_filename", "")
            self.report = examine(lambda: code, source, style, trials)
        self.problem: Report | None = self.report if "failure" in self.report else None
        self.outcomes: list[Outcome] = []
        self.mistakes: list[Mistake] = []
        self.neighbours: list[str] = []
        self.skipped = False
        if not self.problem:
            self.style = STYLES[self.report["style"]]
            if not by_style[self.style.name]:
                raise TutorError(
                    "The ng style has one hidden layer. Choose such a scenario, such as regularization."
                )
            self.judge(by_style[self.style.name])

    def judge(self, found: Sequence[Case]) -> None:
        def ran(runs: Sequence[Report]) -> list[tuple[Case, Report]]:
            return [
                (case, run)
                for case, run in zip(found, runs)
                if "gradient" in run and np.isfinite([*run["gradient"], run["J"] or 0]).all()
            ]

        def misfit(runs: Sequence[Report]) -> tuple[int, float]:
            errors = [min(o.error, 1e4) for o in outcomes(self.style, ran(runs))]
            return -len(ran(runs)), float(np.log1p(errors).sum())

        variations = sorted(self.report["runs"], key=misfit)
        for runs in variations:  # the nearest is not always the one that a mistake explains
            if self.explain(ran(runs)):
                break
        else:
            runs = variations[0]
        good = ran(runs)
        self.variation = self.style.variations[self.report["runs"].index(runs)]
        self.float32 = any(run["float32"] for _, run in good)
        self.outcomes = list(outcomes(self.style, good))
        if (
            not self.mistakes
            and not self.neighbours
            and all(o.right for o in self.outcomes if o.case.required)
        ):
            self.skipped = len(good) < len(found) or not all(o.right for o in self.outcomes)
            self.outcomes = [o for o in self.outcomes if o.case.required]
        for case, run in zip(found, runs):
            if case.required and all(case is not other for other, _ in good):
                self.problem = {"failure": "nan", **run, "case": case.words}
                break

    def explain(self, ran: Sequence[tuple[Case, Report]]) -> bool:
        """Do the right equations, or a neighbour's, or a mistake's, give every result?"""

        def fits(
            trials: Sequence[tuple[Case, Report]], change: Callable[[Network], Network] | None = None
        ) -> bool:
            return all(o.right for o in outcomes(self.style, trials, change))

        if not ran or fits(ran):
            return bool(ran)
        required = [pair for pair in ran if pair[0].required]
        for trials in (ran, required) if required and not fits(required) else (ran,):
            words = [words for words, _ in neighbouring_networks(trials[-1][0].network)]
            self.neighbours = [
                w for w in words if fits(trials, lambda n, w=w: dict(neighbouring_networks(n)).get(w, n))
            ]  # type: ignore[misc]
            self.mistakes = list(
                {m.id: m for m, plant in plantings(self.v.network) if fits(trials, plant)}.values()
            )
            if self.mistakes or self.neighbours:
                return True
        return False

    @property
    def worst(self) -> dict[Ref, Outcome]:
        """For each array, its first wrong trial, or else its first."""
        found: dict[Ref, Outcome] = {}
        for outcome in self.outcomes:
            if outcome.ref not in found or (found[outcome.ref].right and not outcome.right):
                found[outcome.ref] = outcome
        return found

    @property
    def passed(self) -> bool:
        return not self.problem and all(outcome.right for outcome in self.outcomes)

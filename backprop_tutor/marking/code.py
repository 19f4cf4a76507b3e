"""Judging a learner's function: find the equations that give its results."""

import json
import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..engine.arrays import Array, quietly
from ..engine.descent import Update, start
from ..engine.network import Network
from ..errors import TutorError
from ..files import read_bytes, real
from ..formulas.expressions import Ref
from ..formulas.mistakes import CATALOGUE
from ..formulas.planting import Mistake
from ..lesson.view import View
from .cases import Case, cases
from .conventions import neighbouring_networks
from .runner import Report, examine
from .styles import STYLES, Style, Trial

SECONDS = 10


def run_file(
    path: Path, name: str | None, style: str | None, trials: dict[str, list[Trial]], seconds: float
) -> Report:
    """In a child process, so that a crash or an endless loop spares the tutor. It is no sandbox."""
    read_bytes(path, 16)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "job").write_bytes(pickle.dumps((str(real(path)), name, style, trials, seconds)))
        command = [sys.executable, "-B", "-P", "-m", f"{__package__}.runner", folder]
        nowhere = subprocess.DEVNULL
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


def neighbour(words: str, network: Network) -> Network:
    return dict(neighbouring_networks(network)).get(words, network)


def gave_numbers(run: Report) -> bool:
    return "gradient" in run and bool(np.isfinite([*run["gradient"], run["J"] or 0]).all())


class Reading(NamedTuple):
    """One group of cases, under one guess at what the signature does not tell."""

    variation: Any
    calls: list[tuple[Case, Report]]

    @property
    def ran(self) -> list[tuple[Case, Report]]:
        return [(case, run) for case, run in self.calls if gave_numbers(run)]

    def misfit(self, style: Style) -> tuple[int, float]:
        crashes = sum(case.required and not gave_numbers(run) for case, run in self.calls)
        errors = [min(o.error, 1e4) for o in outcomes(style, self.ran) if o.case.required]
        return crashes, float(np.log1p(errors or [0]).mean())


class CodeJudgement:
    def __init__(
        self, v: View, code: Any, name: str | None = None, style: str | None = None, seconds: float = SECONDS
    ) -> None:
        """`code` is the path of a file, or a function or class."""
        self.v, self.seconds = v, seconds
        by_style = {s.name: cases(v, s) for s in STYLES.values() if style in (None, s.name)}
        trials = {
            key: [case.trial() for group in groups for case in group] for key, groups in by_style.items()
        }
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

    def judge(self, groups: Sequence[Sequence[Case]]) -> None:
        readings = []
        for variation, runs in zip(self.style.variations, map(iter, self.report["runs"])):
            readings += [Reading(variation, list(zip(group, runs))) for group in groups]
        readings.sort(key=lambda reading: reading.misfit(self.style))
        # The nearest is not always the one that a mistake explains.
        best = next((reading for reading in readings if self.explain(reading.ran)), readings[0])
        self.variation, self.float32 = best.variation, any(run["float32"] for _, run in best.ran)
        self.outcomes = list(outcomes(self.style, best.ran))
        if not (self.mistakes or self.neighbours) and all(o.right for o in self.outcomes if o.case.required):
            self.skipped = len(best.ran) < len(best.calls) or not all(o.right for o in self.outcomes)
            self.outcomes = [o for o in self.outcomes if o.case.required]
        failed = (
            {"failure": "nan", **run, "case": case.words}
            for case, run in best.calls
            if case.required and not gave_numbers(run)
        )
        self.problem = next(failed, None)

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
            names = [words for words, _ in neighbouring_networks(trials[-1][0].network)]
            self.neighbours = [words for words in names if fits(trials, partial(neighbour, words))]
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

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

from ..engine.array_helpers import Array, quietly
from ..engine.descent import State, start
from ..engine.network import Network
from ..errors import TutorError
from ..files import read_bytes, real
from ..graph.edits import Mistake
from ..models.layered.alternative_networks import neighbouring_networks
from ..models.layered.mistakes import CATALOGUE
from ..models.layered.planting import MOST_LAYERS_ALONE, LayerMistake
from ..models.layered.value_kinds import LayerRef
from ..models.layered.values import LayerValues
from .runner import Report, examine
from .styles import STYLES, Arguments, Style
from .trial_cases import Case, cases

SECONDS = 10
TOLERANCE = 1e-4  # of an array's largest entry
FLOOR, FLOAT32_FLOOR = 1e-11, 2e-6  # and this much more, for an array of zeros
Hypothesis = Callable[[Case, State], LayerValues]  # how the learner's function may compute an update


def run_file(
    path: Path, name: str | None, style: str | None, trials: dict[str, list[Arguments]], seconds: float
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
    ref: LayerRef
    given: Array
    expected: Array
    error: float  # as a share of the tolerance

    @property
    def right(self) -> bool:
        return self.error <= 1


def right_way(case: Case, state: State) -> LayerValues:
    return LayerValues(case.network, case.data, state)


def as_neighbour(words: str, case: Case, state: State) -> LayerValues:
    """The update of the neighbouring network that these words describe, if the case has such a one."""
    network = dict(neighbouring_networks(case.network)).get(words, case.network)
    return LayerValues(network, case.data, state)


def with_mistake(mistake: LayerMistake, form: int, only: int | None, case: Case, state: State) -> LayerValues:
    """The update with a mistake wherever the case's shapes allow it, or in that one layer."""
    values = right_way(case, state)
    planting = mistake.planted(case.network, form, only)
    return values.edited(planting.edit(values.m)) if planting.layers else values


def suspects(network: Network) -> Iterator[tuple[Mistake, Hypothesis]]:
    """Each form of each mistake, everywhere and in each layer alone."""
    alone = list(network.layers) if 1 < network.n <= MOST_LAYERS_ALONE else []
    for mistake in CATALOGUE:
        for form in range(len(mistake.forms)):
            for only in (None, *alone):
                yield mistake, partial(with_mistake, mistake, form, only)


def compared(style: Style, case: Case, run: Report, values: LayerValues, after: State) -> Iterator[Outcome]:
    """The Outcome of each array that one call gave back."""
    network = case.network
    gradient = after.gradient
    if style.name == "update":  # it gave new parameters, which have been turned into gradients in this way
        gradient = (case.theta - after.theta) / network.learning_rate
    their_dW, their_db = network.unpack(np.array(run["gradient"]))
    our_dW, our_db = network.unpack(gradient)

    def outcome(ref: LayerRef, theirs: Array, ours: Array) -> Outcome:
        tolerance = TOLERANCE * np.abs(ours).max() + (FLOAT32_FLOOR if run["float32"] else FLOOR)
        error = np.nan_to_num(np.abs(theirs - ours).max() / tolerance, nan=1e300)
        return Outcome(case, ref, theirs, ours, float(error))

    if run["J"] is not None:
        cost = LayerRef("loss", network.n)
        yield outcome(cost, np.array(run["J"]), values.array(cost))
    for l, layer in reversed(list(network.layers.items())):
        yield outcome(LayerRef("dW", l), their_dW[l], our_dW[l])
        # Code may give a frozen bias no gradient at all, but it may not update it.
        has_a_result = their_db[l].any() or style.name == "update"
        if layer.trains_bias or (layer.bias == "frozen" and has_a_result):
            yield outcome(LayerRef("db", l), their_db[l][:, 0], our_db[l][:, 0])


def outcomes(
    style: Style, ran: Sequence[tuple[Case, Report]], hypothesis: Hypothesis = right_way
) -> Iterator[Outcome]:
    """Every call's outcomes. They come lazily, so that a wrong hypothesis is dropped at its first miss."""
    carried = None  # the last call's gradient, which code that never resets its gradients still has
    for case, run in ran:
        state = start(case.network, case.theta)
        if carried is not None and len(carried) == case.network.size:
            state = state._replace(gradient=carried)
        values = hypothesis(case, state)
        after = values.after
        carried = after.gradient
        yield from compared(style, case, run, values, after)


def gave_numbers(run: Report) -> bool:
    return "gradient" in run and bool(np.isfinite([*run["gradient"], run["J"] or 0]).all())


class Guess(NamedTuple):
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
    @quietly
    def __init__(
        self,
        values: LayerValues,
        code: Any,
        name: str | None = None,
        style: str | None = None,
        seconds: float = SECONDS,
    ) -> None:
        """`code` is the path of a file, or a function or class."""
        self.network, self.seconds = values.network, seconds
        by_style = {s.name: cases(values, s) for s in STYLES.values() if style in (None, s.name)}
        trials = {
            key: [case.arguments() for group in groups for case in group] for key, groups in by_style.items()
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
        guesses = []
        for variation, runs in zip(self.style.variations, map(iter, self.report["runs"])):
            guesses += [Guess(variation, list(zip(group, runs))) for group in groups]
        guesses.sort(key=lambda guess: guess.misfit(self.style))
        # The nearest is not always the one that a mistake explains.
        best = next((guess for guess in guesses if self.explain(guess.ran)), guesses[0])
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
        """Whether the right equations, or a neighbour's, or a mistake's, give every result."""

        def fits(trials: Sequence[tuple[Case, Report]], hypothesis: Hypothesis = right_way) -> bool:
            return all(outcome.right for outcome in outcomes(self.style, trials, hypothesis))

        if not ran or fits(ran):
            return bool(ran)
        required = [pair for pair in ran if pair[0].required]
        for trials in (ran, required) if required and not fits(required) else (ran,):
            names = [words for words, _ in neighbouring_networks(trials[-1][0].network)]
            self.neighbours = [words for words in names if fits(trials, partial(as_neighbour, words))]
            fitting = [mistake for mistake, hypothesis in suspects(self.network) if fits(trials, hypothesis)]
            self.mistakes = list(dict.fromkeys(fitting))
            if self.mistakes or self.neighbours:
                return True
        return False

    @property
    def worst(self) -> dict[LayerRef, Outcome]:
        """For each array, its first wrong trial, or else its first."""
        found: dict[LayerRef, Outcome] = {}
        for outcome in self.outcomes:
            if outcome.ref not in found or (found[outcome.ref].right and not outcome.right):
                found[outcome.ref] = outcome
        return found

    @property
    def passed(self) -> bool:
        return not self.problem and all(outcome.right for outcome in self.outcomes)

"""Advice: a trial that helped, as a command with its result."""

from collections.abc import Iterable, Iterator
from typing import Any

from ..document import Block, Code, say
from ..errors import either
from ..formulas.digits import percent, show
from .trained import Trained
from .trials import Trial, Trials, lowers_the_cost

MOST_SHOWN = 2


def command(run: Trained, trial: Trial) -> str:
    return run.v.command("train", set=trial.options.set)


def result_in_words(run: Trained, trial: Trial) -> str:
    score, test, digits = trial.score, trial.test, run.v.digits
    words = f"With {trial.words}, the cost reaches ${show(score.loss, digits)}$"
    if score.accuracy is not None:
        words += f", at an accuracy of {percent(score.accuracy)}"
    if test:
        words += f". On the test examples it is ${show(test.loss, digits)}$"
    if test and test.accuracy is not None:
        words += f", at {percent(test.accuracy)}"
    return f"{words}:"


def listed(trials: Iterable[Trial]) -> str:
    return either(dict.fromkeys(trial.words for trial in trials))


def advice(run: Trained, trials: Trials) -> Iterator[Block]:
    for trial in trials.helpful[:MOST_SHOWN]:
        yield say(result_in_words(run, trial))
        yield Code(command(run, trial))
    if not trials.helpful:
        by_heart = [trial for trial in trials.unhelpful if lowers_the_cost(run, trial)]
        no_better = [trial for trial in trials.unhelpful if trial not in by_heart]
        if no_better:
            yield say(f"In short trials, it did not do clearly better with {listed(no_better)}.")
        if by_heart:
            yield say(
                f"With {listed(by_heart)}, it fits the training examples better but the test ones worse."
            )
    if trials.none_made:
        yield say("No other settings could be tried in a short time, so there is no advice.", style="quiet")


def advice_figures(run: Trained, trials: Trials) -> list[dict[str, Any]]:
    """The same advice, for a program."""
    return [
        {
            "change": trial.words,
            "command": command(run, trial),
            "loss": trial.score.loss,
            "accuracy": trial.score.accuracy,
            "test_loss": trial.test and trial.test.loss,
            "test_accuracy": trial.test and trial.test.accuracy,
        }
        for trial in trials.helpful[:MOST_SHOWN]
    ]

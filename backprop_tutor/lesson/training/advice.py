"""Advice: a trial that helped, as a command with its result."""

from collections.abc import Iterator
from typing import Any

from ...document import Block, Code, say
from ...errors import either
from ...notation.digits import percent, show
from .scored_run import Trained
from .trials import Trial, Trials, lowers_the_cost

MOST_SHOWN = 2


def command(run: Trained, trial: Trial) -> str:
    return run.session.command("train", set=trial.options.set)


def result_in_words(run: Trained, trial: Trial) -> str:
    score, test, digits = trial.score, trial.test, run.session.digits
    words = f"With {trial.words}, the cost reaches ${show(score.loss, digits)}$"
    if score.accuracy is not None:
        words += f", at an accuracy of {percent(score.accuracy)}"
    if test:
        words += f". On the test examples it is ${show(test.loss, digits)}$"
    if test and test.accuracy is not None:
        words += f", at {percent(test.accuracy)}"
    return f"{words}:"


def what_was_tried(run: Trained, trials: Trials) -> Iterator[Block]:
    by_heart = dict.fromkeys(trial.words for trial in trials.unhelpful if lowers_the_cost(run, trial))
    no_better = dict.fromkeys(trial.words for trial in trials.unhelpful if trial.words not in by_heart)
    untried = dict.fromkeys(words for words in trials.untried if words not in by_heart | no_better)
    if no_better:
        yield say(f"In short trials, it did not do clearly better with {either(no_better)}.")
    if by_heart:
        yield say(f"With {either(by_heart)}, it fits the training examples better but the test ones worse.")
    if untried:
        yield say(f"There was no time for a trial of {either(untried)}.", style="quiet")


def advice(run: Trained, trials: Trials) -> Iterator[Block]:
    for trial in trials.helpful[:MOST_SHOWN]:
        yield say(result_in_words(run, trial))
        yield Code(command(run, trial))
    if not trials.helpful:
        yield from what_was_tried(run, trials)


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

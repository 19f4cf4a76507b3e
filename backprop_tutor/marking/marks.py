"""One piece of work, marked: numbers or code."""

import shlex
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from ..document import Block
from ..errors import TutorError
from ..formulas.values import standard_name
from ..lesson.view import Options, View
from ..scenario.fields import items, pick, scalar
from . import feedback
from .answers import Sheet, read_answers
from .judging import Judgement


class Mark(NamedTuple):
    passed: bool
    first_wrong: str | None
    mistakes: Sequence[str]
    neighbours: Sequence[str]
    earned: int
    out_of: int
    answers: Callable[[], list[dict[str, Any]]]
    blocks: Callable[[], Iterable[Block]]
    sentence: Callable[[], str]
    is_blank: bool = False

    @property
    def score(self) -> float:
        return self.earned / self.out_of

    def fields(self) -> dict[str, Any]:
        names = ("passed", "first_wrong", "mistakes", "score", "answers")
        right_for = [words.replace("`", "") for words in self.neighbours]
        return {name: getattr(self, name) for name in names} | {
            "right_for": right_for,
            "feedback": self.sentence,
        }


def sheet_options(sheet: Sheet, options: Options, own_scenario: bool = False) -> Options:
    """The options that a sheet states, where the command line does not.

    `set` can change the whole exercise, so it counts only where the sheet chooses the scenario too.
    """
    header = sheet.header
    own = {
        key: header.text(key)
        for key in ("notation", "example", "variant", "after")
        if key in header and getattr(options, key) is None
    }
    settings = [scalar(node, str) for node in items(header["set"])] if "set" in header else []
    for setting in () if own_scenario else settings:
        if setting.replace(" ", "") not in (given.replace(" ", "") for given in options.set):
            raise header["set"].error(
                "This changes the scenario that the work is to be marked by. If that is meant, add "
                f"--set {shlex.quote(setting)}."
            )
    return options._replace(**own, set=list(dict.fromkeys([*settings, *options.set])))


def other_examples(v: View, sheet: Sheet) -> list[str]:
    """Work that is right, but on another example than the one in focus."""
    found = []
    for example in set(range(v.m)) - {v.focus} if v.m <= 16 else ():
        other = v.seen(example=example + 1)
        with suppress(TutorError):  # the sheet may state the inputs of its own example
            if Judgement(other, read_answers(other, sheet), explain=False).passed:
                found.append(f"`example: {example + 1}`")
    return found


def mark_sheet(v: View, sheet: Sheet) -> Mark:
    v = v.without_mistake()  # a lesson's planted mistake is no standard to mark by
    j = Judgement(v, read_answers(v, sheet))
    if j.first_wrong and not j.explanations and (others := other_examples(v, sheet)):
        j.neighbours, j.slips = j.neighbours + others, {}
    first = j.first_wrong and standard_name(feedback.handed_in_as(j, j.first_wrong))
    return Mark(
        j.passed,
        first,
        j.mistakes,
        j.neighbours,
        *j.points,
        answers=partial(feedback.answer_figures, j),
        blocks=partial(feedback.feedback_step, j),
        sentence=partial(feedback.in_a_sentence, j),
        is_blank=not j.fit.answers,
    )


def mark_code(
    v: View,
    code: Path | Any,
    function: str | None = None,
    style: str | None = None,
    timeout: float | None = None,
) -> Mark:
    from . import code_feedback
    from .code import SECONDS, CodeJudgement
    from .styles import STYLES

    if timeout is not None and not 0 < timeout <= 3600:
        raise TutorError("The time limit must be from 0 to 3,600 seconds.")
    j = CodeJudgement(
        v.without_mistake(),
        code,
        function,
        style and pick(style, STYLES, "style"),
        timeout or SECONDS,
    )
    worst = {} if j.problem else j.worst
    answers = [
        {
            "name": standard_name(ref),
            "given": o.given,
            "expected": o.expected,
            "verdict": "correct" if o.right else "mistake" if j.mistakes else "unexplained",
        }
        for ref, o in worst.items()
    ]
    first = next((standard_name(ref) for ref, o in worst.items() if not o.right), None)
    blocks, sentence = partial(code_feedback.code_step, j), partial(code_feedback.in_a_sentence, j)
    earned = sum(o.right for o in worst.values())
    return Mark(
        j.passed,
        first,
        [m.id for m in j.mistakes],
        j.neighbours,
        earned,
        len(worst) or 1,
        lambda: answers,
        blocks,
        sentence,
    )

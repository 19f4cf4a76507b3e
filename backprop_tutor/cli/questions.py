"""The quiz at the terminal: a value at a time, then a hint, then the worked line."""

import sys
from collections.abc import Iterable

from ..document import Block, literal, note, say
from ..errors import TutorError, either
from ..formulas.digits import count
from ..formulas.expressions import Ref
from ..formulas.printing import Span
from ..lesson.overview import preface
from ..lesson.view import View
from ..marking import exercise, feedback
from ..marking.answers import from_arrays, read_answers
from ..marking.doubts import is_sure
from ..marking.judging import Judgement, position_of
from ..render.terminal import plain
from ..scenario.numbers import read_typed
from .output import Printer

PASSING = ("correct", "rounding", "convention", "too-coarse")


class Quiz:
    def __init__(self, v: View, why: str) -> None:
        self.v, self.why, self.printer = v, why, Printer()
        self.layout = self.printer.layout
        self.accepted: dict[Ref, str] = {}  # they show how this learner rounds, and by which conventions
        self.told: set[str] = set()
        self.stopped = False

    def show(self, *blocks: Block) -> None:
        self.printer.show(self.layout.lines(blocks)[1:])

    def read(self, prompt: Iterable[Span]) -> str:
        try:
            typed = input(f"{plain(self.layout.spell(prompt))} ").strip()
        except (EOFError, KeyboardInterrupt, UnicodeError):
            typed = "q"
            print()
        else:
            if not sys.stdin.isatty():
                print(plain(self.layout.spell([literal(typed)])))
        self.stopped = typed.lower() in ("q", "quit")
        return typed

    def judge(self, ref: Ref, typed: str) -> tuple[str, Judgement]:
        """All the earlier answers decide whether it is right. A mistake need not fit them: it may be new."""
        v, array = self.v, Ref(ref.kind, ref.layer)

        def beside(earlier: Iterable[Ref]) -> Judgement:
            sheet = {v.typed(r): self.accepted[r] for r in earlier} | {v.typed(ref): typed}
            return Judgement(v, read_answers(v, from_arrays(sheet, "answer")))

        def verdict_of(j: Judgement) -> str:
            key = next(key for key, given in j.fit.answers.items() if given.origin == array)
            return str(j.verdicts[key][position_of(v, ref)])

        j = beside(self.accepted)
        if not j.fit.misses:
            return verdict_of(j), j
        forward = [r for r in self.accepted if r.kind in ("z", "a") and Ref(r.kind, r.layer) != array]
        alone = beside(forward)
        if verdict_of(alone) == "correct":  # so the learner has given up an earlier convention
            self.accepted = {r: self.accepted[r] for r in forward}
            return "correct", alone
        return "mistake", j if j.mistakes or j.neighbours else alone

    def respond(self, ref: Ref, typed: str) -> bool | None:
        """Say whether it is right. None where it should be typed again, at no cost."""
        try:
            value, unit, _ = read_typed(typed, "decimal")
            verdict, j = self.judge(ref, typed)
        except TutorError as error:
            self.show(say(literal(str(error))))
            return None
        if verdict not in PASSING:
            right_for = f" That is right for {either(j.neighbours)}." if j.neighbours else ""
            self.show(say(f"Not quite.{right_for}", style="warning"))
            verb = "It matches " if is_sure(j) else "It may be "
            for m in j.named[:3]:
                self.show(note(verb, Span(m.id, "strong"), f": {m.story} {m.hint}"))
            return False
        if (verdict == "too-coarse" or unit > 0.05) and abs(
            abs(value) - abs(self.v.values[ref])
        ) > 10.0**-self.v.digits:
            self.show(say("That has too few digits to tell. Please give more."))
            return None
        self.accepted[ref] = typed
        conventions = [words for words in feedback.conventions(j) if words not in self.told]
        self.told.update(conventions)
        self.show(say("Right.", style="good"), *map(note, conventions))
        return True

    def ask(self, ref: Ref, place: str) -> float:
        """1 for a right answer, ½ after a hint, and 0 once the worked line has been shown."""
        worked = exercise.worked_from_asked(self.v, ref)
        hint, answer = worked._replace(sides=worked.sides[:1], label="Hint"), worked._replace(label="Answer")
        for points, help in ((1, hint), (0.5, answer)):
            right = None
            while right is None:
                typed = self.read([Span(f"{place}  "), exercise.label(self.v, ref), Span(" =")])
                if self.stopped:
                    return 0
                right = typed not in ("", "?") and self.respond(ref, typed)
            if right:
                return points
            self.show(help)
        return 0

    def run(self) -> None:
        v, asked, points = self.v, exercise.asked(self.v), []
        keys = say("Press Enter for a hint, again for the answer, or q to stop.", style="quiet")
        self.show(*preface(v, self.why), *exercise.givens(v), exercise.instructions(v), keys)
        for k, ref in enumerate(asked, 1):
            print()
            points.append(self.ask(ref, f"[{k}/{len(asked)}]"))
            if self.stopped:
                break
        print()
        tried = f"; you stopped after {count(len(points) - 1, 'question')}" if self.stopped else ""
        self.show(
            say(
                f"Score: {sum(points):g} of {len(asked)}{tried}. A right answer after a hint counts ½.",
                style="good",
            )
        )

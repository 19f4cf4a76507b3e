"""A judgement, told to the learner."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import log10
from typing import Any

import numpy as np

from ..document import Block, Code, Worked, note, say, table
from ..errors import either
from ..formulas.definitions import definition, is_given
from ..formulas.digits import count, show
from ..formulas.expressions import Ref, refs
from ..formulas.kinds import KINDS, entries, in_order
from ..formulas.printing import Span
from ..formulas.values import standard_name
from ..lesson.topics import side_by_side
from ..lesson.view import View
from .doubts import doubts, is_sure
from .exercise import worked_from_asked
from .fit import Place
from .judging import Judgement

MOST_ROWS = 80
MEANINGS = {
    "rounding": "right, given rounded earlier values",
    "convention": "right, under another convention",
    "follows": "right, given your earlier wrong value, so not counted again",
    "too-coarse": "too few digits to tell; please give more",
    "unexplained": "wrong, and no known mistake gives it",
}


def places(j: Judgement, *verdicts: str) -> Iterator[Place]:
    for ref, verdict in j.verdicts.items():
        yield from (
            (ref, tuple(at))
            for at in np.argwhere(np.isin(verdict, verdicts) if verdicts else verdict != "").tolist()
        )


def handed_in_as(j: Judgement, place: Place) -> Ref:
    return j.entry(place).of(j.fit.answers[place[0]].origin.kind)


def decimals(j: Judgement, place: Place) -> int:
    """As many as were typed; for a fraction or a program's number, enough to show how far off it is."""
    (ref, at), given = place, j.fit.answers[place[0]]
    unit, gap = given.unit[at], abs(given.value[at] - j.v.values.array(ref)[at])
    if given.figures[at] >= 12:
        unit = gap / 100 if 10 * unit < gap < 1 else 1
    return min(max(round(-log10(unit or 1e-4)), j.v.digits), 12)


def typed_number(j: Judgement, place: Place) -> Span:
    ref, at = place
    value = j.v.symbols.sign(ref) * j.fit.answers[ref].typed[at]
    unit = j.fit.answers[ref].unit[at]
    is_typed = j.fit.answers[ref].figures[at] < 12
    as_typed = f"{value + 0:.{max(round(-log10(unit or 1)), 0)}f}".replace("-", "−")
    return Span(
        as_typed if 1e-12 < unit <= 1 and abs(value) < 1e7 and is_typed else show(value, decimals(j, place)),
        math=True,
    )


def answer_figures(j: Judgement) -> list[dict[str, Any]]:
    found = []
    for place in places(j):
        (ref, at), entry = place, handed_in_as(j, place)
        figures = {
            "given": j.fit.answers[ref].typed[at],
            "expected": j.v.values[entry],
            "verdict": j.verdicts[ref][at],
        }
        example = entry.example_or(j.v.focus)
        found.append(
            {
                "name": standard_name(entry),
                **figures,
                **({"example": example + 1} if KINDS[entry.kind].per_example else {}),
            }
        )
    return found


def verdict_table(j: Judgement) -> Iterator[Block]:
    tally = Counter(word for verdict in j.verdicts.values() for word in verdict.ravel().tolist() if word)
    shown = (
        list(places(j))
        if tally.total() <= MOST_ROWS
        else [p for p, _ in zip(places(j, "mistake", "unexplained"), range(8))]
    )
    several = any(isinstance(j.entry(place).example, int) for place in shown)
    rows = []
    for place in shown:
        entry, word = handed_in_as(j, place), j.verdicts[place[0]][place[1]]
        example = str(entry.example_or(j.v.focus) + 1) if KINDS[entry.kind].per_example else ""
        mark = Span(f"✗ {word}", "warning") if word in ("mistake", "unexplained") else Span(word)
        rows.append(
            [
                j.v.pen.symbol(entry),
                *([example] if several else []),
                typed_number(j, place),
                j.v.pen.number(entry, decimals(j, place)),
                mark,
            ]
        )
    if rows:
        yield table(
            ["value", *(["example"] if several else []), "yours", "the tutor's", "verdict"],
            rows,
            "The first wrong values" if tally.total() > MOST_ROWS else "",
        )
    parts = (
        f"{number:,} {word}" + (f" ({MEANINGS.get(word)})" if word in MEANINGS else "")
        for word, number in tally.items()
    )
    yield say(f"{count(tally.total(), 'answer')}: {'; '.join(parts)}.", style="quiet")


def telling_value(j: Judgement, rivals: Sequence[View]) -> Ref | None:
    """A value not yet handed in on which the candidates differ most widely."""
    best, most = None, 1
    for ref in in_order(j.v.network):
        for entry, _ in zip(entries(j.v.network, ref), range(8)):
            distinct = len({float(f"{rival.values[entry]:.2e}") for rival in rivals})
            if (
                ref not in j.fit.answers
                and distinct > most
                and not ref.kind.endswith(("_sum", "_example", "_change"))
            ):
                best, most = entry, distinct
    return best


def cause_of(wrong: View, right: View, ref: Ref) -> Ref:
    """Back from a value, through whichever of its inputs is furthest off, to where the mistake enters."""
    while ref.kind not in wrong.network.layers[ref.layer].definitions:
        inputs = refs(wrong.pen.expand(definition(wrong.pen.case, ref), batch=True))
        gaps = {r: abs(wrong.values[r] - right.values[r]) for r in inputs if not is_given(r)}
        if not any(gap > 0 for gap in gaps.values()):
            break
        ref = max(gaps, key=gaps.__getitem__)
    return ref


def lines(j: Judgement, place: Place) -> Iterator[Block]:
    """The learner's line beside the right one; first that of the value where the mistake enters."""
    entry, right = j.entry(place), j.v.seen(digits=decimals(j, place))
    if not j.explanations or (place in j.slips and j.explanations[0].slip):
        yield Worked(right.pen.symbol(entry), [(typed_number(j, place),)], label="yours")
        yield worked_from_asked(right, entry)._replace(label="right")
        return
    wrong = right.under(j.explanations[0].suspect.network)
    root = cause_of(wrong, right, entry)
    # The line is not "yours" if the match is loose, or if the rest of the sheet does not share the mistake.
    is_theirs = j.explanations[0].fit.answers and is_sure(j)
    labels = ("yours" if is_theirs else "wrong", "right")
    if (root.kind, root.layer) != (entry.kind, entry.layer):
        yield from side_by_side(wrong, right, root, labels)
        yield say("That leads to:")
    yield from side_by_side(wrong, right, entry, labels)


def diagnosis(j: Judgement, place: Place) -> Iterator[Block]:
    v, entry = j.v, handed_in_as(j, place)
    if j.neighbours:
        yield note(
            f"These numbers are right for {either(j.neighbours)}. If your book works that way, change "
            "the scenario to match."
        )
    whose = f" of example {entry.example + 1}" if isinstance(entry.example, int) else ""
    yield say(
        "The first wrong value is ",
        v.pen.symbol(entry),
        f"{whose}, where you have ",
        typed_number(j, place),
        ".",
        style="warning",
    )
    yield from lines(j, place)
    rivals = {e.suspect.mistake.id: e.fit.v for e in j.explanations[::-1]}
    if len(rivals) > 1:
        telling = telling_value(j, list(rivals.values()))
        apart = f" Hand in `{v.typed(telling)}` to tell them apart." if telling else ""
        yield say(f"{len(rivals)} mistakes would give these numbers; the lines above show the first.{apart}")
    later = {id: place for place, id in reversed(j.slips.items())}
    later |= {e.second.suspect.mistake.id: next(e.fit.places()) for e in j.explanations[::-1] if e.second}
    for m in j.named:
        where: list[str | Span] = [" in ", v.pen.symbol(j.entry(later[m.id]))] if m.id in later else []
        yield note(Span(m.id, "strong"), *where, f": {m.story} {m.hint}")
    yield from doubts(j, place)
    yield say("To see where the right value comes from:")
    example = entry.example + 1 if isinstance(entry.example, int) else v.options.example
    yield Code(
        v.command(
            "explain",
            v.typed(Ref(entry.kind, entry.layer, entry.index)),
            example=example,
            bug="none" if v.scenario.bug else None,
        )
    )


def conventions(j: Judgement) -> list[str]:
    return list(dict.fromkeys(words for given in j.fit.answers.values() for words in given.notes))


def why_not(j: Judgement) -> str:
    """For a sheet with nothing wrong that still does not pass."""
    if not j.fit.answers:
        return "There are no answers to check."
    if j.copies_the_weights:
        return (
            "The new weights are the old ones, as far as their digits go. Apply the update, and give "
            "more digits."
        )
    return "Zeros and unchanged weights alone show no work. Add other values, or give more digits."


def feedback_step(j: Judgement) -> Iterator[Block]:
    if j.fit.answers:
        yield from verdict_table(j)
    yield from (note(words, " That is a convention, not a mistake.") for words in conventions(j))
    if place := j.first_wrong:
        yield from diagnosis(j, place)
    else:
        yield (
            say("Passed: nothing here is wrong.", style="good")
            if j.passed
            else say(why_not(j), style="warning")
        )
    earned, asked = j.points
    yield say(f"Score: {earned:,} of the {count(asked, 'value')} that the exercise asks for.", style="quiet")


def in_a_sentence(j: Judgement) -> str:
    """The same for a cell of a spreadsheet."""
    if not (place := j.first_wrong):
        earned, asked = j.points
        left = asked - earned
        missing = (
            f", but {left:,} of the {asked:,} values asked for are missing or too coarse" if left else ""
        )
        return f"Nothing is wrong{missing}." if j.passed else why_not(j)
    entry = j.entry(place)
    words = [f"These numbers are right for {either(j.neighbours)}."] if j.neighbours else []
    words.append(
        f"The first wrong value is {j.v.typed(entry)}: {typed_number(j, place).text} should be "
        f"{j.v.pen.number(entry, decimals(j, place)).text}."
    )
    words += [f"{'' if is_sure(j) else 'Perhaps '}{m.id}: {m.story} {m.hint}" for m in j.named[:2]]
    return " ".join(words).replace("$", "").replace("`", "")

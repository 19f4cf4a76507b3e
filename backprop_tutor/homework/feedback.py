"""A judgement, told to the learner."""

from collections.abc import Iterator, Sequence
from itertools import islice

from ..document import Block, Worked, note, say
from ..errors import either
from ..graph.edits import Edit
from ..graph.expressions import Ref, refs
from ..graph.values import Values
from ..lesson.pen import Pen, side_by_side
from ..marking.method_fit import Place
from ..marking.verdicts import Judgement
from ..notation.digits import count
from ..notation.spans import Span
from .unnamed_errors import clues
from .verdict_table import decimals, handed_in_as, typed_number, verdict_table

ENTRIES_TRIED = 8  # of each array, in the search for one that tells mistakes apart
MOST_IN_A_SENTENCE = 2  # mistakes


def telling_value(judgement: Judgement, rivals: Sequence[Values]) -> Ref | None:
    """The value, not yet handed in, that parts these rivals into the most groups."""
    graph = judgement.graph
    best, most = None, 1
    for ref in graph.computed:
        if ref in judgement.fit.answers or graph[ref].kind in judgement.exercise.seldom_written:
            continue
        for entry in islice(graph.entries(ref), ENTRIES_TRIED):
            distinct = len({float(f"{rival[entry]:.2e}") for rival in rivals})
            if distinct > most:
                best, most = entry, distinct
    return best


def cause_of(wrong: Pen, right: Pen, suspect: Edit, ref: Ref) -> Ref:
    """The entry where the mistake enters, found by going back through whichever input is furthest off."""
    graph = wrong.values.graph
    while ref.whole not in suspect.enters:
        inputs = refs(wrong.expand(graph.formula(ref), batch=True))
        gaps = {one: abs(wrong.values[one] - right.values[one]) for one in inputs if not graph[one].is_given}
        if not any(gap > 0 for gap in gaps.values()):
            break
        ref = max(gaps, key=lambda one: gaps[one])
    return ref


def lines(judgement: Judgement, place: Place) -> Iterator[Block]:
    """The learner's line beside the right one; first that of the value where the mistake enters."""
    entry = judgement.entry(place)
    right = judgement.exercise.pen.with_digits(decimals(judgement, place))
    best = judgement.accounts[0] if judgement.accounts else None
    if not best or (best.slip and place in judgement.slips):
        yield Worked(right.symbol(entry), [(typed_number(judgement, place),)], label="yours")
        yield right.worked(entry, judgement.exercise.written_out)._replace(label="right")
        return
    wrong = right.with_values(right.values.edited(best.suspect))
    root = cause_of(wrong, right, best.suspect, entry)
    # The line is not "yours" if the match is loose, or if the rest of the sheet does not share the mistake.
    label = "yours" if best.fit.answers and judgement.is_sure else "wrong"
    if root.whole != entry.whole:
        yield from side_by_side(wrong, right, root, label)
        yield say("That leads to:")
    yield from side_by_side(wrong, right, entry, label)


def rivals_apart(judgement: Judgement) -> Iterator[Block]:
    """Where several mistakes fit, a sentence on how to tell which it is."""
    rivals = {account.suspect.mistake.id: account.fit.values for account in reversed(judgement.accounts)}
    if len(rivals) > 1:
        sentences = f"{len(rivals)} mistakes would give these numbers; the lines above show the first."
        telling = telling_value(judgement, list(rivals.values()))
        if telling:
            sentences += f" Hand in `{judgement.exercise.names.typed(telling)}` to tell them apart."
        yield say(sentences)


def named_mistakes(judgement: Judgement) -> Iterator[Block]:
    """A note on each mistake that fits. A slip or a second mistake comes with the value that it is in."""
    places = {id: place for place, id in reversed(judgement.slips.items())}
    for account in reversed(judgement.accounts):
        if account.second:
            places[account.second.suspect.mistake.id] = next(account.fit.places())
    for mistake in judgement.named:
        where: tuple[str | Span, ...] = ()
        if mistake.id in places:
            where = (" in ", judgement.exercise.pen.symbol(judgement.entry(places[mistake.id])))
        yield note(Span(mistake.id, "strong"), where, f": {mistake.story} {mistake.hint}")


def diagnosis(judgement: Judgement, place: Place) -> Iterator[Block]:
    exercise, entry = judgement.exercise, handed_in_as(judgement, place)
    if judgement.neighbours:
        yield note(
            f"These numbers are right for {either(judgement.neighbours)}. If your book works that way, "
            "change the scenario to match."
        )
    of_example = f" of example {entry.example + 1}" if isinstance(entry.example, int) else ""
    yield say(
        ("The first wrong value is ", exercise.pen.symbol(entry), of_example),
        (", where you have ", typed_number(judgement, place), "."),
        style="warning",
    )
    yield from lines(judgement, place)
    yield from rivals_apart(judgement)
    yield from named_mistakes(judgement)
    yield from clues(judgement, place)
    yield say("To see where the right value comes from:")
    yield exercise.pointer(entry)


def conventions(judgement: Judgement) -> list[str]:
    """A sentence for each convention that the answers were read by."""
    return list(dict.fromkeys(words for given in judgement.fit.answers.values() for words in given.notes))


def why_not(judgement: Judgement) -> str:
    """Why a sheet with nothing wrong still does not pass."""
    if not judgement.fit.answers:
        return "There are no answers to check."
    if judgement.copies_the_weights:
        return (
            "The new weights are the old ones, as far as their digits go. Apply the update, and give "
            "more digits."
        )
    return "Zeros and unchanged weights alone show no work. Add other values, or give more digits."


def feedback_step(judgement: Judgement) -> Iterator[Block]:
    if judgement.fit.answers:
        yield from verdict_table(judgement)
    for words in conventions(judgement):
        yield note(words, " That is a convention, not a mistake.")
    if judgement.first_wrong:
        yield from diagnosis(judgement, judgement.first_wrong)
    elif judgement.passed:
        yield say("Passed: nothing here is wrong.", style="good")
    else:
        yield say(why_not(judgement), style="warning")
    earned, asked = judgement.points
    yield say(f"Score: {earned:,} of the {count(asked, 'value')} that the exercise asks for.", style="quiet")


def without_errors(judgement: Judgement) -> str:
    earned, asked = judgement.points
    if not judgement.passed:
        return why_not(judgement)
    if earned < asked:
        left = asked - earned
        return f"Nothing is wrong, but {left:,} of the {asked:,} values asked for are missing or too coarse."
    return "Nothing is wrong."


def in_a_sentence(judgement: Judgement) -> str:
    """The feedback as plain text, for a cell of a spreadsheet."""
    place, pen = judgement.first_wrong, judgement.exercise.pen
    if not place:
        return without_errors(judgement)
    entry = judgement.entry(place)
    sentences = []
    if judgement.neighbours:
        sentences.append(f"These numbers are right for {either(judgement.neighbours)}.")
    sentences.append(
        f"The first wrong value is {pen.names.typed(entry)}: {typed_number(judgement, place).text} should be "
        f"{pen.number(entry, decimals(judgement, place)).text}."
    )
    for mistake in judgement.named[:MOST_IN_A_SENTENCE]:
        name = mistake.id if judgement.is_sure else f"Perhaps {mistake.id}"
        sentences.append(f"{name}: {mistake.story} {mistake.hint}")
    return pen.plain(" ".join(sentences))

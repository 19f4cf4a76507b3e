"""Each answer beside the right value and its verdict, as a table and as JSON."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from math import log10
from typing import Any

import numpy as np

from ..document import Block, say, table
from ..graph.expressions import Ref
from ..marking.answer_grids import FLOAT64_FIGURES
from ..marking.method_fit import Place
from ..marking.verdicts import WRONG, Judgement
from ..notation.digits import LARGE, count, show
from ..notation.names import standard_name
from ..notation.spans import Span, figure

MOST_ROWS, FIRST_WRONG = 80, 8  # a longer sheet shows only its first wrong answers
MOST_DECIMALS = 12
MEANINGS = {
    "rounding": "right, given rounded earlier values",
    "convention": "right, under another convention",
    "follows": "right, given your earlier wrong value, so not counted again",
    "too-coarse": "too few digits to tell; please give more",
    "unexplained": "wrong, and no known mistake gives it",
}


def places(judgement: Judgement, *wanted: str) -> Iterator[Place]:
    """Each answer that has one of these verdicts, or every answer."""
    for ref, verdicts in judgement.verdicts.items():
        chosen = np.isin(verdicts, wanted) if wanted else verdicts != ""
        for at in np.argwhere(chosen).tolist():
            yield ref, tuple(at)


def handed_in_as(judgement: Judgement, place: Place) -> Ref:
    """An answer's entry under the name that it came with, which a convention may have changed."""
    entry = judgement.entry(place)
    return judgement.fit.answers[place[0]].origin.placed(entry.index, entry.example)


def decimals(judgement: Judgement, place: Place) -> int:
    """As many as were typed; for a fraction or a program's number, enough to show how far off it is."""
    ref, at = place
    given, usual = judgement.fit.answers[ref], judgement.exercise.pen.digits
    unit = given.unit[at]
    if given.figures[at] >= FLOAT64_FIGURES:
        gap = abs(given.value[at] - judgement.values.array(ref)[at])
        unit = gap / 100 if 10 * unit < gap < 1 else 1
    return min(max(round(-log10(unit or 1e-4)), usual), MOST_DECIMALS)


def typed_number(judgement: Judgement, place: Place) -> Span:
    """An answer, digit for digit where a person typed it."""
    ref, at = place
    given = judgement.fit.answers[ref]
    value = judgement.exercise.names.sign(ref) * given.typed[at]
    unit = given.unit[at]
    if given.figures[at] < FLOAT64_FIGURES and 10.0**-MOST_DECIMALS < unit <= 1 and abs(value) < LARGE:
        digits = f"{value + 0:.{round(-log10(unit))}f}"  # + 0 drops the sign of −0
        return figure(digits.replace("-", "−"))
    return figure(show(value, decimals(judgement, place)))


def example_number(judgement: Judgement, entry: Ref) -> int | None:
    """The example that an entry belongs to, counted from 1; None for a value of the whole batch."""
    return entry.example_or(judgement.values.focus) + 1 if judgement.graph[entry].per_example else None


def answer_figures(judgement: Judgement) -> list[dict[str, Any]]:
    found = []
    for place in places(judgement):
        ref, at = place
        entry = handed_in_as(judgement, place)
        figures = {
            "name": standard_name(entry),
            "given": judgement.fit.answers[ref].typed[at],
            "expected": judgement.values[entry],
            "verdict": judgement.verdicts[ref][at],
        }
        if judgement.graph[entry].per_example:
            figures["example"] = example_number(judgement, entry)
        found.append(figures)
    return found


def row_for(judgement: Judgement, place: Place) -> dict[str, str | Span]:
    """An answer's cells, by the column's heading."""
    ref, at = place
    pen, entry, verdict = judgement.exercise.pen, handed_in_as(judgement, place), judgement.verdicts[ref][at]
    return {
        "value": pen.symbol(entry),
        "example": str(example_number(judgement, entry) or ""),
        "yours": typed_number(judgement, place),
        "the tutor's": pen.number(entry, decimals(judgement, place)),
        "verdict": Span(f"✗ {verdict}", "warning") if verdict in WRONG else Span(verdict),
    }


def verdict_table(judgement: Judgement) -> Iterator[Block]:
    tally = Counter(verdict for array in judgement.verdicts.values() for verdict in array.flat if verdict)
    if tally.total() <= MOST_ROWS:
        shown, caption = list(places(judgement)), ""
    else:
        shown, caption = list(islice(places(judgement, *WRONG), FIRST_WRONG)), "The first wrong values"
    rows = [row_for(judgement, place) for place in shown]
    if rows:
        has_several = any(isinstance(judgement.entry(place).example, int) for place in shown)
        headers = [header for header in rows[0] if has_several or header != "example"]
        yield table(headers, ([row[header] for header in headers] for row in rows), caption)

    parts = []
    for verdict, number in tally.items():
        meaning = f" ({MEANINGS[verdict]})" if verdict in MEANINGS else ""
        parts.append(f"{number:,} {verdict}{meaning}")
    yield say(f"{count(tally.total(), 'answer')}: {'; '.join(parts)}.", style="quiet")

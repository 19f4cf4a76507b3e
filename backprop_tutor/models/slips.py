"""Slips of the pen, each in one number."""

from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import NamedTuple


class Slip(NamedTuple):
    id: str
    story: str
    hint: str
    meant: Callable[[str], Iterable[float]]  # what the typed digits may have stood for
    moves_the_point: bool = False


def unswapped(text: str) -> Iterable[float]:
    places = [k for k, char in enumerate(text.partition("e")[0]) if char.isdigit()]
    for k, j in pairwise(places):
        yield float(text[:k] + text[j] + text[k + 1 : j] + text[k] + text[j + 1 :])


SLIPS = {
    slip.id: slip
    for slip in (
        Slip(
            "sign-slip",
            "The digits are right, but the sign is wrong.",
            "Count the negative factors, and check which way round you subtracted.",
            lambda text: [-float(text)],
        ),
        Slip(
            "decimal-slip",
            "A decimal point is in the wrong place, so a number is 10 or 100 times too large or too small.",
            "Estimate the size first, and count the zeros after the point.",
            lambda text: [float(text) * factor for factor in (10, 0.1, 100, 0.01)],
            moves_the_point=True,
        ),
        Slip(
            "swapped-digits",
            "Two neighbouring digits changed places.",
            "Read the number back from your calculator.",
            unswapped,
        ),
    )
}

"""The one error that users see, and the phrases that its messages are made of."""

import re
from collections.abc import Iterable


class TutorError(ValueError):
    """Bad input. The message gives the cause and the fix."""


def either(words: Iterable[str], joint: str = "or") -> str:
    """'a, b or c'."""
    *first, last = words
    return f"{', '.join(first)} {joint} {last}" if first else last


def listed(items: Iterable[object]) -> str:
    """Each on an indented line of its own."""
    return "\n".join(f"    {item}" for item in items)


def nearest(word: str, choices: Iterable[str]) -> str:
    """The choice that the word may be a misspelling of; empty if there is none."""
    from difflib import get_close_matches

    matches = get_close_matches(word[:60], list(choices), n=1)
    return matches[0] if matches else ""


def suggest(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest choice, or else all of them."""
    choices = list(choices)
    meant = nearest(word, choices)
    return f"Did you mean {meant}?" if meant else f"Choose from {either(choices)}."


def quoted(text: str) -> str:
    """A user's text, short enough for a message."""
    return f"'{text}'" if len(text) <= 60 else f"'{text[:57]}...'"


def printable(text: str) -> str:
    """Show control characters as escapes, so that a user's text cannot steer a terminal."""
    controls = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
    return re.sub(controls, lambda m: m[0].encode("unicode_escape").decode(), text.replace("\t", " "))

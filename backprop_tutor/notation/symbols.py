"""Mathematics with its structure kept: symbols with a base and scripts, and derivatives of symbols.

The three print_*.py files turn it into text. No text that they give is ever parsed back.
"""

from collections.abc import Mapping
from typing import NamedTuple


class Symbol(NamedTuple):
    """Such as W⁽²⁾₁₂, netⱼ or β₁."""

    base: str
    superscript: str = ""  # a part of the name, such as "(2)"
    indices: tuple[str, ...] = ()  # a subscript that picks an entry
    label: str = ""  # a subscript that is a part of the name, such as the 1 of β₁
    power: str = ""  # such as "2", or "T" for the transpose
    role: str = ""  # its colour
    is_standard: bool = False  # it is in the standard letters, for which a notation may have others


class Derivative(NamedTuple):
    """∂top/∂bottom."""

    top: Symbol
    bottom: Symbol


Atom = Symbol | Derivative | str  # a string holds signs, numbers and words
Maths = tuple[Atom, ...]
Letters = Mapping[str, str]  # a notation's own base for each standard one that it changes


def in_letters(atom: Atom, letters: Letters) -> Atom:
    """The atom in a notation's letters."""

    def changed(symbol: Symbol) -> Symbol:
        if symbol.is_standard and symbol.base in letters:
            return symbol._replace(base=letters[symbol.base], is_standard=False)
        return symbol

    if isinstance(atom, Derivative):
        return Derivative(changed(atom.top), changed(atom.bottom))
    return changed(atom) if isinstance(atom, Symbol) else atom


def role_of(atom: Atom) -> str:
    """The colour of an atom. The loss's derivative for a parameter is a gradient, and for a unit an error."""
    if isinstance(atom, Symbol):
        return atom.role
    if isinstance(atom, Derivative) and atom.top.role == "":
        colours = {"weight": "gradient", "bias": "gradient", "z": "delta", "activation": "delta"}
        return colours.get(atom.bottom.role, "")
    return ""

"""The symbol of each kind of value, put together from a notation's few templates."""

from collections.abc import Callable
from functools import cache

from ...notation.markup import Template, fill
from ...notation.symbols import Maths, Symbol
from .notations import Notation
from .value_kinds import AFTERWARDS, FAMILIES, KINDS

Filled = Callable[[str, str], Symbol]  # from a template's key and a role, the template with its slots filled
read_template = cache(Template)


def template(notation: Notation, key: str) -> Template:
    return read_template(notation.symbols[key])


def in_family(kind: str, symbol: Filled, is_threshold: bool) -> Maths:
    """A parameter's value written around the parameter's own symbol, such as ∂J/∂W."""
    parameter = KINDS[kind].parameter
    own = symbol("threshold" if is_threshold else parameter, KINDS[parameter].role)
    slots = {"p": (own,), "E": (symbol("losses", ""),), "J": (symbol("loss", ""),)}
    return fill(FAMILIES[KINDS[kind].family].written, slots)


def compose(notation: Notation, kind: str, symbol: Filled, f: str, is_threshold: bool = False) -> Maths:
    """The symbol for this kind of value, where `f` is the letter of the activation function."""
    if kind in AFTERWARDS:
        return ("new ", *compose(notation, AFTERWARDS[kind], symbol, f))
    if kind in notation.symbols and not is_threshold:
        return (symbol(kind, KINDS[kind].role),)
    if kind == "slope":
        return (f"{f}′(", symbol("z", "z"), ")")
    if kind == "da":
        return fill("∂{E}/∂{a}", {"E": (symbol("losses", ""),), "a": (symbol("a", "activation"),)})
    return in_family(kind, symbol, is_threshold)

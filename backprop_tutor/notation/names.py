"""The names of a Graph's quantities: how each is shown, typed and read back."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import cached_property
from types import MappingProxyType
from typing import NamedTuple

from ..errors import TutorError, quoted, suggest
from ..graph.expressions import Expr, Ref
from ..graph.graph import Graph
from .markup import read_formula
from .print_ascii import text_in_ascii, to_ascii
from .spans import Span, symbol_span
from .symbols import Letters, Maths, Symbol

LONGEST_NAME = 200  # characters that are read


class Name(NamedTuple):
    """What a name stands for: an entry or a whole array. Ng's matrices are two: column 0, and the rest."""

    parts: tuple[Ref, ...]
    sign: int = 1  # the typed value is this times the value inside

    @property
    def ref(self) -> Ref:
        return self.parts[-1]


def bracketed(numbers: list[int]) -> str:
    """Such as [1,2], or nothing for no numbers."""
    return f"[{','.join(map(str, numbers))}]" if numbers else ""


def standard_name(ref: Ref) -> str:
    """The name in JSON and Python, whatever the notation: such as dW2_example or delta1[2]."""
    return ref.name + bracketed([i + 1 for i in ref.position])


def as_typed(text: str) -> str:
    """A name in ASCII with no spaces, so that one pasted from a screen equals one that was typed."""
    return re.sub(r"\s|\^", "", text_in_ascii(text[:LONGEST_NAME])).replace("][", ",")


class Names(ABC):
    """One notation, applied to one Graph."""

    letters: Letters = MappingProxyType({})  # in place of the standard ones
    inline: tuple[str, ...] = ()  # kinds of quantity that get no line of their own

    @abstractmethod
    def symbol(self, ref: Ref) -> Span:
        """Such as δ⁽¹⁾₂."""

    @abstractmethod
    def read(self, text: str) -> Name:
        """What a typed or pasted name stands for. Raises TutorError, with the cause, if nothing."""

    def typed(self, ref: Ref) -> str:
        """The name to type."""
        return standard_name(ref)

    def sign(self, ref: Ref) -> int:
        """1, or −1 where the value shown is the opposite of the value inside."""
        return 1

    def arranged(self, formula: Expr) -> Expr:
        """The formula with the order of terms, and the names of functions, that this notation likes."""
        return formula


class PlainNames(Names):
    """Each quantity under its own name, or under the symbol that `written` gives it, such as "∂f/∂x"."""

    def __init__(self, graph: Graph, written: Mapping[str, str] = {}) -> None:
        self.graph = graph
        self.written = written

    def symbol(self, ref: Ref) -> Span:
        atoms: Maths = (
            read_formula(self.written[ref.name]) if ref.name in self.written else (Symbol(ref.name),)
        )
        indices = tuple(i if isinstance(i, str) else str(i + 1) for i in ref.index)
        if indices:
            atoms = (*atoms, Symbol("", indices=indices))
        return symbol_span(atoms, self.graph[ref].role)

    @cached_property
    def spellings(self) -> dict[str, Ref]:
        """Every array and entry, under each way in which it is printed."""
        found = {}
        for quantity in self.graph.quantities.values():
            for ref in (quantity.ref, *quantity.entries()):
                symbol = self.symbol(ref)
                for text in (symbol.text, to_ascii(symbol.atoms), self.typed(ref)):
                    found[as_typed(text)] = ref
        return found

    def read(self, text: str) -> Name:
        if as_typed(text) not in self.spellings:
            raise TutorError(f"{quoted(text)} names no value here. {suggest(text, self.graph.quantities)}")
        return Name((self.spellings[as_typed(text)],))

"""One notation, applied to one network: the symbol of each value, and the name to type for it."""

from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import accumulate

from ...engine.network import Network
from ...graph.expressions import Call, Expr, Index, Op, Ref, with_children
from ...notation.names import Name, Names, bracketed, standard_name
from ...notation.spans import Span, symbol_span
from ...notation.symbols import Maths, Symbol
from .notations import NOTATIONS, STANDARD, Notation
from .symbols import compose, template
from .value_kinds import FAMILIES, KINDS, LayerRef, in_every_layer, in_layers, with_number

# A notation's letter for one of these is used in sentences and rules too.
IN_SENTENCES = ("z", "a", "delta", "y", "losses", "loss", "rate")


class LayerNames(Names):
    def __init__(self, notation: Notation, network: Network) -> None:
        self.notation = notation
        self.network = network
        self.inline = notation.inline
        self.numbers_units = "unit" in template(notation, "z").slots
        bases = {template(STANDARD, key).base: template(notation, key).base for key in IN_SENTENCES}
        self.letters = {standard: own for standard, own in bases.items() if own != standard}
        self._symbols: dict[Ref, Span] = {}
        self._read: dict[str, Name] = {}

    def layer(self, l: int) -> int:
        """Layer l's number, as the notation counts."""
        return l + self.notation.first_layer

    def layer_number(self, kind: str, l: int) -> int:
        """The number in a symbol. Where the input is layer 1, weights go by the layer that they leave."""
        return l if KINDS[kind].parameter else self.layer(l)

    @cached_property
    def units_before(self) -> list[int]:
        """For each layer, the number of units in the layers before it."""
        return [0, *accumulate(self.network.sizes)]

    def unit(self, l: int, i: int) -> int:
        """The number of unit i of layer l, as the notation counts."""
        return self.units_before[l] + i + 1 if self.numbers_units else i + 1

    def f(self, l: int) -> str:
        """The letter for layer l's activation function."""
        return self.notation.g or self.network.f[l].symbol

    def layer_words(self, l: int) -> str:
        """Such as 'layer 2, the output layer'."""
        n = self.network.n
        if l == 0:
            place = "the input layer"
        elif l == n:
            place = "the output layer"
        elif n == 2:
            place = "the hidden layer"
        else:
            place = f"hidden layer {l} of {n - 1}"
        return f"layer {self.layer(l)}, {place}"

    def is_threshold(self, ref: LayerRef) -> bool:
        """Whether it belongs to a bias that is shown as a threshold, θ = −b."""
        if ref.parameter != "b" or "threshold" not in self.notation.symbols:
            return False
        return self.network.layers[ref.layer].thresholds

    def sign(self, ref: Ref) -> int:
        ref = as_parameter(in_layers(ref))
        if self.is_threshold(ref):
            is_square = FAMILIES[ref.family].memory == "s"
            return 1 if is_square else -1
        return self.notation.delta_sign if ref.kind == "delta" else 1

    def slots(self, ref: LayerRef) -> dict[str, Index]:
        """What goes in each slot of a template. A whole array has none but its layer's number."""

        def counted(l: int, i: Index) -> Index:
            return self.unit(l, i) if isinstance(i, int) else i

        slots: dict[str, Index] = {"layer": self.layer_number(ref.kind, ref.layer)}
        if ref.index:
            row = ref.index[0]
            slots["i"] = row + 1 if isinstance(row, int) else row
            slots["unit"] = slots["to"] = counted(ref.layer, row)
            slots["from"] = counted(ref.layer - 1, ref.index[-1])
        elif self.numbers_units:  # there are no layers to name, so any unit stands for them all
            slots |= {"unit": "j", "to": "j", "from": "i"}
        elif self.notation.bias_column and ref.parameter == "b":  # column 0 of any row
            slots["i"] = "i"
        return slots

    def atoms(self, ref: LayerRef) -> Maths:
        """An entry's or an array's symbol, to go in a formula."""
        slots = self.slots(ref)

        def symbol(key: str, role: str) -> Symbol:
            return template(self.notation, key).symbol(slots, role)

        if ref.layer == 0:
            return (symbol("x", "activation"),)
        return compose(self.notation, ref.kind, symbol, self.f(ref.layer), self.is_threshold(ref))

    def symbol(self, ref: Ref) -> Span:
        if ref not in self._symbols:
            shown = as_parameter(in_layers(ref))
            self._symbols[ref] = symbol_span(self.atoms(shown), KINDS[shown.kind].role)
        return self._symbols[ref]

    def arranged(self, formula: Expr) -> Expr:
        if self.notation.bias_column and is_plus_bias(formula):  # column 0 comes first
            assert isinstance(formula, Op)
            formula = formula.right + formula.left
        return self.with_g(formula) if self.notation.g else formula

    def with_g(self, formula: Expr) -> Expr:
        """The formula with the notation's one letter for every activation."""
        formula = with_children(formula, self.with_g)
        if isinstance(formula, Call) and formula.is_activation:
            return replace(formula, symbol=self.notation.g)
        return formula

    def unit_numbers(self, entry: LayerRef) -> list[int]:
        """The units that an entry's symbol names, in the symbol's order."""
        slots = self.slots(entry)
        order = template(self.notation, "W").slots if entry.parameter == "W" else ["unit"]
        return [int(slots[name]) for name in order]

    def typed(self, ref: Ref) -> str:
        ref = in_layers(ref)
        places = [i + 1 for i in ref.position]
        if KINDS[ref.kind].per_example and isinstance(ref.example, int):
            return self.typed(ref.whole) + bracketed([ref.example + 1, *places])
        stem = self.notation.typed.get(ref.kind, ref.kind)
        if self.numbers_units and ref.index and ref.layer:
            if ref.parameter:
                word = "theta" if self.is_threshold(ref) else ref.parameter.lower()
                stem = ref.family.format(word)
            return stem + bracketed(self.unit_numbers(ref))
        if self.notation.bias_column and ref.parameter == "b" and ref.index:
            matrix = self.notation.typed.get(ref.family.format("W"))
            if matrix:
                return with_number(matrix, ref.layer) + bracketed([*places, 0])
        if self.layer(ref.layer) == 0:
            return standard_name(ref)
        if in_every_layer(ref.kind):
            stem = with_number(stem, self.layer_number(ref.kind, ref.layer))
        return stem + bracketed(places)

    def read(self, text: str) -> Name:
        from .typed_names import read_name

        if text not in self._read:
            self._read[text] = read_name(self, text)
        return self._read[text]


def is_plus_bias(formula: Expr) -> bool:
    if not isinstance(formula, Op) or formula.symbol != "+":
        return False
    return isinstance(formula.right, LayerRef) and formula.right.kind in ("b", "b_new")


def as_parameter(ref: LayerRef) -> LayerRef:
    """An entry of Θ = [b | W] as the bias or the weight that it is. Any other Ref stays as it is."""
    if ref.kind != "Theta":
        return ref
    row, column = ref.index
    if column == 0:
        return LayerRef("b", ref.layer, (row,))
    return LayerRef("W", ref.layer, (row, int(column) - 1))


@lru_cache(maxsize=16)
def names_for(notation: str, network: Network) -> LayerNames:
    """The LayerNames for the two. They are kept, so that a class's sheets share what has been looked up."""
    return LayerNames(NOTATIONS[notation], network)

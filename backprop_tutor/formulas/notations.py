"""Notations: the spellings, layer numbers and signs of each textbook. The numbers inside never change."""

from collections.abc import Mapping
from typing import NamedTuple

from ..engine.network import Network
from .expressions import Index, Ref
from .kinds import AFTERWARDS, FAMILIES, KINDS
from .spelling import subscript, superscript


class Notation(NamedTuple):
    name: str
    # In a symbol, {l} is the layer of a unit and {w} that of a weight; {i}, {ij} and {i0} are places in the
    # layer; {u} is a unit's number in the whole network, and {vu} a pair of them, from and to.
    symbols: Mapping[str, str]
    rules: Mapping[str, str]
    conventions: str
    first_layer: int = 0  # the input layer's number
    g: str = ""  # one letter for every activation
    bias_column: bool = False  # biases are column 0 of the weight matrix
    delta_sign: int = 1
    inline: tuple[str, ...] = ("dW_sum", "db_sum")  # kinds that get no line of their own
    parameter: str = "θ"  # any weight or bias
    typed: Mapping[str, str] = {}  # names to type, where they differ from the standard ones


OPERATIONS = "In a rule, $⊙$ multiplies entry by entry, and a raised T is the transpose."
STANDARD = Notation(
    "standard",
    symbols={
        "x": "x{i}",
        "y": "y{i}",
        "z": "z{l}{i}",
        "a": "a{l}{i}",
        "W": "W{w}{ij}",
        "b": "b{w}{i}",
        "slope": "{f}′(z{l}{i})",
        "da": "∂E/∂a{l}{i}",
        "delta": "δ{l}{i}",
        "losses": "E",
        "penalty": "penalty",
        "loss": "J",
    },
    rules={
        "z": "{z} = {W} {below}{plus_b}",
        "a": "{a} = {f}({z})",
        "output": "{delta} = {da} ⊙ {slope}",
        "softmax": "{delta} = (diag(ŷ) − ŷ ŷᵀ) {da}",
        "cancelled": "{delta} = {cancellation} = ŷ − y",
        "hidden": "{delta} = ({W_above}ᵀ {delta_above}) ⊙ {slope}",
        "dW_example": "∂E/∂{W} = {delta} {below}ᵀ",
        "db_example": "∂E/∂{b} = {sum}{delta}",
        "dW": "∂J/∂{W} = {mean}Σ ∂E/∂{W}{decay}",
        "db": "∂J/∂{b} = {mean}Σ ∂E/∂{b}",
        "W_new": "{W} ← {W} − η · ∂J/∂{W}",
        "b_new": "{b} ← {b} − η · ∂J/∂{b}",
    },
    conventions="$W⁽ˡ⁾ᵢⱼ$ joins unit $j$ of the layer before to unit $i$ of layer $l$, and $δ = ∂E/∂z$. "
    + OPERATIONS,
)
NG = Notation(
    "ng",
    symbols={
        **STANDARD.symbols,
        "x": "a{l}{i}",
        "W": "Θ{w}{ij}",
        "b": "Θ{w}{i0}",
        "dW_sum": "Δ{w}{ij}",
        "db_sum": "Δ{w}{i0}",
        "dW": "D{w}{ij}",
        "db": "D{w}{i0}",
    },
    rules={
        **STANDARD.rules,
        "z": "{z} = {W} {below}{a0}",
        "hidden": "{delta} = ({W_above}ᵀ {delta_above}) ⊙ {slope}{without_bias}",
        "dW_example": "∂E/∂{W} = {delta} {below}ᵀ{a0}",
        "db_example": "{shared}",
        "dW_sum": "{dW_sum} ← {dW_sum} + {delta} {below}ᵀ",
        "dW": "{dW}ᵢⱼ = {mean}{dW_sum}ᵢⱼ{decay_ij} for j ≠ 0",
        "db": "{dW}ᵢ₀ = {mean}{dW_sum}ᵢ₀",
        "W_new": "{W} ← {W} − η · {dW}",
        "b_new": "",
    },
    conventions="The input is layer 1. $Θ⁽ˡ⁾$ maps layer $l$ to layer $l + 1$, and its column 0 holds the "
    "biases, fed by $a₀ = 1$. The output is the hypothesis $h(x)$, also written $ŷ$. "
    "$δ$ is $∂E/∂z$, and $D$ is $∂J/∂Θ$. " + OPERATIONS,
    first_layer=1,
    g="g",
    bias_column=True,
    inline=(),
    typed={"W": "Theta", "W_new": "Theta_new", "dW_sum": "Delta", "dW": "D", "loss": "J"},
)
NUMBERED = Notation(
    "numbered",
    symbols={
        **STANDARD.symbols,
        "z": "z{u}",
        "a": "a{u}",
        "y": "y{u}",
        "W": "w{vu}",
        "b": "b{u}",
        "threshold": "θ{u}",
        "slope": "{f}′(z{u})",
        "da": "∂E/∂a{u}",
        "delta": "δ{u}",
    },
    rules={
        **STANDARD.rules,
        "z": "zⱼ = Σᵢ wᵢⱼ · aᵢ{plus_b}",
        "output": "δⱼ = −∂E/∂aⱼ · {slope}",
        "softmax": "δⱼ = −aⱼ · (∂E/∂aⱼ − Σₖ aₖ · ∂E/∂aₖ)",
        "cancelled": "δ = −{cancellation} = y − ŷ",
        "hidden": "δⱼ = (Σₖ wⱼₖ · δₖ) · {slope}",
        "dW_example": "∂E/∂wᵢⱼ = −δⱼ · aᵢ",
        "db_example": "∂E/∂{b} = {minus}{sum}δⱼ",
        "one_example": "wᵢⱼ ← wᵢⱼ + η · δⱼ · aᵢ",
    },
    conventions="Units are numbered across the whole network, inputs first. $wᵢⱼ$ goes from unit $i$ to unit "
    "$j$. Here $δ = −∂E/∂z$, so plain descent on one example adds $η · δⱼ · aᵢ$.",
    delta_sign=-1,
    parameter="w",  # θ is a threshold here
    inline=(*STANDARD.inline, "da"),
)
NOTATIONS = {notation.name: notation for notation in (STANDARD, NG, NUMBERED)}


class Symbols(NamedTuple):
    """One notation, applied to one network."""

    notation: Notation
    network: Network

    @property
    def numbers_units(self) -> bool:
        return "{u}" in self.notation.symbols["z"]

    def layer(self, l: int) -> int:
        return l + self.notation.first_layer

    def unit(self, l: int, i: int) -> int:
        return i + 1 + (sum(self.network.sizes[:l]) if self.numbers_units else 0)

    def f(self, l: int) -> str:
        return self.notation.g or self.network.layers[l].activation.symbol

    def is_threshold(self, ref: Ref) -> bool:
        known = KINDS[ref.kind].parameter == "b" and "threshold" in self.notation.symbols
        return known and self.network.layers[ref.layer].thresholds

    def sign(self, ref: Ref) -> int:
        """The value shown is this times the value inside."""
        if self.is_threshold(ref) and not ref.kind.startswith("s"):  # a square has no sign
            return -1
        return self.notation.delta_sign if ref.kind == "delta" else 1

    def template(self, ref: Ref) -> str:
        symbols, kind = self.notation.symbols, KINDS[ref.kind]
        if ref.layer == 0:
            return symbols["x"]
        if ref.kind in AFTERWARDS:
            return f"new {symbols[AFTERWARDS[ref.kind]]}"
        if self.is_threshold(ref):
            return FAMILIES[kind.family][0].format(symbols["threshold"])
        return symbols.get(ref.kind) or FAMILIES[kind.family][0].format(symbols[kind.parameter])

    def symbol(self, ref: Ref) -> str:
        """Such as δ⁽¹⁾₂."""
        if ref.kind == "Theta":
            return f"Θ⁽{superscript(ref.layer)}⁾{subscript(*ref.index)}"
        l, index = ref.layer, ref.index

        def unit(layer: int, i: Index) -> Index:
            return self.unit(layer, i) if isinstance(i, int) else i

        counted = [i + 1 if isinstance(i, int) else i for i in index]
        return self.template(ref).format(
            l=f"⁽{superscript(self.layer(l))}⁾",
            w=f"⁽{superscript(l)}⁾",
            i=subscript(*counted),
            ij=subscript(*counted),
            i0=subscript(*counted or "i", 0),
            u=subscript(unit(l, index[0]) if index else "j"),
            vu=subscript(unit(l - 1, index[1]), unit(l, index[0])) if len(index) == 2 else "ᵢⱼ",
            f=self.f(l) if l else "",
        )

    def layer_words(self, l: int) -> str:
        """Such as 'layer 2, the output layer'."""
        n = self.network.n
        place = "the hidden layer" if n == 2 else f"hidden layer {l} of {n - 1}"
        return f"layer {self.layer(l)}, " + {0: "the input layer", n: "the output layer"}.get(l, place)

"""Notations: the symbols, layer numbers and signs of each textbook. The numbers inside never change."""

from collections.abc import Mapping
from typing import NamedTuple


class Notation(NamedTuple):
    name: str
    # A template for each symbol. {layer} is the layer's number and {i} a unit's place in it; {unit} is its
    # number across the whole network. A weight has {to} and {from}, which count as the units do.
    symbols: Mapping[str, str]
    # Rules and conventions are written in the standard letters, and shown in the notation's own.
    # lesson/layered/rules.py fills the slots.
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
        "x": "x_{i}",
        "y": "y_{i}",
        "z": "z^({layer})_{i}",
        "a": "a^({layer})_{i}",
        "W": "W^({layer})_{to}{from}",
        "b": "b^({layer})_{i}",
        "delta": "δ^({layer})_{i}",
        "losses": "E",
        "penalty": "penalty",
        "loss": "J",
        "t": "t",
        "rate": "η",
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
        "x": "a^({layer})_{i}",
        "W": "Θ^({layer})_{to}{from}",
        "b": "Θ^({layer})_{i}0",
        "dW_sum": "Δ^({layer})_{to}{from}",
        "db_sum": "Δ^({layer})_{i}0",
        "dW": "D^({layer})_{to}{from}",
        "db": "D^({layer})_{i}0",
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
        "z": "z_{unit}",
        "a": "a_{unit}",
        "y": "y_{unit}",
        "W": "w_{from}{to}",
        "b": "b_{unit}",
        "threshold": "θ_{unit}",
        "delta": "δ_{unit}",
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

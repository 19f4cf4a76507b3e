"""The rules that head each step, in the notation in force."""

from collections.abc import Callable
from types import SimpleNamespace

from ...engine.losses import Loss
from ...graph.expressions import Expr, Num
from ...models.layered.formulas import Context
from ...models.layered.value_kinds import LayerRef
from ...notation.formulas import LOOSE, MULTIPLIED, lettered
from ...notation.spans import Line, maths
from ...notation.symbols import Maths
from .pen import LayerPen

IN_RULES = ("z", "a", "W", "b", "slope", "da", "delta", "dW", "dW_sum")
LOSS_FACTORS = {1: "", -1: "−", 0.5: "½ "}


def set_letter(pen: LayerPen) -> str:
    """The letter for the size of the training set: m, or N beside a smaller batch."""
    return Context(pen.network, pen.values.m).set_size.symbol


def set_size(pen: LayerPen) -> str:
    """A sentence on N, where the penalty divides by it; otherwise empty."""
    network = pen.network
    if network.penalty_factor and network.penalty_form == "lambda/2m" and set_letter(pen) == "N":
        return f"The batch has $m = {pen.values.m}$ of the $N = {network.examples}$ training examples."
    return ""


def phrases(pen: LayerPen, l: int) -> dict[str, str]:
    """The parts of a rule that only some layers have. Each is empty where layer l has not."""
    network, layer = pen.network, pen.network.layers[l]
    is_threshold = pen.names.is_threshold(LayerRef("b", l))
    decay = {"lambda/2m": f"(λ/{set_letter(pen)})", "lambda/2": "λ", "lambda": "2λ"}[network.penalty_form]
    parts = {
        "plus_b": (layer.has_bias, " − {b}" if is_threshold else " + {b}"),
        "a0": (layer.has_bias, ", with a₀ = 1"),
        "without_bias": (network.layers[min(l + 1, network.n)].has_bias, ", without its bias entry"),
        "minus": (not is_threshold, "−"),
        "sum": (layer.shares_bias, "Σ "),
        "shared": (layer.shares_bias, "∂E/∂{b} = Σ {delta}"),
        "mean": (network.mean, "(1/m) "),
        "decay": (network.penalty_factor > 0, f" + {decay} {{W}}"),
        "decay_ij": (network.penalty_factor > 0, f" + {decay} {{W}}ᵢⱼ"),
    }
    return {name: text if applies else "" for name, (applies, text) in parts.items()}


def rule(pen: LayerPen, key: str, l: int) -> Line:
    """One of the notation's rules, filled in for layer l. It is empty where it does not apply."""
    layer = pen.network.layers[l]
    if key in ("db", "db_example") and not layer.has_bias:
        return ()
    if key == "b_new" and not layer.trains_bias:
        return ()
    above = min(l + 1, pen.network.n)
    slots: dict[str, Maths | str] = {kind: pen.symbol(LayerRef(kind, l)).atoms for kind in IN_RULES}
    slots["below"] = pen.symbol(LayerRef("a", l - 1)).atoms
    slots["W_above"] = pen.symbol(LayerRef("W", above)).atoms
    slots["delta_above"] = pen.symbol(LayerRef("delta", above)).atoms
    slots["f"] = pen.names.f(l)
    slots["cancellation"] = pen.network.loss.cancellation
    return maths(pen.notation.rules.get(key, ""), **slots, **phrases(pen, l))


def for_any_parameter(pen: LayerPen, *formulas: str) -> list[Line]:
    """These formulas, with the notation's letter for any weight or bias in the slot {p}."""
    return [maths(formula, p=pen.notation.parameter) for formula in formulas]


def about_f(pen: LayerPen, l: int, formula: str) -> str:
    """A formula about the layer's activation, under the notation's letter for it."""
    symbol = pen.network.f[l].symbol
    return pen.names.f(l) + formula.removeprefix(symbol) if formula.startswith(symbol) else formula


def of_output(formula: Callable[[Expr, Expr], Expr], demanded: int = LOOSE) -> Line:
    """A loss's formula of an output and its target, written with ŷ and y."""
    return lettered(formula(Num(0, "ŷ"), Num(0, "y")), demanded)


def loss_rule(loss: Loss) -> Line:
    factor = LOSS_FACTORS.get(loss.factor, f"{loss.factor} ")
    return maths(f"E = {factor}Σ ") + of_output(loss.term_by_hand, MULTIPLIED)


def optimizer_rules(pen: LayerPen) -> list[Line]:
    """The optimizer's own lines, for any parameter with the gradient g."""
    optimizer, c = pen.network.optimizer, Context(pen.network, pen.values.m)
    letters = {name: Num(0, name) for name in ("g", "t", *optimizer.memory)}
    o = SimpleNamespace(**c.settings, **letters)
    gradient, update = for_any_parameter(pen, "g = ∂J/∂{p}", "{p} ← {p} − ")
    memory = [maths(f"{name} ← ") + lettered(line(o)) for name, line in optimizer.memory.items()]
    return [gradient, *memory, update + lettered(c.eta * optimizer.direction(o))]

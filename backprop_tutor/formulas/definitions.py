"""Each value's definition in terms of earlier values: the page of mathematics, entry by entry."""

from collections.abc import Callable, Container
from functools import partial
from types import SimpleNamespace
from typing import NamedTuple

from ..engine.network import PENALTY_FORMS, Network
from .expressions import Call, Expr, Index, Num, Op, Ref, Sum, joined, substitute
from .kinds import AFTERWARDS, KINDS, W, a, b, da, delta, slope, y, z

SETTING_SYMBOLS = {"momentum": "μ", "alpha": "α", "beta1": "β₁", "beta2": "β₂", "epsilon": "ε"}


class Case(NamedTuple):
    """What the form of a definition depends on."""

    network: Network
    m: int  # examples in the batch
    t: int = 1  # the update's number
    g: str = ""  # a notation's one letter for every activation

    def f(self, l: int, argument: Expr) -> Expr:
        f = self.network.layers[l].activation
        return Call(self.g or f.symbol, f.value, argument)

    def f_prime(self, l: int, argument: Expr) -> Expr:
        f = self.network.layers[l].activation
        return Call(f"{self.g or f.symbol}′", lambda z: f.slope and f.slope(z, f.value(z)), argument)

    def over(self, l: int, term: Expr, letter: str = "k") -> Expr:
        """The sum over the units of layer l."""
        return Sum(letter, self.network.sizes[l], term)

    def over_batch(self, term: Expr) -> Expr:
        return Sum("e", self.m, term) if self.m > 1 else term

    def mean(self, total: Expr) -> Expr:
        return total / Num(self.m, "m") if self.network.mean and self.m > 1 else total

    def plus_bias(self, l: int, i: Index, total: Expr) -> Expr:
        return total if self.network.layers[l].bias == "none" else total + b(l, i)

    def plus_decay(self, gradient: Expr, parameter: Expr) -> Expr:
        """Add the penalty's gradient, 2c·θ."""
        lam, m = self.penalty_numbers
        twice = {"lambda/2m": lam / m, "lambda/2": lam, "lambda": 2 * lam}[self.network.penalty_form]
        return gradient + twice * parameter if self.network.c else gradient

    @property
    def penalty_numbers(self) -> tuple[Num, Num]:
        examples = self.network.examples  # N, where the batch is only a part of them
        return Num(self.network.lam, "λ"), Num(examples, "m" if examples == self.m else "N")

    @property
    def eta(self) -> Num:
        return Num(self.network.learning_rate, "η")


def activation(c: Case, l: int, i: Index) -> Expr:
    if c.network.layers[l].activation.slope is None:
        return z(l, i).exp() / c.over(l, z(l, "k").exp())
    return c.f(l, z(l, i))


def example_loss(c: Case, n: int) -> Expr:
    loss = c.network.loss
    total = c.over(n, loss.term_by_hand(a(n, "k"), y(n, "k")))
    return {1: total, -1: -total, 0.5: Num(0.5, "½") * total}.get(loss.factor, loss.factor * total)


def penalty(c: Case, n: int) -> Expr:
    squares = (c.over(l, c.over(l - 1, W(l, "i", "j") ** 2, "j"), "i") for l in c.network.layers)
    factor: Expr = PENALTY_FORMS[c.network.penalty_form](*c.penalty_numbers)
    return factor * joined("+", list(squares))


def cost(c: Case, n: int) -> Expr:
    mean = c.mean(c.over_batch(Ref("losses", n)))
    return mean + Ref("penalty", n) if c.network.c else mean


def error(c: Case, l: int, i: Index) -> Expr:
    if l < c.network.n:
        return c.over(l + 1, W(l + 1, "k", i) * delta(l + 1, "k"))
    from_loss: Expr = c.network.loss.derivative_by_hand(a(l, i), y(l, i))
    return from_loss


def unit_slope(c: Case, l: int, i: Index) -> Expr:
    by_hand = c.network.layers[l].activation.by_hand
    return by_hand(a(l, i)) if by_hand else c.f_prime(l, z(l, i))


def error_signal(c: Case, l: int, i: Index) -> Expr:
    if c.network.cancels(l):
        return a(l, i) - y(l, i)
    if c.network.layers[l].activation.slope is None:
        return a(l, i) * (da(l, i) - c.over(l, a(l, "k") * da(l, "k")))
    return da(l, i) * slope(l, i)


def bias_share(c: Case, l: int, i: Index) -> Expr:
    return c.over(l, delta(l, "k")) if c.network.layers[l].bias == "shared" else delta(l, i)


def optimizer_values(c: Case, p: Ref, age: str = "") -> SimpleNamespace:
    """What an optimizer's rules read, as expressions."""
    settings = {
        name: Num(value, SETTING_SYMBOLS.get(name, name)) for name, value in c.network.settings.items()
    }
    memory = {name: p.of(f"{name}{p.kind}{age}") for name in c.network.optimizer.memory}
    return SimpleNamespace(**settings, **memory, g=p.of(f"d{p.kind}"), t=Num(c.t, "t"))


def remembered(name: str, kind: str, c: Case, l: int, *index: Index) -> Expr:
    rule: Expr = c.network.optimizer.memory[name](optimizer_values(c, Ref(kind, l, index), "_old"))
    return rule


Move = Callable[[Expr, Expr], tuple[str, Expr]]


def downhill(eta: Expr, direction: Expr) -> tuple[str, Expr]:
    """Whether the update adds or subtracts, and what."""
    return "−", eta * direction


def updated(family: str, p: str, c: Case, l: int, *index: Index, step: Move = downhill) -> Expr:
    """A parameter's new value, or its change."""
    old = Ref(p, l, index)
    if p == "b" and not c.network.layers[l].trains_bias:
        return old if family == "new" else Num(0)
    sign, size = step(c.eta, c.network.optimizer.direction(optimizer_values(c, old)))
    return Op(sign, old, size) if family == "new" else -size if sign == "−" else size


def updates(step: Move = downhill) -> dict[str, Callable[..., Expr]]:
    return {f"{p}_{f}": partial(updated, f, p, step=step) for f in ("new", "change") for p in "Wb"}


DEFINITIONS: dict[str, Callable[..., Expr]] = {
    "z": lambda c, l, i: c.plus_bias(l, i, c.over(l - 1, W(l, i, "k") * a(l - 1, "k"))),
    "a": activation,
    "losses": example_loss,
    "penalty": penalty,
    "loss": cost,
    "da": error,
    "slope": unit_slope,
    "delta": error_signal,
    "dW_example": lambda c, l, i, j: delta(l, i) * a(l - 1, j),
    "db_example": bias_share,
    "dW_sum": lambda c, l, i, j: c.over_batch(Ref("dW_example", l, (i, j))),
    "db_sum": lambda c, l, i: c.over_batch(Ref("db_example", l, (i,))),
    "dW": lambda c, l, i, j: c.plus_decay(c.mean(Ref("dW_sum", l, (i, j))), W(l, i, j)),
    "db": lambda c, l, i: c.mean(Ref("db_sum", l, (i,))),
    **{f"{name}{p}": partial(remembered, name, p) for name in "vs" for p in "Wb"},
    **updates(),
}


def is_given(ref: Ref) -> bool:
    """Inputs, targets and parameters have no definition."""
    return ref.layer == 0 or AFTERWARDS.get(ref.kind, ref.kind) not in DEFINITIONS


def after_update(ref: Ref) -> Ref:
    return ref.of(f"{ref.kind}_new") if ref.layer and f"{ref.kind}_new" in KINDS else ref


def for_example(expr: Expr, example: Index) -> Expr:
    return expr if example == "e" else substitute(expr, lambda r: Ref(r.kind, r.layer, r.index, example))


def definition(c: Case, ref: Ref, inline: Container[str] = ()) -> Expr:
    """One entry's formula. Values of the kinds in `inline` are replaced by their own formulas."""
    if ref.kind in AFTERWARDS:
        return substitute(definition(c, ref.of(AFTERWARDS[ref.kind])), after_update)
    rule = c.network.layers[ref.layer].definitions.get(ref.kind) or DEFINITIONS[ref.kind]
    expr = rule(c, ref.layer, *ref.index)
    if KINDS[ref.kind].per_example:
        expr = for_example(expr, ref.example)
    if not inline:
        return expr
    # A value indexed by k stays as it is: its own formula may use k for another sum.
    return substitute(
        expr, lambda r: definition(c, r, inline) if r.kind in inline and "k" not in r.index else r
    )


def from_z(c: Case, ref: Ref, top: int) -> Expr | None:
    """A second formula, for where a has rounded to 0 or 1. `top` is the unit with the largest z."""
    l, network = ref.layer, c.network
    if ref.kind in AFTERWARDS:
        old = from_z(c, ref.of(AFTERWARDS[ref.kind]), top)
        return old and substitute(old, after_update)
    softmax = network.layers[l].activation.slope is None
    shifted = c.over(l, (z(l, "k") - z(l, top)).exp())
    expr = None
    if ref.kind == "slope":
        expr = c.f_prime(l, z(l, *ref.index))
    elif ref.kind == "a" and softmax:
        expr = (z(l, *ref.index) - z(l, top)).exp() / shifted
    elif ref.kind == "losses" and network.cancels(l) and softmax:
        expr = shifted.log() + z(l, top) - c.over(l, y(l, "k") * z(l, "k"))
    elif ref.kind == "losses" and network.cancels(l):
        size = Call("abs", abs, z(l, "k"))
        tail = (1 + (-size).exp()).log()
        expr = c.over(l, (z(l, "k") + size) / 2 - y(l, "k") * z(l, "k") + tail)
    elif ref.kind == "da" and network.cancels(l) and not softmax:
        own, target = z(l, *ref.index), y(l, *ref.index)
        expr = (1 - target) * (1 + own.exp()) - target * (1 + (-own).exp())
    return expr and for_example(expr, ref.example)

"""Backpropagation on one page: the equations, then the two loops that apply them.

Each equation computes one value of layer l from the Trace t. Arrays have a row for each unit and a
column for each example, so z = Wa + b serves a whole batch.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

from .arrays import T, dot, without_noise
from .network import Equation, Network, Trace


def weighted_sum(t: Trace, l: int) -> Any:
    """z⁽ˡ⁾ = W⁽ˡ⁾a⁽ˡ⁻¹⁾ + b⁽ˡ⁾"""
    return dot(t.W[l], t.a[l - 1]) + t.b[l]


def weighted_sum_to_a_kink(t: Trace, l: int) -> Any:
    """The same, but 0.1 + 0.2 − 0.3 must be 0 and not 5.6e-17, which would switch a ReLU on"""
    return without_noise(weighted_sum(t, l), t.W[l], t.a[l - 1], t.b[l])


def activation(t: Trace, l: int) -> Any:
    """a⁽ˡ⁾ = f(z⁽ˡ⁾)"""
    return t.f[l].value(t.z[l])


def losses(t: Trace, n: int) -> Any:
    """E for each example"""
    return t.network.loss.terms(t.z[n], t.a[n], t.y).sum(axis=0)


def output_error(t: Trace, n: int) -> Any:
    """∂E/∂ŷ, from the loss"""
    return t.network.loss.derivative(t.z[n], t.a[n], t.y)


def hidden_error(t: Trace, l: int) -> Any:
    """∂E/∂a⁽ˡ⁾ = W⁽ˡ⁺¹⁾ᵀδ⁽ˡ⁺¹⁾: one term for each unit that a⁽ˡ⁾ feeds"""
    return dot(T(t.W[l + 1]), t.delta[l + 1])


def slope(t: Trace, l: int) -> Any:
    """f′(z⁽ˡ⁾); softmax has none"""
    f_prime = t.f[l].slope
    return f_prime and f_prime(t.z[l], t.a[l])


def delta(t: Trace, l: int) -> Any:
    """δ⁽ˡ⁾ = ∂E/∂z⁽ˡ⁾ = ∂E/∂a⁽ˡ⁾ ⊙ f′(z⁽ˡ⁾)"""
    return t.da[l] * t.slope[l]


def softmax_delta(t: Trace, n: int) -> Any:
    """δ = (diag(a) − aaᵀ) ∂E/∂a"""
    return t.a[n] * (t.da[n] - (t.a[n] * t.da[n]).sum(axis=0))


def cross_entropy_delta(t: Trace, n: int) -> Any:
    """δ = ŷ − y, since f′ cancels against ∂E/∂ŷ"""
    return t.a[n] - t.y


def weight_gradient(t: Trace, l: int) -> Any:
    """∂E/∂W⁽ˡ⁾ = δ⁽ˡ⁾a⁽ˡ⁻¹⁾ᵀ; the product also sums over the examples"""
    return dot(t.delta[l], T(t.a[l - 1]))


def bias_gradient(t: Trace, l: int) -> Any:
    """∂E/∂b⁽ˡ⁾ = δ⁽ˡ⁾·1, since a bias is a weight on an input of 1"""
    return dot(t.delta[l], t.ones)


def shared_bias_gradient(t: Trace, l: int) -> Any:
    """One bias that feeds a whole layer collects the δ of every unit"""
    return bias_gradient(t, l).sum(axis=0, keepdims=True).repeat(len(t.b[l]), axis=0)


def batch_weight_gradient(t: Trace, l: int) -> Any:
    """∂J/∂W = mean of ∂E/∂W, + 2cW from the penalty cΣW²"""
    mean = t.dW_sum[l] * t.one_over_m
    return mean + 2 * t.network.c * t.W[l] if t.network.c else mean


class Equations(NamedTuple):
    """The equation for each value of one layer. These defaults are a hidden layer's."""

    z: Equation = weighted_sum
    a: Equation = activation
    losses: Equation = losses
    da: Equation = hidden_error
    slope: Equation = slope
    delta: Equation = delta
    dW_sum: Equation = weight_gradient
    db_sum: Equation = bias_gradient
    dW: Equation = batch_weight_gradient
    db: Equation = lambda t, l: t.db_sum[l] * t.one_over_m  # biases are not penalised
    rate: Equation = lambda t, l: t.network.learning_rate  # η in θ ← θ − η ∂J/∂θ


def equations_of(network: Network) -> dict[int, Equations]:
    chosen = {}
    for l, layer in network.layers.items():
        own: dict[str, Equation] = {"db_sum": shared_bias_gradient} if layer.bias == "shared" else {}
        if layer.activation.kinked:
            own["z"] = weighted_sum_to_a_kink
        if l == network.n:
            own["da"] = output_error
        if network.cancels(l):
            own["delta"] = cross_entropy_delta
        elif layer.activation.slope is None:
            own["delta"] = softmax_delta
        chosen[l] = Equations(**{**own, **layer.equations})
    return chosen


def forward(t: Trace, equations: Mapping[int, Equations]) -> None:
    for l, equation in equations.items():
        t.z[l] = equation.z(t, l)
        t.a[l] = equation.a(t, l)


def backward(t: Trace, equations: dict[int, Equations]) -> None:
    for l, equation in reversed(equations.items()):
        if equation.delta is not cross_entropy_delta:  # which needs neither factor
            t.da[l] = equation.da(t, l)
            t.slope[l] = equation.slope(t, l)
        t.delta[l] = equation.delta(t, l)
        t.dW_sum[l] = equation.dW_sum(t, l)
        t.db_sum[l] = equation.db_sum(t, l)
        t.dW[l] = equation.dW(t, l)
        t.db[l] = equation.db(t, l)


def cost(t: Trace, E: Any) -> tuple[Any, Any]:
    """J = mean of E + penalty, and the penalty alone"""
    c = t.network.c
    penalty = c * sum((W**2).sum(axis=(0, 1)) for W in t.W.values()) if c else 0.0
    return E.sum(axis=0) / t.m + penalty, penalty

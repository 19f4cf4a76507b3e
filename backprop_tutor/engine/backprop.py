"""Backpropagation on one page: forward, backward, update.

Layers are numbered from 1 to n, and z[2] is z⁽²⁾. It has a row for each unit and a column for each
example, so one matrix product serves a whole batch. W[l] has a row for each unit of layer l, and a column
for each unit of the layer before. E is the loss of one example, and J the cost of the batch.

dot(A, B) is the matrix product AB, T(A) is the transpose, and * multiplies entry by entry.
"""

import numpy as np

from .arrays import Array, T, dot, sum_of_columns, without_noise
from .network import ByLayer, Network


def forward(network: Network, W: ByLayer, b: ByLayer, x: Array) -> tuple[ByLayer, ByLayer]:
    """The weighted sums z and the activations a of every layer, for the inputs x."""
    z = {}
    a = {0: x}
    for l, f in network.f.items():
        z[l] = dot(W[l], a[l - 1]) + b[l]
        if f.kinked:  # 0.1 + 0.2 − 0.3 must be exactly 0, or it would switch a ReLU on
            z[l] = without_noise(z[l], W[l], a[l - 1], b[l])
        a[l] = f.value(z[l])
    return z, a


def cost(network: Network, W: ByLayer, z: ByLayer, a: ByLayer, y: Array) -> tuple[Array, Array, Array]:
    """Each example's loss E, the penalty c·ΣW², and the cost J = mean of E + penalty."""
    n = network.n
    m = network.divisor(y)
    E = network.loss.terms(z[n], a[n], y).sum(axis=0)
    penalty = network.penalty(W)
    J = E.sum(axis=0) / m + penalty
    return E, penalty, J


def backward(network: Network, W: ByLayer, z: ByLayer, a: ByLayer, y: Array) -> ByLayer:
    """The error signal δ = ∂E/∂z of every layer, for the targets y."""
    n = network.n
    delta = {n: output_delta(network, z[n], a[n], y)}
    for l in range(n - 1, 0, -1):
        dE_da = dot(T(W[l + 1]), delta[l + 1])  # one term for each unit that a⁽ˡ⁾ feeds
        delta[l] = dE_da * network.f[l].slope(z[l], a[l])
    return delta


def output_delta(network: Network, z: Array, a: Array, y: Array) -> Array:
    """δ of the output layer, from that layer's z and a."""
    f = network.f[network.n]
    delta: Array
    if network.cancels(network.n):  # in a cross-entropy, f′(z) cancels against ∂E/∂a
        delta = a - y
    elif f.is_softmax:  # each z moves every output: δ = (diag(a) − aaᵀ) ∂E/∂a
        dE_da = network.loss.derivative(z, a, y)
        delta = a * (dE_da - (a * dE_da).sum(axis=0))
    else:
        dE_da = network.loss.derivative(z, a, y)
        delta = dE_da * f.slope(z, a)
    return delta


def gradients(network: Network, W: ByLayer, a: ByLayer, delta: ByLayer) -> tuple[ByLayer, ByLayer]:
    """∂J/∂W and ∂J/∂b of every layer: the mean of the examples' gradients, plus the penalty's."""
    one_over_m = np.array(1 / network.divisor(a[0]))
    dW = {}
    db = {}
    for l, layer in network.layers.items():
        dW[l] = dot(delta[l], T(a[l - 1])) * one_over_m  # the product adds up δ·a over the examples
        if network.c:
            dW[l] = dW[l] + 2 * network.c * W[l]

        total = sum_of_columns(delta[l])  # a bias is a weight on an input of 1
        if layer.shares_bias:  # one bias for the whole layer collects the δ of every unit
            total[:] = total.sum(axis=0)
        db[l] = total * one_over_m
    return dW, db


def update(theta: Array, eta: Array, direction: Array) -> None:
    """Take one step, in place: θ ← θ − η·direction.

    θ holds every W and b, end to end. In plain gradient descent the direction is the gradient ∂J/∂θ.
    descent.py repeats forward, backward, gradients and update for each batch.
    """
    theta -= eta * direction

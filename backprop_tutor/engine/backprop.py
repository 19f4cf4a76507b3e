"""Backpropagation on one page. One step of learning is these four calls, which descent.py repeats:

    z, a = forward(network, W, b, x)
    delta = backward(network, W, z, a, y)
    dW, db = gradients(network, W, a, delta)
    update(theta, eta, network.pack(dW, db))

W, b, z, a and delta are dicts by layer: z[2] is z⁽²⁾. The input is layer 0, and the output is layer n.
Each z, a and δ has a row for each unit and a column for each example, so one matrix product serves a whole
batch. W[l] has a row for each unit of layer l, and a column for each unit of the layer before.

dot(A, B) is A @ B and T(A) is A.T, made to work on a stack of networks too, and * is ⊙. f is a layer's
activation function, such as σ, and f.slope is f′. E is the loss of one example, and J the cost of the batch.

BP1 to BP4 are the four equations in chapter 2 of Nielsen's Neural Networks and Deep Learning. He counts the
input as layer 1, and writes C for both E and J, L for n, and nabla_w for dW.
A first reading can skip each branch that is marked as an extra.
"""

from .array_helpers import Array, T, dot, sum_over_examples, without_noise
from .network import ByLayer, Network


def forward(network: Network, W: ByLayer, b: ByLayer, x: Array) -> tuple[ByLayer, ByLayer]:
    """The weighted sums z and the activations a of every layer, for the inputs x."""
    z = {}
    a = {0: x}
    for l, layer in network.layers.items():
        f = layer.activation
        z[l] = dot(W[l], a[l - 1]) + b[l]
        if f.kinked:  # Extra: 0.1 + 0.2 − 0.3 must be exactly 0, or it would switch a ReLU on.
            z[l] = without_noise(z[l], W[l], a[l - 1], b[l])
        a[l] = f.value(z[l])
    return z, a


def output_delta(network: Network, z: Array, a: Array, y: Array) -> Array:
    """The error signal δ = ∂E/∂z of the output layer, from that layer's z and a, and the targets y.

    f.slope is given a as well as z, since σ′(z) is a·(1 − a).
    """
    f = network.layers[network.n].activation
    delta: Array
    if network.has_output_slope:  # the usual case, such as a sigmoid with a squared error
        dE_da = network.loss.derivative(z, a, y)
        delta = dE_da * f.slope(z, a)  # BP1
    elif network.loss.is_cross_entropy:  # Extra: there the two factors of BP1 cancel down to this.
        delta = a - y
    else:  # Extra: each z moves every output of a softmax, so δᵢ = aᵢ·(∂E/∂aᵢ − Σₖ aₖ·∂E/∂aₖ).
        dE_da = network.loss.derivative(z, a, y)
        delta = a * (dE_da - (a * dE_da).sum(axis=0))
    return delta


def backward(network: Network, W: ByLayer, z: ByLayer, a: ByLayer, y: Array) -> ByLayer:
    """The error signal δ of every layer, from the output back."""
    n = network.n
    delta = {n: output_delta(network, z[n], a[n], y)}
    for l in range(n - 1, 0, -1):
        f = network.layers[l].activation
        dE_da = dot(T(W[l + 1]), delta[l + 1])  # one term for each unit that a⁽ˡ⁾ feeds
        delta[l] = dE_da * f.slope(z[l], a[l])  # BP2
    return delta


def gradients(network: Network, W: ByLayer, a: ByLayer, delta: ByLayer) -> tuple[ByLayer, ByLayer]:
    """∂J/∂W and ∂J/∂b of every layer: the mean of the gradients of the batch's m examples."""
    one_over_m = network.one_over_m(a[0])  # a[0] has m columns
    dW = {}
    db = {}
    for l, layer in network.layers.items():
        db_sum = sum_over_examples(delta[l])  # BP3: ∂E/∂b = δ
        dW_sum = dot(delta[l], T(a[l - 1]))  # BP4: ∂E/∂W = δ aᵀ, and the product adds up the examples
        if layer.shares_bias:  # Extra: some books give a whole layer one bias, which collects every δ.
            db_sum[:] = db_sum.sum(axis=0)
        db[l] = db_sum * one_over_m
        dW[l] = dW_sum * one_over_m
        if network.penalty_factor:  # Extra: a penalty c·ΣW² in the cost has the gradient 2c·W.
            dW[l] = dW[l] + 2 * network.penalty_factor * W[l]
    return dW, db


def update(theta: Array, eta: Array, gradient: Array) -> None:
    """Take one step downhill: θ ← θ − η·∂J/∂θ.

    This is `W[l] -= eta * dW[l]` and `b[l] -= eta * db[l]` for every layer at once, since θ is one vector
    of which each W[l] and b[l] is a slice, and `pack` lays out their gradients in the same way.

    η is given for each entry, so that a frozen bias can have 0. An optimizer such as momentum passes a
    direction of its own for the gradient.
    """
    theta -= eta * gradient


def cost(network: Network, W: ByLayer, z: ByLayer, a: ByLayer, y: Array) -> tuple[Array, Array, Array]:
    """Each example's loss E, the penalty, and the cost J. Learning needs only their gradients."""
    n = network.n
    E = network.loss.terms(z[n], a[n], y).sum(axis=0)  # over the outputs
    penalty = network.penalty(W)  # Extra: it is 0 unless the scenario asks for regularization.
    m = network.divisor(y)  # y has m columns; a scenario can ask for a sum, and then this is 1
    J = E.sum(axis=0) / m + penalty  # over the examples
    return E, penalty, J

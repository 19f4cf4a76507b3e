"""The lowest cost of linear or logistic regression, by Newton's method.

Their cost is one valley, so it has one lowest value, and descent has converged only if it is there. A flat
curve is no evidence of that: along a badly scaled input, descent can crawl for ever.
"""

from typing import NamedTuple

import numpy as np

from .array_helpers import Array, quietly
from .network import Network
from .time_estimates import FOR_A_LAYER, FOR_A_NUMBER, FOR_A_PRODUCT, Allowance

NEGLIGIBLE = 1e-13  # as a share of the largest of its kind, it is rounding
MOST_STEPS, USUAL_STEPS, MOST_HALVINGS = 100, 10, 80


def is_convex(network: Network) -> bool:
    """Whether this is linear or logistic regression."""
    if network.n > 1:
        return False
    is_least_squares = network.f[1].name == "linear" and network.loss.curvature is not None
    return network.cancels(1) or is_least_squares


class Valley(NamedTuple):
    """The summed cost of some outputs, as a function of coordinates u in which the valley is round.

    u has a row for each output. z = u · inputsᵀ + offset, and the penalty is the sum of (u · penaltyᵀ)².
    """

    network: Network
    inputs: Array
    penalty: Array
    offset: Array
    y: Array

    def outputs(self, u: Array) -> tuple[Array, Array]:
        """z and a."""
        z = u @ self.inputs.T + self.offset
        return z, self.network.layers[1].activation.value(z)

    def cost(self, u: Array) -> float:
        z, a = self.outputs(u)
        return float(self.network.loss.terms(z, a, self.y).sum() + ((u @ self.penalty.T) ** 2).sum())

    def gradient_and_hessian(self, u: Array) -> tuple[Array, Array]:
        loss = self.network.loss
        z, a = self.outputs(u)
        delta = a - self.y if loss.is_cross_entropy else loss.derivative(z, a, self.y)
        from_penalty = 2 * self.penalty.T @ self.penalty

        def block(j: int, k: int) -> Array:
            """The second derivatives by the rows j and k of u."""
            if not loss.is_cross_entropy:
                curvature = np.full(len(self.inputs), loss.curvature, float)
            elif j == k:
                curvature = a[j] * (1 - a[j])
            else:
                curvature = -a[j] * a[k]
            from_loss: Array = (self.inputs.T * curvature) @ self.inputs
            return from_loss + from_penalty if j == k else from_loss

        hessian = np.block([[block(j, k) for k in range(len(u))] for j in range(len(u))])
        return (delta @ self.inputs + u @ from_penalty).ravel(), hessian


def step_seconds(examples: int, width: int, outputs: int) -> float:
    """The time of one step of Newton's method."""
    block = FOR_A_LAYER + examples * width * (2 * FOR_A_NUMBER + width * FOR_A_PRODUCT / 2)
    costs = 12 * FOR_A_LAYER + 100 * FOR_A_NUMBER * examples * outputs
    return outputs**2 * block + costs + (outputs * width) ** 3 * FOR_A_PRODUCT / 4


def bottom_of(valley: Valley, allowance: Allowance) -> float | None:
    """The valley's lowest cost, or None if it was not reached in time."""
    examples, width = valley.inputs.shape
    u = np.zeros((len(valley.y), width))
    first = cost = valley.cost(u)
    for _ in range(MOST_STEPS):
        if cost <= NEGLIGIBLE * (first if valley.network.loss.is_cross_entropy else NEGLIGIBLE * first):
            return 0.0  # an exact fit, or classes that a straight line parts
        if not np.isfinite(cost) or not allowance.spend(step_seconds(examples, width, len(u))):
            return None
        gradient, hessian = valley.gradient_and_hessian(u)
        # Softmax ignores what all its outputs share, so its Hessian needs a little help to be inverted.
        ridge = NEGLIGIBLE * max(hessian.max(initial=0), NEGLIGIBLE) * np.eye(u.size)
        step = np.linalg.solve(hessian + ridge, gradient).reshape(u.shape)
        if gradient @ step.ravel() <= NEGLIGIBLE * cost:  # twice the fall that is left
            return cost
        for _ in range(MOST_HALVINGS):
            lower = valley.cost(u - step)
            if lower < cost:
                break
            step /= 2
        else:
            return cost
        u, cost = u - step, lower
    return None


def round_coordinates(network: Network, x: Array, m: int) -> tuple[Array, Array]:
    """A Valley's `inputs` and `penalty`: together, orthonormal columns with the given ones' span."""
    penalty = (
        np.sqrt(m * network.penalty_factor) * np.eye(x.shape[1])
        if network.penalty_factor
        else np.zeros((0, x.shape[1]))
    )
    columns = np.vstack([x, penalty])
    if network.layers[1].trains_bias:
        ones = np.arange(len(columns)) < len(x)  # a bias is a weight on an input of 1, with no penalty
        columns = np.column_stack([columns, ones])
    largest = np.abs(columns).max(axis=0)
    basis, lengths, _ = np.linalg.svd(columns / np.where(largest, largest, 1), full_matrices=False)
    basis = basis[:, lengths > NEGLIGIBLE * lengths[0]]
    return basis[: len(x)], basis[len(x) :]


@quietly
def lowest_cost(network: Network, theta: Array, x: Array, y: Array, allowance: Allowance) -> float | None:
    """The lowest J that any parameters give. None if it is not convex, or there is no time to find it."""
    layer = network.layers[1]
    if not is_convex(network) or (layer.shares_bias and layer.units > 1):
        return None
    # Softmax ties its outputs together. Any others have a valley each.
    size = layer.units if layer.activation.is_softmax else 1
    groups = [slice(k, k + size) for k in range(0, layer.units, size)]
    width = layer.inputs + 1
    rounding = 2 * FOR_A_PRODUCT * (len(x) + 3 * width) * width**2
    steps = len(groups) * (USUAL_STEPS if network.loss.is_cross_entropy else 2)
    if rounding + steps * step_seconds(len(x), width, size) > allowance.left:
        return None
    allowance.spend(rounding)

    m = len(x) if network.mean else 1
    inputs, penalty = round_coordinates(network, x, m)
    _, b = network.unpack(theta)
    offset = np.zeros_like(b[1]) if layer.trains_bias else b[1]
    total = 0.0
    for group in groups:
        bottom = bottom_of(Valley(network, inputs, penalty, offset[group], y.T[group]), allowance)
        if bottom is None:
            return None
        total += bottom
    return total / m

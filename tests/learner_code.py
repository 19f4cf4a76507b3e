"""A learner's module, with a function in each style. The tests plant mistakes by editing its text."""

import numpy as np

HIDDEN, OUTPUT, LOSS = "sigmoid", "sigmoid", "entropy"
ORDER, FIRST_LABEL = "C", 0
TOTALS = {}


def f(name, z):
    if name == "softmax":
        return np.exp(z) / np.exp(z).sum(axis=0)
    return {"sigmoid": 1 / (1 + np.exp(-z)), "tanh": np.tanh(z), "relu": np.maximum(z, 0)}[name]


def slope(name, z, a):
    return {"sigmoid": a * (1 - a), "tanh": 1 - a**2, "relu": z > 0}[name]


def both_passes(W, b, X, Y, lam=0.0, rate=0.5):
    """Examples are columns."""
    m, n, z, a = X.shape[1], len(W), [X], [X]
    for l in range(n):
        z.append(W[l] @ a[l] + b[l].reshape(-1, 1))
        a.append(f(HIDDEN if l < n - 1 else OUTPUT, z[-1]))
    J = -(Y * np.log(a[n]) + (1 - Y) * np.log(1 - a[n])).sum() / m + lam / (2 * m) * sum(
        (w**2).sum() for w in W
    )
    error = a[n] - Y
    delta = error if LOSS == "entropy" else error * slope(OUTPUT, z[n], a[n])
    dW, db = [0] * n, [0] * n
    for l in reversed(range(n)):
        dW[l] = delta @ a[l].T / m + lam / m * W[l]
        db[l] = delta.sum(axis=1) / m
        if l:
            error = W[l].T @ delta
            delta = error * slope(HIDDEN, z[l], a[l])
    return dW, db, J


def backprop(weights, biases, x, y):
    return both_passes(weights, biases, x[:, None], y[:, None])[:2]


def nnCostFunction(params, n_in, n_hidden, n_labels, X, y, lam):
    cut = n_hidden * (n_in + 1)
    thetas = params[:cut].reshape(n_hidden, -1, order=ORDER), params[cut:].reshape(n_labels, -1, order=ORDER)
    dW, db, J = both_passes(
        [t[:, 1:] for t in thetas], [t[:, 0] for t in thetas], X.T, np.eye(n_labels)[y - FIRST_LABEL].T, lam
    )
    return J, np.concatenate([np.column_stack([c + 0 * w[:, 0], w]).ravel(ORDER) for w, c in zip(dW, db)])


def backward_propagation(parameters, cache, X, Y):
    layers = range(1, len(parameters) // 2 + 1)
    dW, db, _ = both_passes(
        [parameters[f"W{l}"] for l in layers], [parameters[f"b{l}"] for l in layers], X, Y
    )
    return {f"dW{l}": dW[l - 1] for l in layers} | {f"db{l}": np.reshape(db[l - 1], (-1, 1)) for l in layers}


class Network:
    def __init__(self, sizes):
        self.weights = self.biases = None

    def backprop(self, x, y):
        dW, db, _ = both_passes(self.weights, self.biases, x, y)
        return [np.reshape(d, (-1, 1)) for d in db], dW


def gradients(weights, biases, X, Y, lam):
    dW, db, _ = both_passes([w.T for w in weights], biases, X.T, Y.T, lam)
    return [d.T for d in dW], db


def train_step(weights, biases, x, y, learning_rate):
    dW, db, _ = both_passes(weights, biases, x[:, None], y[:, None], rate=learning_rate)
    for parameter, gradient in zip(weights + biases, dW + db):
        parameter -= learning_rate * gradient

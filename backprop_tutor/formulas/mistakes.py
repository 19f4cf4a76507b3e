"""The catalogue of mistakes. Each replaces an equation of engine/backprop.py, and says how it is written.

`swap(value, compute, written)` gives the wrong equation twice: for the engine, on arrays, and as a formula
for one entry. A test holds the two equal.
"""

from collections.abc import Callable
from math import log
from typing import Any

import numpy as np

from ..engine import backprop as right
from ..engine.activations import softmax
from ..engine.arrays import T, dot
from ..engine.network import Equation, Network, Trace
from .definitions import DEFINITIONS, Case, Move, example_loss, updates
from .expressions import Call, Expr, Index, Num, Ref, with_children
from .kinds import W, a, b, da, delta, maker, y, z
from .planting import (
    Form,
    anywhere,
    averaged,
    biased,
    hidden,
    is_softmax,
    is_square,
    mistake,
    penalised,
    sloped,
    swap,
)

dW_sum, db_sum = maker("dW_sum"), maker("db_sum")


def sent_back(compute: Equation, term: Callable[[Case, int, Index], Expr]) -> Form:
    """Another ∂E/∂a. Both parts are given the layer above."""
    return swap("da", lambda t, l: compute(t, l + 1), lambda c, l, i: c.over(l + 1, term(c, l + 1, i)))


def one_path(k: int, units: int) -> Form:
    return swap(
        "da",
        lambda t, l: dot(T(t.W[l + 1][[k]]), t.delta[l + 1][[k]]),
        lambda c, l, i: W(l + 1, k % c.network.sizes[l + 1], i) * delta(l + 1, k % c.network.sizes[l + 1]),
        lambda network, l: network.sizes[l + 1] >= units,
    )


def rescaled(power: int, kinds: str) -> Form:
    """The batch's total over m to this power, for the weights, the biases or both."""

    def divided(c: Case, total: Expr) -> Expr:
        return total / (Num(c.m, "m") ** power if power > 1 else Num(c.m, "m")) if power else total

    weights = swap(
        "dW",
        lambda t, l: t.dW_sum[l] / len(t.ones) ** power + 2 * t.network.c * t.W[l],
        lambda c, l, i, j: c.plus_decay(divided(c, dW_sum(l, i, j)), W(l, i, j)),
    )
    biases = swap(
        "db", lambda t, l: t.db_sum[l] / len(t.ones) ** power, lambda c, l, i: divided(c, db_sum(l, i))
    )
    return {"W": weights, "b": biases, "Wb": weights.also(biases)}[kinds]


def decayed(factor: Callable[[Network], float], written: Callable[[Case, Expr, Expr], Expr]) -> Form:
    """Another multiple of W as the penalty's gradient."""
    return swap(
        "dW",
        lambda t, l: t.dW_sum[l] / t.m + factor(t.network) * t.W[l],
        lambda c, l, i, j: written(c, c.mean(dW_sum(l, i, j)), W(l, i, j)),
    )


def stepped(rate: Equation, step: Move) -> Form:
    return Form({"rate": rate}, updates(step))


def in_base_10(expr: Expr) -> Expr:
    if isinstance(expr, Call) and expr.symbol == "ln":
        return Call("log₁₀", np.log10, expr.body)
    return with_children(expr, in_base_10)


def softmax_twice(c: Case, l: int, i: Index) -> Expr:
    def once(unit: Index) -> Expr:
        return z(l, unit).exp() / c.over(l, z(l, "j").exp(), "j")

    return once(i).exp() / c.over(l, once("k").exp())


def stepped_weight(c: Case, l: int, i: Index) -> Expr:
    w = W(l, "k", i)
    return w - c.eta * w.of("dW") if c.network.optimizer.memory else w.of("W_new")


def slope_at(t: Trace, l: int, point: Any) -> Any:
    f = t.f[l]
    return f.slope and f.slope(point, f.value(point))


def by_hand(network: Network, l: int, value: Any) -> Any:
    rule = network.layers[l].activation.by_hand
    return rule and rule(value)


Z_PASSED_ON = swap(
    "z",
    lambda t, l: dot(t.W[l], t.z[l - 1]) + t.b[l],
    lambda c, l, i: c.plus_bias(l, i, c.over(l - 1, W(l, i, "k") * z(l - 1, "k"))),
    lambda network, l: l > 1,
)
Z_IN_GRADIENT = swap(
    "dW_example", lambda t, l: dot(t.delta[l], T(t.z[l - 1])), lambda c, l, i, j: delta(l, i) * z(l - 1, j)
)
NO_SLOPE = swap("delta", lambda t, l: t.da[l], lambda c, l, i: da(l, i))

CATALOGUE = (
    mistake(
        "bias-left-out",
        "The bias was not added to the weighted sum.",
        "z = W a",
        "Add each unit's bias before the activation: $z = W a + b$.",
        biased,
        swap(
            "z",
            lambda t, l: dot(t.W[l], t.a[l - 1]),
            lambda c, l, i: c.over(l - 1, W(l, i, "k") * a(l - 1, "k")),
        ),
    ),
    mistake(
        "activation-left-out",
        "The weighted sum was passed to the next layer in place of the activation.",
        "z⁽ˡ⁺¹⁾ = W⁽ˡ⁺¹⁾ z⁽ˡ⁾ + b⁽ˡ⁺¹⁾",
        "Apply the activation function first. The next layer receives $a = f(z)$, never $z$.",
        anywhere,
        Z_PASSED_ON,
        Z_PASSED_ON.also(Z_IN_GRADIENT),
        swap("a", lambda t, l: t.z[l], lambda c, l, i: z(l, i), hidden).also(
            swap("slope", lambda t, l: slope_at(t, l, t.z[l]), lambda c, l, i: c.f_prime(l, z(l, i)))
        ),
    ),
    mistake(
        "log-base-10",
        "The cross-entropy was taken with the logarithm to base 10.",
        "E = −Σ y · log₁₀(ŷ)",
        "Use the natural logarithm: the ln key of a calculator, not the log key.",
        Network.cancels,
        swap(
            "losses", lambda t, n: right.losses(t, n) / log(10), lambda c, n: in_base_10(example_loss(c, n))
        ),
    ),
    mistake(
        "softmax-twice",
        "Softmax was applied to its own output.",
        "ŷ = softmax(softmax(z))",
        "Apply softmax once. Some libraries' cross-entropy applies it for you, and expects $z$.",
        is_softmax,
        swap("a", lambda t, l: softmax(softmax(t.z[l])), softmax_twice).also(
            Form({"losses": lambda t, n: t.network.loss.terms(softmax(t.z[n]), t.a[n], t.y).sum(axis=0)}, {})
        ),
    ),
    mistake(
        "output-slope-left-out",
        "The output's error was not multiplied by the slope of its activation.",
        "δ = ∂E/∂ŷ",
        "$δ = ŷ − y$ holds for a cross-entropy only. With a squared error, multiply by $f′(z)$.",
        lambda network, l: l == network.n and not network.cancels(l),
        NO_SLOPE,
        swap(
            "delta",
            lambda t, l: t.a[l] - t.y,
            lambda c, l, i: a(l, i) - y(l, i),
            lambda network, l: network.loss.factor == 1 and network.layers[l].activation.name != "linear",
        ),
    ),
    mistake(
        "output-slope-extra",
        "The output's error was multiplied by a slope that has already cancelled.",
        "δ = (ŷ − y) ⊙ ŷ ⊙ (1 − ŷ)",
        "With a cross-entropy the slope cancels against $∂E/∂ŷ$, so $δ = ŷ − y$ and nothing more.",
        Network.cancels,
        swap(
            "delta",
            lambda t, l: (t.a[l] - t.y) * t.a[l] * (1 - t.a[l]),
            lambda c, l, i: (a(l, i) - y(l, i)) * a(l, i) * (1 - a(l, i)),
        ),
    ),
    mistake(
        "softmax-diagonal",
        "Softmax was differentiated as if it were a sigmoid, with only the diagonal of its Jacobian.",
        "δ = ∂E/∂ŷ ⊙ ŷ ⊙ (1 − ŷ)",
        "Each score moves every output. Use $δᵢ = ŷᵢ · (∂E/∂ŷᵢ − Σₖ ŷₖ · ∂E/∂ŷₖ)$.",
        is_softmax,
        swap(
            "delta",
            lambda t, l: t.da[l] * t.a[l] * (1 - t.a[l]),
            lambda c, l, i: da(l, i) * a(l, i) * (1 - a(l, i)),
        ),
    ),
    mistake(
        "hidden-slope-left-out",
        "A hidden unit's error was not multiplied by its slope.",
        "δ⁽ˡ⁾ = W⁽ˡ⁺¹⁾ᵀ δ⁽ˡ⁺¹⁾",
        "The error passes back through the activation too: multiply by $f′(z)$ of the hidden unit.",
        hidden,
        NO_SLOPE,
    ),
    mistake(
        "raw-error-sent-back",
        "The error was sent back before it had been multiplied by the slope.",
        "∂E/∂a⁽ˡ⁾ = W⁽ˡ⁺¹⁾ᵀ ∂E/∂a⁽ˡ⁺¹⁾",
        "Send back $δ$, which includes the slope of the layer above, and not $∂E/∂a$.",
        hidden,
        sent_back(
            lambda t, l: dot(T(t.W[l]), right.output_error(t, l) if l == t.network.n else t.da[l]),
            lambda c, l, i: W(l, "k", i) * da(l, "k"),
        ),
    ),
    mistake(
        "slope-of-activation",
        "The slope was taken at the activation, so the activation function was applied twice.",
        "slope = f′(a)",
        "The slope is $f′(z)$. For a sigmoid that is $σ(z) · (1 − σ(z))$, or $a · (1 − a)$ with no "
        "further $σ$.",
        sloped(),
        swap("slope", lambda t, l: slope_at(t, l, t.a[l]), lambda c, l, i: c.f_prime(l, a(l, i))),
    ),
    mistake(
        "slope-formula-on-z",
        "The short formula for the slope was given the weighted sum in place of the activation.",
        "slope = z · (1 − z), or 1 − z²",
        "$a · (1 − a)$ and $1 − a²$ take the activation $a = f(z)$, not $z$.",
        lambda network, l: sloped()(network, l) and network.layers[l].activation.by_hand,
        swap(
            "slope",
            lambda t, l: by_hand(t.network, l, t.z[l]),
            lambda c, l, i: by_hand(c.network, l, z(l, i)),
        ),
    ),
    mistake(
        "sigmoid-slope-everywhere",
        "The sigmoid's slope was used for a layer with another activation.",
        "slope = a · (1 − a)",
        "Each activation has its own slope: $1 − a²$ for tanh, 0 or 1 for ReLU, and 1 for a linear unit.",
        sloped(but="sigmoid"),
        swap("slope", lambda t, l: t.a[l] * (1 - t.a[l]), lambda c, l, i: a(l, i) * (1 - a(l, i))),
    ),
    mistake(
        "tanh-slope-plus",
        "The slope of tanh has the wrong sign inside.",
        "slope = 1 + a²",
        "The slope of tanh is $1 − a²$. The plus sign belongs to tan.",
        sloped("tanh"),
        swap("slope", lambda t, l: 1 + t.a[l] ** 2, lambda c, l, i: 1 + a(l, i) ** 2),
    ),
    mistake(
        "relu-mask-always-on",
        "An inactive ReLU passed the error back, as it does under the test $a ≥ 0$, which is always true.",
        "slope = 1 if a ≥ 0",
        "Test $z > 0$. A unit whose output is 0 has slope 0.",
        sloped("relu"),
        swap("slope", lambda t, l: np.ones_like(t.a[l]), lambda c, l, i: Num(1)),
    ),
    mistake(
        "gradient-for-weights",
        "The error was sent back through the gradients of the weights, in place of the weights.",
        "∂E/∂a⁽ˡ⁾ = (∂E/∂W⁽ˡ⁺¹⁾)ᵀ δ⁽ˡ⁺¹⁾",
        "The error goes back through the same weights that the signal came forward through.",
        hidden,
        sent_back(
            lambda t, l: dot(T(t.dW[l]), t.delta[l]), lambda c, l, i: W(l, "k", i).of("dW") * delta(l, "k")
        ),
    ),
    mistake(
        "untransposed-weights",
        "The error was sent back without transposing the weights, which a square matrix lets pass.",
        "∂E/∂a⁽ˡ⁾ = W⁽ˡ⁺¹⁾ δ⁽ˡ⁺¹⁾",
        "A hidden unit collects along the weights that leave it: a column of $W$, not a row.",
        lambda network, l: l < network.n and is_square(network, l + 1),
        sent_back(lambda t, l: dot(t.W[l], t.delta[l]), lambda c, l, i: W(l, i, "k") * delta(l, "k")),
    ),
    mistake(
        "one-path-only",
        "A hidden unit's error came from only one of the units that it feeds.",
        "∂E/∂a⁽ˡ⁾ⱼ = W⁽ˡ⁺¹⁾₁ⱼ · δ⁽ˡ⁺¹⁾₁",
        "A hidden unit reaches the loss through every unit that it feeds. Add one term for each.",
        lambda network, l: l < network.n and network.sizes[l + 1] > 1,
        one_path(0, 2),
        one_path(-1, 2),
        one_path(1, 3),
        swap(
            "da",
            lambda t, l: np.stack([t.W[l + 1][i, i] * t.delta[l + 1][i] for i in range(len(t.z[l]))]),
            lambda c, l, i: W(l + 1, i, i) * delta(l + 1, i),
            lambda network, l: network.sizes[l + 1] >= network.sizes[l] > 1,
        ),
    ),
    mistake(
        "updated-weights-going-back",
        "The error was sent back through weights that had already been updated.",
        "∂E/∂a⁽ˡ⁾ = (new W⁽ˡ⁺¹⁾)ᵀ δ⁽ˡ⁺¹⁾",
        "Find every gradient with the old weights. Update only when the backward pass is complete.",
        hidden,
        sent_back(
            lambda t, l: dot(T(t.W[l] - t.network.learning_rate * t.dW[l]), t.delta[l]),
            lambda c, l, i: stepped_weight(c, l, i) * delta(l, "k"),
        ),
    ),
    mistake(
        "wrong-delta-dropped",
        "The last entry of $Θᵀδ$ was dropped in place of the first, so each unit got its neighbour's error.",
        "∂E/∂a = Θᵀδ without its last entry",
        "The bias is column 0 of $Θ$, so drop the first entry of $Θᵀδ$.",
        lambda network, l: l < network.n and biased(network, l + 1),
        sent_back(
            lambda t, l: dot(T(np.hstack([t.b[l], t.W[l][:, :-1]])), t.delta[l]),
            lambda c, l, i: Ref("Theta", l, ("k", i)) * delta(l, "k"),
        ),
    ),
    mistake(
        "input-factor-left-out",
        "A weight's gradient lacks the input that the weight carries.",
        "∂E/∂Wᵢⱼ = δᵢ",
        "Multiply $δ$ by the activation at the other end of the weight: $∂E/∂Wᵢⱼ = δᵢ · aⱼ$.",
        anywhere,
        swap(
            "dW_example",
            lambda t, l: dot(t.delta[l], T(np.ones_like(t.a[l - 1]))),
            lambda c, l, i, j: delta(l, i),
        ),
    ),
    mistake(
        "z-for-a",
        "A weight's gradient used the weighted sum of the layer before, in place of its activation.",
        "∂E/∂W⁽ˡ⁾ = δ⁽ˡ⁾ z⁽ˡ⁻¹⁾ᵀ",
        "A weight multiplies $a$ of the layer before, so its gradient is $δ · a$.",
        lambda network, l: l > 1,
        Z_IN_GRADIENT,
    ),
    mistake(
        "transposed-gradient",
        "The gradient matrix is transposed against the weights, which a square matrix lets pass.",
        "∂E/∂W = a δᵀ",
        "Row $i$ of the gradient belongs to unit $i$: $∂E/∂Wᵢⱼ = δᵢ · aⱼ$.",
        is_square,
        swap(
            "dW_example",
            lambda t, l: T(right.weight_gradient(t, l)),
            lambda c, l, i, j: a(l - 1, i) * delta(l, j),
        ),
    ),
    mistake(
        "sum-not-mean",
        "The examples' gradients were added up but not divided by their number.",
        "∂J/∂W = Σ ∂E/∂W",
        "The cost is a mean over the batch, so divide the summed gradient by $m$.",
        averaged,
        rescaled(0, "Wb"),
    ),
    mistake(
        "mean-twice",
        "The gradient was divided by the number of examples twice.",
        "∂J/∂W = (1/m²) Σ ∂E/∂W",
        "Divide by $m$ once: either inside $δ$ or in the gradient, not in both.",
        averaged,
        rescaled(2, "Wb"),
    ),
    mistake(
        "last-example-only",
        "Each example's gradient overwrote the total, so only the last example counts.",
        "Δ = δ aᵀ",
        "Add to the accumulator: `+=`, not `=`.",
        lambda network, l: network.examples > 1,
        swap(
            "dW_sum",
            lambda t, l: dot(t.delta[l][:, -1:], T(t.a[l - 1][:, -1:])),
            lambda c, l, *index: Ref("dW_example", l, index, c.m - 1),
        ).also(
            swap(
                "db_sum",
                lambda t, l: t.delta[l][:, -1:],
                lambda c, l, i: Ref("delta", l, (i,), c.m - 1),
            )
        ),
    ),
    mistake(
        "bias-gradient-pooled",
        "All the biases of a layer were given one pooled gradient.",
        "∂E/∂bᵢ = Σₖ δₖ",
        "Each bias has its own gradient, the $δ$ of its unit. Sum over the examples only, not over "
        "the units.",
        lambda network, l: network.layers[l].bias in ("trained", "frozen") and network.sizes[l] > 1,
        swap("db_example", right.shared_bias_gradient, lambda c, l, i: c.over(l, delta(l, "k"))),
        swap(
            "db_example",
            lambda t, l: right.shared_bias_gradient(t, l) / len(t.b[l]),
            lambda c, l, i: c.over(l, delta(l, "k")) / c.network.sizes[l],
        ),
    ),
    mistake(
        "bias-gradient-scale",
        "Of the weights' and the biases' gradients, one was summed over the batch and the other averaged.",
        "∂J/∂b = Σ δ, but ∂J/∂W = (1/m) Σ δ aᵀ, or the reverse",
        "Treat the biases and the weights alike: both are means, or both are sums.",
        lambda network, l: biased(network, l) and network.examples > 1,
        Form(
            {"db": lambda t, l: t.db_sum[l] * t.m / len(t.ones)},
            {"db": lambda c, l, i: db_sum(l, i) if c.network.mean else db_sum(l, i) / Num(c.m, "m")},
        ),
        rescaled(0, "W")._replace(where=averaged),
        rescaled(1, "W")._replace(where=lambda network, l: not network.mean),
    ),
    mistake(
        "bias-penalized",
        "The penalty's gradient was added to the biases too.",
        "∂J/∂b = (1/m) Σ δ + (λ/m) b",
        "The penalty covers the weights only. Leave the biases, column 0 of $Θ$, out of it.",
        lambda network, l: penalised(network, l) and biased(network, l),
        swap(
            "db",
            lambda t, l: t.db_sum[l] / t.m + 2 * t.network.c * t.b[l],
            lambda c, l, i: c.plus_decay(c.mean(db_sum(l, i)), b(l, i)),
        ),
    ),
    mistake(
        "penalty-not-divided",
        "The penalty's gradient was not divided by the number of examples.",
        "∂J/∂W = (1/m) Σ ∂E/∂W + λ W",
        "A penalty of $(λ/2m) Σ W²$ has the gradient $(λ/m) W$. Some course notes print $λ Θ$ by mistake.",
        lambda network, l: penalised(network, l) and network.penalty_form == "lambda/2m",
        decayed(lambda network: network.lam, lambda c, mean, w: mean + c.penalty_numbers[0] * w),
    ),
    mistake(
        "penalty-left-out",
        "The cost has a penalty, but its gradient does not.",
        "∂J/∂W = (1/m) Σ ∂E/∂W",
        "Add the penalty's own gradient to each weight's: $(λ/m) W$ for a penalty of $(λ/2m) Σ W²$.",
        penalised,
        decayed(lambda network: 0, lambda c, mean, w: mean),
    ),
    mistake(
        "penalty-doubled",
        "The penalty's gradient is twice what it should be.",
        "∂J/∂W = (1/m) Σ ∂E/∂W + 2 (λ/m) W",
        "The 2 that comes down from $W²$ cancels the ½ in the penalty. Count it once.",
        penalised,
        decayed(lambda network: 4 * network.c, lambda c, mean, w: c.plus_decay(mean, 2 * w)),
    ),
    mistake(
        "uphill-update",
        "The update went up the gradient, which raises the cost.",
        "θ ← θ + η · ∂J/∂θ",
        "Subtract the gradient. If your $δ$ is $−∂E/∂z$, as with $y − ŷ$, then add $η · δ · a$ instead.",
        anywhere,
        stepped(lambda t, l: -t.network.learning_rate, lambda eta, d: ("+", eta * d)),
    ),
    mistake(
        "learning-rate-left-out",
        "The gradient was subtracted without the learning rate.",
        "θ ← θ − ∂J/∂θ",
        "Multiply the gradient by $η$ before you subtract it.",
        anywhere,
        stepped(lambda t, l: 1.0, lambda eta, d: ("−", d)),
    ),
    mistake(
        "gradients-not-reset",
        "The gradients were not reset, so each update also adds the earlier ones.",
        "∂J/∂θ ← old ∂J/∂θ + ∂J/∂θ",
        "Set the accumulated gradients to 0 before each backward pass.",
        anywhere,
        swap(
            "dW",
            lambda t, l: t.dW[l] + right.batch_weight_gradient(t, l),
            lambda c, l, *index: Ref("dW_old", l, index) + DEFINITIONS["dW"](c, l, *index),
        ).also(
            swap(
                "db",
                lambda t, l: t.db[l] + t.db_sum[l] / t.m,
                lambda c, l, i: Ref("db_old", l, (i,)) + DEFINITIONS["db"](c, l, i),
            )
        ),
    ),
)
MISTAKES = {entry.id: entry for entry in CATALOGUE}

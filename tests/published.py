"""Worked examples from books and courses. Each has a scenario, and its figures with the digits as printed."""

from math import sin


def sines(rows, columns):
    """Ng's debugging weights: sin(1), sin(2) and so on, over 10, filled in by columns."""
    return [[sin(1 + i + rows * j) / 10 for j in range(columns)] for i in range(rows)]


def network(inputs, loss, examples, *layers, **more):
    return {
        "inputs": inputs,
        "layers": layers,
        "loss": loss,
        "examples": [{"x": x, "y": y} for x, y in examples],
        **more,
    }


# Matt Mazur, "A Step by Step Backpropagation Example", 2015.
MAZUR = """
z1[1]: 0.3775
a1: [0.593269992, 0.596884378]
z2[1]: 1.105905967
a2: [0.75136507, 0.772928465]
loss: 0.298371109
da2[1]: 0.74136507
slope2[1]: 0.186815602
delta2[1]: 0.138498562
dW2[1,1]: 0.082167041
W2_new: [0.35891648 0.408666186; 0.511301270 0.561370121]
da1[1]: 0.036350306
slope1[1]: 0.241300709
dW1[1,1]: 0.000438568
W1_new: [0.149780716 0.19956143; 0.24975114 0.29950229]
"""
MAZUR_LAST = "loss_new: 0.291027924\n"  # not what the update gives

# Han, Kamber and Pei, Data Mining: Concepts and Techniques, from a transcription. Their δ is −∂E/∂z.
HAN_KAMBER_FORWARD = "z1: -0.7 0.1\na1: 0.332 0.525\nz2: -0.105\na2: 0.474\n"
HAN_KAMBER_DELTAS = "delta2: 0.1311\ndelta1: -0.0087 -0.0065\n"
EXAMPLE_9_1 = (
    "W2_new: -0.261 -0.138\nW1_new: 0.192 0.4 -0.508; -0.306 0.1 0.194\nb2_new: 0.218\nb1_new: -0.408 0.194\n"
)
EXAMPLE_10_1 = (
    "W2_new: -0.339 -0.262\nW1_new: 0.208 0.4 -0.492; -0.294 0.1 0.206\nb2_new: -0.180\nb1_new: "
    "-0.392 0.206\n"
)

# Andrew Ng, Machine Learning, exercise 4: the gradient check with λ = 3, as printed by learners who ran it.
NG = network(
    3,
    "binary_cross_entropy",
    [(x, [int(k == e % 3) for k in range(3)]) for e, x in enumerate(sines(5, 3), 1)],
    {"units": 5, "theta": sines(5, 4)},
    {"units": 3, "theta": sines(3, 6)},
    regularization={"lambda": 3},
)

ALL_RIGHT = {
    "ng": (
        NG,
        """
notation: ng
D1:
  - -9.2783e-03 -1.6768e-02 -6.0174e-02 -1.7370e-02
  - 8.8991e-03 3.9433e-02 -3.1961e-02 -5.7566e-02
  - -8.3601e-03 5.9336e-02 2.4923e-02 -4.5196e-02
  - 7.6281e-03 2.4764e-02 5.9772e-02 9.1459e-03
  - -6.7480e-03 -3.2688e-02 3.8641e-02 5.4610e-02
D2:
  - 3.1454e-01 1.1868e-01 2.0399e-01 1.2570e-01 1.7634e-01 1.3229e-01
  - 1.1106e-01 3.8193e-05 1.1715e-01 -4.0759e-03 1.1313e-01 -4.5296e-03
  - 9.7401e-02 3.3693e-02 7.5480e-02 1.6968e-02 8.6163e-02 1.5005e-03
""",
    ),
    # Goodfellow, Bengio and Courville, Deep Learning, chapter 6.
    "goodfellow": (
        network(
            2,
            "squared_error",
            [([0, 0], 0), ([0, 1], 1), ([1, 0], 1), ([1, 1], 0)],
            {"units": 2, "activation": "relu", "weights_from": [[1, 1], [1, 1]], "biases": [0, -1]},
            {"units": 1, "activation": "linear", "weights_from": [[1], [-2]]},
        ),
        "z1: 0 -1; 1 0; 1 0; 2 1\na1: 0 0; 1 0; 1 0; 2 1\na2: 0; 1; 1; 0",
    ),
    # hmkcode, "Backpropagation Step by Step", 2018.
    "hmkcode": (
        network(
            2,
            "half_squared_error",
            [([2, 3], 1)],
            {
                "units": 2,
                "activation": "linear",
                "weights_from": [[0.11, 0.12], [0.21, 0.08]],
                "bias": "none",
            },
            {"units": 1, "activation": "linear", "weights_from": [[0.14], [0.15]], "bias": "none"},
            training={"learning_rate": 0.05},
        ),
        "a1: 0.85 0.48\na2: 0.191\nloss: 0.327\ndelta2: -0.809\nW2_new: 0.17 0.17\nW1_new: 0.12 "
        "0.23; 0.13 0.10",
    ),
    # g-eoj, a notebook on two-layer backpropagation for CS231n. Rounding is carried in the twelfth decimal.
    "relu-softmax": (
        network(
            2,
            "cross_entropy",
            [([16, -6], [0, 0, 1])],
            {"units": 2, "activation": "relu", "weights_from": [[0.18, 0.04], [0.1, 0.22]]},
            {"units": 3, "activation": "softmax", "weights_from": [[0.19, -0.1, 0.1], [-0.02, -0.01, 0.04]]},
        ),
        """
z2: 0.4332 -0.228 0.228
loss: 1.051375468504
dW2: 0.978240210068 0; 0.504998396209 0; -1.483238606277 0
db2: 0.429052723714 0.221490524653 -0.650543248367
dW1: -0.090933756736 0.034100158776; 0 0
db1: -0.005683359796 0
""",
    ),
    # UMass Amherst, CS589, backpropagation example 1.
    "umass": (
        network(
            1,
            "binary_cross_entropy",
            [(0.13, 0.9), (0.42, 0.23)],
            {"units": 2, "theta": [[0.4, 0.1], [0.3, 0.2]]},
            {"units": 1, "theta": [[0.7, 0.5, 0.6]]},
            notation="ng",
        ),
        """
z2: 0.41300 0.32600; 0.44200 0.38400
a2: 0.60181 0.58079; 0.60874 0.59484
z3: 1.34937; 1.36127
a3: 0.79403; 0.79597
losses: 0.366 1.276
J: 0.82098
delta3: -0.10597; 0.56597
delta2: -0.01270 -0.01548; 0.06740 0.08184
D2: 0.23000 0.14037 0.13756
D1: 0.02735 0.01333; 0.03318 0.01618
""",
    ),
}

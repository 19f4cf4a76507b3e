title: Three classes and a penalty, in Ng's notation
notes: |
  Each class has an output of its own. Δ collects the gradient example by example, and D adds the penalty's share to every column of Θ but column 0, the biases.
notation: ng
inputs: 2
layers:
  - units: 2
    activation: sigmoid
    theta: [[0.1, 0.4, -0.5], [-0.2, 0.3, 0.6]]  # the bias comes first in each row
  - units: 3
    activation: sigmoid
    theta: [[0.2, 0.7, -0.3], [-0.1, -0.4, 0.5], [0.3, 0.2, -0.6]]
loss: binary_cross_entropy
regularization: {lambda: 0.3}
examples:
  - {x: [1, 0.5], y: [1, 0, 0]}
  - {x: [-0.5, 1], y: [0, 1, 0]}
  - {x: [-1, -1.5], y: [0, 0, 1]}
training: {learning_rate: 1}

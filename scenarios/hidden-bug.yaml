title: A wrong gradient whose cost still falls
notes: |
  The cost falls and the network learns to tell when either input is 1, so training gives no sign of trouble. Only the gradient check does.
inputs: 2
layers:
  - units: 2
    activation: sigmoid
    weights: [[0.5, -0.3], [0.2, 0.8]]
    biases: [0.1, -0.1]
  - units: 1
    activation: sigmoid
    weights: [[0.7, -0.6]]
    biases: [0.05]
loss: binary_cross_entropy
examples:
  - {x: [0, 0], y: [0]}
  - {x: [0, 1], y: [1]}
  - {x: [1, 0], y: [1]}
  - {x: [1, 1], y: [1]}
focus: 4
training: {learning_rate: 1, epochs: 500}
bug: slope-of-activation

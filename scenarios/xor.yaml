title: XOR
notes: |
  The output should be 1 when exactly one input is 1. No straight line parts those cases, so the network needs its hidden layer. It learns XOR in 3,000 updates like the one worked through here.
inputs: 2
layers:
  - units: 2
    activation: sigmoid
    weights: [[0.8, -0.6], [0.9, -0.4]]  # one row for each unit of this layer
    biases: [0.3, -0.7]
  - units: 1
    activation: sigmoid
    weights: [[-0.7, 0.9]]
    biases: [0.2]
loss: binary_cross_entropy
examples:
  - {x: [0, 0], y: [0]}
  - {x: [0, 1], y: [1]}
  - {x: [1, 0], y: [1]}
  - {x: [1, 1], y: [0]}
focus: 4                                # both inputs are 1, so every weight takes part
init: {method: uniform, epsilon: 1}     # for --restarts, and for layers without weights
training: {learning_rate: 1, epochs: 3000}

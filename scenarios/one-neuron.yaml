title: One neuron, and the chain rule as three factors
notes: |
  A weight moves z, z moves the output, and the output moves the loss. The weight's gradient is the product of those three rates.
inputs: 1
layers:
  - units: 1
    activation: sigmoid
    weights: [[0.8]]
    biases: [-0.2]
loss: half_squared_error
examples:
  - {x: [1.5], y: [0]}
training: {learning_rate: 1}

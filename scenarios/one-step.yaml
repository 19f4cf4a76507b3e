title: One update of a 2-2-1 network
notes: |
  Watch for three things. The weights from the second input, which is 0, do not learn. The output's bias moves most, since its input is 1. The hidden unit behind the weight −0.6 gets a δ of the opposite sign to the output's.
inputs: 2
layers:
  - units: 2
    activation: sigmoid
    weights: [[0.5, -0.3], [0.2, 0.8]]  # one row for each unit of this layer
    biases: [0.1, -0.1]
  - units: 1
    activation: sigmoid
    weights: [[0.7, -0.6]]
    biases: [0.05]
loss: half_squared_error
examples:
  - {x: [1, 0], y: [1]}
training: {learning_rate: 1}

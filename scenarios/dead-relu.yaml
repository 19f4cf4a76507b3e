title: A dead ReLU, and a kink
notes: |
  Hidden unit 2 has z < 0 for every example, so it passes no gradient and its weights never move. Unit 3 has z = 0 for the first example, where ReLU has no derivative, and the gradient check reports a kink.
inputs: 2
layers:
  - units: 3
    activation: relu
    weights: [[0.6, 0.2], [-0.5, -0.4], [0.5, -0.25]]
    biases: [0.1, -0.2, 0]
  - units: 1
    activation: linear
    weights: [[0.7, 0.4, -0.3]]
    biases: [0.1]
loss: half_squared_error
examples:
  - {x: [1, 2], y: [2]}
  - {x: [2, 1], y: [0.5]}
training: {learning_rate: 0.1, epochs: 200}

title: The vanishing gradient
notes: |
  A sigmoid's slope is at most ¼, so with weights like these δ shrinks at every layer on its way back, and the first layer hardly learns. With tanh or ReLU, far more of it arrives:
  tutor run vanishing --phase backward --set layers.hidden.activation=tanh
inputs: 1
layers:
  - &hidden {units: 1, activation: sigmoid, weights: [[0.9]], biases: [0.1]}
  - *hidden
  - *hidden
  - *hidden
  - *hidden
  - {units: 1, activation: sigmoid, weights: [[0.9]], biases: [0.1]}
loss: binary_cross_entropy
examples:
  - {x: [0.5], y: [0]}
training: {learning_rate: 1}

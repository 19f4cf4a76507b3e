title: Plain descent, momentum and Adam
notes: |
  The update steps show Adam's own arithmetic. From this start, and with the same learning rate, momentum and Adam both end far below plain descent:
  tutor train optimizers --compare training.optimizer=sgd,momentum,adam
inputs: 2
layers:
  - {units: 4, activation: tanh}
  - {units: 1, activation: sigmoid}
loss: binary_cross_entropy
data: {generate: circles, points: 100, noise: 0.08}
training: {optimizer: adam, learning_rate: 0.1, epochs: 300}

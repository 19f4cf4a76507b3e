title: Equal weights keep the units identical
notes: |
  Every parameter starts at 0.5. The two hidden units compute the same, get the same δ and take the same step, for ever, so the network cannot learn XOR. A random start parts them:
  tutor train symmetry --set init.method=uniform --set init.epsilon=1
inputs: 2
layers:
  - {units: 2, activation: sigmoid}
  - {units: 1, activation: sigmoid}
loss: binary_cross_entropy
examples:
  - {x: [0, 0], y: [0]}
  - {x: [0, 1], y: [1]}
  - {x: [1, 0], y: [1]}
  - {x: [1, 1], y: [0]}
focus: 4                                # both inputs are 1, so every weight takes part
init: {method: constant, value: 0.5, seed: 1}
training: {learning_rate: 1, epochs: 3000}

title: XOR from an unlucky start
notes: |
  The same network and examples as xor, from other weights. Training gets two examples right, answers 0.5 for the other two, and levels off near J = ½ ln 2 = 0.3466. About a fifth of random starts end this way. With a third hidden unit few do.
  tutor train xor-stuck --restarts 1000
inputs: 2
layers:
  - units: 2
    activation: sigmoid
    weights: [[0.9, 0.3], [0.8, -0.4]]
    biases: [0.1, 0.2]
  - units: 1
    activation: sigmoid
    weights: [[0.6, -0.5]]
    biases: [0.1]
loss: binary_cross_entropy
examples:
  - {x: [0, 0], y: [0]}
  - {x: [0, 1], y: [1]}
  - {x: [1, 0], y: [1]}
  - {x: [1, 1], y: [0]}
focus: 4                                # both inputs are 1, so every weight takes part
init: {method: uniform, epsilon: 1}
training: {learning_rate: 1, epochs: 3000}

title: A curved decision boundary
notes: |
  One class is a ring around the other. Each tanh unit draws one straight edge, and the output joins them into a closed boundary. A quarter of the points are held out, to test it on new ones.
  tutor train circles --watch
inputs: 2
layers:
  - {units: 4, activation: tanh}
  - {units: 1, activation: sigmoid}
loss: binary_cross_entropy
data: {generate: circles, points: 200, noise: 0.08, test_fraction: 0.25}
training: {learning_rate: 0.5, epochs: 1000}

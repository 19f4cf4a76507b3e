# Data: R. A. Fisher, "The use of multiple measurements in taxonomic problems", Annals of Eugenics 7 (1936),
# measured by Edgar Anderson.
title: Softmax on Fisher's irises
notes: |
  Four measurements tell three species of iris apart. Softmax turns three scores into probabilities. The data are from R. A. Fisher's paper of 1936, and a fifth of the flowers are held out as a test.
inputs: 4
layers:
  - {units: 5, activation: tanh}
  - {units: 3, activation: softmax}
loss: cross_entropy
data: {file: iris.csv, target: species, test_fraction: 0.2, standardize: true}
training: {learning_rate: 0.1, epochs: 100, batch_size: 20, shuffle: true}

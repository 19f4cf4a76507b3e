# No header. Column 2 begins with a 3, and is not meant. Right: 3 examples, and column 3 as the target.
inputs: 2
layers: [{units: 1, activation: linear}]
loss: half_squared_error
data: {file: noheader.csv, target: 3}
training: {learning_rate: 0.001, epochs: 5}

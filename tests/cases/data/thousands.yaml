# 1.200 beside 950 in a semicolon file could be either. Right: a refusal.
inputs: 1
layers: [{units: 1}]
loss: binary_cross_entropy
data: {file: thousands.csv, target: y}

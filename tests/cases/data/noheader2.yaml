# No header. Right: a refusal that says to give the column by number.
inputs: 1
layers: [{units: 1}]
loss: binary_cross_entropy
data: {file: noheader2.csv, target: dog}

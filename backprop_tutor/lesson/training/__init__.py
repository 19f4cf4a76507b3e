"""The report of a training run, with its verdict and advice."""

"""From the record of an update, or of a training run, to the Steps that explain it."""

"""The mathematics, in NumPy alone. Start reading at backprop.py."""

"""Formulas as data: the definition of each value, and how a notation writes it."""

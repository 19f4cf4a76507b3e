"""A computation as quantities and their formulas. Nothing here knows about layers."""

"""How numbers, symbols and formulas are written, in each format, and how names are read back."""

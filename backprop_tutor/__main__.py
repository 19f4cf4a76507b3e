"""`python -m backprop_tutor` is the `tutor` command."""

from .cli import main

main()

"""Judging a sheet of answers against a Graph."""

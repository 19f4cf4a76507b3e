"""Checking a learner's code."""

"""Runs of methods over a corpus, and comparisons of runs."""

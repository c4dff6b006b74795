"""Measures the figures in docs/benchmarks.md. See `python -m benchmarks --help`."""

"""Rebuilds the data that ships in the package. See `python -m tools --help`."""

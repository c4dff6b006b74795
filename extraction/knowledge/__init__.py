"""WordNet, Wikipedia and word frequencies, and relatedness over them."""

from pathlib import Path

DATA = Path(__file__).parent / "data"

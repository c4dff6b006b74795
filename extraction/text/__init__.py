"""From a string to tokens, sentences, paragraphs, tags, chunks, candidates and phrase keys."""

from pathlib import Path

DATA = Path(__file__).parent / "data"

"""Compiles wordfreq's English list into the background document frequencies."""

from collections import defaultdict

import numpy as np
from wordfreq import get_frequency_dict

from extraction.knowledge.frequencies import PACKAGED, write_shares
from extraction.text.keys import phrase_key

WORDS = 80_000
# wordfreq counts words, not documents. A word is taken to fall at random in texts of this length.
DOCUMENT_LENGTH = 2_000


def build() -> None:
    write_shares(PACKAGED, document_shares("en", WORDS), "wordfreq 3.1")


def document_shares(language: str, size: int) -> dict[str, float]:
    frequency: dict[str, float] = defaultdict(float)
    for word, share in get_frequency_dict(language).items():
        if word.isalpha():
            frequency[phrase_key(word)] += share
    common = sorted(frequency, key=lambda key: (-frequency[key], key))[:size]
    return {key: -np.expm1(-frequency[key] * DOCUMENT_LENGTH) for key in common}

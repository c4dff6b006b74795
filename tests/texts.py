"""Texts that several tests share."""

from pathlib import Path

from hypothesis import strategies as st

import extraction

SAMPLE = Path(__file__).parent.parent / "annotation/transfer/sample.jsonl"
SAMPLE_TEXTS = [document.text for document in extraction.read_corpus(SAMPLE)]

_PIECES = [
    *"heat pump Pumps cold water the of and is runs U.S. C++ IL-6 1,200 O'Neill's cafe\u0301 𝛼".split(),
    *". , ; ! ( ) “ ” -- - _ / • 🙂 👨‍👩‍👧 <b> ...".split(),
    *[" "] * 25,
    *["\n", "\r\n", "\n\n", "\t", "\u00a0", "\u00ad", "\u200b"],
]
odd_texts = st.lists(st.sampled_from(_PIECES), max_size=60).map("".join)

"""Inverse document frequencies from a background corpus: packaged, or the user's BNC list."""

import gzip
import math
import zlib
from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Literal

import numpy as np

from extraction.errors import InputError, ResourceError
from extraction.home import home, make_home
from extraction.knowledge import DATA
from extraction.knowledge.base import open_current
from extraction.tables import Tables, sorted_keys, write_tables
from extraction.text.keys import phrase_key

PACKAGED = DATA / "frequencies.tables"
FOREIGN = DATA / "frequencies-foreign.tables"  # its keys begin with a language, as in "fr:avion"
Background = Literal["packaged", "bnc"]


class Frequencies:
    def __init__(self, path: Path) -> None:
        tables = Tables(path)
        self.version: str = tables.info["version"]
        self._words, self._idf = tables.keys("words"), tables["idf"].data
        self._unseen: float = tables.info["unseen"]
        self.idf: Callable[[str], float] = lru_cache(1 << 15)(self._find)

    def _find(self, key: str) -> float:
        """A term of several words is at least as rare as the rarest of them."""
        if " " in key:
            return max(map(self.idf, key.split()))
        row = self._words.find(key)
        return self._unseen if row is None else self._idf[row]


def bnc_path() -> Path:
    return home() / "bnc.tables"


def frequencies(background: Background = "packaged") -> Frequencies:
    if background == "bnc" and not bnc_path().exists():
        raise ResourceError("The BNC word list is not installed; add it with `kpweb bnc FILE`.")
    return open_current(Frequencies, bnc_path() if background == "bnc" else PACKAGED)


def rarity(key: str, language: str) -> float:
    """IDF from the packaged lists, which are shorter for other languages."""
    if language == "en":
        return _packaged(PACKAGED).idf(key)
    return _packaged(FOREIGN).idf(" ".join(f"{language}:{word}" for word in key.split()))


_packaged = cache(Frequencies)


def write_shares(path: Path, shares: Mapping[str, float], version: str) -> None:
    """Store each key's share of documents. An unseen word counts as half the rarest one."""
    keys, fingerprints = sorted_keys(shares)
    idf = -np.log(np.array([shares[key] for key in keys], np.float32))
    info = {"version": version, "unseen": float(idf.max()) + math.log(2)}
    write_tables(path, info, {"words": fingerprints, "idf": idf})


def install_bnc(data: bytes) -> None:
    """Take Kilgarriff's list: lines of frequency, word, tag and number of documents, gzipped or not."""
    documents: dict[str, int] = defaultdict(int)
    try:
        text = (gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data).decode("latin-1")
        rows = [line.split() for line in text.splitlines() if line.strip()]
        for _, word, _, count in rows:
            # The list counts a word once for each tag and form, in documents that overlap.
            key = phrase_key(word)
            documents[key] = max(documents[key], int(count), 1)
        total = max(documents.values())
    except (ValueError, OSError, EOFError, zlib.error) as error:
        raise InputError(
            "That is not a whole BNC word list (frequency, word, tag, documents)."
        ) from error
    make_home()
    shares = {key: count / total for key, count in documents.items()}
    write_shares(bnc_path(), shares, f"BNC {sha256(text.encode()).hexdigest()[:8]}")

"""Full-text search for whole words, where * stands for any letters and ? for one."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import count

import numpy as np
import regex
from scipy.sparse import csr_array

from extraction.errors import ParameterError
from extraction.tables import Array

MAX_TERMS, MAX_WILDCARDS = 100, 4
_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}\u00ad]*")
_ASKED = regex.compile(r"[\p{L}\p{N}\p{M}*?]+")


@lru_cache(maxsize=1 << 18)
def folded(word: str) -> str:
    """Without case and accents, which old letters use as they please."""
    return str(regex.sub(r"[\p{Mn}\u00ad]", "", unicodedata.normalize("NFKD", word.casefold())))


class Query:
    """Terms with commas between them. A text matches if it has any, and a term may be several words."""

    def __init__(self, terms: str) -> None:
        asked = (_ASKED.findall(re.sub(r"\*+", "*", own)) for own in re.split("[,;\n]", terms))
        words = [own for own in asked if own]
        if not 0 < len(words) <= MAX_TERMS:
            raise ParameterError(f"A search has 1 to {MAX_TERMS} terms, with commas between them.")
        if any(
            word.count("*") > MAX_WILDCARDS or not word.strip("*?") for own in words for word in own
        ):
            raise ParameterError(
                f"Each word of a search needs a letter, and has at most {MAX_WILDCARDS} stars."
            )
        self.terms = [[_pattern(word) for word in own] for own in words]

    def spans(self, text: str) -> Iterator[tuple[int, int]]:
        tokens = [*_WORD.finditer(text)]
        words = [folded(token[0]) for token in tokens]
        for term in self.terms:
            for start in (
                n
                for n, word in enumerate(words[: len(words) - len(term) + 1])
                if term[0].fullmatch(word)
            ):
                if all(own.fullmatch(words[start + n]) for n, own in enumerate(term)):
                    yield tokens[start].start(), tokens[start + len(term) - 1].end()


def _pattern(word: str) -> re.Pattern[str]:
    return re.compile(re.escape(folded(word)).replace(r"\*", ".{0,30}").replace(r"\?", "."))


class WordIndex:
    """Which documents have which words."""

    def __init__(self, texts: Iterable[str]) -> None:
        numbers: dict[str, int] = defaultdict(count().__next__)
        rows = [
            np.fromiter({numbers[folded(w)] for w in set(_WORD.findall(text))}, np.int32)
            for text in texts
        ]
        columns, ends = (
            np.concatenate([np.zeros(0, np.int32), *rows]),
            np.cumsum([0, *map(len, rows)]),
        )
        self._has = csr_array(
            (np.ones(len(columns), bool), columns, ends), (len(rows), len(numbers) + 1)
        ).tocsc()
        self._words = [*numbers]

    def find(self, query: Query, texts: Callable[[Sequence[int]], Iterable[str]]) -> Array:
        """For each document, whether it matches. `texts` gives those that must be read to know."""
        found, unsure = (np.zeros(self._has.shape[0], bool) for _ in range(2))
        for term in query.terms:
            having = np.logical_and.reduce([self._having(word) for word in term])
            (found if len(term) == 1 else unsure)[having] = True
        numbers = np.flatnonzero(unsure & ~found).tolist()
        found[numbers] = [any(query.spans(text)) for text in texts(numbers)]
        return found

    def _having(self, word: re.Pattern[str]) -> Array:
        having = np.zeros(self._has.shape[0], bool)
        having[
            self._has[:, [n for n, own in enumerate(self._words) if word.fullmatch(own)]].indices
        ] = True
        return having

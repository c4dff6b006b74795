"""WordNet 3.0's nouns, and Wu and Palmer's (1994) similarity as NLTK computes it."""

from functools import cache, lru_cache

import numpy as np

from extraction.knowledge import DATA
from extraction.knowledge.base import Knowledge
from extraction.tables import Array, Tables

# Rows compared at once; bounds the memory of a block x ancestors x synsets array.
_BLOCK = 128


class WordNet(Knowledge):
    name = "wordnet"

    def __init__(self, tables: Tables) -> None:
        super().__init__(tables)
        self._depths = tables["depths"]
        self._ancestors = tables.rows("ancestors")
        self._steps = tables.rows("steps", ends="ancestors")
        parents = tables.rows("parents")
        self.parents = lru_cache(1 << 17)(lambda synset: tuple(parents[synset].tolist()))

    def wu_palmer(self, synsets: Array) -> Array:
        """2 d / (2 d + steps from one + steps from the other), for the subsumer at depth d.

        Like NLTK's, it is slightly asymmetric where two subsumers tie.
        """
        size = len(synsets)
        ancestors, lengths = self._ancestors.gather(synsets)
        known, numbers = np.unique(ancestors, return_inverse=True)
        steps = np.full((len(known), size), -1, np.int8)
        steps[numbers, np.repeat(np.arange(size), lengths)] = self._steps.gather(synsets)[0]
        subsumes, depths = steps >= 0, 2.0 * self._depths[known]
        # Each synset's ancestors, the preferred first. All share the root, so padding is never chosen.
        lineage = np.zeros((size, lengths.max(initial=0)), np.intp)
        lineage[np.arange(lineage.shape[1]) < lengths[:, None]] = numbers

        similarity = np.empty((size, size))
        for start in range(0, size, _BLOCK):
            rows = np.arange(start, min(start + _BLOCK, size))[:, None]
            own = lineage[start : start + _BLOCK]
            subsumer = lineage[rows, subsumes[own].argmax(axis=1)]
            apart = steps[subsumer, rows] + steps[subsumer, np.arange(size)]
            similarity[start : start + _BLOCK] = depths[subsumer] / (depths[subsumer] + apart)
        return similarity

    def relatedness(self, concepts: Array) -> Array:
        similarity = self.wu_palmer(concepts)
        related: Array = np.maximum(similarity, similarity.T)
        np.fill_diagonal(related, 1)
        return related


@cache
def wordnet() -> WordNet:
    return WordNet(Tables(DATA / "wordnet.tables"))

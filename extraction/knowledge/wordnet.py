"""WordNet 3.0's nouns, and the measures of thesis 3.1 over them, as NLTK computes those that it has."""

from functools import cache, cached_property, lru_cache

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
        known, steps, lineage = self._lineages(synsets)
        subsumes, depths = steps >= 0, 2.0 * self._depths[known]
        similarity = np.empty((size, size))
        for start in range(0, size, _BLOCK):
            rows = np.arange(start, min(start + _BLOCK, size))[:, None]
            own = lineage[start : start + _BLOCK]
            subsumer = lineage[rows, subsumes[own].argmax(axis=1)]
            apart = steps[subsumer, rows] + steps[subsumer, np.arange(size)]
            similarity[start : start + _BLOCK] = depths[subsumer] / (depths[subsumer] + apart)
        return similarity

    def distances(self, synsets: Array) -> Array:
        """The fewest edges between two synsets, by way of a shared ancestor."""
        _, steps, lineage = self._lineages(synsets)
        far = np.where(steps < 0, 100, steps.astype(np.int16))
        apart = np.full((len(synsets),) * 2, 200, np.int16)
        for ancestors in lineage.T:
            np.minimum(
                apart, far[ancestors] + far[ancestors, np.arange(len(synsets))][:, None], out=apart
            )
        return apart

    def information(self, synsets: Array) -> tuple[Array, Array]:
        """Equations 4 and 5: each synset's information content, and the most that two share."""
        content = self.details["information"]
        known, steps, lineage = self._lineages(synsets)
        held = np.where(steps < 0, 0, content[known][:, None])
        shared = np.zeros((len(synsets),) * 2)
        for ancestors in lineage.T:
            own = held[ancestors, np.arange(len(synsets))]
            np.maximum(shared, np.minimum(held[ancestors], own[:, None]), out=shared)
        return content[synsets].astype(float), shared

    def gloss_overlap(self, synsets: Array, extended: bool) -> Array:
        """Equations 8 and 9: the Jaccard index of two glosses as multisets of words."""
        from scipy.sparse import csr_array  # slow to import

        owners, sources = np.arange(len(synsets)), synsets
        if extended:
            related, counts = self.details.rows("related").gather(synsets)
            owners, sources = np.r_[owners, owners.repeat(counts)], np.r_[synsets, related]
        words, lengths = self.details.rows("glosses").gather(sources)
        counted = words >= self.details.info["function_words"] * extended
        cells, times = np.unique(
            owners.repeat(lengths)[counted] << 16 | words[counted], return_counts=True
        )
        # A word's nth use is a column of its own, so a product counts the smaller number of uses.
        nth, cells = (
            np.arange(times.sum()) - (times.cumsum() - times).repeat(times),
            cells.repeat(times),
        )
        columns = np.unique(nth << 16 | cells & 0xFFFF, return_inverse=True)[1]
        uses = csr_array(
            (np.ones(len(cells)), (cells >> 16, columns)), (len(synsets), len(cells) + 1)
        )
        shared = (uses @ uses.T).toarray()
        overlap: Array = shared / np.maximum(
            shared.diagonal() + shared.diagonal()[:, None] - shared, 1
        )
        return overlap

    @cached_property
    def details(self) -> Tables:
        return Tables(DATA / "wordnet-details.tables")

    def _lineages(self, synsets: Array) -> tuple[Array, Array, Array]:
        """All their ancestors; the steps from each synset up to each of those, or -1; and each
        synset's own, the preferred first. Padding repeats the first, so it changes no result."""
        ancestors, lengths = self._ancestors.gather(synsets)
        known, numbers = np.unique(ancestors, return_inverse=True)
        steps = np.full((len(known), len(synsets)), -1, np.int8)
        steps[numbers, np.repeat(np.arange(len(synsets)), lengths)] = self._steps.gather(synsets)[0]
        lineage = np.repeat(
            numbers[lengths.cumsum() - lengths, None], lengths.max(initial=0), axis=1
        )
        lineage[np.arange(lineage.shape[1]) < lengths[:, None]] = numbers
        return known, steps, lineage


@cache
def wordnet() -> WordNet:
    return WordNet(Tables(DATA / "wordnet.tables"))

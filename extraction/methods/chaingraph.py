"""The WordNet graph around the words of the strong chains (Aggarwal et al., steps IV to VI)."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from extraction.knowledge.wordnet import WordNet


class ChainGraph:
    """Nodes are the words' synsets, and those on a path of at most `depth` edges between two."""

    def __init__(self, synsets: Sequence[int | None], wordnet: WordNet, depth: int) -> None:
        """There is one synset a word. Synonyms share a node, and a word with none is a node alone."""
        known = [synset for synset in dict.fromkeys(synsets) if synset is not None]
        edges = _paths(known, _neighbours(known, wordnet, depth), depth)
        self.synsets: list[int | None] = [
            *dict.fromkeys([*known, *(s for edge in edges for s in edge)])
        ]
        number = {synset: node for node, synset in enumerate(self.synsets)}
        self.node_of: list[int] = []
        for synset in synsets:
            self.node_of.append(number.get(synset, len(self.synsets)))
            if synset is None:
                self.synsets.append(None)
        self.adjacent = np.zeros((len(self.synsets),) * 2)
        for a, b in edges:
            self.adjacent[number[a], number[b]] = self.adjacent[number[b], number[a]] = 1


def _neighbours(synsets: Iterable[int], wordnet: WordNet, depth: int) -> dict[int, list[int]]:
    """Hypernym and hyponym links among the words and what lies above them.

    The search has no need of the other hyponyms, hundreds for "person": no word is below them.
    """
    neighbours: dict[int, list[int]] = defaultdict(list)
    seen = set(level := list(synsets))
    for _ in range(depth):
        above = []
        for synset in level:
            for parent in wordnet.parents(synset):
                neighbours[synset].append(parent)
                neighbours[parent].append(synset)
                if parent not in seen:
                    seen.add(parent)
                    above.append(parent)
        level = above
    return neighbours


def _paths(
    synsets: Sequence[int], neighbours: dict[int, list[int]], depth: int
) -> list[tuple[int, int]]:
    """Depth-first search from each word; every path that meets another word joins the graph."""
    words, edges = set(synsets), set[tuple[int, int]]()

    def search(path: list[int]) -> None:
        for synset in neighbours[path[-1]]:
            if synset in path:
                continue
            if synset in words:
                edges.update(pairwise([*path, synset]))
            elif len(path) < depth:
                search([*path, synset])

    for synset in synsets:
        search([synset])
    return sorted(edge for edge in edges if edge[0] < edge[1])

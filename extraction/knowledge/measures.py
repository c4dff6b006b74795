"""The relatedness measures of thesis chapter 3, each scaled to [0, 1] so that it can weigh an edge."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, Literal, NamedTuple

import numpy as np

from extraction.knowledge.base import Knowledge
from extraction.knowledge.encoder import Encoder, encoder
from extraction.knowledge.wikipedia.index import Wikipedia, wikipedia
from extraction.knowledge.wordnet import WordNet, wordnet
from extraction.tables import Array

# Edges from WordNet 3.0's root to its deepest noun.
DEPTH = 19

MeasureName = Literal[
    "links",
    "link-vector",
    "path",
    "leacock-chodorow",
    "wu-palmer",
    "resnik",
    "lin",
    "jiang-conrath",
    "lesk",
    "extended-lesk",
    "cosine",
]


class Words(Knowledge):
    """For an encoder, each word is its own concept."""

    name = "encoder"

    def __init__(self, own: Encoder) -> None:
        self.version, self._embed = own.version, own.embed
        self.senses = lambda key: ()

    def cosines(self, words: Array) -> Array:
        vectors = np.array([*map(self._embed, words.tolist())])
        cosines: Array = (vectors @ vectors.T).clip(0, 1)
        return cosines


_words = lru_cache(maxsize=2)(Words)
_RESOURCES: dict[str, Callable[[], Knowledge]] = {
    "wikipedia": wikipedia,
    "wordnet": wordnet,
    "encoder": lambda: _words(encoder()),
}


class Measure(NamedTuple):
    title: str
    resource: Literal["wikipedia", "wordnet", "encoder"]
    compute: Callable[[Any, Array], Array]

    def knowledge(self) -> Knowledge:
        return _RESOURCES[self.resource]()

    def relate(self, knowledge: Knowledge, concepts: Array) -> Array:
        """A symmetric matrix with 1 on its diagonal."""
        related = self.compute(knowledge, concepts)
        np.fill_diagonal(related, 1)
        return related


def _path(net: WordNet, synsets: Array) -> Array:
    return 1 / (1.0 + net.distances(synsets))


def _leacock_chodorow(net: WordNet, synsets: Array) -> Array:
    """Equation 2, over its value for equal synsets."""
    scaled: Array = 1 - np.log(1.0 + net.distances(synsets)) / np.log(2 * DEPTH)
    return scaled.clip(0)


def _wu_palmer(net: WordNet, synsets: Array) -> Array:
    similarity = net.wu_palmer(synsets)
    larger: Array = np.maximum(similarity, similarity.T)
    return larger


def _resnik(net: WordNet, synsets: Array) -> Array:
    """Equation 5, over the content of a synset that was seen once."""
    scaled: Array = net.information(synsets)[1] / net.details.info["most_information"]
    return scaled.clip(max=1)


def _lin(net: WordNet, synsets: Array) -> Array:
    own, shared = net.information(synsets)
    lin: Array = 2 * shared / np.maximum(own + own[:, None], 1e-12)
    return lin


def _jiang_conrath(net: WordNet, synsets: Array) -> Array:
    """Equation 7 is a distance d; this is 1 / (1 + d)."""
    own, shared = net.information(synsets)
    near: Array = 1 / (1 + (own + own[:, None] - 2 * shared))
    return near


MEASURES: dict[str, Measure] = {
    "links": Measure("Wikipedia link measure", "wikipedia", Wikipedia.shared_links),
    "link-vector": Measure("Wikipedia link vectors", "wikipedia", Wikipedia.link_vector),
    "path": Measure("Path", "wordnet", _path),
    "leacock-chodorow": Measure("Leacock-Chodorow", "wordnet", _leacock_chodorow),
    "wu-palmer": Measure("Wu-Palmer", "wordnet", _wu_palmer),
    "resnik": Measure("Resnik", "wordnet", _resnik),
    "lin": Measure("Lin", "wordnet", _lin),
    "jiang-conrath": Measure("Jiang-Conrath", "wordnet", _jiang_conrath),
    "lesk": Measure("Lesk", "wordnet", lambda net, own: net.gloss_overlap(own, extended=False)),
    "extended-lesk": Measure(
        "Extended gloss overlap", "wordnet", lambda net, own: net.gloss_overlap(own, extended=True)
    ),
    "cosine": Measure("Cosine of embeddings", "encoder", Words.cosines),
}
USUAL = {"wikipedia": "links", "wordnet": "wu-palmer", "encoder": "cosine"}

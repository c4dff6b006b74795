"""What can be said of each phrase of a table. Each feature has its name in an explanation."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from extraction.knowledge.encoder import Encoder, unit
from extraction.methods.phrasetable import PhraseTable, among
from extraction.tables import Array
from extraction.text.analysis import Analysis

# In tokens: a title with an abstract, or a story's lead.
OPENING = 250


class Feature(NamedTuple):
    topic: str
    of: Callable[[PhraseTable], Array]


def _follows(kinds: str) -> Feature:
    return Feature("The words around it", lambda t: t.share(among(t.before, kinds)))


def _precedes(kinds: str) -> Feature:
    return Feature("The words around it", lambda t: t.share(among(t.after, kinds)))


def _begins(kinds: str) -> Feature:
    return Feature("Its word classes", lambda t: among(t.kind[t.front], kinds))


def _ends(kinds: str) -> Feature:
    return Feature("Its word classes", lambda t: among(t.kind[t.back], kinds))


def _holds(kinds: str) -> Feature:
    return Feature("Its word classes", lambda t: t.mean(among(t.kind, kinds)))


def _lateness(t: PhraseTable, values: Callable[[Array], Array]) -> Array:
    late = values(np.log(10 + np.minimum(t.position, OPENING)))
    return np.where(t.late_topic, np.minimum(late, np.log(10 + OPENING / 10)), late)


def _in_opening(t: PhraseTable) -> Array:
    times: Array = np.log1p(
        np.maximum(t.times(t.whole & (t.position[t.start] < OPENING)), 2 * t.late_topic)
    )
    return times


def _spread(t: PhraseTable) -> Array:
    latest = np.zeros(t.size, int)
    np.maximum.at(latest, t.phrase, t.start)
    spread: Array = (latest - t.front) / t.lengths[t.document]
    return spread


def _in_title(t: PhraseTable, tokens: Array) -> Array:
    sentence = t.opens.cumsum()
    first: Array = sentence[tokens] == sentence[t.offsets[t.owner[tokens]]]
    return first


_OFTEN, _WHOLE, _LENGTH = "How often it occurs", "Whether it is a whole phrase", "Its length"
_RARE, _VAGUE, _EARLY = "Its words' rarity and frequency", "Vague words", "How early it comes"
FEATURES = {
    "count": Feature(_OFTEN, lambda t: np.log(t.count)),
    "whole count": Feature(_OFTEN, lambda t: np.log(np.maximum(t.times(t.whole), 1))),
    "repeated": Feature(_OFTEN, lambda t: t.count > 1),
    "word count": Feature(_OFTEN, lambda t: np.log(t.count) * (t.parts == 1)),
    "whole": Feature(_WHOLE, lambda t: t.times(t.whole) > 0),
    "whole share": Feature(_WHOLE, lambda t: t.share(t.whole)),
    "before noun": _precedes("nN")._replace(topic=_WHOLE),
    "after noun": _follows("nN")._replace(topic=_WHOLE),
    "before vague": Feature(
        _WHOLE, lambda t: t.share(among(t.after, "nN") * t.words["vague"][t.last + 1])
    ),
    "after vague": Feature(
        _WHOLE, lambda t: t.share(among(t.before, "nNa") * t.words["vague"][t.start - 1])
    ),
    "after participle": _follows("p"),
    "opens sentence": _follows("^"),
    "one word": Feature(_LENGTH, lambda t: t.parts == 1),
    "three words": Feature(_LENGTH, lambda t: t.parts >= 3),
    "four words": Feature(_LENGTH, lambda t: t.parts >= 4),
    "begins with participle": _begins("pg"),
    "ends in gerund": _ends("g"),
    "names": _holds("N"),
    "acronym": Feature(
        "Its word classes", lambda t: (t.words["capitals"][t.front] == 2) & (t.tokens == 1)
    ),
    "word rarity": Feature(_RARE, lambda t: t.words["idf"][t.front] * (t.parts == 1)),
    "unknown words": Feature(_RARE, lambda t: t.mean(t.words["idf"] > 8)),
    "tf-idf": Feature(_RARE, lambda t: np.log(0.5 + t.total(t.repeats[0] * t.words["idf"]))),
    "vague head": Feature(_VAGUE, lambda t: t.words["vague"][t.back] * (t.tokens > 1)),
    "vague modifier": Feature(_VAGUE, lambda t: t.words["vague"][t.front] * (t.tokens > 1)),
    "vague word": Feature(_VAGUE, lambda t: t.words["vague"][t.front] * (t.tokens == 1)),
    "position": Feature(_EARLY, lambda t: _lateness(t, lambda late: late[t.front])),
    "words' position": Feature(
        _EARLY, lambda t: _lateness(t, lambda late: t.mean(late[t.repeats[1]]))
    ),
    "in opening": Feature(_EARLY, _in_opening),
}
# Only candidates in other languages can have these.
FOREIGN_FEATURES = {
    "links": _holds("o"),
    "ends in adjective": _ends("a"),
    "ends in number": _ends("d"),
    "before adjective": _precedes("a"),
    "after article": _follows("t"),
}
# They help only with weights of a corpus's own.
FURTHER_FEATURES = {
    **{f"after {kind}": _follows(kind) for kind in "agocvm."},
    **{f"before {kind}": _precedes(kind) for kind in "pgocv.$"},
    **{f"begins {kind}": _begins(kind) for kind in "agvrdm"},
    **{f"ends {kind}": _ends(kind) for kind in "pvr"},
    **{f"holds {kind}": _holds(kind) for kind in "npvcq"},
    "tokens": Feature(_LENGTH, lambda t: t.tokens),
    "characters": Feature(_LENGTH, lambda t: np.log(t.total(t.words["characters"] + 1.0))),
    "last characters": Feature(_LENGTH, lambda t: np.log(t.words["characters"][t.back] + 1.0)),
    "short word": Feature(_LENGTH, lambda t: t.total(t.words["characters"]) < 5),
    "five words": Feature(_LENGTH, lambda t: t.parts >= 5),
    "capitals": Feature("Its word classes", lambda t: t.mean(t.words["capitals"] > 0)),
    "rarity": Feature(_RARE, lambda t: t.mean(t.words["idf"])),
    "first rarity": Feature(_RARE, lambda t: t.words["idf"][t.front]),
    "last rarity": Feature(_RARE, lambda t: t.words["idf"][t.back]),
    "frequency": Feature(_RARE, lambda t: t.mean(np.log(t.repeats[0]))),
    "first frequency": Feature(_RARE, lambda t: np.log(t.repeats[0][t.front])),
    "last frequency": Feature(_RARE, lambda t: np.log(t.repeats[0][t.back])),
    "all vague": Feature(_VAGUE, lambda t: t.mean(t.words["vague"]) == 1),
    "depth": Feature(_EARLY, lambda t: t.position[t.front] / t.lengths[t.document]),
    "in title": Feature(_EARLY, lambda t: _in_title(t, t.front)),
    "words in title": Feature(_EARLY, lambda t: t.mean(_in_title(t, t.repeats[1]))),
    "spread": Feature(_OFTEN, _spread),
    "text length": Feature("The text's length", lambda t: np.log(t.lengths[t.document])),
}
MEANING, COHESION = "Closeness to the text's meaning", "How it hangs together"


class Reading(NamedTuple):
    """What an encoder makes of each token of a document."""

    vectors: Array  # less their mean
    centrality: Array  # its projection on the document's embedding, in standard deviations
    cohesion: Array  # its cosine with the token before


def reading(document: Analysis, encoder: Encoder) -> Reading:
    return document.shared(("reading", encoder.digest), partial(_read, document, encoder))


def _read(document: Analysis, encoder: Encoder) -> Reading:
    vectors, pieces = encoder.states(document.tokens.words)
    if not len(vectors):
        return Reading(vectors, np.zeros(0), np.zeros(0))
    along = vectors @ unit(pieces.astype(np.float32) @ vectors)
    vectors -= vectors.mean(axis=0)
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors)) + 1e-6
    cosines = np.einsum("ij,ij->i", vectors[1:], vectors[:-1]) / (lengths[1:] * lengths[:-1])
    return Reading(vectors, (along - along.mean()) / (along.std() + 1e-3), np.r_[0, cosines])


def encoder_features(
    table: PhraseTable, readings: Sequence[Reading]
) -> dict[str, tuple[str, Array]]:
    """A phrase is read where it stands, so no text is encoded twice."""
    start, last = table.start, table.last
    centrality = np.concatenate([*(own.centrality for own in readings), [0]])
    cohesion = np.concatenate([*(own.cohesion for own in readings), [0]])
    inside = (table.within(cohesion, start, last) - cohesion[start]) / np.maximum(last - start, 1)
    values = {
        "centrality": (MEANING, table.within(centrality, start, last) / (last - start + 1)),
        "first centrality": (MEANING, centrality[start]),
        "last centrality": (MEANING, centrality[last]),
        "centrality before": (COHESION, centrality[start - 1] * ~table.opens[start]),
        "centrality after": (COHESION, centrality[last + 1] * ~table.opens[last + 1]),
        "cohesion before": (COHESION, cohesion[start]),
        "cohesion after": (COHESION, cohesion[last + 1]),
        "cohesion": (COHESION, inside),
    }
    return {name: (topic, table.share(own)) for name, (topic, own) in values.items()}


def computed(table: PhraseTable, *groups: dict[str, Feature]) -> dict[str, tuple[str, Array]]:
    return {name: (own.topic, own.of(table)) for group in groups for name, own in group.items()}


def by_topic(terms: Iterable[tuple[str, float]]) -> list[tuple[str, float]]:
    """Summed, the weightiest first."""
    sums: dict[str, float] = {}
    for topic, value in terms:
        sums[topic] = sums.get(topic, 0) + float(value)
    return sorted(sums.items(), key=lambda term: -abs(term[1]))

"""Plain baselines, which any method has to beat."""

import re
from collections import Counter
from functools import partial
from typing import Annotated, ClassVar

from msgspec import Meta

from extraction.knowledge.frequencies import Background, frequencies
from extraction.methods.base import Candidates, Method, Ranking, Reasons, place_of, ranked, word_sum
from extraction.text.analysis import Analysis
from extraction.text.candidates import group, letters, matches, select

_NOUN = re.compile("n")


class TfIdf(Method, frozen=True, kw_only=True):
    """As in K. S. Hasan and V. Ng, Conundrums in Unsupervised Keyphrase Extraction (2010)."""

    name: ClassVar = "tfidf"
    title: ClassVar = "TF-IDF"
    summary: ClassVar = "The sum of a phrase's words' frequency times rarity."

    candidates: Candidates = "adjective-noun"
    background: Annotated[Background, Meta(description="The corpus behind IDF.")] = "packaged"

    def rank(self, document: Analysis) -> Ranking:
        idf, keys = frequencies(self.background).idf, document.keys
        counts, phrases = Counter(keys), select(document, self.candidates)

        def worth(token: int) -> float:
            return counts[key] * idf(key) if (key := keys[token]) else 0

        scores = [sum(map(worth, phrase.places[0])) for phrase in phrases]
        explain = partial(word_sum, "Its words' frequency times IDF", document, worth, phrases)
        return Ranking(ranked(phrases, scores), explain=explain)

    def versions(self) -> dict[str, str]:
        return {"frequencies": frequencies(self.background).version}


class FirstPhrases(Method, frozen=True, kw_only=True):
    name: ClassVar = "first"
    title: ClassVar = "First phrases"
    summary: ClassVar = "The candidates in the order of the text."

    candidates: Candidates = "adjective-noun"

    def rank(self, document: Analysis) -> Ranking:
        phrases = select(document, self.candidates)
        return Ranking(
            ranked(phrases, [1 / place for place in range(1, len(phrases) + 1)]),
            explain=lambda own: Reasons(
                "One over its place", [("Its place", place_of(own, phrases) + 1)]
            ),
        )


class NounFrequency(Method, frozen=True, kw_only=True):
    name: ClassVar = "frequency"
    title: ClassVar = "Noun frequency"
    summary: ClassVar = "Single nouns, the most frequent first."

    def rank(self, document: Analysis) -> Ranking:
        nouns = group(document, matches(_NOUN, letters(document), document.sentences))
        return Ranking(
            ranked(nouns, [float(len(noun.spans)) for noun in nouns]),
            explain=lambda own: Reasons("Its frequency", [("Occurrences", len(own.spans))]),
        )

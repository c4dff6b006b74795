"""TextRank: R. Mihalcea and P. Tarau, TextRank: Bringing Order into Texts (2004), as in thesis 4.1."""

import math
import re
from functools import partial
from typing import Annotated, ClassVar

from msgspec import Meta

from extraction.methods.base import Keyphrase, Method, Ranking, best_first, filled, ranked, word_sum
from extraction.methods.centrality import pagerank
from extraction.methods.wordgraph import MaxWords, Window, WordGraph
from extraction.text.analysis import Analysis
from extraction.text.candidates import Candidate, group, letters, matches

_RUN = re.compile("[na]+")


class TextRank(Method, frozen=True, kw_only=True):
    name: ClassVar = "textrank"
    title: ClassVar = "TextRank"
    draws: ClassVar = True
    summary: ClassVar = "PageRank over neighbouring nouns and adjectives; the thesis's baseline."

    window: Window = 2
    keep: Annotated[
        float,
        Meta(
            ge=0.01,
            le=1,
            description="How many top words make phrases, as a share of the text's length.",
        ),
    ] = 0.33
    max_words: MaxWords = 2000

    def rank(self, document: Analysis) -> Ranking:
        graph = WordGraph(document, self.window, self.max_words)
        if not graph.words:
            return Ranking([])
        kinds, nodes = letters(document), graph.nodes
        word_scores = pagerank(graph.weights > 0).tolist()
        order = best_first(word_scores)

        # Top words that stand together in the text merge into a phrase.
        top = set(order[: math.ceil(self.keep * (len(kinds) - kinds.count(".")))])
        marked = "".join(["n" if node in top else "." for node in nodes])
        runs = list(matches(_RUN, marked, document.sentences))
        totals = {run.start: sum(word_scores[nodes[token]] for token in run) for run in runs}
        phrases = group(document, runs)
        scores = [totals[phrase.first] for phrase in phrases]
        keyphrases = ranked(phrases, scores) + _rest(document, kinds, phrases)
        explain = partial(
            word_sum, "Its words' PageRank", document, lambda t: word_scores[nodes[t]], phrases
        )
        return Ranking(keyphrases, partial(graph.describe, word_scores), explain)


def _rest(document: Analysis, kinds: str, phrases: list[Candidate]) -> list[Keyphrase]:
    taken = {phrase.key for phrase in phrases}
    rest = [
        c for c in group(document, matches(_RUN, kinds, document.sentences)) if c.key not in taken
    ]
    return filled(sorted(rest, key=lambda candidate: -len(candidate.spans)))

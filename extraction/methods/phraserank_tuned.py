"""PhraseRank with our changes, chosen on Inspec's validation split and a third of DUC-2001."""

from collections import Counter
from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from extraction.knowledge.frequencies import frequencies
from extraction.methods.base import Candidates
from extraction.methods.phraserank import Damping, PhraseGraphMethod, Terms
from extraction.tables import Array
from extraction.text.candidates import Candidate

# In tokens. Past the lead, position no longer counts, so a topic at the end can still win.
LEAD = 500


class TunedPhraseRank(PhraseGraphMethod, frozen=True, kw_only=True):
    name: ClassVar = "phraserank-tuned"
    title: ClassVar = "PhraseRank tuned"
    summary: ClassVar = (
        "The phrase graph, with a preference for rare, long, repeated and early phrases."
    )

    damping: Damping = 0.5
    candidates: Candidates = "adjective-noun"

    def preference(
        self, candidates: Sequence[Candidate], terms: Terms, counts: Counter[str]
    ) -> Array:
        idf = frequencies(self.background).idf
        weights = []
        for candidate in candidates:
            words = candidate.key.split()
            rarity = 0.01 + sum(map(idf, words))
            earliness = (10 + min(candidate.first, LEAD)) ** -0.6
            repetition = len(candidate.spans) ** 0.75
            weights.append(rarity**0.5 * min(len(words), 3) * repetition * earliness)
        return np.array(weights)

    def edges(self, relatedness: Array, preference: Array) -> Array:
        # A generic phrase is related to everything, and would win on edges alone. Here an edge
        # counts as much as the phrases at its ends.
        weighted: Array = relatedness * np.outer(preference, preference)
        return weighted

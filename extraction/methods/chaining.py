"""Lexical chains of one paragraph, and their scores (Aggarwal et al., section 4)."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from extraction.knowledge.wordnet import WordNet

Scoring = Literal["I", "II"]
Spread = Literal["times", "plus"]


@dataclass(slots=True)
class Member:
    key: str
    count: int  # its occurrences in the paragraph
    synset: int | None  # None if WordNet lacks the word
    row: int = -1  # its synset's place in the paragraph's similarities


@dataclass(slots=True)
class Chain:
    members: list[Member] = field(default_factory=list)
    score: float = 0
    representative: int = 0  # a place in `members`
    strong: bool = False


class Paragraph:
    """Each noun joins the chain that has its most similar word, if that passes the threshold."""

    def __init__(
        self, counts: Mapping[str, int], wordnet: WordNet, threshold: float, senses: int
    ) -> None:
        """`counts` has the nouns' keys in the order of the text."""
        self._wordnet = wordnet
        options = [[sense.concept for sense in wordnet.senses(key)[:senses]] for key in counts]
        synsets = [synset for own in options for synset in own]
        self._similarity = wordnet.wu_palmer(np.array(synsets)).tolist() if synsets else []
        self.chains: list[Chain] = []
        self.cut_off = 0.0

        chain_of: dict[int, Chain] = {}  # by the row of each member's synset
        first = 0
        for (key, count), own in zip(counts.items(), options, strict=True):
            # A word that starts a chain takes its commonest sense; one that joins, the closest.
            best, row, chain = threshold, first, None
            for option in range(first, first + len(own)) if chain_of else ():
                similarity = self._similarity[option]
                nearest = max(chain_of, key=similarity.__getitem__)
                if similarity[nearest] > best:
                    best, row, chain = similarity[nearest], option, chain_of[nearest]
            if chain is None:
                self.chains.append(chain := Chain())
            if own:
                chain_of[row] = chain
            chain.members.append(
                Member(key, count, synsets[row], row) if own else Member(key, count, None)
            )
            first += len(own)

    def score(self, scoring: Scoring, spread: Spread) -> None:
        """Score every chain, and mark as strong those above the paragraph's cut-off."""
        for chain in self.chains:
            (self._score_by_frequency if scoring == "I" else self._score_by_relations)(chain)
        mean, deviation = _mean_and_deviation([chain.score for chain in self.chains])
        if scoring == "II":
            self.cut_off = mean + 2 * deviation  # equation 4
        else:
            self.cut_off = mean * deviation if spread == "times" else mean + deviation  # equation 2
        for chain in self.chains:
            chain.strong = chain.score > self.cut_off + 1e-9

    def _score_by_frequency(self, chain: Chain) -> None:
        """Equation 1. The representative is the most frequent member."""
        counts = [member.count for member in chain.members]
        chain.representative = counts.index(max(counts))
        leader = chain.members[chain.representative]
        chain.score = sum(
            member.count * (1 if member is leader else self._similarity[member.row][leader.row])
            for member in chain.members
        ) / len(chain.members)

    def _score_by_relations(self, chain: Chain) -> None:
        """Equation 3, where each occurrence is a member, since a repetition is an identical match."""
        points = [
            sum(other.count * self._match(member, other) for other in chain.members) - 1
            for member in chain.members
        ]
        chain.representative = points.index(max(points))
        total = sum(member.count * own for member, own in zip(chain.members, points, strict=True))
        chain.score = total / sum(member.count for member in chain.members)

    def _match(self, a: Member, b: Member) -> float:
        if a.synset == b.synset:
            return 1
        parents = self._wordnet.parents
        return 0.5 if a.synset in parents(b.synset) or b.synset in parents(a.synset) else 0


def _mean_and_deviation(values: Sequence[float]) -> tuple[float, float]:
    # Not `statistics`, whose exact arithmetic takes longer than the chaining.
    mean = sum(values) / len(values)
    return mean, math.sqrt(sum((value - mean) ** 2 for value in values) / len(values))

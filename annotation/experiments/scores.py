"""Runs scored against a gold set. Neither ever changes, so scores are kept."""

from collections import Counter
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from annotation.caching import remembered
from annotation.corpora.queries import in_split, size_of
from annotation.experiments.models import Run
from annotation.experiments.queries import each_ranking, phrases_of
from annotation.gold.models import GoldSet
from annotation.gold.queries import labelled
from extraction.corpus.document import Document
from extraction.evaluation.metrics import Evaluation, Scorer, score_together
from extraction.evaluation.protocols import PROTOCOLS, Protocol
from extraction.evaluation.verdicts import Miss, match_kinds, misses

MAX_THRESHOLDS = 10


class Missed(NamedTuple):
    document: str
    miss: Miss


class Scoring:
    def __init__(self, gold: GoldSet, split: str, present_only: bool) -> None:
        self.gold, self.split, self.present_only = gold, split, present_only
        self._rows = in_split(gold.corpus, split)
        self._size = size_of(gold.corpus, split)
        self._scorers: dict[tuple[str, int], Scorer] = {}

    @cached_property
    def documents(self) -> list[Document]:
        return list(labelled(self.gold, self._rows))

    def evaluations(self, run: Run) -> dict[str, Evaluation]:
        """Under every protocol at once, since reading the run is the larger cost."""

        def make() -> dict[str, Evaluation]:
            scorers = {name: self._scorer(name) for name in PROTOCOLS}
            return score_together(scorers, each_ranking(run, self._rows))

        return self._kept(make, "evaluations", run)

    def thresholds(self) -> list[int]:
        """Numbers of votes that the gold could have asked for."""

        def make() -> list[int]:
            counts = sorted({n for d in self.documents for n in d.votes.values() if n > 0})
            # The highest counts leave too few documents with gold to tell methods apart.
            tops = sorted(max(d.votes.values()) for d in self.documents if d.votes)
            usable = [n for n in counts if n <= tops[len(tops) // 2]]
            return usable[:: -(-len(usable) // MAX_THRESHOLDS) or 1]

        return self._kept(make, "thresholds")

    def by_threshold(self, run: Run, protocol: Protocol) -> dict[int, Evaluation]:
        def make() -> dict[int, Evaluation]:
            scorers = {n: self._scorer(protocol.name, n) for n in self.thresholds()}
            return score_together(scorers, each_ranking(run, self._rows))

        return self._kept(make, "by threshold", run, protocol.name)

    def misses(self, run: Run, protocol: Protocol, top: int) -> list[Missed]:
        def make() -> list[Missed]:
            rankings, found = phrases_of(run, self._rows), []
            for own in (document for document in self.documents if document.keyphrases):
                gold = {phrase: own.variants.get(phrase, ()) for phrase in own.keyphrases or ()}
                present = protocol.gold(gold, own.text, gold)
                if self.present_only:
                    gold = {p: v for p, v in gold.items() if protocol.normalise(p) in present}
                missed = misses(rankings.get(own.id, ()), gold, present, protocol, top)
                found += [Missed(own.id, miss) for miss in missed]
            return found

        return self._kept(make, "misses", run, protocol.name, top)

    def match_kinds(self, run: Run) -> Counter[str]:
        def make() -> Counter[str]:
            rankings, kinds = phrases_of(run, self._rows), Counter[str]()
            for own in self.documents:
                text = own.text if self.present_only else None
                gold = PROTOCOLS["approximate"].gold(own.keyphrases or (), text, own.variants)
                kinds.update(match_kinds(rankings.get(own.id, ()), gold, own.variants))
            return kinds

        return self._kept(make, "match kinds", run)

    def _scorer(self, protocol: str, votes: int = 0) -> Scorer:
        if (protocol, votes) not in self._scorers:
            documents = (
                replace(d, keyphrases=[p for p, n in d.votes.items() if n >= votes]) if votes else d
                for d in self.documents
            )
            self._scorers[protocol, votes] = Scorer(
                documents, PROTOCOLS[protocol], self.present_only
            )
        return self._scorers[protocol, votes]

    def _kept[T](self, make: Callable[[], T], *depends_on: object) -> T:
        return remembered(make, self.gold, self.split, self.present_only, self._size, *depends_on)

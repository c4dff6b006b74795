"""A report scores its documents in blocks. So memory stays flat, and workers can share the work."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from django.db.models import F, Max, Min, QuerySet
from msgspec.structs import replace

from annotation.caching import cached
from annotation.corpora import models
from annotation.corpora.models import Corpus
from annotation.corpora.queries import in_split, size_of
from annotation.experiments.models import Run
from annotation.experiments.queries import each_ranking
from annotation.gold.models import GoldSet
from annotation.gold.queries import labelled
from extraction.corpus.document import Document
from extraction.evaluation.metrics import Scorer
from extraction.evaluation.protocols import PROTOCOLS

# Documents whose keys have the same quotient by this are one block.
BLOCK_KEYS = 500


class Block(NamedTuple):
    number: int
    first: int  # key
    last: int

    def within(self, documents: QuerySet[models.Document]) -> QuerySet[models.Document]:
        return documents.filter(pk__range=(self.first, self.last))


def blocks_of(corpus: Corpus, split: str) -> list[Block]:
    def make() -> list[Block]:
        groups = in_split(corpus, split).values(number=F("pk") / BLOCK_KEYS).order_by("number")
        return [Block(**row) for row in groups.annotate(first=Min("pk"), last=Max("pk"))]

    return cached(make, "blocks", corpus, split, size_of(corpus, split))


class BlockGold:
    """A block's gold, which is read and prepared once for all runs."""

    def __init__(
        self, gold: GoldSet, documents: QuerySet[models.Document], present_only: bool
    ) -> None:
        self._gold, self._rows, self.present_only = gold, documents, present_only
        self._scorers: dict[tuple[str, int], Scorer] = {}

    @cached_property
    def documents(self) -> list[Document]:
        return list(labelled(self._gold, self._rows))

    def rankings(self, run: Run) -> Iterator[tuple[str, list[str]]]:
        return each_ranking(run, self._rows)

    def scorer(self, protocol: str, votes: int = 0) -> Scorer:
        """With `votes`, the gold is the phrases that have that many."""
        if (protocol, votes) not in self._scorers:
            documents = (
                replace(d, keyphrases=[p for p, n in d.votes.items() if n >= votes]) if votes else d
                for d in self.documents
            )
            self._scorers[protocol, votes] = Scorer(
                documents, PROTOCOLS[protocol], self.present_only, is_part=True
            )
        return self._scorers[protocol, votes]

"""Runs scored against a gold set. Neither ever changes, so each block's scores are stored."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from itertools import chain
from typing import Any, NamedTuple

from django.db.models import Sum
from django.db.models.functions import Length

from annotation.caching import cached
from annotation.corpora.queries import in_split
from annotation.experiments.blocks import Block, BlockGold, blocks_of
from annotation.experiments.models import Run
from annotation.experiments.queries import OVERHEAD_CHARACTERS
from annotation.experiments.store import Need, Store, result_key
from annotation.gold.models import GoldSet
from extraction.evaluation.metrics import Evaluation, joined, score_together
from extraction.evaluation.protocols import PROTOCOLS, Protocol
from extraction.evaluation.verdicts import Miss, match_kinds, misses

MAX_THRESHOLDS = 10


class Missed(NamedTuple):
    document: str
    miss: Miss


class Measure[Part, Whole](NamedTuple):
    """Something that is worked out for each block, and then joined."""

    name: tuple[object, ...]  # with all that it depends on besides the gold, the block and the run
    part_type: Any
    of_block: Callable[[BlockGold, Any], Part]  # is also given the run
    join: Callable[[list[Part]], Whole]


class Scoring:
    """Its methods give one result for each run."""

    def __init__(self, gold: GoldSet, split: str, present_only: bool, store: Store) -> None:
        self.gold, self.split, self.present_only, self.store = gold, split, present_only, store
        self.documents = in_split(gold.corpus, split)
        self.blocks = blocks_of(gold.corpus, split)
        self._by_protocol = Measure(("evaluations",), dict[str, Evaluation], _evaluate, self.join)

    def evaluations(self, runs: Sequence[Run]) -> list[dict[str, Evaluation]]:
        """Under every protocol at once, since reading the run is the larger cost."""
        return self._measure(self._by_protocol, runs)

    def evaluate_ahead(self, runs: Sequence[Run], block: Block) -> None:
        """For a job that has ranked this block, and not yet all."""
        self._store_missing(self._by_protocol, runs, [block])

    def thresholds(self) -> list[int]:
        """Numbers of votes that the gold could have asked for."""
        if not self.gold.has_votes:
            return []
        measure = Measure(("votes",), list[list[int]], _vote_counts, _thresholds)
        return self._measure(measure, [None])[0]

    def by_threshold(self, runs: Sequence[Run], protocol: Protocol) -> list[dict[int, Evaluation]]:
        thresholds = self.thresholds()

        def of_block(gold: BlockGold, run: Run) -> dict[int, Evaluation]:
            scorers = {votes: gold.scorer(protocol.name, votes) for votes in thresholds}
            return score_together(scorers, gold.rankings(run))

        name = ("by threshold", protocol.name, thresholds)
        return self._measure(Measure(name, dict[int, Evaluation], of_block, self.join), runs)

    def misses(self, runs: Sequence[Run], protocol: Protocol, top: int) -> list[list[Missed]]:
        name, of_block = ("misses", protocol.name, top), partial(_misses, protocol, top)
        return self._measure(Measure(name, list[Missed], of_block, _concatenated), runs)

    def match_kinds(self, runs: Sequence[Run]) -> list[Counter[str]]:
        def join(parts: list[dict[str, int]]) -> Counter[str]:
            return sum(map(Counter, parts), Counter())

        return self._measure(Measure(("match kinds",), dict[str, int], _match_kinds, join), runs)

    def join[K](self, parts: Sequence[Mapping[K, Evaluation]]) -> dict[K, Evaluation]:
        return {key: joined([part[key] for part in parts], self.present_only) for key in parts[0]}

    def cost(self, block: Block) -> int:
        """In characters."""
        characters = Sum(Length("text") + OVERHEAD_CHARACTERS, default=0)
        return int(block.within(self.documents).aggregate(cost=characters)["cost"])

    def _measure[Part, Whole](
        self, measure: Measure[Part, Whole], runs: Sequence[Run | None]
    ) -> list[Whole]:
        def whole(needs: list[Need[Part]]) -> Whole:
            keys = [need.key for need in needs]
            return cached(lambda: measure.join(self.store.read(needs, measure.part_type)), keys)

        return [whole(needs) for needs in self._store_missing(measure, runs, self.blocks)]

    def _store_missing[Part](
        self, measure: Measure[Part, Any], runs: Sequence[Run | None], blocks: Sequence[Block]
    ) -> list[list[Need[Part]]]:
        """Gives each run's parts. It goes block by block, so only one block's gold is in memory."""

        @lru_cache(maxsize=1)
        def gold_of(block: Block) -> BlockGold:
            return BlockGold(self.gold, block.within(self.documents), self.present_only)

        def need(run: Run | None, block: Block) -> Need[Part]:
            ranked = run and (run.same_as or run)
            key = result_key(measure.name, self.gold, self.split, self.present_only, ranked, block)
            return Need(
                key,
                lambda: measure.of_block(gold_of(block), run),
                characters=lambda: self.cost(block),
            )

        by_run = [[need(run, block) for block in blocks] for run in runs]
        self.store.fill([need for needs in zip(*by_run, strict=True) for need in needs])
        return by_run


def _evaluate(gold: BlockGold, run: Run) -> dict[str, Evaluation]:
    return score_together({name: gold.scorer(name) for name in PROTOCOLS}, gold.rankings(run))


def _vote_counts(gold: BlockGold, run: None) -> list[list[int]]:
    """For each document, the different numbers of votes that its phrases have."""
    return [sorted({*document.votes.values()}) for document in gold.documents if document.votes]


def _thresholds(parts: list[list[list[int]]]) -> list[int]:
    by_document = _concatenated(parts)
    counts = sorted({count for count in chain.from_iterable(by_document) if count > 0})
    # The highest counts leave too few documents with gold to tell methods apart.
    tops = sorted(map(max, by_document))
    usable = [count for count in counts if count <= tops[len(tops) // 2]]
    return usable[:: -(-len(usable) // MAX_THRESHOLDS) or 1]


def _misses(protocol: Protocol, top: int, gold: BlockGold, run: Run) -> list[Missed]:
    rankings, found = dict(gold.rankings(run)), []
    for document in gold.documents:
        if not document.keyphrases:
            continue
        wanted = {phrase: document.variants.get(phrase, ()) for phrase in document.keyphrases}
        present = protocol.gold(wanted, document.text, wanted)
        if gold.present_only:
            wanted = {p: v for p, v in wanted.items() if protocol.normalise(p) in present}
        missed = misses(rankings.get(document.id, ()), wanted, present, protocol, top)
        found += [Missed(document.id, miss) for miss in missed]
    return found


def _match_kinds(gold: BlockGold, run: Run) -> dict[str, int]:
    rankings, kinds = dict(gold.rankings(run)), Counter[str]()
    for document in gold.documents:
        text = document.text if gold.present_only else None
        wanted = PROTOCOLS["approximate"].gold(document.keyphrases or (), text, document.variants)
        kinds.update(match_kinds(rankings.get(document.id, ()), wanted, document.variants))
    return dict(kinds)


def _concatenated[T](parts: list[list[T]]) -> list[T]:
    return [*chain.from_iterable(parts)]

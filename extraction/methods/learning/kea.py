"""KEA: I. Witten, G. Paynter, E. Frank, C. Gutwin and C. Nevill-Manning (1999), the supervised baseline.

Naive Bayes on two features in bins: TF-IDF, and the place of the first occurrence.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import ClassVar

import numpy as np

from extraction.corpus.document import Document
from extraction.knowledge.encoder import Encoder
from extraction.methods.base import Keyphrase, Ranking, Reasons
from extraction.methods.learning.examples import labels
from extraction.methods.learning.modelfile import Model
from extraction.methods.learning.trained import Progress, TrainedMethod, Trainer
from extraction.methods.phrasetable import PhraseTable, Shape
from extraction.tables import Array
from extraction.text.analysis import Analysis

# Up to three words, with no stop word at either end.
SHAPE = Shape("nNapgvrw", "nNapgvrwdmocts", "nNapgvrw", 3)
FEATURES = ("TF-IDF", "First occurrence")
MAX_PHRASES, MAX_BINS = 300, 12


class KeaTrainer(Trainer):
    def __init__(
        self,
        documents: Sequence[Document],
        analyses: Sequence[Analysis],
        encoder: Encoder | None,
        progress: Progress,
    ) -> None:
        self._table = PhraseTable(analyses, SHAPE)
        self._gold = labels(self._table, documents) == 1

    def fit(self, chosen: Array, progress: Progress) -> dict[str, Array]:
        table, own = self._table, np.isin(self._table.document, chosen)
        gold, others = self._gold[own], np.zeros(table.size)
        phrases, places, counts = np.unique(
            _hashes(table)[own], return_inverse=True, return_counts=True
        )
        others[own] = counts[places] - 1  # a document does not count towards its own IDF
        arrays = {
            "phrases": phrases,
            "documents": counts.astype(np.uint32),
            "size": np.array([len(chosen)]),
        }
        for name, values in zip(FEATURES, _values(table, others, len(chosen) - 1), strict=True):
            cuts = _cuts(values[own], gold)
            bins = np.searchsorted(cuts, values[own])
            yes, no = (
                np.bincount(bins[gold == kind], minlength=len(cuts) + 1) + 1
                for kind in (True, False)
            )
            arrays |= {
                f"{name} cuts": cuts,
                f"{name} odds": np.log(yes / yes.sum() / (no / no.sum())),
            }
        return arrays | {"prior": np.log([gold.sum() / (~gold).sum()])}


def _cuts(values: Array, gold: Array) -> Array:
    """By entropy, while a cut saves about as many bits as it costs (after Fayyad and Irani 1993)."""
    from sklearn.tree import DecisionTreeClassifier

    cost = (np.log2(len(gold)) + 3) / len(gold)
    tree = DecisionTreeClassifier(
        criterion="entropy", max_leaf_nodes=MAX_BINS, min_impurity_decrease=cost, random_state=0
    )
    nodes = tree.fit(values[:, None], gold).tree_
    thresholds: Array = nodes.threshold[nodes.feature >= 0]
    return np.sort(thresholds)


def _hashes(table: PhraseTable) -> Array:
    return table.hashed(table.words["hash"], table.front, table.back)


def _values(table: PhraseTable, documents: Array, size: int) -> tuple[Array, Array]:
    lengths = table.lengths[table.document]
    return table.count / lengths * np.log2((size + 1) / (documents + 1)), table.position[
        table.front
    ] / lengths


class Kea(TrainedMethod, frozen=True, kw_only=True):
    name: ClassVar = "kea"
    title: ClassVar = "KEA"
    summary: ClassVar = "Naive Bayes on TF-IDF and first occurrence; the supervised baseline."
    trainer: ClassVar = KeaTrainer

    def rank_with(
        self, model: Model, documents: Sequence[Analysis], top: int | None
    ) -> Iterator[Ranking]:
        table, arrays = PhraseTable(documents, SHAPE), model.arrays
        places = np.searchsorted(arrays["phrases"], hashes := _hashes(table)) % len(
            arrays["phrases"]
        )
        values = _values(
            table,
            arrays["documents"][places] * (arrays["phrases"][places] == hashes),
            arrays["size"][0],
        )
        odds = np.array(
            [
                arrays[f"{n} odds"][np.searchsorted(arrays[f"{n} cuts"], v)]
                for n, v in zip(FEATURES, values, strict=True)
            ]
        )
        # Within a bin, the higher TF-IDF comes first.
        scores = 1 / (1 + np.exp(-odds.sum(axis=0) - arrays["prior"])) + 1e-5 * values[0]
        for keyphrases, numbers in table.rankings(scores, min(top or MAX_PHRASES, MAX_PHRASES)):
            yield Ranking(keyphrases, explain=partial(_explain, odds, keyphrases, numbers))


def _explain(
    odds: Array, ranked: list[Keyphrase], numbers: list[int], phrase: Keyphrase
) -> Reasons:
    own = odds[:, numbers[[other.text for other in ranked].index(phrase.text)]]
    return Reasons("Log-odds of a keyphrase", [*zip(FEATURES, own.tolist(), strict=True)])

"""How far annotators agree, each answer being a set of phrases.

    Dice = 2 |A & B| / (|A| + |B|), averaged over pairs of answers to one document
    MASI = Jaccard * (1 if equal, 2/3 if one holds the other, else 1/3)      (Passonneau 2006)
    alpha = 1 - (mean of 1 - MASI within documents) / (the same over all pairs of answers)

Two empty answers agree fully. A document with one answer does not count.
"""

from collections.abc import Callable, Container, Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np

from extraction.corpus.document import Document
from extraction.tables import Array
from extraction.text.keys import phrase_key

MATCHING: dict[str, Callable[[str], str]] = {
    "key": phrase_key,
    "lowercase": lambda phrase: " ".join(phrase.lower().split()),
}
# Pairs of answers compared at once, which bounds memory.
_BLOCK = 4_000_000


class Score(NamedTuple):
    dice: float
    alpha: float
    answers: int


class Agreement[D: Hashable, P: Hashable]:
    def __init__(self, answers: Mapping[D, Mapping[P, frozenset[str]]]) -> None:
        """`answers` are by document, then by person."""
        self._documents: list[D] = []
        self._people: list[P] = []
        self._sets: list[frozenset[str]] = []
        pairs: list[tuple[int, int]] = []
        for document, own in answers.items():
            if len(own) > 1:
                pairs += combinations(range(len(self._sets), len(self._sets) + len(own)), 2)
                self._documents += [document] * len(own)
                self._people += own
                self._sets += own.values()
        sizes = np.array([len(phrases) for phrases in self._sets], int)
        shared = np.array([len(self._sets[a] & self._sets[b]) for a, b in pairs], int)
        first, second = np.array(pairs, int).reshape(-1, 2).T
        # Each pair stands twice, once for each of its answers.
        self._owners = np.concatenate([first, second])
        self._partners = np.bincount(self._owners)
        self._dice = np.tile(_dice(shared, sizes[first], sizes[second]), 2)
        self._masi = np.tile(_masi(shared, sizes[first], sizes[second]), 2)

    def overall(self) -> Score | None:
        return self._scores([None] * len(self._sets)).get(None)

    def by_document(self) -> dict[D, Score]:
        """Here and by person, alpha takes its chance level from all the answers."""
        return self._scores(self._documents)

    def by_person(self) -> dict[P, Score]:
        return self._scores(self._people)

    def with_the_median_colleague(self, ignoring: Container[P]) -> dict[P, list[float]]:
        """For each of a person's answers, its median Dice with the others to that document."""
        ignored = np.array([person in ignoring for person in self._people], bool)
        counted = ~ignored[np.roll(self._owners, len(self._owners) // 2)]
        owners, dice = self._owners[counted], self._dice[counted]
        ordered = dice[np.lexsort((dice, owners))]
        answers, sizes = np.unique(owners, return_counts=True)
        starts = sizes.cumsum() - sizes
        medians = (ordered[starts + (sizes - 1) // 2] + ordered[starts + sizes // 2]) / 2
        found: dict[P, list[float]] = {}
        for answer, median in zip(answers.tolist(), medians.tolist(), strict=True):
            found.setdefault(self._people[answer], []).append(median)
        return found

    def _scores(self, group_of_answer: Sequence[D | P | None]) -> dict:  # type: ignore[type-arg]
        numbers = {group: n for n, group in enumerate(dict.fromkeys(group_of_answer))}
        if not numbers:
            return {}
        groups = np.array([numbers[group] for group in group_of_answer])
        sizes, of_pair = np.bincount(groups), groups[self._owners]
        dice = np.bincount(of_pair, self._dice) / np.bincount(of_pair)
        observed = np.bincount(of_pair, (1 - self._masi) / self._partners[self._owners]) / sizes
        alpha = 1 - observed / (self._expected or 1)
        return dict(
            zip(
                numbers,
                map(Score, dice.tolist(), alpha.tolist(), sizes.tolist(), strict=True),
                strict=True,
            )
        )

    @cached_property
    def _expected(self) -> float:
        """Most pairs share nothing, so a sparse product finds the few that are not at distance 1."""
        from scipy.sparse import csr_array  # slow to import

        numbers: dict[str, int] = {}
        columns = [numbers.setdefault(key, len(numbers)) for own in self._sets for key in own]
        sizes, count = np.array([len(own) for own in self._sets]), len(self._sets)
        chosen = csr_array(
            (np.ones(len(columns), np.int32), columns, [0, *sizes.cumsum()]),
            (count, len(numbers) or 1),
        )
        similarity = float((sizes == 0).sum()) ** 2
        step, transposed = max(_BLOCK // count, 1), chosen.T.tocsr()
        for start in range(0, count, step):
            shared = (chosen[start : start + step] @ transposed).tocoo()
            similarity += _masi(shared.data, sizes[start + shared.row], sizes[shared.col]).sum()
        return (count**2 - similarity) / (count * (count - 1))


def _dice(shared: Array, a: Array, b: Array) -> Array:
    dice: Array = np.where(a + b == 0, 1, 2 * shared / np.maximum(a + b, 1))
    return dice


def _masi(shared: Array, a: Array, b: Array) -> Array:
    monotonicity = (1 + (shared == a).astype(int) + (shared == b)) / 3
    masi: Array = np.where(a + b == 0, 1, monotonicity * shared / np.maximum(a + b - shared, 1))
    return masi


def agreement_of(
    documents: Iterable[Document], key: Callable[[str], str] = phrase_key
) -> Agreement[str, str]:
    answers: dict[str, dict[str, frozenset[str]]] = {}
    for document in documents:
        for person, phrases in document.answers().items():
            answers.setdefault(document.id, {})[person] = frozenset(filter(None, map(key, phrases)))
    return Agreement(answers)


def reading(score: Score) -> str:
    """The two figures in plain words. The steps are a rule of thumb around wiki20's 0.30."""
    if score.dice < 0.15:
        verdict = "That is low, even for keyphrases: look at the guidelines and at the flags."
    elif score.dice < 0.45:
        verdict = "That is usual for keyphrases: the student teams of the wiki20 corpus share 30%."
    else:
        verdict = "That is high for keyphrases: the student teams of the wiki20 corpus share 30%."
    return (
        f"Two people share about {score.dice:.0%} of their phrases for a document. {verdict} "
        "Alpha is 0 for chance and 1 for identical answers. It gives little for partial overlap, "
        "so the thresholds used for categories do not apply; wiki20 has 0.06."
    )

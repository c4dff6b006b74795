"""Relatedness of phrases, from a maximum matching of their terms (thesis 3.3.3)."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from scipy.optimize import linear_sum_assignment

from extraction.tables import Array

# Matchings solved at once; bounds the memory of a pairs x terms x terms array.
_BLOCK = 10_000


def matching(weights: Array) -> tuple[Array, Array]:
    """Kuhn-Munkres: the rows and columns of the heaviest one-to-one matching."""
    rows, columns = linear_sum_assignment(weights, maximize=True)
    return rows, columns


def phrase_relatedness(phrases: Sequence[Sequence[int]], related: Array) -> Array:
    """Equation 14 for every pair: 2 M / (|A| + |B|), where M is the weight of the matching.

    A phrase is a list of up to 64 row numbers in `related`, the symmetric relatedness of terms.
    """
    sizes = np.fromiter(map(len, phrases), np.intp, len(phrases))
    # Phrases are padded with one more term, which is related to nothing.
    padded = np.zeros((len(related) + 1,) * 2, related.dtype)
    padded[:-1, :-1] = related
    slots = np.full((len(phrases), sizes.max()), len(related))
    slots[np.arange(sizes.max()) < sizes[:, None]] = list(chain.from_iterable(phrases))

    # Kuhn-Munkres starts by giving each row its best column, and is done if no two want the same.
    # That step is taken for all pairs at once, from both sides, and settles most of them.
    totals, contested = _best_columns(slots, sizes, padded)
    weights = np.minimum(totals, totals.T)
    first, second = np.nonzero(np.triu(contested & contested.T, 1))
    for start in range(0, len(first), _BLOCK):
        a, b = first[start : start + _BLOCK], second[start : start + _BLOCK]
        blocks = padded[slots[a, :, None], slots[b, None, :]].astype(float)
        columns = np.array([linear_sum_assignment(costs)[1] for costs in -blocks])
        matched = np.take_along_axis(blocks, columns[:, :, None], axis=2)
        weights[a, b] = weights[b, a] = matched.sum(axis=(1, 2))
    relatedness: Array = 2 * weights / (sizes[:, None] + sizes)
    np.fill_diagonal(relatedness, 1)
    return relatedness


def _best_columns(slots: Array, sizes: Array, related: Array) -> tuple[Array, Array]:
    """For phrases p and q: the sum of what p's terms like best in q, and whether two like the same."""
    # For each phrase and each term: the term's best partner there, as a weight and as a bit.
    best = related[slots[:, 0]]
    wanted = (best > 0).astype(np.uint64)
    for slot in range(1, slots.shape[1]):
        longer = np.flatnonzero(sizes > slot)
        rival, held = related[slots[longer, slot]], best[longer]
        wanted[longer] = np.where(rival > held, np.uint64(1 << slot), wanted[longer])
        best[longer] = np.maximum(rival, held)

    best, wanted = best.T, wanted.T
    totals, taken = best[slots[:, 0]].astype(float), wanted[slots[:, 0]]
    contested = np.zeros(totals.shape, bool)
    for slot in range(1, slots.shape[1]):
        longer = np.flatnonzero(sizes > slot)
        terms = slots[longer, slot]
        totals[longer] += best[terms]
        contested[longer] |= (taken[longer] & wanted[terms]) > 0
        taken[longer] |= wanted[terms]
    return totals, contested

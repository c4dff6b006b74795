"""Whether a difference between runs is real. Documents are the samples, and every result is seeded."""

from collections.abc import Callable, Iterator

import numpy as np

from extraction.tables import Array

MIN_DOCUMENTS = 10
RESAMPLES = 1000
SHUFFLES = 5000
# Cells of a resamples x documents matrix that are held at once.
_BLOCK = 2_000_000


def intervals(tops: Array, bottoms: Array) -> Array:
    """The 95% percentile bootstrap of sum(tops) / sum(bottoms), for each row: its low and its high."""
    random, size = np.random.default_rng(0), tops.shape[1]
    means = []
    for count in _blocks(RESAMPLES, size):
        drawn = random.integers(size, size=(count, size)) + size * np.arange(count)[:, None]
        times = (
            np.bincount(drawn.ravel(), minlength=count * size).reshape(count, size).astype(float)
        )
        means.append((times @ tops.T) / (times @ bottoms.T))
    return np.percentile(np.concatenate(means), [2.5, 97.5], axis=0).T


def _student(differences: Array) -> Array:
    from scipy.special import stdtr  # scipy.stats takes a second to import

    size = differences.shape[1]
    error = np.maximum(differences.std(axis=1, ddof=1) / np.sqrt(size), 1e-300)
    p: Array = 2 * stdtr(size - 1, -np.abs(differences.mean(axis=1)) / error)
    return p


def _wilcoxon(differences: Array) -> Array:
    from scipy.stats import wilcoxon

    return np.array([wilcoxon(row).pvalue if row.any() else 1.0 for row in differences])


def _randomisation(differences: Array) -> Array:
    """Fisher's: how often swapping the two runs in random documents gives as large a difference."""
    random, size = np.random.default_rng(0), differences.shape[1]
    observed, as_large = np.abs(differences.sum(axis=1)) - 1e-9, np.ones(len(differences))
    for count in _blocks(SHUFFLES, size):
        signs = random.integers(2, size=(count, size), dtype=np.int8) * 2.0 - 1
        as_large += (np.abs(signs @ differences.T) >= observed).sum(axis=0)
    return as_large / (SHUFFLES + 1)


# Each takes rows of differences by document, and gives two-sided p-values.
TESTS: dict[str, tuple[str, Callable[[Array], Array]]] = {
    "t": ("paired t-test", _student),
    "wilcoxon": ("Wilcoxon signed-rank test", _wilcoxon),
    "randomisation": ("randomisation test", _randomisation),
}


def holm(p: Array) -> Array:
    """Holm's (1979) step-down correction of a family of p-values."""
    order, adjusted = np.argsort(p), np.empty(len(p))
    adjusted[order] = np.minimum(np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)), 1)
    return adjusted


def _blocks(total: int, size: int) -> Iterator[int]:
    step = max(_BLOCK // size, 1)
    return (min(step, total - start) for start in range(0, total, step))

"""Fits the weights of `fast` and `semantic` by logistic regression: python -m tools.weights FOLDER.

It reads no test split. Of the two corpora that have no splits, it reads every other document.
"""

import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

import extraction
from extraction.corpus.document import Document
from extraction.methods.fast import WEIGHTS, Columns, Fast, Semantic, weighted
from extraction.methods.learning.examples import labels
from extraction.methods.phrasetable import PhraseTable
from extraction.pipeline import analysed
from extraction.tables import Array

PENALTY, FOREIGN_PENALTY = 1e-3, 1e-2


class Sample(NamedTuple):
    table: PhraseTable
    columns: Columns
    gold: Array
    weight: float


def sample(method: Fast, documents: Sequence[Document], language: str, weight: float = 1) -> Sample:
    pairs = [
        (d, own)
        for d, own in zip(documents, analysed(documents), strict=True)
        if own.language == language
    ]
    table, columns = method.table([own for _, own in pairs])
    return Sample(table, columns, labels(table, [d for d, _ in pairs]) == 1, weight)


def fit_english(samples: Sequence[Sample]) -> dict[str, list[float]]:
    """Each corpus has its own bias and slope on length, so the weights only rank within a document."""
    rows = []
    for number, own in enumerate(samples):
        values, table = (
            np.array([values for _, values in own.columns.values()], np.float32).T,
            own.table,
        )
        corpus = 30 * np.eye(len(samples), dtype=np.float32)[[number] * table.size]
        length = np.log(table.lengths[table.document] / np.median(table.lengths))[:, None]
        rows.append(np.c_[values, values * table.long[:, None], corpus, corpus * length])
    shares = np.concatenate(
        [np.full(len(own.gold), own.weight / own.gold.sum()) for own in samples]
    )
    model = LogisticRegression(
        C=1 / PENALTY, solver="newton-cholesky", fit_intercept=False, tol=1e-7
    )
    fitted = model.fit(
        np.concatenate(rows), np.concatenate([own.gold for own in samples]), shares
    ).coef_[0]
    names = [*samples[0].columns]
    weights = {
        name: [fitted[n], fitted[n] + fitted[len(names) + n], 0] for n, name in enumerate(names)
    }
    biases = 30 * fitted[2 * len(names) :]
    return weights | {"bias": [biases[0], biases[len(samples) - 1], 0]}


def fit_foreign(own: Sample, method: str) -> dict[str, float]:
    """What is added to the English weights. One small corpus can only nudge them."""
    from scipy.optimize import minimize

    base = sum(values for _, values in weighted(own.table, own.columns, method, False))
    values = np.array(
        [*(values for _, values in own.columns.values()), np.ones(own.table.size)], float
    ).T
    penalty = np.r_[np.full(len(own.columns), FOREIGN_PENALTY), 0]

    def loss(added: Array) -> tuple[float, Array]:
        odds, size = base + values @ added, own.gold.sum()
        slope = values.T @ (1 / (1 + np.exp(-odds)) - own.gold) / size + penalty * added
        return (
            np.logaddexp(0, odds) - own.gold * odds
        ).sum() / size + penalty @ added**2 / 2, slope

    added = minimize(loss, np.zeros(len(penalty)), jac=True, method="L-BFGS-B").x
    return dict(zip([*own.columns, "bias"], added, strict=True))


def write(weights: dict[str, dict[str, list[float]]]) -> None:
    parts = [
        f'  "{method}": {{\n'
        + ",\n".join(
            f"    {json.dumps(name)}: {np.round(own, 2).tolist()}" for name, own in rows.items()
        )
        + "\n  }"
        for method, rows in weights.items()
    ]
    WEIGHTS.write_text("{\n" + ",\n".join(parts) + "\n}\n")


def main(data: Path) -> None:
    corpora = [
        (extraction.read_corpus(data / "Hulth2003.tar.gz", split="train"), 1),
        (extraction.read_corpus(data / "duc2001-third.jsonl"), 1),
        (extraction.read_corpus(data / "Nguyen2007.zip")[::2], 0.6),
    ]
    weights = {
        method.name: fit_english(
            [sample(method, documents, "en", weight) for documents, weight in corpora]
        )
        for method in (Fast(), Semantic())
    }
    write(weights)
    added = fit_foreign(
        sample(Fast(), extraction.read_corpus(data / "WikiNews-fr.zip")[::2], "fr"), "fast"
    )
    for own in weights.values():
        for name, value in added.items():
            own.setdefault(name, [0, 0, 0])[2] = value
    write(weights)


if __name__ == "__main__":
    main(Path(sys.argv[1]))

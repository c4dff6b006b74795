"""Training a CRF with CRFsuite, and storing its weights as `extraction.text.crf` reads them."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import pycrfsuite

from extraction.text.crf import OFFSETS, Columns, Features


def attributes(
    columns: Columns, lengths: Sequence[int], features: Sequence[Features]
) -> Iterator[list[list[str]]]:
    """Each sentence as CRFsuite takes it. A feature named "own-..." bears on its own token only."""
    describers = [cache(describe) for describe in features]
    start = 0
    for length in lengths:
        described = [
            [
                name
                for column, describe in zip(columns, describers, strict=True)
                for name in describe(column[token])
            ]
            for token in range(start, start + length)
        ]
        yield [
            [
                f"{slot} {name}"
                for slot, offset in enumerate(OFFSETS)
                if 0 <= token + offset < length
                for name in described[token + offset]
                if offset == 0 or not name.startswith("own-")
            ]
            for token in range(length)
        ]
        start += length


def train(
    sentences: Iterator[list[list[str]]],
    labels: Sequence[Sequence[str]],
    path: Path,
    **options: float,
) -> None:
    trainer = pycrfsuite.Trainer(
        "lbfgs", {"feature.possible_transitions": True, **options}, verbose=False
    )
    for sentence, answer in zip(sentences, labels, strict=True):
        trainer.append(sentence, answer)
    trainer.train(str(path))


def export(trained: Path, path: Path) -> None:
    tagger = pycrfsuite.Tagger()
    tagger.open(str(trained))
    model = tagger.info()
    labels = sorted(model.labels)
    names = sorted({attribute[2:] for attribute, _ in model.state_features})
    rows = {name: row for row, name in enumerate(names)}
    weights = np.zeros((len(names), len(OFFSETS), len(labels)), np.float32)
    for (attribute, label), weight in model.state_features.items():
        weights[rows[attribute[2:]], int(attribute[0]), labels.index(label)] = weight
    transitions = [[model.transitions.get((a, b), 0) for b in labels] for a in labels]
    places = np.flatnonzero(weights)
    np.savez_compressed(
        path,
        labels=labels,
        transitions=np.array(transitions, np.float32),
        features=np.frombuffer("\n".join(names).encode(), np.uint8),
        places=places.astype(np.uint32),
        weights=weights.reshape(-1)[places],
    )

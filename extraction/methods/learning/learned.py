"""`learned`: a model of spans in their context, and small networks that rank by it and all features."""

import warnings
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import ClassVar

import numpy as np

from extraction.corpus.document import Document
from extraction.errors import ResourceError
from extraction.knowledge.encoder import Encoder, default_encoder, encoder, is_at_hand
from extraction.methods import features
from extraction.methods.base import Keyphrase, Ranking, Reasons
from extraction.methods.fast import Columns
from extraction.methods.learning import spans
from extraction.methods.learning.examples import labels
from extraction.methods.learning.modelfile import Model
from extraction.methods.learning.trained import Progress, TrainedMethod, Trainer
from extraction.methods.phrasetable import PhraseTable, Shape
from extraction.tables import Array
from extraction.text.analysis import Analysis

SHAPE = Shape("nNapgvrwdm", "nNapgvrwdmocq", "nNapgvrwd", 6)
MAX_PHRASES = 300
FOLDS, NETWORKS, UNITS, EPOCHS = 5, 6, 64, 8
# Each stage learns from a seeded sample of at most this many, so time stays within minutes.
MAX_EXAMPLES = 300_000
_CONTEXT = "Its words and their neighbours, as in the gold"


class Candidates:
    """All that does not depend on a model's weights."""

    def __init__(self, documents: Sequence[Analysis], own: Encoder | None) -> None:
        self.table = table = PhraseTable(documents, SHAPE)
        self.patterns = spans.patterns(table)
        groups = (features.FEATURES, features.FOREIGN_FEATURES, features.FURTHER_FEATURES)
        self.columns = features.computed(table, *groups)
        self.vectors = [np.zeros((size, 0), np.float32) for size in table.lengths]
        if own:
            readings = [features.reading(document, own) for document in documents]
            self.columns |= features.encoder_features(table, readings)
            self.vectors = [reading.vectors for reading in readings]

    def inputs(self, odds: Array) -> tuple[list[str], Array]:
        """The networks' inputs, and the topic of each."""
        summed: Columns = {
            name: (_CONTEXT, own) for name, own in spans.summed_up(self.table, odds).items()
        }
        topics, values = zip(*(self.columns | summed).values(), strict=True)
        return [*topics], np.array(values, np.float32).T


class LearnedTrainer(Trainer):
    uses_encoder = True

    def __init__(
        self,
        documents: Sequence[Document],
        analyses: Sequence[Analysis],
        encoder: Encoder | None,
        progress: Progress,
    ) -> None:
        for number, analysis in enumerate(analyses if encoder else ()):
            progress("Encoding the documents", number / len(analyses))
            features.reading(analysis, encoder)  # type: ignore[arg-type]
        self._own = own = Candidates(analyses, encoder)
        self._gold = labels(own.table, documents)
        self._vectors = np.concatenate(
            [*own.vectors, np.zeros((1, own.vectors[0].shape[1]), np.float32)]
        )
        own.vectors = np.split(self._vectors[:-1], own.table.offsets[1:])
        for analysis in analyses:
            analysis.forget()

    def fit(self, chosen: Array, progress: Progress) -> dict[str, Array]:
        own, table, random = self._own, self._own.table, np.random.default_rng(0)
        folds = np.full(len(table.documents), -1)
        folds[chosen] = np.arange(len(chosen)) % FOLDS
        fold_of = folds[table.owner[table.start]]

        def sample(among: Array) -> Array:
            return np.sort(random.permutation(np.flatnonzero(among))[:MAX_EXAMPLES])

        # The networks must see the first stage as it does on documents that it was not fitted to.
        odds = np.zeros((2, len(table.start)))
        for fold in range(FOLDS + 1):
            progress("Learning where phrases begin and end", fold / (FOLDS + 3))
            examples = sample((fold_of >= 0) & (fold_of != fold))
            weights, probe = spans.fit(table, own.patterns, self._vectors, self._gold, examples)
            if (held := fold_of == fold).any():
                odds[:, held] = spans.score(table, own.patterns, own.vectors, weights, probe)[
                    :, held
                ]
        progress("Learning to rank", (FOLDS + 1) / (FOLDS + 3))
        trained = folds[table.document] >= 0
        # Where candidates abound, the keyphrases among them are too few to be sampled.
        examples = np.union1d(sample(trained), sample(trained & (self._gold == 1)))
        return {"patterns": weights.astype(np.float16), "probe": probe} | _networks(
            own.inputs(odds)[1][examples], self._gold[examples]
        )


def _networks(inputs: Array, gold: Array) -> dict[str, Array]:
    """Their mean log-odds are one wider network."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier

    mean, spread = inputs.mean(axis=0), inputs.std(axis=0) + 0.05
    # With little gold, smaller batches give as many steps, and a larger penalty keeps them in check.
    batch = int(np.clip(len(gold) / 200, 16, 256))
    options = {
        "alpha": 0.02 * max(1, 30_000 / len(gold)) * batch / 256,
        "max_iter": EPOCHS,
        "batch_size": min(batch, len(gold)),
    }
    # A label between 0 and 1 becomes two examples, one of each class.
    rows, classes = np.nonzero(weights := np.c_[1 - gold, gold])
    examples = (inputs[rows] - mean) / spread, classes, weights[rows, classes]
    # Stopping early is meant. A filter for the moment only would not be safe among threads.
    warnings.filterwarnings("ignore", "Stochastic Optimizer", ConvergenceWarning)
    fitted = [
        MLPClassifier(UNITS, random_state=seed, **options).fit(*examples)
        for seed in range(NETWORKS)
    ]
    return {
        "mean": mean,
        "spread": spread,
        "hidden": np.hstack([own.coefs_[0] for own in fitted]),
        "hidden bias": np.hstack([own.intercepts_[0] for own in fitted]),
        "output": np.vstack([own.coefs_[1] for own in fitted]).ravel() / NETWORKS,
        "output bias": np.mean([own.intercepts_[1] for own in fitted], axis=0),
    }


class Learned(TrainedMethod, frozen=True, kw_only=True):
    name: ClassVar = "learned"
    title: ClassVar = "Learned"
    summary: ClassVar = (
        "Trained on your gold: what your keyphrases look like, and where they stand."
    )
    trainer: ClassVar = LearnedTrainer

    def versions(self) -> dict[str, str]:
        own = _encoder_of(self.loaded())
        return TrainedMethod.versions(self) | ({"encoder": own.version} if own else {})

    def rank_with(
        self, model: Model, documents: Sequence[Analysis], top: int | None
    ) -> Iterator[Ranking]:
        own, arrays = Candidates(documents, _encoder_of(model)), model.arrays
        topics, inputs = own.inputs(
            spans.score(own.table, own.patterns, own.vectors, arrays["patterns"], arrays["probe"])
        )
        inputs = np.ascontiguousarray((inputs - arrays["mean"]) / arrays["spread"])
        # A document at a time, since a product's rounding depends on its size.
        odds = np.concatenate(
            [_odds(model, inputs[low:high]) for low, high in pairwise(own.table.bounds)]
        )
        scores = 1 / (1 + np.exp(-odds.astype(float).clip(-100)))
        rankings = own.table.rankings(scores, min(top or MAX_PHRASES, MAX_PHRASES))
        for keyphrases, numbers in rankings:
            yield Ranking(
                keyphrases, explain=partial(_explain, model, topics, inputs, keyphrases, numbers)
            )


def _odds(model: Model, inputs: Array) -> Array:
    arrays = model.arrays
    odds: Array = (
        np.maximum(inputs @ arrays["hidden"] + arrays["hidden bias"], 0) @ arrays["output"]
    )
    return odds + arrays["output bias"]


def _explain(
    model: Model,
    topics: list[str],
    inputs: Array,
    ranked: list[Keyphrase],
    numbers: list[int],
    phrase: Keyphrase,
) -> Reasons:
    own = inputs[numbers[[other.text for other in ranked].index(phrase.text)]]
    names = [*dict.fromkeys(topics)]
    without = np.array([own * (np.array(topics) != name) for name in names])
    terms = zip(names, _odds(model, own[None]) - _odds(model, without), strict=True)
    return Reasons("Log-odds that it would lose by being average in this", features.by_topic(terms))


def _encoder_of(model: Model) -> Encoder | None:
    """The very one that it was trained with, which this machine may have under another name."""
    about = model.about
    if not about.encoder:
        return None
    if is_at_hand(default_encoder()) and (own := encoder()).digest == about.encoder_digest:
        return own
    if (own := encoder(about.encoder)).digest != about.encoder_digest:
        raise ResourceError(
            f"The encoder {about.encoder} has changed since the model was trained. Train it again."
        )
    return own

"""Training a method on gold, and measuring it on documents that it has not seen."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from extraction.corpus.document import Document
from extraction.errors import InputError, ParameterError
from extraction.evaluation.metrics import Scorer, count_of
from extraction.evaluation.protocols import DEFAULT_PROTOCOL, PROTOCOLS
from extraction.knowledge.encoder import Encoder, encoder
from extraction.methods.base import Keyphrase
from extraction.methods.learning.modelfile import About, Model, seen
from extraction.methods.learning.trained import Progress, TrainedMethod
from extraction.methods.registry import configure, method_class
from extraction.pipeline import analysed, batches, rank_documents
from extraction.tables import Array
from extraction.text.languages import ENGLISH, LANGUAGES, NAMES

MIN_DOCUMENTS, MIN_PHRASES = 10, 30
# About 6,000 abstracts or 130 papers, which take 3 GB. Beyond it, a seeded sample is used.
MAX_CHARACTERS = 6_000_000
FOLDS = 5


class Point(NamedTuple):
    documents: int
    f1_at_10: float


class Training:
    """`encoder_name` is "auto" (the default, if it reads the documents), "none", a name or a folder."""

    def __init__(
        self,
        documents: Iterable[Document],
        method: str = "learned",
        name: str = "model",
        encoder_name: str = "auto",
        progress: Progress = lambda stage, share: None,
    ) -> None:
        if not issubclass(kind := method_class(method), TrainedMethod):
            raise ParameterError(f"{method} is not trained. Choose learned or kea.")
        self._method, self._name, self._progress, self.notices = method, name, progress, list[str]()
        self.pool = [document for document in documents if document.keyphrases]
        sample = self._within_limit(self.pool)
        pairs = [
            pair for batch in batches(sample) for pair in zip(batch, analysed(batch), strict=True)
        ]
        languages = Counter(own.language for _, own in pairs if own.language in LANGUAGES)
        # A stray document in another language would teach nothing, and rule out an English encoder.
        self._languages = [
            code for code, count in languages.items() if count >= languages.total() / 20
        ]
        if strays := [d.id for d, own in pairs if own.language not in self._languages]:
            self.notices.append(f"Documents in other languages, left out: {count_of(strays)}")
        self.documents = [d for d, own in pairs if own.language in self._languages]
        self._check(self.documents)
        self._encoder = self._choose_encoder(encoder_name) if kind.trainer.uses_encoder else None
        analyses = [own for _, own in pairs if own.language in self._languages]
        self._trainer = kind.trainer(self.documents, analyses, self._encoder, progress)
        self._order = np.random.default_rng(0).permutation(len(self.documents))

    def model(self, chosen: Array | None = None, stage: str = "") -> Model:
        """From the documents with these numbers, or from all."""
        numbers = np.sort(self._order if chosen is None else chosen)
        about = About(
            method=self._method,
            name=self._name,
            documents=len(numbers),
            languages=sorted(self._languages),
            encoder=self._encoder.name if self._encoder else "",
            encoder_digest=self._encoder.digest if self._encoder else "",
        )
        arrays = self._trainer.fit(numbers, lambda step, share: self._progress(stage + step, share))
        return Model(about, arrays | {"seen": seen(self.documents[n].text for n in numbers)})

    def curve(self) -> list[Point]:
        """F1@10 on a seeded fifth of the documents, as more and more of the rest are trained on."""
        held, rest = np.split(self._order, [len(self._order) // FOLDS])
        documents = [self.documents[n] for n in held]
        scorer, points = Scorer(documents, PROTOCOLS[DEFAULT_PROTOCOL]), []
        for size in (size for step in (8, 4, 2, 1) if (size := len(rest) // step) >= FOLDS):
            ranked = _rank(
                self.model(rest[:size], f"Learning curve at {size:,} documents. "), documents
            )
            rankings = {id_: [phrase.text for phrase in own] for id_, own in ranked}
            points.append(Point(size, scorer.score(rankings).mean("f1@10")))
        return points

    def cross_validated(self) -> Iterator[tuple[str, list[Keyphrase]]]:
        """Each document's phrases from a model that has seen neither it nor a copy of it."""
        texts = [int(seen([document.text])[0]) for document in self.documents]
        fold_of = {
            text: n % FOLDS for n, text in enumerate(dict.fromkeys(texts[n] for n in self._order))
        }
        folds = np.array([fold_of[text] for text in texts])
        for fold in range(FOLDS):
            model = self.model(np.flatnonzero(folds != fold), f"Fold {fold + 1} of {FOLDS}. ")
            # Documents beyond the sample are new to every fold's model.
            own = [d for d in self.pool if fold_of.get(int(seen([d.text])[0]), 0) == fold]
            yield from _rank(model, own)

    def _within_limit(self, documents: Sequence[Document]) -> list[Document]:
        order = np.random.default_rng(0).permutation(len(documents))
        fitting = order[
            np.cumsum([len(documents[n].text) for n in order.tolist()]) <= MAX_CHARACTERS
        ]
        if len(fitting) < len(documents):
            self.notices.append(
                f"Trained on a seeded sample of {len(fitting):,} of the {len(documents):,} documents."
            )
        return [documents[n] for n in sorted(fitting)]

    def _check(self, documents: Sequence[Document]) -> None:
        present = [
            len(PROTOCOLS[DEFAULT_PROTOCOL].gold(d.keyphrases or (), d.text, d.variants))
            for d in documents
        ]
        if np.count_nonzero(present) < MIN_DOCUMENTS or sum(present) < MIN_PHRASES:
            raise InputError(
                f"That is too little gold to train on: {sum(present)} phrases that occur in their text, in "
                f"{np.count_nonzero(present)} documents. Label at least {MIN_PHRASES} in {MIN_DOCUMENTS} "
                "documents, or use the method fast, which needs none."
            )

    def _choose_encoder(self, name: str) -> Encoder | None:
        if name.lower() == "none":
            return None
        own, foreign = (
            encoder("" if name == "auto" else name),
            [NAMES[c] for c in self._languages if c != ENGLISH],
        )
        if own.multilingual or not foreign:
            return own
        if name != "auto":
            raise ParameterError(
                f"The encoder {name} cannot read {foreign[0]}. Choose a multilingual one, or none."
            )
        self.notices.append(f"Trained with no encoder, since {own.name} cannot read {foreign[0]}.")
        return None


def for_training(documents: Iterable[Document]) -> list[Document]:
    """All but the test split, and its copies elsewhere."""
    every = [*documents]
    test = {document.text for document in every if document.split == "test"}
    return [document for document in every if document.text not in test]


def _rank(model: Model, documents: Sequence[Document]) -> list[tuple[str, list[Keyphrase]]]:
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        model.save(path := Path(folder, "model"))
        method = configure(model.about.method, {"model": path})
        return [(id_, own.keyphrases) for id_, (own,) in rank_documents(documents, [method])]

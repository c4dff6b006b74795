"""Our own methods with fixed weights: a sum of features, from the text alone or with an encoder."""

import json
from collections.abc import Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Annotated, ClassVar, Self

import numpy as np
from msgspec import Meta
from msgspec.structs import replace

from extraction.knowledge.encoder import default_encoder, encoder
from extraction.knowledge.frequencies import frequencies
from extraction.methods import features
from extraction.methods.base import ON_THE_SERVER, Keyphrase, Method, Ranking, Reasons
from extraction.methods.phrasetable import PhraseTable, Shape
from extraction.tables import Array
from extraction.text.analysis import Analysis
from extraction.text.languages import ENGLISH, LANGUAGES

WEIGHTS = Path(__file__).with_name("weights.json")
ENGLISH_SHAPE = Shape("nNapg", "nNapg", "nNg", 5)
FOREIGN_SHAPE = Shape("nNa", "nNao", "nNad", 4)
Columns = dict[str, tuple[str, Array]]


class Fast(Method, frozen=True, kw_only=True):
    name: ClassVar[str] = "fast"
    title: ClassVar[str] = "Fast"
    summary: ClassVar[str] = (
        "Whole, rare, repeated and early noun phrases. It needs no download, and knows other languages."
    )

    def reads(self, language: str) -> bool:
        return language in LANGUAGES

    def versions(self) -> dict[str, str]:
        return {"frequencies": frequencies().version}

    def table(self, documents: Sequence[Analysis]) -> tuple[PhraseTable, Columns]:
        """All of the documents are in English, or none."""
        if documents[0].language == ENGLISH:
            table = PhraseTable(documents, ENGLISH_SHAPE)
            return table, features.computed(table, features.FEATURES)
        table = PhraseTable(documents, FOREIGN_SHAPE)
        return table, features.computed(table, features.FEATURES, features.FOREIGN_FEATURES)

    def rank_many(self, documents: Sequence[Analysis], top: int | None) -> Iterator[Ranking]:
        english = [document.language == ENGLISH for document in documents]
        rankings = {
            kind: self._rank(
                [d for d, own in zip(documents, english, strict=True) if own == kind], top
            )
            for kind in (True, False)
        }
        return (next(rankings[kind]) for kind in english)

    def _rank(self, documents: Sequence[Analysis], top: int | None) -> Iterator[Ranking]:
        table, columns = self.table(documents)
        terms = weighted(table, columns, self.name, documents[0].language != ENGLISH)
        log_odds = np.asarray(sum(values for _, values in terms))
        scores = 1 / (1 + np.exp(-log_odds))
        for keyphrases, numbers in table.rankings(scores, top):
            yield Ranking(keyphrases, explain=partial(_explain, table, terms, keyphrases, numbers))


class Semantic(Fast, frozen=True, kw_only=True):
    name: ClassVar[str] = "semantic"
    title: ClassVar[str] = "Semantic"
    summary: ClassVar[str] = (
        "Fast, with a sentence encoder's reading of the text. Its first use fetches 23 MB."
    )

    model: Annotated[
        str,
        Meta(
            description="An ONNX encoder: its name on Hugging Face, or a folder.",
            extra=ON_THE_SERVER,
        ),
    ] = ""

    def pinned(self) -> Self:
        return replace(self, model=self.model or default_encoder())

    def implied(self) -> dict[str, object]:
        return {"model": default_encoder()}

    def reads(self, language: str) -> bool:
        return language == ENGLISH or (language in LANGUAGES and encoder(self.model).multilingual)

    def versions(self) -> dict[str, str]:
        return {"frequencies": frequencies().version, "encoder": encoder(self.model).version}

    def table(self, documents: Sequence[Analysis]) -> tuple[PhraseTable, Columns]:
        table, columns = Fast.table(self, documents)
        own = encoder(self.model)
        return table, columns | features.encoder_features(
            table, [features.reading(d, own) for d in documents]
        )


def weighted(
    table: PhraseTable, columns: Columns, method: str, foreign: bool
) -> list[tuple[str, Array]]:
    """The terms of each phrase's log-odds. A weight slides from an abstract's to a long paper's."""
    given = columns | {"bias": ("", np.ones(table.size))}
    return [
        (given[name][0], given[name][1] * (short + other * foreign + (long - short) * table.long))
        for name, (short, long, other) in _weights()[method].items()
        if name in given
    ]


@cache
def _weights() -> dict[str, dict[str, list[float]]]:
    """For each feature: its weight in an abstract, in a paper, and what is added in another language."""
    weights: dict[str, dict[str, list[float]]] = json.loads(WEIGHTS.read_bytes())
    return weights


def _explain(
    table: PhraseTable,
    terms: list[tuple[str, Array]],
    ranked: list[Keyphrase],
    numbers: list[int],
    phrase: Keyphrase,
) -> Reasons:
    number = numbers[[own.text for own in ranked].index(phrase.text)]
    rivals = table.document == table.document[number]
    found = features.by_topic(
        (topic, own[number] - own[rivals].mean()) for topic, own in terms if topic
    )
    return Reasons("Log-odds, against the text's average candidate", found)

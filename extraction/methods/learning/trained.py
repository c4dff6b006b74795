"""What the two trained methods share."""

from collections.abc import Callable, Iterator, Sequence
from typing import Annotated, ClassVar, Self

from msgspec import Meta
from msgspec.structs import replace

from extraction.corpus.document import Document
from extraction.errors import ParameterError
from extraction.knowledge.encoder import Encoder
from extraction.methods.base import ON_THE_SERVER, Method, Ranking
from extraction.methods.learning.modelfile import Model, load
from extraction.tables import Array
from extraction.text.analysis import Analysis

Progress = Callable[[str, float], None]


class Trainer:
    """Documents with gold, prepared once for any number of models on parts of them."""

    uses_encoder: ClassVar[bool] = False

    def __init__(
        self,
        documents: Sequence[Document],
        analyses: Sequence[Analysis],
        encoder: Encoder | None,
        progress: Progress,
    ) -> None:
        raise NotImplementedError

    def fit(self, chosen: Array, progress: Progress) -> dict[str, Array]:
        """A model's arrays, from the documents with these numbers."""
        raise NotImplementedError


class TrainedMethod(Method, frozen=True, kw_only=True):
    trainer: ClassVar[type[Trainer]]
    needs_model: ClassVar = True

    model: Annotated[str, Meta(description="The file that training made.", extra=ON_THE_SERVER)] = (
        ""
    )

    def rank_with(
        self, model: Model, documents: Sequence[Analysis], top: int | None
    ) -> Iterator[Ranking]:
        raise NotImplementedError

    def rank_many(self, documents: Sequence[Analysis], top: int | None) -> Iterator[Ranking]:
        model = self.loaded()
        for document, ranking in zip(documents, self.rank_with(model, documents, top), strict=True):
            if model.has_seen(document.text):
                ranking = ranking._replace(
                    keyphrases=[replace(own, seen=True) for own in ranking.keyphrases]
                )
            yield ranking

    def loaded(self) -> Model:
        if not self.model:
            raise ParameterError(
                f"{self.name} needs a model. Train one with `kpweb train`, and give it with --model."
            )
        if (model := load(self.model)).about.method != self.name:
            raise ParameterError(
                f"{self.model} is a model of {model.about.method}, not of {self.name}."
            )
        return model

    def pinned(self) -> Self:
        self.loaded()
        return self

    def reads(self, language: str) -> bool:
        return language in self.loaded().about.languages

    def label(self) -> str:
        return f"{self.title} ({self.loaded().about.name})" if self.model else self.title

    def implied(self) -> dict[str, object]:
        return {"model": self.model}

    def versions(self) -> dict[str, str]:
        return {"model": self.loaded().version}

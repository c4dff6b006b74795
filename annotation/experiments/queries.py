from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import msgspec
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from annotation.corpora.models import Corpus, Document
from annotation.experiments.models import Run
from extraction.corpus import runs as run_files
from extraction.errors import ResourceError
from extraction.methods.base import Keyphrase, Method
from extraction.methods.registry import configure, usable_methods
from extraction.methods.registry import versions as versions_of
from extraction.text.locate import locate


class _Text(msgspec.Struct):
    text: str


_TEXTS = msgspec.json.Decoder(list[_Text])


def runs_of(corpus: Corpus) -> QuerySet[Run]:
    """Those that someone asked for."""
    return corpus.runs.filter(is_context=False)


def finished_runs(corpus: Corpus) -> QuerySet[Run]:
    return runs_of(corpus).filter(finished__isnull=False)


def baseline_runs(corpus: Corpus, split: str) -> list[Run]:
    """The latest of each plain baseline that covers the split."""
    runs = corpus.runs.filter(is_context=True, finished__isnull=False, split__in=["", split])
    return [*{run.method: run for run in runs}.values()]


def draws(run: Run) -> bool:
    return any(method.name == run.method and method.draws for method in usable_methods())


def method_of(run: Run) -> Method:
    if run.uploaded:
        raise ResourceError(f"{run.label} was made by another tool.")
    return same_method(run.method, run.parameters, run.versions, run.label)


def same_method(
    name: str, parameters: Mapping[str, object], versions: Mapping[str, str], label: str
) -> Method:
    """The method over the very resources that it was started with."""
    method = configure(name, parameters)
    for resource, version in versions_of(method).items():
        if resource != "kpweb" and version != versions.get(resource):
            raise ResourceError(
                f"{label} was run with {resource} “{versions.get(resource)}”, "
                f"which has been replaced by “{version}”. Run it again."
            )
    return method


def keyphrases_of(run: Run, document: Document) -> list[Keyphrase] | None:
    if not (ranking := run.rankings.filter(document=document).first()):
        return None
    if run.uploaded:
        spans = locate(document.text, [phrase["text"] for phrase in ranking.keyphrases])
        return [Keyphrase(text, 0, own) for text, own in spans.items()]
    return msgspec.convert(ranking.keyphrases, list[Keyphrase])


def phrases_of(run: Run, documents: Iterable[Any] | None = None) -> dict[str, list[str]]:
    """By document id. Spans and scores are most of a ranking, and are not decoded."""
    rankings = (
        run.rankings.all() if documents is None else run.rankings.filter(document__in=documents)
    )
    rows = rankings.values_list("document__name", Cast("keyphrases", TextField()))
    return {name: [phrase.text for phrase in _TEXTS.decode(own)] for name, own in rows.iterator()}


def run_lines(run: Run) -> Iterator[bytes]:
    made = {name: getattr(run, name) for name in ("method", "label", "parameters", "versions")}
    rows = run.rankings.order_by("document").values_list("document__name", "keyphrases")
    return (run_files.write(name, keyphrases, made) for name, keyphrases in rows.iterator())

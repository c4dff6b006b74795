from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

import msgspec
from django.db.models import Q, QuerySet

from annotation.corpora.models import Corpus, Document
from annotation.experiments.models import Ranking, Run, TrainedModel
from annotation.experiments.packing import Unpacked
from annotation.jobs.models import Job
from extraction.corpus import runs as run_files
from extraction.errors import ResourceError
from extraction.home import make_home
from extraction.methods.base import Keyphrase, Method
from extraction.methods.registry import configure, method_class, usable_methods
from extraction.methods.registry import versions as versions_of
from extraction.pipeline import analysed, in_language
from extraction.text.analysis import Analysis
from extraction.text.locate import locate

# A document costs this much to rank or score, however short it is.
OVERHEAD_CHARACTERS = 300
_ROWS = 100  # read at once; a row may be a book


def runs_of(corpus: Corpus) -> QuerySet[Run]:
    """Those that someone asked for, and that are finished or on their way."""
    wanted = Q(finished__isnull=False) | Q(job__state=Job.State.ACTIVE)
    return corpus.runs.filter(wanted, is_context=False)


def finished_runs(corpus: Corpus) -> QuerySet[Run]:
    return runs_of(corpus).filter(finished__isnull=False)


def baseline_runs(corpus: Corpus, split: str) -> list[Run]:
    """The latest of each plain baseline that covers the split."""
    runs = corpus.runs.filter(is_context=True, finished__isnull=False, split__in=["", split])
    return [*{run.method: run for run in runs}.values()]


def draws(run: Run) -> bool:
    return any(method.name == run.method and method.draws for method in usable_methods())


def method_of(run: Run) -> Method:
    if run.is_foreign:
        raise ResourceError(
            f"{run.label} has only its phrases: it was uploaded or cross-validated."
        )
    return same_method(run.method, run.parameters, run.versions, run.label)


def same_method(
    name: str, parameters: Mapping[str, object], versions: Mapping[str, str], label: str
) -> Method:
    """The method over the very resources that it was started with."""
    method = configure(name, with_local_model(name, parameters))
    for resource, version in versions_of(method).items():
        if resource != "kpweb" and version != versions.get(resource):
            raise ResourceError(
                f"{label} was run with {resource} “{versions.get(resource)}”, which has been replaced "
                f"by “{version}”. Put that one back, or run it again."
            )
    return method


def with_local_model(method: str, parameters: Mapping[str, Any]) -> Mapping[str, Any]:
    """A run names a trained model by its digest, and a method needs a file on this machine."""
    if not method_class(method).needs_model:
        return parameters
    if not (
        model := TrainedModel.objects.defer("content").filter(digest=parameters["model"]).first()
    ):
        raise ResourceError("The model has been deleted with its corpus.")
    if not (path := make_home() / "models" / model.digest).exists():
        path.parent.mkdir(exist_ok=True)
        with NamedTemporaryFile(dir=path.parent, delete=False) as draft:
            draft.write(model.content)
        Path(draft.name).replace(path)
    return {**parameters, "model": path}


def recorded_parameters(method: Method) -> dict[str, Any]:
    own = msgspec.structs.asdict(method)
    return own | ({"model": Path(own["model"]).name} if method.needs_model else {})


def seen_by(runs: Iterable[Run]) -> set[str]:
    return set(
        Ranking.objects.filter(run__in=runs, seen=True).values_list("document__name", flat=True)
    )


def analysis_of(document: Document, language: str) -> Analysis:
    return analysed([*in_language([document.plain()], language)])[0]


def keyphrases_of(run: Run, document: Document, top: int | None = None) -> list[Keyphrase] | None:
    """None if the run lacks the document."""
    packed = run.rankings.filter(document=document).values_list("packed", flat=True).first()
    return None if packed is None else Unpacked(packed, document.text).keyphrases(top)


def located(keyphrases: Sequence[Keyphrase], text: str, offset: int = 0) -> list[Keyphrase]:
    """A foreign run's phrases, with their places in a text that starts at `offset`."""
    found = locate(text, [phrase.text for phrase in keyphrases])
    return [
        Keyphrase(phrase, 0, [(offset + start, offset + end) for start, end in spans])
        for phrase, spans in found.items()
    ]


def phrases_of(
    run: Run, documents: Iterable[Any] | None = None, top: int | None = None
) -> dict[str, list[str]]:
    return dict(each_ranking(run, documents, top))


def each_ranking(
    run: Run, documents: Iterable[Any] | None, top: int | None = None
) -> Iterator[tuple[str, list[str]]]:
    """Ids with their phrases."""
    rankings = run.rankings if documents is None else run.rankings.filter(document__in=documents)
    return ((name, ranking.texts(top)) for name, ranking in _unpacked(rankings))


def run_lines(run: Run, split: str = "") -> Iterator[bytes]:
    made = {name: getattr(run, name) for name in ("method", "label", "parameters", "versions")}
    rankings = run.rankings.filter(document__split=split) if split else run.rankings
    return (run_files.write(name, ranking.records(), made) for name, ranking in _unpacked(rankings))


def _unpacked(rankings: QuerySet[Ranking]) -> Iterator[tuple[str, Unpacked]]:
    """In the order of the documents. No cursor stays open, since a download may be paused."""
    rows = rankings.order_by("document_id").values_list(
        "document", "document__name", "packed", "document__text"
    )
    last = 0
    while batch := [*rows.filter(document__gt=last)[:_ROWS]]:
        yield from ((name, Unpacked(packed, text)) for _, name, packed, text in batch)
        last = batch[-1][0]

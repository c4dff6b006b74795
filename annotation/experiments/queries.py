from collections.abc import Iterator

import msgspec
from django.core.cache import cache

from annotation.corpora.models import Document
from annotation.corpora.queries import in_split
from annotation.experiments.models import Comparison, Ranking, Run
from annotation.gold.models import GoldSet
from annotation.gold.queries import labelled
from extraction.corpus import runs as run_files
from extraction.errors import ResourceError
from extraction.evaluation.metrics import Evaluation, score_run
from extraction.evaluation.protocols import PROTOCOLS
from extraction.methods.base import Keyphrase, Method
from extraction.methods.registry import configure, versions


def method_of(run: Run) -> Method:
    """The run's method, over the very resources that it was started with."""
    method = configure(run.method, run.parameters)
    for name, version in versions(method).items():
        if name != "kpweb" and version != run.versions.get(name):
            raise ResourceError(
                f"{run.label} was run with {name} “{run.versions.get(name)}”, "
                f"which has been replaced by “{version}”. Run it again."
            )
    return method


def keyphrases_of(run: Run, document: Document) -> list[Keyphrase] | None:
    ranking = run.rankings.filter(document=document).first()
    return msgspec.convert(ranking.keyphrases, list[Keyphrase]) if ranking else None


def top_phrases(
    comparison: Comparison, documents: list[int], top: int
) -> dict[tuple[int, int], list[str]]:
    """By the keys of document and run."""
    rankings = Ranking.objects.filter(run__comparisons=comparison, document__in=documents)
    rows = rankings.values_list("document_id", "run_id", "keyphrases")
    return {
        (document, run): [phrase["text"] for phrase in phrases[:top]]
        for document, run, phrases in rows
    }


def evaluations(
    run: Run, gold: GoldSet, split: str, protocols: set[str], present_only: bool
) -> dict[str, Evaluation]:
    """A run's scores by protocol. Runs and gold sets never change, so scores are kept."""
    stamp = (
        f"{run.pk}:{run.created.timestamp()}:{gold.pk}:{split.encode().hex()[:100]}:{present_only}"
    )
    found: dict[str, Evaluation] = {
        name: kept for name in protocols if (kept := cache.get(f"{stamp}:{name}"))
    }
    if lacking := protocols - set(found):
        documents = list(labelled(gold, in_split(run.corpus, split)))
        rows = run.rankings.filter(document__split=split) if split else run.rankings.all()
        rankings = {
            name: [phrase["text"] for phrase in phrases]
            for name, phrases in rows.values_list("document__name", "keyphrases").iterator()
        }
        for name in lacking:
            found[name] = score_run(documents, rankings, PROTOCOLS[name], present_only)
            cache.set(f"{stamp}:{name}", found[name], timeout=3600)
    return found


def run_lines(run: Run) -> Iterator[bytes]:
    made = {name: getattr(run, name) for name in ("method", "label", "parameters", "versions")}
    rows = run.rankings.order_by("document").values_list("document__name", "keyphrases")
    return (run_files.write(name, keyphrases, made) for name, keyphrases in rows.iterator())

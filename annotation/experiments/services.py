import secrets
from collections.abc import Iterator, Mapping, Sequence
from operator import attrgetter
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet, Value
from django.db.models.functions import Coalesce, Length
from django.urls import reverse
from django.utils import timezone

from annotation.accounts.models import User
from annotation.bulk import insert
from annotation.corpora.models import Corpus, Document
from annotation.corpora.queries import in_split
from annotation.experiments.models import Comparison, Ranking, Run, TrainedModel
from annotation.experiments.packing import pack
from annotation.experiments.queries import (
    OVERHEAD_CHARACTERS,
    baseline_runs,
    method_of,
    recorded_parameters,
    with_local_model,
)
from annotation.experiments.saving import delete_runs
from annotation.experiments.scores import Scoring
from annotation.experiments.store import Store
from annotation.gold.models import GoldSet
from annotation.gold.queries import latest_gold
from annotation.jobs import services as jobs
from annotation.jobs.handlers import Handler
from annotation.jobs.models import Chunk, Job
from extraction.corpus import document as plain
from extraction.errors import InputError
from extraction.evaluation.protocols import DEFAULT_PROTOCOL
from extraction.methods.base import Method
from extraction.methods.registry import DEFAULT_METHOD, configure, full_label, versions
from extraction.pipeline import ADVICE, in_language, rank_documents, refusal_notices

# About a second of work for up to ten methods, which is how long a cancel takes.
CHUNK_CHARACTERS = 150_000
# They beat both papers' methods, so every report shows them.
BASELINES = ("tfidf", "frequency")


def start_runs(
    corpus: Corpus,
    split: str,
    methods: Sequence[Method],
    owner: User,
    gold: GoldSet | None = None,
    protocol: str = DEFAULT_PROTOCOL,
    preset: str = "",
    language: str = "",
    **onward: object,
) -> Job:
    """One job for all the methods, so that each document is analysed once.

    It ends in a comparison against `gold`, or else against the corpus's latest gold set. `onward`
    may name a run to compare `beside` them, or say that the first is to `suggest` or to `explore`.
    """
    chunks = list(key_ranges(in_split(corpus, split), len(methods)))
    if not chunks:
        raise InputError("There are no documents to run on.")
    labels = ", ".join(dict.fromkeys(method.label() for method in methods)) or "the plain baselines"
    parameters = {"gold": gold and gold.pk, "protocol": protocol, "preset": preset, **onward}
    records = [_run_of(method, corpus, split, language) for method in methods]
    baselines = [
        _run_of(method, corpus, split, language, is_context=True)
        for method in (_lacking_baselines(corpus, split) if _ends_in_a_report(onward) else ())
    ]
    at_hand = [*baselines, *_current_baselines(corpus, split).exclude(finished=None)]
    with transaction.atomic():
        job = jobs.start(RunHandler, f"Run {labels} on “{corpus.name}”", owner, parameters, chunks)
        for run in [*records, *baselines]:
            run.job = job
            run.save()
        for run in records:
            run.same_as = next((other for other in at_hand if _ranks_alike(run, other)), None)
            run.save(update_fields=["same_as"])
    return job


def _ends_in_a_report(parameters: Mapping[str, object]) -> bool:
    return "suggest" not in parameters and "explore" not in parameters


def _run_of(
    method: Method, corpus: Corpus, split: str, language: str, is_context: bool = False
) -> Run:
    return Run(
        corpus=corpus,
        split=split,
        method=method.name,
        label=full_label(method),
        language=language,
        parameters=recorded_parameters(method),
        versions=versions(method),
        is_context=is_context,
    )


def _ranks_alike(run: Run, other: Run) -> bool:
    facts = attrgetter("method", "parameters", "versions", "language")
    return facts(run) == facts(other)


def compare_model(model: TrainedModel, owner: User) -> Job:
    """With the default method, on documents that it has not seen."""
    corpus, gold, usual = model.corpus, model.gold_set, configure(DEFAULT_METHOD)
    if model.cross_validated:
        return start_runs(corpus, "", [usual], owner, gold, beside=model.cross_validated.pk)
    return start_runs(corpus, "test", [usual, _method_with(model)], owner, gold)


def suggest_with(model: TrainedModel, owner: User) -> Job:
    return start_runs(model.corpus, "", [_method_with(model)], owner, suggest=True)


def _method_with(model: TrainedModel) -> Method:
    return configure(model.method, with_local_model(model.method, {"model": model.digest}))


def start_baselines(corpus: Corpus, split: str, owner: User) -> None:
    if _lacking_baselines(corpus, split):
        start_runs(corpus, split, [], owner)


def _lacking_baselines(corpus: Corpus, split: str) -> list[Method]:
    present = set(_current_baselines(corpus, split).values_list("method", flat=True))
    return [configure(name) for name in BASELINES if name not in present]


def _current_baselines(corpus: Corpus, split: str) -> QuerySet[Run]:
    """Documents that were added since a baseline was run call for a new one."""
    last = in_split(corpus, split).values_list("pk", flat=True).last()
    has_last = Exists(Ranking.objects.filter(run=OuterRef("pk"), document=last))
    runs = corpus.runs.filter(is_context=True, split__in=["", split])
    return runs.filter(Q(job__state=Job.State.ACTIVE) | Q(has_last, finished__isnull=False))


def set_shared(comparison: Comparison, shared: bool) -> None:
    """A link that was revoked never works again."""
    own = Comparison.objects.filter(pk=comparison.pk)
    own.update(secret=Coalesce("secret", Value(secrets.token_urlsafe(24))) if shared else None)
    comparison.refresh_from_db(fields=["secret"])


@transaction.atomic
def compare(
    runs: Sequence[Run], gold: GoldSet | None, protocol: str = DEFAULT_PROTOCOL, preset: str = ""
) -> Comparison:
    """Compare runs of one corpus on the documents that they all cover."""
    splits = sorted({run.split for run in runs} - {""})
    if len(splits) > 1:
        raise InputError(
            f"These runs share no document: they are of the splits {' and '.join(splits)}."
        )
    comparison = runs[0].corpus.comparisons.create(
        gold_set=gold, split="".join(splits), protocol=protocol, preset=preset
    )
    comparison.runs.set(runs)
    return comparison


class RunHandler(Handler):
    def work(self, chunk: Chunk) -> None:
        runs = self._runs()
        if ranking := [run for run in runs if not run.same_as_id]:
            self._rank(ranking, chunk)
        if _ends_in_a_report(self.parameters):
            self._score_ahead(runs, chunk.payload)

    def _rank(self, runs: list[Run], chunk: Chunk) -> None:
        methods = [*map(method_of, runs)]
        rows = (
            in_split(runs[0].corpus, runs[0].split)
            .filter(pk__range=chunk.payload)
            .values_list("pk", "text", "meta")
        )
        documents = {
            str(key): plain.Document(str(key), text, meta=meta) for key, text, meta in rows
        }
        rankings = []
        for key, results in rank_documents(
            in_language(documents.values(), runs[0].language), methods
        ):
            for run, (keyphrases, refusal) in zip(runs, results, strict=True):
                seen = bool(keyphrases) and keyphrases[0].seen
                packed = pack(keyphrases, documents[key].text)
                rankings.append((run.pk, int(key), packed, refusal, seen))
        for run in runs:
            method_of(run)  # fails if an index was replaced while we ranked
        with transaction.atomic():
            insert(Ranking, "run document packed refusal seen", rankings)
            self.ensure_active()  # last, so that workers can store at the same time

    def _score_ahead(self, runs: list[Run], keys: Any) -> None:
        """Score each block that this chunk completes, so that the report opens at once."""
        first, last = keys
        corpus, split = runs[0].corpus, runs[0].split
        if not (gold := self._gold(corpus)):
            return
        scoring = Scoring(gold, split, present_only=False, store=Store(corpus))
        for block in scoring.blocks:
            if block.last >= first and block.first <= last:
                documents = block.within(scoring.documents)
                size = documents.count()
                if all(run.rankings.filter(document__in=documents).count() == size for run in runs):
                    scoring.evaluate_ahead([*runs, *baseline_runs(corpus, split)], block)

    def _gold(self, corpus: Corpus) -> GoldSet | None:
        return GoldSet.objects.filter(pk=self.parameters["gold"]).first() or latest_gold(corpus)

    def finish(self) -> None:
        runs, given = self._runs(), self.parameters
        corpus, size = runs[0].corpus, runs[0].rankings.count()
        self.job.runs.update(finished=timezone.now())
        refusals = [self._note_refusals(run, size) for run in runs]
        asked_for = [run for run in runs if run.pk and not run.is_context]
        if not asked_for and not runs[0].is_context:
            raise InputError(f"{refusals[0]}. {ADVICE}")
        url, made = (
            reverse("runs", args=[corpus.pk]),
            dict[str, object](runs=[run.pk for run in asked_for]),
        )
        if given.get("suggest"):
            url = reverse("new-campaign", args=[corpus.pk], query={"suggestions": runs[0].pk})
        elif given.get("explore"):
            url = reverse("explore", args=[corpus.pk])
        elif asked_for:
            gold = self._gold(corpus)
            beside = corpus.runs.filter(pk=given.get("beside", 0))
            comparison = compare([*asked_for, *beside], gold, given["protocol"], given["preset"])
            url = comparison.get_absolute_url() + "paper/" * bool(comparison.preset)
            made["comparison"] = comparison.pk
        lines = [
            f"{own}, so it is left out."
            for run, own in zip(runs, refusals, strict=True)
            if own and not run.is_context
        ]
        self.set_result(url=url, summary=f"Ranked {size:,} documents.", lines=lines, **made)

    def _note_refusals(self, run: Run, size: int) -> str:
        """A run that can read no document is deleted, and its refusal returned."""
        refused = [*run.rankings.exclude(refusal="").values_list("document__name", "refusal")]
        if len(refused) == size:
            run.delete()
            return refused[0][1]
        Run.objects.filter(pk=run.pk).update(notices=refusal_notices(refused))
        return ""

    def discard(self) -> None:
        delete_runs(self.job.runs.all())

    def _runs(self) -> list[Run]:
        if runs := list(self.job.runs.select_related("corpus")):
            return runs
        raise InputError("The corpus was deleted.")


def key_ranges(documents: QuerySet[Document], methods: int) -> Iterator[tuple[int, int]]:
    first, key, size = None, 0, 0
    for key, length in documents.values_list("pk", Length("text")).iterator():
        first, size = first or key, size + length + OVERHEAD_CHARACTERS
        if size * max(methods / 10, 1) >= CHUNK_CHARACTERS:
            yield first, key
            first, size = None, 0
    if first:
        yield first, key

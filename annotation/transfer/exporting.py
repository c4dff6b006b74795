"""A corpus as documents for a writer: a batch at a time, so that memory is flat and nobody waits."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import msgspec
from django.db.models import QuerySet
from django.utils.text import slugify

from annotation.bulk import BATCH, raw
from annotation.campaigns.models import Annotator, Answer, Campaign, Task
from annotation.campaigns.services.imports import NAME
from annotation.corpora.models import Corpus
from annotation.corpora.queries import in_split, split_sizes
from annotation.experiments.models import Run
from annotation.experiments.queries import finished_runs, phrases_of, run_lines
from annotation.gold.models import GoldEntry, GoldSet
from extraction.corpus.document import Annotation, Document, Gold, Label
from extraction.corpus.writing import FORMATS
from extraction.errors import InputError

_LABELS = msgspec.json.Decoder(list[Label])
_decode = msgspec.json.decode


def contents(corpus: Corpus) -> dict[str, str]:
    """What can be exported, by its name in a URL or a command."""
    campaigns = corpus.campaigns.all()
    return (
        {"all": "Everything (in formats other than JSONL: the latest gold, or else the answers)"}
        | {f"gold:{own.pk}": f"Gold: {own}" for own in corpus.gold_sets.all()}
        | ({"answers": "Answers of all campaigns"} if campaigns else {})
        | {f"answers:{own.pk}": f"Answers: {own}" for own in campaigns}
        | {f"run:{own.pk}": f"Run: {own}" for own in finished_runs(corpus)}
    )


def export(
    corpus: Corpus, form: str = "jsonl", content: str = "all", split: str = "", names: bool = False
) -> tuple[str, Iterator[bytes]]:
    """A file's name and its content. Annotators go by pseudonyms, unless `names` are asked for."""
    gold_sets, campaigns = [*corpus.gold_sets.all()], [*corpus.campaigns.all()]
    content = f"gold:{gold_sets[0].pk}" if content == "gold" and gold_sets else content
    if content not in (offered := contents(corpus)):
        raise InputError(
            f'“{corpus}” has no content "{content}". Choose from: {", ".join(offered)}.'
        )
    if split and split not in split_sizes(corpus):
        raise InputError(f'“{corpus}” has no split "{split}".')
    kind, _, key = content.partition(":")
    stem = (slugify(corpus.name)[:60] or "corpus") + f"-{kind}{key}" * (kind != "all")
    name = f"{stem}.{FORMATS[form].suffix}"
    source = Source(corpus, split, names=names)
    if kind == "run":
        source.run = corpus.runs.get(pk=key)
        if form == "jsonl":
            return name, run_lines(source.run, split)
    elif kind == "gold":
        source.gold_sets = [corpus.gold_sets.get(pk=key)]
    elif kind == "answers":
        source.campaigns = [own for own in campaigns if key in {"", str(own.pk)}]
    elif form == "jsonl":
        source.gold_sets, source.campaigns, source.with_checks = gold_sets, campaigns, True
    else:
        source.gold_sets, source.campaigns = gold_sets[:1], [] if gold_sets else campaigns
    documents = source.documents()
    if key:
        documents = (own for own in documents if own.keyphrases is not None or own.annotations)
    return name, FORMATS[form].write(documents, kind == "answers")


@dataclass
class Source:
    corpus: Corpus
    split: str = ""
    gold_sets: Sequence[GoldSet] = ()  # the latest first
    campaigns: Sequence[Campaign] = ()
    run: Run | None = None
    names: bool = False
    with_checks: bool = False
    keys: tuple[int, int] | None = None  # of the first and the last document

    def documents(self) -> Iterator[Document]:
        last, described = 0, set[int]()
        fields = ("pk", "name", "text", "title", "split", raw("meta"))
        chosen = in_split(self.corpus, self.split)
        if self.keys:
            chosen = chosen.filter(pk__range=self.keys)
        while rows := [*chosen.filter(pk__gt=last).values_list(*fields)[:BATCH]]:
            keys, last = [row[0] for row in rows], rows[-1][0]
            gold, answers = self._gold(keys, described), self._answers(keys)
            ranked = phrases_of(self.run, keys) if self.run else {}
            for key, name, text, title, split, meta in rows:
                labels = gold.get(key) or {"keyphrases": ranked.get(name)}
                yield Document(
                    name,
                    text,
                    title,
                    split or None,
                    annotations=answers[key],
                    meta=_decode(meta),
                    **labels,
                )

    def _gold(self, keys: list[int], described: set[int]) -> dict[int, dict[str, Any]]:
        """The latest set is a document's own gold. The sets are listed, unless there is only plain gold."""
        found: dict[int, dict[str, Any]] = defaultdict(dict)
        is_plain = len(self.gold_sets) == 1 and self.gold_sets[0].rule["kind"] == "imported"
        for order, gold in enumerate(reversed(self.gold_sets)):
            entries = GoldEntry.objects.filter(gold_set=gold, document__in=keys).order_by(
                "document"
            )
            for key, *own in entries.values_list(
                "document", *map(raw, ("keyphrases", "votes", "variants"))
            ):
                labels = dict(
                    zip(("keyphrases", "votes", "variants"), map(_decode, own), strict=True)
                )
                if is_latest := gold == self.gold_sets[0]:
                    found[key] |= labels
                if not is_plain:
                    rule = {} if gold.pk in described else gold.rule | {"order": order}
                    rule.pop("campaign_id", None)
                    found[key].setdefault("gold_sets", []).append(
                        Gold(gold.name, gold.version, rule, **({} if is_latest else labels))
                    )
                    described.add(gold.pk)
        return found

    def _answers(self, keys: list[int]) -> dict[int, list[Annotation]]:
        found = defaultdict(list)
        tasks: QuerySet[Task] = Task.objects.filter(campaign__in=self.campaigns, document__in=keys)
        tasks = tasks if self.with_checks else tasks.filter(kind=Task.Kind.WORK)
        answers = Answer.objects.filter(task__in=tasks, state=Answer.State.SUBMITTED).order_by("pk")
        for key, kind, person, labels in answers.values_list(
            "task__document", "task__kind", "annotator", raw("keyphrases")
        ):
            if person in self._people:
                name, excluded, campaign = self._people[person]
                campaign = (
                    campaign
                    if kind == Task.Kind.WORK
                    else f"{campaign[:170]} (practice and checks)"
                )
                found[key].append(Annotation(name, _LABELS.decode(labels), excluded, campaign))
        return found

    @cached_property
    def _people(self) -> dict[int, tuple[str, bool, str]]:
        """Each one's own name, whether they are excluded, and their campaign's name."""
        titles: dict[int, str] = {}
        for own in sorted(self.campaigns, key=lambda own: own.pk):
            titles[own.pk] = (
                f"{own.name[:180]} ({own.pk})" if own.name in titles.values() else own.name
            )
        people, owners = {}, dict[str, object]()
        for person in Annotator.objects.filter(campaign__in=self.campaigns).select_related(
            "campaign"
        ):
            # Someone who came in a file under a pseudonym keeps it, and is one person in all its campaigns.
            imported = person.campaign.imported
            name = (
                str(person)
                if self.names or (imported and re.fullmatch(r"a\d+", person.name))
                else person.pseudonym
            )
            who = person.name if imported else person.pk
            name = name if owners.setdefault(name, who) == who else f"{name}-{person.pk}"
            title = titles[person.campaign_id]
            people[person.pk] = name, person.excluded, "" if title == NAME else title
        return people

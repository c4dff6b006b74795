"""Answers that come with a corpus's files go into closed campaigns, where they are like any others."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import batched

from django.db import transaction
from django.db.models import Count, F, Min, OuterRef, Subquery
from django.db.models.functions import Coalesce

from annotation.bulk import BATCH, insert, last_key
from annotation.campaigns.models import Annotator, Answer, Campaign, Task
from annotation.corpora.models import Corpus
from annotation.corpora.services import lock
from extraction.corpus.document import Annotation, Document
from extraction.evaluation.quality import answer_flags

NAME = "Imported answers"


class AnswerImport:
    """A person's first answer to a document stays."""

    def __init__(self, corpus: Corpus, since: int) -> None:
        """Answers with keys after `since` count as added."""
        self._corpus, self._since = corpus, since
        self._campaigns: dict[str, Campaign] = {}

    def add(self, documents: Mapping[int, Document]) -> None:
        by_campaign = defaultdict(list)
        for key, document in documents.items():
            for own in document.annotations:
                flags = answer_flags(document.text, [label.text for label in own.keyphrases])
                by_campaign[own.campaign or NAME].append((key, own, flags))
        for name, answers in by_campaign.items():
            with transaction.atomic():
                lock(self._corpus)
                self._store(name, answers)

    def finish(self) -> int:
        """The number of answers added. The campaigns are closed, so their tasks need no slots."""
        added = 0
        for campaign in self._campaigns.values():
            least = campaign.tasks.annotate(answered=Count("answers")).aggregate(n=Min("answered"))
            Campaign.objects.filter(pk=campaign.pk).update(answers_per_document=least["n"])
            added += Answer.objects.filter(task__campaign=campaign, pk__gt=self._since).count()
        return added

    def _store(self, name: str, answers: list[tuple[int, Annotation, list[str]]]) -> None:
        if name not in self._campaigns:
            self._campaigns[name], _ = self._corpus.campaigns.get_or_create(
                imported=True,
                name=name,
                state=Campaign.State.CLOSED,
                defaults={"answers_per_document": 1},
            )
        campaign = self._campaigns[name]
        keys = [*dict.fromkeys(key for key, _, _ in answers)]
        new = insert(Task, "document", [[key] for key in keys], campaign=campaign)
        Campaign.objects.filter(pk=campaign.pk).update(size=F("size") + new)
        tasks = dict(
            campaign.tasks.filter(document__in=keys).order_by().values_list("document", "pk")
        )
        people = _people(campaign, [answer for _, answer, _ in answers])
        rows = [
            (tasks[key], people[answer.annotator], answer.keyphrases, flags)
            for key, answer, flags in answers
        ]
        last = last_key(Answer)
        insert(Answer, "task annotator keyphrases flags", rows, state=Answer.State.SUBMITTED)
        own = Answer.objects.filter(annotator=OuterRef("pk"), pk__gt=last).values("annotator")
        done = F("done") + Coalesce(Subquery(own.annotate(count=Count("pk")).values("count")), 0)
        for batch in batched(people.values(), BATCH):
            Annotator.objects.filter(pk__in=batch).update(begun=done, done=done, submissions=done)


def _people(campaign: Campaign, answers: list[Annotation]) -> dict[str, int]:
    """Their keys by name. Another import may have added some since the last batch."""
    first: dict[str, Annotation] = {}
    for answer in answers:
        first.setdefault(answer.annotator, answer)
    keys: dict[str, int] = {}
    for names in batched(first, BATCH):
        keys |= dict(campaign.annotators.filter(name__in=names).values_list("name", "pk"))
    for name, answer in first.items():
        if name not in keys:
            keys[name] = campaign.annotators.create(name=name, excluded=answer.excluded).pk
    return keys

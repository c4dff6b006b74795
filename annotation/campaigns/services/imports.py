"""Answers that come with a corpus's files go into closed campaigns, where they are like any others."""

from collections import defaultdict
from collections.abc import Mapping

from django.db import transaction
from django.db.models import Count, Min, OuterRef, Subquery

from annotation.bulk import insert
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
        self._campaigns: dict[str, tuple[Campaign, dict[str, int]]] = {}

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
        for campaign, _ in self._campaigns.values():
            own = campaign.tasks.annotate(answered=Count("answers")).aggregate(
                answers_per_document=Min("answered"), size=Count("pk")
            )
            Campaign.objects.filter(pk=campaign.pk).update(**own)
            answers = Answer.objects.filter(annotator=OuterRef("pk")).values("annotator")
            count = Subquery(answers.annotate(count=Count("pk")).values("count"))
            campaign.annotators.update(begun=count, done=count, submissions=count)
            added += Answer.objects.filter(task__campaign=campaign, pk__gt=self._since).count()
        return added

    def _store(self, name: str, answers: list[tuple[int, Annotation, list[str]]]) -> None:
        if name not in self._campaigns:
            own, _ = self._corpus.campaigns.get_or_create(
                imported=True, name=name, state=Campaign.State.CLOSED
            )
            self._campaigns[name] = own, dict(own.annotators.values_list("name", "pk"))
        campaign, people = self._campaigns[name]
        keys = [*dict.fromkeys(key for key, _, _ in answers)]
        insert(Task, "document", [[key] for key in keys], campaign=campaign)
        tasks = dict(
            campaign.tasks.filter(document__in=keys).order_by().values_list("document", "pk")
        )
        for _, answer, _ in answers:
            if answer.annotator not in people:
                people[answer.annotator] = Annotator.objects.create(
                    campaign=campaign, name=answer.annotator, excluded=answer.excluded
                ).pk
        rows = [
            (tasks[key], people[answer.annotator], answer.keyphrases, flags)
            for key, answer, flags in answers
        ]
        insert(Answer, "task annotator keyphrases flags", rows, state=Answer.State.SUBMITTED)

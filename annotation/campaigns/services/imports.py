"""Answers that come with a corpus's files go into closed campaigns, where they are like any others."""

from collections import defaultdict
from collections.abc import Mapping

from django.db import transaction
from django.db.models import Count, Min

from annotation.bulk import insert
from annotation.campaigns.models import Annotator, Answer, Campaign, Task
from annotation.corpora.models import Corpus
from extraction.corpus.document import Annotation, Document
from extraction.evaluation.quality import answer_flags

NAME = "Imported answers"


class AnswerImport:
    """A person's first answer to a document stays."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus, self._before = corpus, self._count(corpus)
        self._campaigns: dict[str, tuple[Campaign, dict[str, int]]] = {}

    def add(self, documents: Mapping[int, Document]) -> None:
        by_campaign = defaultdict(list)
        for key, document in documents.items():
            for own in document.annotations:
                flags = answer_flags(document.text, [label.text for label in own.keyphrases])
                by_campaign[own.campaign or NAME].append((key, own, flags))
        for name, answers in by_campaign.items():
            with transaction.atomic():
                self._store(name, answers)

    def finish(self) -> int:
        """The number of answers added. The campaigns are closed, so their tasks need no slots."""
        for campaign, _ in self._campaigns.values():
            fewest = campaign.tasks.annotate(size=Count("answers")).aggregate(fewest=Min("size"))[
                "fewest"
            ]
            Campaign.objects.filter(pk=campaign.pk).update(answers_per_document=fewest)
        return self._count(self._corpus) - self._before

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

    @staticmethod
    def _count(corpus: Corpus) -> int:
        return Answer.objects.filter(
            task__campaign__corpus=corpus, task__campaign__imported=True
        ).count()

"""Answers that come with a corpus's files go into a closed campaign, where they are like any others."""

from collections.abc import Iterable
from itertools import islice

import msgspec
from django.db.models import Count, Min

from annotation.campaigns.models import Annotator, Answer, Campaign, Task
from annotation.campaigns.services import slots
from annotation.corpora.models import Corpus
from extraction.corpus.document import Document
from extraction.evaluation.quality import answer_flags

NAME = "Imported answers"


def store_answers(corpus: Corpus, documents: Iterable[Document]) -> int:
    """The number of answers added. A person's first answer to a document stays."""
    answered = (document for document in documents if document.annotations)
    campaign, before = None, 0
    while batch := list(islice(answered, 200)):
        if campaign is None:
            defaults = {"name": NAME, "state": Campaign.State.CLOSED}
            campaign, _ = corpus.campaigns.get_or_create(imported=True, defaults=defaults)
            before = _count(campaign)
        _store(campaign, batch)
    if campaign is None:
        return 0
    sizes = campaign.tasks.annotate(size=Count("answers"))
    campaign.answers_per_document = sizes.aggregate(fewest=Min("size"))["fewest"]
    campaign.save(update_fields=["answers_per_document"])
    slots.recount(campaign, campaign.tasks.all())
    return _count(campaign) - before


def _count(campaign: Campaign) -> int:
    return Answer.objects.filter(task__campaign=campaign).count()


def _store(campaign: Campaign, documents: list[Document]) -> None:
    keys = campaign.corpus.documents.filter(name__in=[d.id for d in documents]).values_list(
        "pk", flat=True
    )
    Task.objects.bulk_create(
        (Task(campaign=campaign, document_id=key) for key in keys), ignore_conflicts=True
    )
    tasks = dict(campaign.tasks.filter(document__in=keys).values_list("document__name", "pk"))
    people = dict(campaign.annotators.values_list("name", "pk"))
    answers = []
    for document in documents:
        for own in document.annotations:
            if own.annotator not in people:
                person = Annotator.objects.create(
                    campaign=campaign, name=own.annotator, excluded=own.excluded
                )
                people[own.annotator] = person.pk
            answers.append(
                Answer(
                    task_id=tasks[document.id],
                    annotator_id=people[own.annotator],
                    state=Answer.State.SUBMITTED,
                    keyphrases=msgspec.to_builtins(own.keyphrases),
                    flags=answer_flags(document.text, [label.text for label in own.keyphrases]),
                )
            )
    Answer.objects.bulk_create(answers, batch_size=500, ignore_conflicts=True)

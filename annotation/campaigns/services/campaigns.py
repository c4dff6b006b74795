"""Making a campaign, and changing it while it runs."""

from collections.abc import Sequence
from random import Random

from django.core.exceptions import ValidationError
from django.db import transaction

from annotation.bulk import insert
from annotation.campaigns.models import MAX_PHRASES, Campaign, Task
from annotation.campaigns.services import slots
from annotation.campaigns.services.answers import MAX_PHRASE_LENGTH
from annotation.corpora.queries import in_split
from annotation.corpora.services import lock
from annotation.experiments.models import Comparison
from annotation.experiments.queries import phrases_of
from extraction.errors import InputError
from extraction.evaluation.judging import pool

DEFAULT_GUIDELINES = """\
Mark the words and phrases that best tell **what the text is about**.

- Read the whole text first.
- Prefer whole noun phrases, such as *interest rate*, without *the* or *a*.
- Put the most important phrase first.
- If an important topic is not named in the text, type it in.
"""
JUDGING_GUIDELINES = """\
Tick each phrase that tells well **what the text is about**.

- Read the whole text first.
- Leave out a phrase that is too general, beside the point, cut short or ungrammatical.
- Judge each phrase by itself: two that say the same can both be good.
"""


def create(campaign: Campaign, guidelines: str) -> Campaign:
    """Save a new campaign, and draw its documents."""
    random = Random(campaign.seed)
    if campaign.judged:
        campaign.split = campaign.judged.split or campaign.split
        campaign.min_phrases, campaign.max_phrases = 1, MAX_PHRASES
        campaign.practice_count, campaign.check_count, campaign.suggestions = 0, 0, None
    _check_limits(campaign)
    known = _known_tasks(campaign, random)
    set_aside = {task.document_id for task in known}
    keys = in_split(campaign.corpus, campaign.split).values_list("pk", flat=True)
    if not (work := [key for key in keys if key not in set_aside]):
        raise InputError("No document is left to label.")
    if campaign.sample_size:
        work = random.sample(work, min(campaign.sample_size, len(work)))
    pools = _pools(campaign, campaign.judged, work) if campaign.judged else dict.fromkeys(work)
    campaign.size, free = len(pools), campaign.answers_per_document
    # Only now, since all annotators wait for it. What was read above cannot change meanwhile:
    # documents, gold and runs are only added to, and `lock` refuses a corpus that was deleted.
    with transaction.atomic():
        lock(campaign.corpus)
        campaign.save()
        _revise(campaign, guidelines)
        Task.objects.bulk_create(known)
        insert(Task, "document pool", pools.items(), campaign=campaign, free=free)
        _check_suggestions(campaign)
    return campaign


def update(campaign: Campaign, fields: Sequence[str], guidelines: str | None) -> None:
    """Save these fields. The others are read again, since someone else may have changed them."""
    others = [own.name for own in Campaign._meta.concrete_fields if own.name not in fields]
    with slots.exclusive(campaign.pk):
        campaign.refresh_from_db(fields=others)
        before = Campaign.objects.get(pk=campaign.pk)
        _check_limits(campaign)
        campaign.save(update_fields=fields)
        if guidelines is not None:
            _revise(campaign, guidelines)
        _check_suggestions(campaign)
        if campaign.answers_per_document != before.answers_per_document:
            slots.recount(campaign, campaign.tasks.all())


def set_state(campaign: Campaign, state: str) -> None:
    if state not in Campaign.State.values or campaign.imported:
        raise InputError("The campaign cannot be put in that state.")
    with slots.exclusive(campaign.pk):
        Campaign.objects.filter(pk=campaign.pk).update(state=state)


def _check_limits(campaign: Campaign) -> None:
    if campaign.imported:
        raise InputError("Imported answers have no settings.")
    try:
        Campaign._meta.get_field("completion_url").run_validators(campaign.completion_url)
    except ValidationError as error:
        raise InputError("The completion link is no URL.") from error
    if campaign.min_phrases > campaign.max_phrases:
        raise InputError("The fewest phrases are more than the most.")


def _revise(campaign: Campaign, text: str) -> None:
    last, text = campaign.guidelines.first(), "\n".join(text.strip().splitlines())
    if last is None or last.text != text:
        campaign.guidelines_version = last.version + 1 if last else 1
        campaign.guidelines.create(version=campaign.guidelines_version, text=text)
        campaign.save(update_fields=["guidelines_version"])


def _known_tasks(campaign: Campaign, random: Random) -> list[Task]:
    kinds = [Task.Kind.PRACTICE] * campaign.practice_count + [
        Task.Kind.CHECK
    ] * campaign.check_count
    if not kinds:
        return []
    if campaign.known_gold is None:
        raise InputError("Practice and check documents need a gold set to be drawn from.")
    entries = campaign.known_gold.entries.order_by("document_id").values_list(
        "document", "keyphrases"
    )
    if len(gold := [entry for entry in entries if entry[1]]) < len(kinds):
        raise InputError(
            f"Practice and checks need {len(kinds):,} documents, but that gold set has {len(gold):,}."
        )
    return [
        Task(campaign=campaign, document_id=key, kind=kind, expected=keyphrases)
        for kind, (key, keyphrases) in zip(kinds, random.sample(gold, len(kinds)), strict=True)
    ]


def _pools(campaign: Campaign, judged: Comparison, work: list[int]) -> dict[int, list[str]]:
    """By document, the phrases to judge."""
    runs, pools = [phrases_of(run) for run in judged.runs.all()], {}
    names = dict(campaign.corpus.documents.values_list("pk", "name"))
    for key in work:
        own = pool((run.get(names[key], ()) for run in runs), campaign.judged_top)
        if len(own) > MAX_PHRASES or any(len(phrase) > MAX_PHRASE_LENGTH for phrase in own):
            raise InputError(
                f"Document {names[key]} would have more than {MAX_PHRASES} phrases to judge, "
                f"or one of more than {MAX_PHRASE_LENGTH} characters. Judge fewer of each run."
            )
        if own:
            pools[key] = own
    if not pools:
        raise InputError("The runs have no phrases for these documents.")
    return pools


def _check_suggestions(campaign: Campaign) -> None:
    """A check with no suggestions would give itself away."""
    if run := campaign.suggestions:
        lacking = campaign.tasks.exclude(document__in=run.rankings.values("document")).count()
        if lacking:
            raise InputError(
                f"The run “{run}” lacks {lacking:,} of the campaign's documents, so it cannot suggest."
            )

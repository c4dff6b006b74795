import secrets

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone

from annotation.corpora.models import MAX_NAME_LENGTH, Corpus, Deletable, Document, Present
from annotation.experiments.models import Comparison, Run
from annotation.fields import JsonField
from annotation.gold.models import GoldSet

MAX_PHRASES = 200


def new_secret() -> str:
    return secrets.token_urlsafe(24)


def _between(least: int, most: int) -> list[MinValueValidator | MaxValueValidator]:
    return [MinValueValidator(least), MaxValueValidator(most)]


class Campaign(Deletable):
    class State(models.TextChoices):
        OPEN = "open"
        PAUSED = "paused"  # documents in hand can be finished, and no more are given out
        CLOSED = "closed"

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="campaigns")
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    imported = models.BooleanField(default=False)  # it holds the answers that came with files
    created = models.DateTimeField(auto_now_add=True)

    split = models.CharField(max_length=255, blank=True)
    sample_size = models.PositiveIntegerField(null=True, blank=True, validators=_between(1, 10**7))
    seed = models.PositiveIntegerField(default=1, validators=_between(0, 10**9))

    answers_per_document = models.PositiveIntegerField(default=3, validators=_between(1, 200))
    min_phrases = models.PositiveIntegerField(default=1, validators=_between(1, MAX_PHRASES))
    max_phrases = models.PositiveIntegerField(default=20, validators=_between(1, MAX_PHRASES))
    cap = models.PositiveIntegerField(null=True, blank=True, validators=_between(1, 10**7))
    claim_minutes = models.PositiveIntegerField(default=30, validators=_between(1, 100_000))
    guidelines_version = models.PositiveIntegerField(default=0)
    suggestions = models.ForeignKey(Run, models.RESTRICT, null=True, blank=True, related_name="+")

    # People then tick the good ones among its runs' first phrases, and mark none of their own.
    judged = models.ForeignKey(
        Comparison, models.RESTRICT, null=True, blank=True, related_name="judging"
    )
    judged_top = models.PositiveIntegerField(default=10, validators=_between(1, 50))

    known_gold = models.ForeignKey(
        GoldSet, models.RESTRICT, null=True, blank=True, related_name="+"
    )
    practice_count = models.PositiveIntegerField(default=0, validators=_between(0, 100))
    check_count = models.PositiveIntegerField(default=0, validators=_between(0, 10_000))
    check_every = models.PositiveIntegerField(default=10, validators=_between(2, 1000))
    pass_mark = models.PositiveIntegerField(default=25, validators=_between(0, 100))

    consent = models.TextField(blank=True)
    completion_code = models.CharField(max_length=100, blank=True)
    completion_url = models.URLField(max_length=500, blank=True)

    # The voting rule that is being tried out, as `RuleForm` gives it.
    rule = JsonField(default=dict)
    size = models.PositiveIntegerField(default=0, editable=False)  # its tasks of work

    objects = Present["Campaign"]()
    with_deleted = models.Manager["Campaign"]()

    class Meta:
        ordering = ("-pk",)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("campaign", args=[self.pk])

    @property
    def work(self) -> models.QuerySet[Task]:
        """Its tasks, less practice and checks."""
        return self.tasks.filter(kind=Task.Kind.WORK)


class Guidelines(models.Model):
    """An edit makes the next version, since answers record the one that they followed."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="guidelines")
    version = models.PositiveIntegerField()
    text = models.TextField()
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ("-version",)
        constraints = (
            models.UniqueConstraint(fields=["campaign", "version"], name="one_text_a_version"),
        )


class Task(models.Model):
    """A document in a campaign. Tasks are handed out in the order of their keys."""

    class Kind(models.TextChoices):
        WORK = "work"
        PRACTICE = "practice"
        CHECK = "check"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="tasks")
    document = models.ForeignKey(Document, models.CASCADE, related_name="tasks")
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.WORK)
    # The answers still wanted, less those that are claimed. Only work has slots; below 0 is a surplus.
    free = models.IntegerField(default=0)
    expected = JsonField(null=True)  # the gold of a practice or check document
    pool = JsonField(null=True)  # the phrases to judge

    class Meta:
        ordering = ("pk",)
        constraints = (
            models.UniqueConstraint(fields=["campaign", "document"], name="one_task_a_document"),
        )
        indexes = (
            models.Index(fields=["campaign", "kind", "id"]),
            models.Index(
                fields=["campaign", "id"], condition=models.Q(free__gt=0), name="tasks_with_a_slot"
            ),
        )


class Invite(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="invites")
    secret = models.CharField(max_length=64, unique=True, default=new_secret)
    label = models.CharField(max_length=100, blank=True)
    expires = models.DateTimeField()
    cap = models.PositiveIntegerField(null=True, blank=True)
    uses = models.PositiveIntegerField(default=0)
    needs_id = models.BooleanField(default=False)  # a crowd platform's id of the participant
    revoked = models.BooleanField(default=False)

    class Meta:
        ordering = ("-pk",)

    def get_absolute_url(self) -> str:
        return reverse("join", args=[self.secret])

    @property
    def path(self) -> str:
        """Prolific fills in this placeholder."""
        return self.get_absolute_url() + "?PROLIFIC_PID={{%PROLIFIC_PID%}}" * self.needs_id

    @property
    def state(self) -> str:
        if self.revoked:
            return "revoked"
        if self.expires <= timezone.now():
            return "expired"
        return "used up" if self.cap and self.uses >= self.cap else "open"


class Annotator(models.Model):
    """A person in one campaign. They have no account, so every other page is closed to them."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="annotators")
    name = models.TextField(blank=True)
    platform_id = models.CharField(max_length=100, blank=True)
    secret_hash = models.CharField(max_length=64, unique=True, null=True)  # of their personal link
    consent = models.TextField(blank=True)  # what they agreed to on joining
    joined = models.DateTimeField(auto_now_add=True)
    finished = models.DateTimeField(null=True)
    excluded = models.BooleanField(default=False)

    # Kept up as they work, so that the next document costs the same however many they have done.
    begun = models.PositiveIntegerField(default=0)  # answers in any state
    practised = models.PositiveIntegerField(default=0)
    done = models.PositiveIntegerField(default=0)  # with checks, or those could be told apart
    checked = models.PositiveIntegerField(default=0)
    submissions = models.PositiveIntegerField(default=0)  # a change to an answer is one more
    place = models.BigIntegerField(default=0)  # they have seen every earlier task that has a slot

    class Meta:
        ordering = ("pk",)
        constraints = (
            models.UniqueConstraint(
                fields=["campaign", "platform_id"],
                condition=~models.Q(platform_id=""),
                name="one_person_an_id",
            ),
        )

    def __str__(self) -> str:
        return self.name or self.platform_id or self.pseudonym

    def get_absolute_url(self) -> str:
        return reverse("annotator", args=[self.campaign_id, self.pk])

    @property
    def pseudonym(self) -> str:
        return pseudonym(self.pk)

    @property
    def at_cap(self) -> bool:
        return self.campaign.cap is not None and self.done >= self.campaign.cap


def pseudonym(annotator_id: int) -> str:
    return f"a{annotator_id}"


class Answer(models.Model):
    class State(models.TextChoices):
        # The first two hold a slot.
        CLAIMED = "claimed"
        SUBMITTED = "submitted"
        LAPSED = "lapsed"
        SKIPPED = "skipped"

    task = models.ForeignKey(Task, models.CASCADE, related_name="answers", db_index=False)
    annotator = models.ForeignKey(Annotator, models.CASCADE, related_name="answers", db_index=False)
    state = models.CharField(max_length=10, choices=State, default=State.CLAIMED)
    started = models.DateTimeField(default=timezone.now)
    expires = models.DateTimeField(null=True)  # while it is claimed
    submitted = models.DateTimeField(null=True)

    # Both are lists of labels as in corpus JSONL. Only what was submitted counts.
    keyphrases = JsonField(default=list)
    draft = JsonField(null=True)
    # Which tab wrote last, and the number of its message, so that late and repeated ones are known.
    revision = models.PositiveIntegerField(default=0)
    tab = models.CharField(max_length=32, blank=True)
    sequence = models.PositiveIntegerField(default=0)

    guidelines_version = models.PositiveIntegerField(null=True)
    seconds = models.FloatField(null=True)
    skip_reason = models.TextField(blank=True)
    flags = JsonField(default=list)
    credit = models.FloatField(null=True)  # against the task's expected gold

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["task", "annotator"], name="one_answer_a_person"),
        )
        indexes = (
            models.Index(
                fields=["expires"], condition=models.Q(expires__isnull=False), name="claims"
            ),
            models.Index(fields=["annotator", "state"]),
            models.Index(fields=["annotator", "id"]),
        )

    @property
    def latest(self) -> list[dict[str, object]]:
        labels: list[dict[str, object]] = self.keyphrases if self.draft is None else self.draft
        return labels


class Decision(models.Model):
    """An adjudicator's word on one phrase of one document, which overrides the voting rule."""

    class Verdict(models.TextChoices):
        ACCEPT = "accept"
        REJECT = "reject"
        MERGE = "merge"

    task = models.ForeignKey(Task, models.CASCADE, related_name="decisions")
    phrase = models.TextField()
    verdict = models.CharField(max_length=10, choices=Verdict)
    into = models.TextField(blank=True)

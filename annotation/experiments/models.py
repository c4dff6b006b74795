import msgspec
from django.db import models
from django.urls import reverse

from annotation.corpora.models import Corpus, Document
from annotation.experiments.packing import Unpacked
from annotation.fields import JsonField
from annotation.gold.models import GoldSet
from annotation.jobs.models import Job


class Run(models.Model):
    """One method's rankings of a corpus, and how they were made. It never changes once finished."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="runs")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="runs")
    split = models.CharField(max_length=255, blank=True)
    method = models.CharField(max_length=100, blank=True)  # none if it cannot be run again
    language = models.CharField(max_length=3, blank=True)  # if it was given for all documents
    label = models.TextField()
    parameters = JsonField()
    versions = JsonField()
    notices = JsonField(default=list)  # what its file had wrong, or its method refused
    is_context = models.BooleanField(default=False)  # a plain baseline that every report shows
    # The baseline that has the very same rankings, which are then not stored again.
    same_as = models.ForeignKey("self", models.CASCADE, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)
    finished = models.DateTimeField(null=True)

    class Meta:
        ordering = ("pk",)

    def __str__(self) -> str:
        return self.label

    @property
    def is_foreign(self) -> bool:
        """It was uploaded or cross-validated, so there are only its phrases."""
        return not self.method

    @property
    def rankings(self) -> models.QuerySet[Ranking]:
        found = Ranking.objects.filter(run=self.same_as_id or self.pk)
        return found.filter(document__split=self.split) if self.same_as_id and self.split else found


class Ranking(models.Model):
    run = models.ForeignKey(Run, models.CASCADE, related_name="stored_rankings", db_index=False)
    document = models.ForeignKey(Document, models.CASCADE, related_name="rankings")
    packed = models.BinaryField()  # its phrases; see packing.py
    seen = models.BooleanField(default=False)  # by the model, in training
    refusal = models.TextField(blank=True)

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["run", "document"], name="one_ranking_a_document"),
        )
        indexes = (
            models.Index(fields=["run"], condition=models.Q(seen=True), name="seen_rankings"),
            models.Index(fields=["run"], condition=~models.Q(refusal=""), name="refused_rankings"),
        )

    def records(self) -> object:
        """Its phrases, as in run JSONL."""
        return msgspec.to_builtins(Unpacked(self.packed, self.document.text).records())


class StoredResult(models.Model):
    """Scores of a block of documents, or a long document's graph. It can be worked out again."""

    key = models.CharField(max_length=32, unique=True)
    stamp = models.CharField(max_length=32, blank=True)
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="+")
    created = models.DateTimeField(auto_now_add=True)
    content = models.BinaryField()


class Comparison(models.Model):
    """Runs side by side. With no gold set it shows their phrases, and no scores."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="comparisons")
    gold_set = models.ForeignKey(GoldSet, models.RESTRICT, null=True, related_name="comparisons")
    runs = models.ManyToManyField(Run, related_name="comparisons")
    split = models.CharField(max_length=255, blank=True)
    protocol = models.CharField(max_length=20)
    preset = models.CharField(max_length=20, blank=True)
    secret = models.CharField(max_length=64, unique=True, null=True)  # of its read-only link
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ("-pk",)

    def get_absolute_url(self) -> str:
        return reverse("comparison", args=[self.pk])


class Sweep(models.Model):
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="sweeps")
    gold_set = models.ForeignKey(GoldSet, models.RESTRICT, related_name="+")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    method = models.CharField(max_length=100)
    axes = JsonField()  # one or two: a parameter's name, and its values
    # Parameters, versions and label of each point of the grid, row by row, and then of the defaults.
    settings = JsonField()
    protocol = models.CharField(max_length=20)
    metric = models.CharField(max_length=20)
    choose_on = models.CharField(max_length=20)
    created = models.DateTimeField(auto_now_add=True)
    finished = models.BooleanField(default=False)

    class Meta:
        ordering = ("-pk",)

    def __str__(self) -> str:
        return f"{self.settings[-1]['label']} by {' and '.join(name for name, _ in self.axes)}"

    def get_absolute_url(self) -> str:
        return reverse("sweep", args=[self.pk])


class SweepScore(models.Model):
    sweep = models.ForeignKey(Sweep, models.CASCADE, related_name="scores")
    document = models.ForeignKey(Document, models.CASCADE, related_name="+")
    fractions = JsonField()  # the metric's top under each setting, and its bottom

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["sweep", "document"], name="one_score_a_document"),
        )


class TrainedModel(models.Model):
    """It never changes. Its file is in the database, so that every worker and every backup has it."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="models")
    gold_set = models.ForeignKey(GoldSet, models.RESTRICT, related_name="+")
    name = models.CharField(max_length=100)
    version = models.PositiveIntegerField()
    method = models.CharField(max_length=100)
    encoder = models.TextField(blank=True)
    documents = models.PositiveIntegerField()
    curve = JsonField()  # pairs of documents and F1@10
    notices = JsonField()
    cross_validated = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="+")
    digest = models.CharField(max_length=16, db_index=True)
    created = models.DateTimeField(auto_now_add=True)
    content = models.BinaryField()

    class Meta:
        ordering = ("-pk",)
        constraints = (
            models.UniqueConstraint(
                fields=["corpus", "name", "version"], name="one_model_a_version"
            ),
        )

    def __str__(self) -> str:
        return f"{self.name}, version {self.version}"

    def get_absolute_url(self) -> str:
        return reverse("model", args=[self.pk])

    @property
    def file_name(self) -> str:
        return f"{self.method}-{self.pk}.model"

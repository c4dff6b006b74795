from django.db import models
from django.urls import reverse

from annotation.corpora.models import Corpus, Document
from annotation.gold.models import GoldSet
from annotation.jobs.models import Job


class Run(models.Model):
    """One method's rankings of a corpus, and how they were made. It never changes once finished."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="runs")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="runs")
    split = models.CharField(max_length=255, blank=True)
    method = models.CharField(max_length=100)
    label = models.TextField()
    parameters = models.JSONField()
    versions = models.JSONField()
    created = models.DateTimeField(auto_now_add=True)
    finished = models.DateTimeField(null=True)

    class Meta:
        ordering = ("pk",)

    def __str__(self) -> str:
        return self.label


class Ranking(models.Model):
    run = models.ForeignKey(Run, models.CASCADE, related_name="rankings")
    document = models.ForeignKey(Document, models.CASCADE, related_name="rankings")
    keyphrases = models.JSONField()  # as in run JSONL

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["run", "document"], name="one_ranking_a_document"),
        )


class Comparison(models.Model):
    """Runs side by side. With no gold set it shows their phrases, and no scores."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="comparisons")
    gold_set = models.ForeignKey(GoldSet, models.RESTRICT, null=True, related_name="comparisons")
    runs = models.ManyToManyField(Run, related_name="comparisons")
    split = models.CharField(max_length=255, blank=True)
    protocol = models.CharField(max_length=20)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ("-pk",)

    def get_absolute_url(self) -> str:
        return reverse("comparison", args=[self.pk])

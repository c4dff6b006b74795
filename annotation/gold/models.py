from django.db import models
from django.urls import reverse

from annotation.corpora.models import Corpus, Document
from annotation.fields import JsonField
from extraction.evaluation.voting import Rule


class WholeSets(models.Manager["GoldSet"]):
    def get_queryset(self) -> models.QuerySet[GoldSet]:
        return super().get_queryset().filter(version__gt=0)


class GoldSet(models.Model):
    """It never changes: more or other gold makes the next version."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="gold_sets")
    name = models.CharField(max_length=200)
    version = models.PositiveIntegerField()  # 0 while it is being imported
    rule = JsonField()  # how it was made
    size = models.PositiveIntegerField(default=0)  # documents
    has_votes = models.BooleanField(default=False)
    created = models.DateTimeField(auto_now_add=True)

    objects = WholeSets()
    with_drafts = models.Manager["GoldSet"]()

    class Meta:
        ordering = ("-created", "-pk")
        constraints = (
            models.UniqueConstraint(
                fields=["corpus", "name", "version"], name="one_gold_set_a_version"
            ),
        )

    def __str__(self) -> str:
        return f"{self.name}, version {self.version}"

    def get_absolute_url(self) -> str:
        return reverse("gold-set", args=[self.pk])

    @property
    def made_by(self) -> str:
        if self.rule["kind"] == "imported":
            return f"imported from {', '.join(self.rule['files'])}"
        return str(Rule(self.rule["kind"], self.rule["threshold"]))


class GoldEntry(models.Model):
    gold_set = models.ForeignKey(GoldSet, models.CASCADE, related_name="entries", db_index=False)
    document = models.ForeignKey(Document, models.CASCADE, related_name="gold_entries")
    keyphrases = JsonField()
    votes = JsonField(default=dict)  # of dropped phrases too
    variants = JsonField(default=dict)  # other phrases that count as a keyphrase, by that phrase

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["gold_set", "document"], name="one_entry_a_document"),
        )

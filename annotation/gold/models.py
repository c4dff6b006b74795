from django.db import models

from annotation.corpora.models import Corpus, Document


class GoldSet(models.Model):
    """It never changes: more or other gold makes the next version."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="gold_sets")
    name = models.CharField(max_length=200)
    version = models.PositiveIntegerField()
    rule = models.JSONField()  # how it was made
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ("-pk",)
        constraints = (
            models.UniqueConstraint(
                fields=["corpus", "name", "version"], name="one_gold_set_a_version"
            ),
        )

    def __str__(self) -> str:
        return f"{self.name}, version {self.version}"


class GoldEntry(models.Model):
    gold_set = models.ForeignKey(GoldSet, models.CASCADE, related_name="entries")
    document = models.ForeignKey(Document, models.CASCADE, related_name="gold_entries")
    keyphrases = models.JSONField()
    votes = models.JSONField(default=dict)

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["gold_set", "document"], name="one_entry_a_document"),
        )

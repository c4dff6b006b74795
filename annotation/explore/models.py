from django.db import models

from annotation.corpora.models import Corpus

MAX_NAME, MAX_TERMS = 100, 5000


class Merge(models.Model):
    """A spelling that stands for another. Documents keep their own, so deleting this undoes it."""

    class Kind(models.TextChoices):
        PERSON = "person"
        PLACE = "place"

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="merges")
    kind = models.CharField(max_length=10, choices=Kind)
    spelling = models.CharField(max_length=MAX_NAME)
    into = models.CharField(max_length=MAX_NAME)  # which may itself be merged into a third

    class Meta:
        ordering = ("-pk",)
        constraints = (
            models.UniqueConstraint(
                fields=["corpus", "kind", "spelling"], name="one_merge_a_spelling"
            ),
        )


class Topic(models.Model):
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="topics")
    name = models.CharField(max_length=MAX_NAME)
    terms = models.TextField()

    class Meta:
        ordering = ("name",)
        constraints = (models.UniqueConstraint(fields=["corpus", "name"], name="one_topic_a_name"),)

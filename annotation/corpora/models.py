from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import models
from django.db.models.functions import Lower
from django.urls import reverse

from annotation.fields import JsonField
from extraction.corpus import document as library

MAX_NAME_LENGTH = 200
KEPT_DELETED = timedelta(days=30)


class Present[M: models.Model](models.Manager[M]):
    def get_queryset(self) -> models.QuerySet[M]:
        return super().get_queryset().filter(deleted=None)


class Deletable(models.Model):
    """Once deleted it is hidden, and can be restored for a while."""

    deleted = models.DateTimeField(null=True, editable=False)

    class Meta:
        abstract = True

    @property
    def kept_until(self) -> datetime | None:
        return self.deleted + KEPT_DELETED if self.deleted else None


class Corpus(Deletable):
    """It belongs to its members and to the administrators."""

    name = models.CharField(max_length=MAX_NAME_LENGTH)
    members = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="corpora")
    created = models.DateTimeField(auto_now_add=True)
    sizes = JsonField(default=dict)  # documents by split, so that no page has to count them

    objects = Present["Corpus"]()
    with_deleted = models.Manager["Corpus"]()

    class Meta:
        constraints = (
            models.UniqueConstraint(
                Lower("name"), name="one_corpus_a_name", condition=models.Q(deleted=None)
            ),
        )

    @property
    def size(self) -> int:
        return sum(self.sizes.values())

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("corpus", args=[self.pk])


class Document(models.Model):
    """Its text never changes, since every span counts code points in it."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="documents", db_index=False)
    name = models.CharField(max_length=255)  # its id in files
    split = models.CharField(max_length=255, blank=True)
    digest = models.CharField(max_length=32)
    title = models.TextField(blank=True)
    meta = JsonField(default=dict)
    text = models.TextField()

    class Meta:
        ordering = ("pk",)
        constraints = (
            models.UniqueConstraint(fields=["corpus", "name"], name="one_document_an_id"),
        )
        indexes = (
            models.Index(fields=["corpus", "id"]),
            models.Index(fields=["corpus", "split", "id"]),
        )

    def get_absolute_url(self) -> str:
        return reverse("document", args=[self.pk])

    def plain(self, **labels: Any) -> library.Document:
        """As the library takes it."""
        return library.Document(
            self.name, self.text, self.title, self.split or None, meta=self.meta, **labels
        )

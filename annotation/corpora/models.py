from typing import Any

from django.conf import settings
from django.db import models
from django.db.models.functions import Lower
from django.urls import reverse

from annotation.jobs.models import Job
from extraction.corpus import document as library

MAX_NAME_LENGTH = 200


class Corpus(models.Model):
    """It belongs to its members and to the administrators."""

    name = models.CharField(max_length=MAX_NAME_LENGTH)
    members = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="corpora")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = (models.UniqueConstraint(Lower("name"), name="one_corpus_a_name"),)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("corpus", args=[self.pk])


class Document(models.Model):
    """Its text never changes, since every span counts code points in it."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="documents")
    name = models.CharField(max_length=255)  # its id in files
    split = models.CharField(max_length=255, blank=True)
    digest = models.CharField(max_length=32)
    title = models.TextField(blank=True)
    meta = models.JSONField(default=dict)
    text = models.TextField()

    class Meta:
        ordering = ("pk",)
        constraints = (
            models.UniqueConstraint(fields=["corpus", "name"], name="one_document_an_id"),
        )
        indexes = (models.Index(fields=["corpus", "split"]),)

    def get_absolute_url(self) -> str:
        return reverse("document", args=[self.pk])

    def plain(self, **labels: Any) -> library.Document:
        """As the library takes it."""
        return library.Document(
            self.name, self.text, self.title, self.split or None, meta=self.meta, **labels
        )


class Upload(models.Model):
    """Files that wait for their import."""

    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    corpus = models.ForeignKey(Corpus, models.SET_NULL, null=True, related_name="+")
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    is_new = models.BooleanField()  # its corpus is still to be made
    files = models.JSONField()  # each one's name, and its name in storage
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)

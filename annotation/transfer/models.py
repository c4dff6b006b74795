from django.conf import settings
from django.db import models

from annotation.corpora.models import MAX_NAME_LENGTH, Corpus
from annotation.fields import JsonField
from annotation.jobs.models import Job


class Upload(models.Model):
    """Files that wait for their import."""

    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    corpus = models.ForeignKey(Corpus, models.SET_NULL, null=True, related_name="+")
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    is_new = models.BooleanField()  # its corpus is still to be made
    files = JsonField()  # each one's name and size
    # The last document and answer from before its import, so that a repeat counts as the first try would.
    since = JsonField(null=True)
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)


class Block(models.Model):
    """A piece of an uploaded file."""

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="blocks", db_index=False)
    file = models.PositiveIntegerField()
    number = models.PositiveIntegerField()
    content = models.BinaryField()

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["upload", "file", "number"], name="one_block_a_place"),
        )

from django.conf import settings
from django.db import models
from django.db.models.functions import Now
from django.urls import reverse

from annotation.fields import JsonField


class Worker(models.Model):
    """A running worker process. One that falls silent is deleted, which frees its chunks."""

    name = models.CharField(max_length=32, primary_key=True)
    # By the database's clock, which all machines share.
    seen = models.DateTimeField(db_default=Now())


class Job(models.Model):
    class State(models.TextChoices):
        ACTIVE = "active"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    title = models.TextField()
    handler = models.CharField(max_length=200)  # the import path of a Handler
    parameters = JsonField()
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    # Others who asked for the same work while it was under way.
    watchers = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="watched_jobs")
    state = models.CharField(max_length=10, choices=State, default=State.ACTIVE, db_index=True)
    version = models.CharField(max_length=50)  # of the kpweb that started it
    # It has begun to store, so it cannot be cancelled.
    committed = models.BooleanField(default=False)
    obstacle = models.TextField(blank=True)  # why a worker has put it off
    stage = models.TextField(blank=True)
    error = models.TextField(blank=True)
    # What the handler has to tell: "url", "summary" and "lines".
    result = JsonField(default=dict)
    created = models.DateTimeField(auto_now_add=True)

    def get_absolute_url(self) -> str:
        return reverse("job", args=[self.pk])


class Chunk(models.Model):
    """A part of a job: waiting if it has no worker and is not done."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="chunks")
    payload = JsonField(null=True)
    worker = models.ForeignKey(Worker, models.SET_NULL, null=True, related_name="chunks")
    attempts = models.PositiveSmallIntegerField(default=0)
    share = models.FloatField(default=0)
    done = models.BooleanField(default=False)

    class Meta:
        indexes = (models.Index(fields=["job", "done", "id"]),)

    def while_held(self) -> models.QuerySet[Chunk]:
        """This row, unless it has been taken from its worker."""
        return Chunk.objects.filter(pk=self.pk, worker=self.worker_id, attempts=self.attempts)

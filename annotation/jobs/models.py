from django.conf import settings
from django.db import models
from django.urls import reverse


class Worker(models.Model):
    """A running worker process. One that falls silent is deleted, which frees its chunks."""

    name = models.CharField(max_length=32, primary_key=True)
    seen = models.DateTimeField()


class Job(models.Model):
    class State(models.TextChoices):
        ACTIVE = "active"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    title = models.TextField()
    handler = models.CharField(max_length=200)  # the import path of a Handler
    parameters = models.JSONField()
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    state = models.CharField(max_length=10, choices=State, default=State.ACTIVE, db_index=True)
    committed = models.BooleanField(
        default=False
    )  # it has begun to store, so it cannot be cancelled
    stage = models.TextField(blank=True)
    error = models.TextField(blank=True)
    # What the handler has to tell: "url", "summary" and "lines".
    result = models.JSONField(default=dict)
    created = models.DateTimeField(auto_now_add=True)

    def get_absolute_url(self) -> str:
        return reverse("job", args=[self.pk])


class Chunk(models.Model):
    """A part of a job: waiting if it has no worker and is not done."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="chunks")
    payload = models.JSONField(null=True)
    worker = models.ForeignKey(Worker, models.SET_NULL, null=True, related_name="chunks")
    attempts = models.PositiveSmallIntegerField(default=0)
    share = models.FloatField(default=0)
    done = models.BooleanField(default=False)

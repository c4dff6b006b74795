import time
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.jobs import queries, services
from annotation.jobs.models import Job
from annotation.rest import resources as rest


class JobResult(serializers.Serializer[Any]):
    """A job has the ids of what it made."""

    summary, url = serializers.CharField(required=False), serializers.CharField(required=False)
    lines = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="What was left out, and why."
    )
    corpus = serializers.IntegerField(required=False)
    counts = serializers.DictField(child=serializers.IntegerField(), required=False)
    runs = serializers.ListField(child=serializers.IntegerField(), required=False)
    comparison = serializers.IntegerField(required=False)
    model = serializers.IntegerField(required=False)
    sweep = serializers.IntegerField(required=False)


class JobSerializer(serializers.ModelSerializer[Job]):
    progress = serializers.FloatField(default=0, help_text="From 0 to 1.")
    result = JobResult(help_text="Empty until it is done.")

    class Meta:
        model = Job
        fields = (
            "id",
            "title",
            "state",
            "stage",
            "progress",
            "obstacle",
            "error",
            "result",
            "created",
        )


class JobFilters(rest.Page):
    state = serializers.ChoiceField(Job.State.values, required=False)


class Wait(rest.Strict):
    wait = serializers.IntegerField(
        min_value=0, max_value=5, default=0, help_text="Seconds to wait for its end."
    )


class Jobs(mixins.ListModelMixin, rest.Resource):
    """Long work answers 202 with a job."""

    queryset, serializer_class, filters = Job.objects.none(), JobSerializer, JobFilters

    def get_queryset(self) -> QuerySet[Job]:
        return queries.with_progress(self.user)

    @extend_schema(parameters=[Wait])
    def retrieve(self, request: Request, pk: str) -> Response:
        until, job = time.monotonic() + self.asked(Wait)["wait"], self.get_object()
        while (
            time.monotonic() < until
            and Job.objects.filter(pk=job.pk, state=Job.State.ACTIVE).exists()
        ):
            time.sleep(0.02)
        return self.made(self.get_object(), status=200)

    @extend_schema(request=None)
    @action(["POST"], detail=True)
    def cancel(self, request: Request, pk: str) -> Response:
        services.cancel(self.get_object())
        return self.made(self.get_object(), status=200)


STARTED: Any = {202: JobSerializer}


def started(job: Job) -> Response:
    return Response(JobSerializer(job).data, 202)

"""Trained models and sweeps."""

from typing import Any

import msgspec
from django.db.models import QuerySet
from django.http.response import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.corpora.access import corpora_for
from annotation.experiments import sweeps
from annotation.experiments.access import models_for
from annotation.experiments.forms.methods import own_parameters
from annotation.experiments.models import Sweep, TrainedModel
from annotation.experiments.training import start_training
from annotation.gold.access import get_gold_set
from annotation.http import download
from annotation.jobs.api import STARTED, started
from annotation.rest import resources as rest
from extraction.errors import ParameterError
from extraction.evaluation.metrics import metric_names
from extraction.evaluation.protocols import DEFAULT_PROTOCOL, PROTOCOLS
from extraction.methods.registry import method_class, usable_methods


class TrainedModelSerializer(serializers.ModelSerializer[TrainedModel]):
    class Meta:
        model = TrainedModel
        exclude = ("content",)


class NewModel(rest.Strict):
    gold, name = rest.key(), serializers.CharField(max_length=100)
    method = serializers.ChoiceField(["learned", "kea"], default="learned")
    encoder = serializers.BooleanField(default=True)


class Models(mixins.ListModelMixin, mixins.RetrieveModelMixin, rest.Resource):
    """Trained on a gold set. Give a model's id as `model` to extract or to run."""

    queryset, serializer_class, filters = (
        TrainedModel.objects.none(),
        TrainedModelSerializer,
        rest.OfCorpus,
    )

    def get_queryset(self) -> QuerySet[TrainedModel]:
        return models_for(self.user)

    @extend_schema(request=NewModel, responses=STARTED)
    def create(self, request: Request) -> Response:
        """Train on a gold set, without its test split."""
        given = self.given(NewModel)
        return started(
            start_training(get_gold_set(self.user, given.pop("gold")), owner=self.user, **given)
        )

    @extend_schema(responses=rest.FILE)
    @action(["GET"], detail=True)
    def file(self, request: Request, pk: str) -> HttpResponseBase:
        model = self.get_object()
        return download(model.file_name, [bytes(model.content)])


class SweepSerializer(serializers.ModelSerializer[Sweep]):
    class Meta:
        model = Sweep
        fields = (
            "id",
            "corpus",
            "gold_set",
            "method",
            "axes",
            "protocol",
            "metric",
            "choose_on",
            "created",
        )


class SweepOutcome(serializers.Serializer[Any]):
    grid = serializers.DictField(
        help_text="A header and rows: the scores on the split that it chose on."
    )
    chosen = serializers.DictField()
    test = serializers.DictField(
        help_text="The chosen setting's score, interval and test against the defaults."
    )


class NewSweep(rest.Strict):
    gold = rest.key()
    method = serializers.ChoiceField([own.name for own in usable_methods() if own_parameters(own)])
    values = serializers.DictField(
        child=serializers.ListField(min_length=1, max_length=sweeps.MAX_SETTINGS),
        help_text="By parameter; one or two have several.",
    )
    protocol = serializers.ChoiceField([*PROTOCOLS], default=DEFAULT_PROTOCOL)
    metric = serializers.ChoiceField(metric_names(PROTOCOLS[DEFAULT_PROTOCOL]), default="f1@10")


class Sweeps(mixins.ListModelMixin, mixins.RetrieveModelMixin, rest.Resource):
    """A method over a grid of parameters: chosen on validation or train, and reported on test."""

    queryset, serializer_class, filters = Sweep.objects.none(), SweepSerializer, rest.OfCorpus

    def get_queryset(self) -> QuerySet[Sweep]:
        return Sweep.objects.filter(corpus__in=corpora_for(self.user), finished=True)

    @extend_schema(request=NewSweep, responses=STARTED)
    def create(self, request: Request) -> Response:
        given = self.given(NewSweep)
        known = {own.name: own for own in own_parameters(method_class(given["method"]))}
        if unknown := given["values"].keys() - known.keys():
            raise ParameterError(
                f"{min(unknown)!r} cannot be swept. Choose from: {', '.join(known)}."
            )
        given["values"] = {
            name: [*dict.fromkeys(map(known[name].parse, own))]
            for name, own in given["values"].items()
        }
        return started(
            sweeps.start_sweep(get_gold_set(self.user, given.pop("gold")), owner=self.user, **given)
        )

    @extend_schema(responses=SweepOutcome)
    @action(["GET"], detail=True)
    def outcome(self, request: Request, pk: str) -> Response:
        own = sweeps.Outcome(self.get_object())
        return Response(
            {
                "grid": own.chart().data(),
                "chosen": own.chosen,
                "test": msgspec.to_builtins(own.on_test.rows[1].cells[0]),
            }
        )

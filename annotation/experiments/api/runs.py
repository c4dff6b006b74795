from typing import Any

from django.db.models import QuerySet
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, parsers, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.corpora.access import corpora_for, get_corpus
from annotation.experiments import presets, queries, services
from annotation.experiments.api.methods import KeyphraseSerializer, Setting, method_from
from annotation.experiments.models import Ranking, Run
from annotation.experiments.uploads import store_run
from annotation.gold.api import OfDocument
from annotation.http import download
from annotation.jobs.api import STARTED, started
from annotation.rest import resources as rest
from annotation.transfer.uploads import as_file
from extraction.errors import InputError
from extraction.methods import graphfiles
from extraction.methods.applying import apply
from extraction.text.languages import LANGUAGES


class RunSerializer(serializers.ModelSerializer[Run]):
    class Meta:
        model = Run
        fields = (
            "id",
            "corpus",
            "split",
            "method",
            "label",
            "parameters",
            "versions",
            "notices",
            "finished",
        )


class RunFilters(rest.OfCorpus):
    method = rest.text()


class NewRuns(rest.Strict):
    corpus = rest.key()
    methods = serializers.ListField(child=Setting(), min_length=1, max_length=30)
    split = rest.text(default="")
    gold = rest.key(
        required=False, help_text="For the comparison that it ends in; the latest by default."
    )
    language = serializers.ChoiceField([*LANGUAGES], required=False)


class NewPreset(rest.Strict):
    corpus = rest.key()
    preset = serializers.ChoiceField([*presets.PRESETS])


class RunUpload(rest.Strict):
    corpus, file, label = rest.key(), serializers.FileField(), rest.text(200, default="")  # type: ignore[assignment]


class RankingSerializer(serializers.ModelSerializer[Ranking]):
    name = serializers.CharField(source="document.name")
    keyphrases = KeyphraseSerializer(many=True, source="records")

    class Meta:
        model = Ranking
        fields = ("document", "name", "keyphrases", "seen", "refusal")


class GraphQuery(rest.Strict):
    document = rest.key()
    format = serializers.ChoiceField([*graphfiles.FORMATS], default="cytoscape")


class Runs(mixins.ListModelMixin, mixins.RetrieveModelMixin, rest.Resource):
    """One method's ranked phrases for a corpus, with its parameters and versions."""

    queryset, serializer_class, filters = Run.objects.none(), RunSerializer, RunFilters

    def get_queryset(self) -> QuerySet[Run]:
        return Run.objects.filter(
            corpus__in=corpora_for(self.user), is_context=False, finished__isnull=False
        )

    @extend_schema(request=NewRuns, responses=STARTED)
    def create(self, request: Request) -> Response:
        """One job for all the methods. Its result has the runs and their comparison."""
        given = self.given(NewRuns)
        corpus, methods = (
            get_corpus(self.user, given["corpus"]),
            [method_from(own, self.user) for own in given["methods"]],
        )
        gold = (
            get_object_or_404(corpus.gold_sets.all(), pk=given["gold"]) if "gold" in given else None
        )
        return started(
            services.start_runs(
                corpus, given["split"], methods, self.user, gold, language=given.get("language", "")
            )
        )

    @extend_schema(request=NewPreset, responses=STARTED)
    @action(["POST"], detail=False)
    def preset(self, request: Request) -> Response:
        """The runs of one of the two papers."""
        given = self.given(NewPreset)
        return started(
            presets.start(get_corpus(self.user, given["corpus"]), given["preset"], self.user)
        )

    @extend_schema(request=RunUpload, responses={201: RunSerializer})
    @action(["POST"], detail=False, parser_classes=(parsers.MultiPartParser,))
    def upload(self, request: Request) -> Response:
        """Another tool's run, as JSONL or CSV."""
        given = self.given(RunUpload)
        return self.made(
            store_run(
                get_corpus(self.user, given["corpus"]),
                as_file(given["file"]),
                given["label"],
                self.user,
            )
        )

    @extend_schema(parameters=[OfDocument], responses=RankingSerializer(many=True))
    @action(["GET"], detail=True)
    def rankings(self, request: Request, pk: str) -> Response:
        rankings = self.get_object().rankings.filter(**self.conditions(OfDocument))
        return self.page(
            rankings.select_related("document").order_by("document_id"), RankingSerializer
        )

    @extend_schema(parameters=[GraphQuery], responses=rest.FILE)
    @action(["GET"], detail=True)
    def graph(self, request: Request, pk: str) -> HttpResponseBase:
        """One document's graph, as Cytoscape JSON or GraphML."""
        run, asked = self.get_object(), self.asked(GraphQuery)
        document: Any = get_object_or_404(run.corpus.documents.all(), pk=asked["document"])
        if not (
            graph := next(
                apply(queries.method_of(run), [queries.analysis_of(document, run.language)])
            ).graph()
        ):
            raise InputError(f"{run.label} has no graph of this document.")
        suffix, write = graphfiles.FORMATS[asked["format"]]
        return download(f"graph-{run.pk}-{document.pk}.{suffix}", [write(graph)])

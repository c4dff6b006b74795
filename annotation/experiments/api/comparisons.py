from typing import Any

from django.db.models import QuerySet
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import reverse
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.corpora.access import corpora_for
from annotation.experiments import figures, rows, services
from annotation.experiments.access import get_run
from annotation.experiments.causes import Causes
from annotation.experiments.models import Comparison
from annotation.experiments.preparing import Preparation
from annotation.experiments.presets import PRESETS
from annotation.experiments.report import Report
from annotation.experiments.store import NotReadyError, Store
from annotation.gold.queries import latest_gold
from annotation.http import download
from annotation.jobs.api import STARTED, started
from annotation.rest import resources as rest
from extraction.errors import InputError, ParameterError
from extraction.evaluation.export import FORMATS
from extraction.evaluation.protocols import DEFAULT_PROTOCOL, PROTOCOLS
from extraction.evaluation.statistics import TESTS
from extraction.evaluation.verdicts import CAUSES


class ComparisonSerializer(serializers.ModelSerializer[Comparison]):
    link = serializers.SerializerMethodField(help_text="Its read-only page, while it is shared.")

    class Meta:
        model = Comparison
        fields = (
            "id",
            "corpus",
            "gold_set",
            "runs",
            "split",
            "protocol",
            "preset",
            "link",
            "created",
        )

    def get_link(self, comparison: Comparison) -> str | None:
        return comparison.secret and self.context["request"].build_absolute_uri(
            reverse("shared", args=[comparison.secret])
        )


class NewComparison(rest.Strict):
    runs = serializers.ListField(child=rest.key(), min_length=1, max_length=50)
    gold = rest.key(required=False, help_text="The latest by default.")
    protocol = serializers.ChoiceField([*PROTOCOLS], default=DEFAULT_PROTOCOL)


class View(rest.Strict):
    protocol = serializers.ChoiceField([*PROTOCOLS], required=False)
    cutoff = serializers.IntegerField(min_value=1, max_value=100, required=False)
    split = rest.text()
    gold = serializers.ChoiceField(["all", "present"], required=False)
    baseline = rest.key(required=False, help_text="A run; the first by default.")
    test = serializers.ChoiceField([*TESTS], required=False)
    metric = rest.text(
        help_text="For documents and charts: precision, recall, f1, ndcg, map, exact and so on."
    )
    background = serializers.BooleanField(
        default=False,
        help_text="If much is still to be scored, answer 202 with a job. Ask again when it is done.",
    )


class ReportFile(View):
    format = serializers.ChoiceField([*FORMATS], default="csv")


class DocumentsView(View, rest.Page):
    pass


class MissesView(DocumentsView):
    run = rest.key(required=False)
    cause = serializers.ChoiceField([*CAUSES], required=False, help_text="All by default.")


class ScoredRun(serializers.Serializer[Any]):
    run = serializers.CharField()
    metrics = serializers.DictField(child=serializers.FloatField(allow_null=True))
    statistics = serializers.DictField(
        help_text="By metric: its interval, and its test against the baseline."
    )


class Scores(serializers.Serializer[Any]):
    runs = ScoredRun(many=True)
    method = serializers.CharField(help_text="How intervals and tests were made.")
    notices = serializers.ListField(child=serializers.CharField())


class DocumentScores(serializers.Serializer[Any]):
    document, name = serializers.IntegerField(source="pk"), serializers.CharField()
    values = serializers.ListField(
        child=serializers.FloatField(allow_null=True), help_text="One for each run."
    )


class MissSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(source="document")
    gold, cause, detail = (
        serializers.CharField(source=f"miss.{name}") for name in ("gold", "cause", "detail")
    )


class Figures(serializers.Serializer[Any]):
    figures = serializers.ListField(
        child=serializers.DictField(), help_text="Each has a title, a header and rows."
    )


class Sharing(rest.Strict):
    shared = serializers.BooleanField()


class Comparisons(mixins.ListModelMixin, mixins.RetrieveModelMixin, rest.Resource):
    """Runs against one gold set. The query chooses protocol, cut-off and split, and reruns nothing."""

    queryset, serializer_class, filters = (
        Comparison.objects.none(),
        ComparisonSerializer,
        rest.OfCorpus,
    )

    def get_queryset(self) -> QuerySet[Comparison]:
        return Comparison.objects.filter(corpus__in=corpora_for(self.user)).prefetch_related("runs")

    @extend_schema(request=NewComparison, responses={201: ComparisonSerializer})
    def create(self, request: Request) -> Response:
        given = self.given(NewComparison)
        runs = [get_run(self.user, own) for own in given["runs"]]
        if len({run.corpus_id for run in runs}) > 1:
            raise InputError("The runs are of different corpora.")
        corpus = runs[0].corpus
        gold = (
            get_object_or_404(corpus.gold_sets.all(), pk=given["gold"])
            if "gold" in given
            else latest_gold(corpus)
        )
        return self.made(services.compare(runs, gold, given["protocol"]))

    @extend_schema(parameters=[View], responses={200: Scores} | STARTED)
    @action(["GET"], detail=True)
    def scores(self, request: Request, pk: str) -> Response:
        """Each run's metrics, and then the context rows."""
        report = self._report(View)
        return Response(
            {
                "runs": report.export().data(),
                "method": report.summary.method,
                "notices": report.notices(),
            }
        )

    @extend_schema(parameters=[ReportFile], responses=rest.FILE | STARTED)
    @action(["GET"], detail=True)
    def export(self, request: Request, pk: str) -> HttpResponseBase:
        suffix, write = FORMATS[self.asked(ReportFile)["format"]]
        return download(f"comparison-{pk}.{suffix}", [write(self._report(ReportFile).export())])

    @extend_schema(parameters=[DocumentsView], responses={200: DocumentScores(many=True)} | STARTED)
    @action(["GET"], detail=True)
    def documents(self, request: Request, pk: str) -> Response:
        report = self._report(DocumentsView)
        page: Any = self.paginate_queryset(rows.sorted_documents(report, "id"))
        return self.get_paginated_response(
            DocumentScores(rows.rows_of(report, page), many=True).data
        )

    @extend_schema(parameters=[MissesView], responses={200: MissSerializer(many=True)} | STARTED)
    @action(["GET"], detail=True)
    def misses(self, request: Request, pk: str) -> Response:
        """The gold that one run misses, with causes."""
        asked = self.asked(MissesView)
        if not (report := self._report(MissesView)).evaluations:
            raise InputError("There is no gold to miss.")
        causes = Causes(report)
        _check(report, asked)
        return self.page(
            [
                own
                for own in causes.of_run()
                if own.miss.cause == asked.get("cause", own.miss.cause)
            ],
            MissSerializer,
        )

    @extend_schema(parameters=[View], responses={200: Figures} | STARTED)
    @action(["GET"], detail=True)
    def figures(self, request: Request, pk: str) -> Response:
        """The data of its charts, and of a preset's tables."""
        found: list[Any] = [*figures.charts(report := self._report(View))]
        if preset := PRESETS.get(report.comparison.preset):
            found += [
                own
                for listed in preset.lay_out(Report(report.comparison, {}, report.store)).values()
                for own in listed
            ]
        return Response({"figures": [own._asdict() for own in found]})

    @extend_schema(request=Sharing)
    @action(["PUT"], detail=True)
    def sharing(self, request: Request, pk: str) -> Response:
        services.set_shared(comparison := self.get_object(), self.given(Sharing)["shared"])
        return self.made(comparison, status=200)

    def handle_exception(self, exc: Exception) -> Response:
        if isinstance(exc, NotReadyError):
            return started(self._preparation.start(self.user))
        return super().handle_exception(exc)

    def _report(self, kind: type[View]) -> Report:
        comparison, asked = self.get_object(), self.asked(kind)
        self._preparation = Preparation(comparison, str(self.action), asked)
        store = self._preparation.store() if asked["background"] else Store(comparison.corpus)
        report = Report(comparison, asked, store)
        _check(report, asked)
        if not report.columns:
            raise InputError(report.problem or "The comparison has no gold, so it has no scores.")
        return report


def _check(report: Report, asked: dict[str, Any]) -> None:
    """A page falls back on a default, where the reader sees it. A script would not."""
    for name, select in report.controls.items():
        if asked.get(name) and str(asked[name]) != select.value:
            raise ParameterError(
                f'{name} cannot be "{asked[name]}" here. Choose from: {", ".join(select.choices)}.'
            )

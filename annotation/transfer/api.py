from io import BytesIO
from typing import Any

import msgspec
from django.http.response import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import parsers, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.corpora import api as corpora
from annotation.corpora.access import get_corpus
from annotation.corpora.models import MAX_NAME_LENGTH
from annotation.http import download
from annotation.jobs.api import STARTED, started
from annotation.rest import resources as rest
from annotation.rest.base import BoundedJson
from annotation.transfer import exporting, importing, uploads
from extraction.corpus.columns import ROLES
from extraction.corpus.files import named_file
from extraction.corpus.shelf import Options, Report
from extraction.corpus.writing import FORMATS


class Unparsed(BoundedJson):
    """The import parses each document, so they are only cut apart here."""

    shape = dict[str, list[msgspec.Raw]]


@extend_schema_field(OpenApiTypes.OBJECT)
class JsonLine(serializers.Field[bytes, msgspec.Raw, bytes, Any]):
    def to_internal_value(self, data: msgspec.Raw) -> bytes:
        if not (line := bytes(data)).startswith(b"{"):
            raise serializers.ValidationError("It is not an object.")
        return b" ".join(line.splitlines())


class NewDocuments(rest.Strict):
    documents = serializers.ListField(
        child=JsonLine(),
        min_length=1,
        max_length=10_000,
        help_text="As in corpus JSONL; only text is needed.",
    )


class ImportReport(serializers.Serializer[Any]):
    summary = serializers.CharField()
    lines = serializers.ListField(
        child=serializers.CharField(), help_text="What was left out, and why."
    )
    counts = serializers.DictField(child=serializers.IntegerField())


class ExportQuery(rest.Strict):
    format = serializers.ChoiceField([*FORMATS], default="jsonl")
    content = serializers.RegexField(
        r"^(all|gold|answers|(gold|answers|run):[0-9]+)$",
        default="all",
        help_text="all, gold, answers, gold:ID, answers:CAMPAIGN or run:ID.",
    )
    split = rest.text(default="")
    names = serializers.BooleanField(
        default=False, help_text="Annotators' names in place of pseudonyms."
    )


class Corpora(corpora.Corpora):
    @extend_schema(request=NewDocuments, responses=ImportReport)
    @action(["POST"], detail=True, parser_classes=[Unparsed])
    def documents(self, request: Request, pk: str) -> Response:
        """Add documents at once, with no job."""
        corpus, listed = self.get_object(), self.given(NewDocuments)["documents"]
        content = b"\n".join(listed)
        file = named_file("document.jsonl", lambda: BytesIO(content))
        return self.made(
            importing.import_documents(
                [file], corpus.name, self.user, target=lambda: (corpus, importing.Since.now())
            ),
            ImportReport,
            200,
        )

    @extend_schema(parameters=[ExportQuery], responses=rest.FILE)
    @action(["GET"], detail=True)
    def export(self, request: Request, pk: str) -> HttpResponseBase:
        """Documents with their gold, answers or a run, as a streamed file."""
        asked = self.asked(ExportQuery)
        return download(*exporting.export(self.get_object(), asked.pop("format"), **asked))


class Files(rest.Strict):
    files = serializers.ListField(child=serializers.FileField(allow_empty_file=True), min_length=1)
    columns = serializers.ListField(
        child=serializers.RegexField(f"^({'|'.join(ROLES)})=", max_length=300),
        required=False,
        help_text="Corrections, as ROLE=NAME.",
    )
    dates = serializers.ChoiceField(["dmy", "mdy"], required=False)


class NewImport(Files):
    corpus = rest.key(required=False, help_text="To add to; with none, a corpus is made.")
    name = rest.text(
        MAX_NAME_LENGTH, default="", help_text="Of the new corpus; the first file's by default."
    )


class Preview(serializers.Serializer[Any]):
    documents = serializers.ListField(
        child=serializers.DictField(), help_text="The first, as in corpus JSONL."
    )
    columns = serializers.DictField(child=serializers.CharField(), help_text="By role.")
    lines = serializers.ListField(child=serializers.CharField())


class Imports(rest.Resource):
    parser_classes = (parsers.MultiPartParser,)

    @extend_schema(request=NewImport, responses=STARTED)
    def create(self, request: Request) -> Response:
        """Files or archives in any readable format."""
        given = self.given(NewImport)
        corpus = get_corpus(self.user, given["corpus"]) if "corpus" in given else None
        return started(
            uploads.start_import(
                uploads.receive(given["files"], given["name"], self.user, corpus), _options(given)
            )
        )

    @extend_schema(request=Files, responses=Preview)
    @action(["POST"], detail=False)
    def preview(self, request: Request) -> Response:
        """The first documents as they would be stored. Nothing is."""
        given, report = self.given(Files), Report()
        documents = importing.preview(
            uploads.apart(map(uploads.as_file, given["files"])), _options(given), report
        )
        return Response(
            {
                "documents": msgspec.to_builtins(documents),
                "columns": report.columns,
                "lines": report.lines(),
            }
        )


def _options(given: dict[str, Any]) -> Options:
    return Options(
        dict(own.split("=", 1) for own in given.get("columns", ())), given.get("dates", "")
    )

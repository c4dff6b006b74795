"""Extraction from posted text, and the methods with their parameters."""

from contextlib import nullcontext
from threading import Semaphore
from typing import Any

import msgspec
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.accounts.models import User
from annotation.experiments.access import get_model
from annotation.experiments.forms.methods import MAX_TRIED_CHARACTERS
from annotation.experiments.queries import with_local_model
from annotation.rest import resources as rest
from extraction.corpus.document import Document, check
from extraction.errors import InputError, ParameterError
from extraction.knowledge.measures import MEASURES
from extraction.methods.base import Method
from extraction.methods.parameters import parameters
from extraction.methods.phraserank import PhraseGraphMethod
from extraction.methods.registry import (
    DEFAULT_METHOD,
    configure,
    full_label,
    method_class,
    usable_methods,
)
from extraction.parallel import cores
from extraction.pipeline import ADVICE, in_language, rank_documents
from extraction.text.languages import LANGUAGES

MAX_BATCH, MAX_BATCH_CHARACTERS = 1000, 2_000_000
# More at once would end no sooner, take more memory, and slow every page beside them.
_LARGE_BATCHES = Semaphore(max(cores() // 2, 1))
_KINDS = {bool: "boolean", int: "integer", float: "number", str: "string"}


def described(kind: type[Method]) -> dict[str, Any]:
    """The JSON Schema of a method's parameters."""
    properties = {}
    for own in parameters(kind):
        schema = {"type": _KINDS[own.type], "default": own.default, "description": own.description}
        limits = {"enum": [*own.choices] or None, "minimum": own.minimum, "maximum": own.maximum}
        if not own.on_the_server:
            properties[own.name] = schema | {
                name: value for name, value in limits.items() if value is not None
            }
    return {"title": kind.name, "type": "object", "properties": properties}


@extend_schema_field({"anyOf": [*map(described, usable_methods()), {"type": "object"}]})
class Parameters(serializers.DictField):
    pass


class Setting(rest.Strict):
    method = serializers.ChoiceField(
        [kind.name for kind in usable_methods()], default=DEFAULT_METHOD
    )
    parameters = Parameters(default=dict, help_text="See /methods/.")
    model = rest.key(required=False, help_text="A trained model, which decides the method.")


def method_from(given: dict[str, Any], user: User) -> Method:
    name, values = given["method"], given["parameters"]
    if model := "model" in given and get_model(user, given["model"]):
        name = model.method
    if fixed := [
        own.name
        for own in parameters(method_class(name))
        if own.on_the_server and own.name in values
    ]:
        raise ParameterError(f"{fixed[0]} names a file on the server, so it cannot be set here.")
    if not model and method_class(name).needs_model:
        raise ParameterError(f"{name} needs the id of a trained model.")
    check(Document("", "", meta=values))
    return configure(
        name, with_local_model(name, values | {"model": model.digest}) if model else values
    )


class Extraction(Setting):
    top = serializers.IntegerField(min_value=1, max_value=10_000, default=10)
    language = serializers.ChoiceField(
        [*LANGUAGES], required=False, help_text="Recognised by default."
    )


def _text() -> serializers.CharField:
    return serializers.CharField(
        max_length=MAX_TRIED_CHARACTERS, allow_blank=True, trim_whitespace=False
    )


class OneText(Extraction):
    text = _text()


class ManyTexts(Extraction):
    texts = serializers.ListField(child=_text(), max_length=MAX_BATCH)


class KeyphraseSerializer(serializers.Serializer[Any]):
    text, score = serializers.CharField(), serializers.FloatField(required=False)
    spans = serializers.ListField(
        child=serializers.ListField(child=serializers.IntegerField()), required=False
    )
    filled, seen = (
        serializers.BooleanField(required=False),
        serializers.BooleanField(required=False),
    )


class Extracted(serializers.Serializer[Any]):
    method = serializers.CharField()
    keyphrases = KeyphraseSerializer(many=True)


class ExtractedText(serializers.Serializer[Any]):
    keyphrases = KeyphraseSerializer(many=True)
    refusal = serializers.CharField(
        help_text="Why it has no phrases, if the method cannot read it."
    )


class ExtractedBatch(serializers.Serializer[Any]):
    method = serializers.CharField()
    results = ExtractedText(many=True)


class Extract(rest.Resource):
    """Nothing is stored."""

    stores_nothing = True

    @extend_schema(request=OneText, responses={200: Extracted})
    def create(self, request: Request) -> Response:
        given = self.given(OneText)
        label, (result,) = self._rank(given, [given["text"]])
        if result["refusal"]:
            raise InputError(f"{result['refusal']}. {ADVICE}")
        return Response({"method": label, "keyphrases": result["keyphrases"]})

    @extend_schema(request=ManyTexts, responses=ExtractedBatch)
    @action(["POST"], detail=False)
    def batch(self, request: Request) -> Response:
        given = self.given(ManyTexts)
        if (size := sum(map(len, given["texts"]))) > MAX_BATCH_CHARACTERS:
            raise InputError(
                f"A batch has at most {MAX_BATCH_CHARACTERS:,} characters. Import more as a corpus."
            )
        with _LARGE_BATCHES if size > MAX_TRIED_CHARACTERS else nullcontext():
            label, results = self._rank(given, given["texts"])
        return Response({"method": label, "results": results})

    def _rank(self, given: dict[str, Any], texts: list[str]) -> tuple[str, list[dict[str, Any]]]:
        method = method_from(given, self.user)
        documents = in_language([Document("", text) for text in texts], given.get("language"))
        ranked = rank_documents(documents, [method], top=given["top"])
        return full_label(method), [msgspec.to_builtins(own._asdict()) for _, (own,) in ranked]


class MethodSerializer(serializers.Serializer[Any]):
    name, title, summary = serializers.CharField(), serializers.CharField(), serializers.CharField()
    needs_model = serializers.BooleanField()
    parameters = serializers.SerializerMethodField(help_text="As JSON Schema.")

    def get_parameters(self, method: Method) -> dict[str, Any]:
        return described(type(method))


class Pair(rest.Strict):
    a, b = (serializers.CharField(max_length=200) for _ in range(2))
    measure = serializers.ChoiceField([*MEASURES], required=False)


class Relatedness(serializers.Serializer[Any]):
    relatedness = serializers.FloatField()
    terms, weights, matches = (
        serializers.ListField(),
        serializers.ListField(),
        serializers.ListField(),
    )


class Methods(rest.Resource):
    serializer_class = MethodSerializer

    def list(self, request: Request) -> Response:
        self.asked(rest.Page)
        return self.page([kind() for kind in usable_methods()], MethodSerializer)

    @extend_schema(parameters=[Pair], responses=Relatedness)
    @action(["GET"], detail=False)
    def relatedness(self, request: Request) -> Response:
        """How related two phrases are, with the matching of their terms."""
        asked = self.asked(Pair)
        return Response(
            PhraseGraphMethod(relatedness=asked.get("measure", "auto")).relate(
                asked["a"], asked["b"]
            )
        )

from typing import Any

import msgspec
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.corpora.access import corpora_for, get_corpus
from annotation.experiments.access import get_run
from annotation.explore import passages, services
from annotation.explore.analyses import VIEWS, Asked
from annotation.explore.blocks import Network, rows_of
from annotation.explore.models import MAX_NAME, MAX_TERMS, Merge, Topic
from annotation.explore.queries import spellings
from annotation.explore.slices import FILTERS, NARROWING, Explorer, conditions_in
from annotation.rest import resources as rest
from extraction.exploration.collection import STEPS
from extraction.exploration.names import proposals
from extraction.methods.graphfiles import cytoscape


def _filters(name: str, labels: dict[str, str], prefix: str = "") -> Any:
    return type(
        name,
        (rest.Strict,),
        {prefix + own: rest.text(MAX_TERMS, help_text=label) for own, label in labels.items()},
    )


Conditions: Any = _filters("Conditions", FILTERS | NARROWING)
SecondSlice: Any = _filters("SecondSlice", FILTERS, "b_")


class ViewQuery(Conditions, SecondSlice):  # type: ignore[misc]
    run = rest.key()
    view = serializers.ChoiceField([*VIEWS], default="overview")
    step = serializers.ChoiceField(STEPS, default="year")


class PassagesQuery(Conditions, rest.Page):  # type: ignore[misc]
    run = rest.key()


class Explored(serializers.Serializer[Any]):
    documents = serializers.IntegerField()
    blocks = serializers.ListField(
        child=serializers.DictField(),
        help_text="Each has a title, and a header and rows or a Cytoscape graph.",
    )


class Passage(serializers.Serializer[Any]):
    start, text = serializers.IntegerField(), serializers.CharField()


class FoundDocument(serializers.Serializer[Any]):
    document, name, date = (
        serializers.IntegerField(source="pk"),
        serializers.CharField(),
        serializers.CharField(),
    )
    authors, recipients, place = (
        serializers.ListField(child=serializers.CharField()) for _ in range(3)
    )
    passages = Passage(many=True)


class Explore(rest.Resource):
    """A run's phrases in a slice of its corpus. Filters that begin with b_ make a second slice."""

    @extend_schema(parameters=[ViewQuery], responses=Explored)
    @action(["GET"], detail=False)
    def view(self, request: Request) -> Response:
        explorer = self._explorer(asked := self.asked(ViewQuery))
        part = explorer.slice(conditions_in(asked))
        found = (
            VIEWS[asked["view"]][1](
                Asked(explorer, part, asked["step"], conditions_in(asked, "b_"))
            )
            if part.size
            else ()
        )
        blocks = [
            {"title": own.title}
            | (
                {"graph": msgspec.json.decode(cytoscape(own.graph))}
                if isinstance(own, Network)
                else {"header": own.header, "rows": rows_of(own)}
            )
            for own in found
        ]
        return Response({"documents": part.size, "blocks": blocks})

    @extend_schema(parameters=[PassagesQuery], responses=FoundDocument(many=True))
    @action(["GET"], detail=False)
    def passages(self, request: Request) -> Response:
        explorer = self._explorer(asked := self.asked(PassagesQuery))
        part = explorer.slice(conditions_in(asked))
        numbers: Any = self.paginate_queryset(passages.in_order(explorer, part))
        return self.get_paginated_response(
            FoundDocument(passages.passages(explorer, part, numbers), many=True).data
        )

    def _explorer(self, asked: dict[str, Any]) -> Explorer:
        return Explorer((run := get_run(self.user, asked["run"])).corpus, run)


class TopicSerializer(serializers.ModelSerializer[Topic]):
    class Meta:
        model = Topic
        fields = ("id", "corpus", "name", "terms")


class NewTopic(rest.Strict):
    corpus, name, terms = (
        rest.key(),
        serializers.CharField(max_length=MAX_NAME),
        serializers.CharField(max_length=MAX_TERMS),
    )


class Topics(mixins.ListModelMixin, mixins.DestroyModelMixin, rest.Resource):
    """A saved group of search terms."""

    queryset, serializer_class, filters = Topic.objects.none(), TopicSerializer, rest.OfCorpus

    def get_queryset(self) -> QuerySet[Topic]:
        return Topic.objects.filter(corpus__in=corpora_for(self.user))

    @extend_schema(request=NewTopic, responses={201: TopicSerializer})
    def create(self, request: Request) -> Response:
        given = self.given(NewTopic)
        return self.made(services.save_topic(get_corpus(self.user, given.pop("corpus")), **given))


class MergeSerializer(serializers.ModelSerializer[Merge]):
    class Meta:
        model = Merge
        fields = ("id", "corpus", "kind", "spelling", "into")


class OfKind(rest.Strict):
    corpus, kind = rest.key(), serializers.ChoiceField(Merge.Kind.values)


class NewMerge(OfKind):
    spelling, into = (
        serializers.CharField(max_length=MAX_NAME),
        serializers.CharField(max_length=MAX_NAME),
    )


class Proposals(serializers.Serializer[Any]):
    groups = serializers.ListField(child=serializers.ListField(child=serializers.CharField()))


class Merges(mixins.ListModelMixin, mixins.DestroyModelMixin, rest.Resource):
    """Spellings of one person or place. Deleting a merge undoes it."""

    queryset, serializer_class, filters = Merge.objects.none(), MergeSerializer, rest.OfCorpus

    def get_queryset(self) -> QuerySet[Merge]:
        return Merge.objects.filter(corpus__in=corpora_for(self.user))

    @extend_schema(request=NewMerge, responses={201: MergeSerializer})
    def create(self, request: Request) -> Response:
        given = self.given(NewMerge)
        return self.made(
            services.merge(
                get_corpus(self.user, given["corpus"]),
                given["kind"],
                [[given["into"], given["spelling"]]],
            )[0]
        )

    @extend_schema(parameters=[OfKind], responses=Proposals)
    @action(["GET"], detail=False)
    def proposals(self, request: Request) -> Response:
        asked = self.asked(OfKind)
        return Response(
            {
                "groups": proposals(
                    spellings(get_corpus(self.user, asked["corpus"]), asked["kind"]), asked["kind"]
                )
            }
        )

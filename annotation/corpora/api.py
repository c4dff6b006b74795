from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.corpora import queries, services
from annotation.corpora.access import corpora_for
from annotation.corpora.models import MAX_NAME_LENGTH, Corpus, Document
from annotation.deleted.services import delete
from annotation.rest import resources as rest


class CorpusSerializer(serializers.ModelSerializer[Corpus]):
    documents = serializers.IntegerField(source="size")
    splits = serializers.SerializerMethodField()
    members = serializers.SlugRelatedField[Any]("username", many=True, read_only=True)

    class Meta:
        model = Corpus
        fields = ("id", "name", "documents", "splits", "members", "created")

    def get_splits(self, corpus: Corpus) -> dict[str, int]:
        return queries.split_sizes(corpus)


class NewCorpus(rest.Strict):
    name = serializers.CharField(max_length=MAX_NAME_LENGTH)


class CorpusFilters(rest.Page):
    name = rest.text()


class Seed(rest.Strict):
    seed = serializers.IntegerField(min_value=0, max_value=10**9, default=1)


class Member(rest.Strict):
    username = serializers.CharField(max_length=150)
    member = serializers.BooleanField(default=True, help_text="False removes them.")


class Corpora(
    mixins.ListModelMixin, mixins.RetrieveModelMixin, mixins.DestroyModelMixin, rest.Resource
):
    """A set of documents, open to its members. A deleted one can be restored for 30 days."""

    queryset, serializer_class, filters = Corpus.objects.none(), CorpusSerializer, CorpusFilters

    def get_queryset(self) -> QuerySet[Corpus]:
        return corpora_for(self.user).order_by("pk").prefetch_related("members")

    def perform_destroy(self, instance: Any) -> None:
        delete(instance)

    @extend_schema(request=NewCorpus, responses={201: CorpusSerializer})
    def create(self, request: Request) -> Response:
        """An empty corpus. To make one of files, post to /imports/."""
        return self.made(services.create(self.given(NewCorpus)["name"], self.user))

    @extend_schema(request=Seed)
    @action(["POST"], detail=True)
    def splits(self, request: Request, pk: str) -> Response:
        """Split a corpus that has no splits 60 / 20 / 20."""
        services.make_splits(corpus := self.get_object(), self.given(Seed)["seed"])
        return self.made(corpus, status=200)

    @extend_schema(request=Member)
    @action(["POST"], detail=True)
    def members(self, request: Request, pk: str) -> Response:
        corpus, given = self.get_object(), self.given(Member)
        if given["member"]:
            services.add_member(corpus, given["username"])
        else:
            for user in corpus.members.filter(username__iexact=given["username"]):
                services.remove_member(corpus, user.pk)
        return self.made(corpus, status=200)


class DocumentSerializer(serializers.ModelSerializer[Document]):
    class Meta:
        model = Document
        fields = ("id", "corpus", "name", "split", "title", "text", "meta")


class DocumentFilters(rest.OfCorpus):
    name = rest.text(help_text="Its id in files.")
    split = rest.text()
    search = rest.text()


class Documents(mixins.ListModelMixin, mixins.RetrieveModelMixin, rest.Resource):
    """A document's text never changes, and spans count code points in it."""

    queryset, serializer_class, filters = (
        Document.objects.none(),
        DocumentSerializer,
        DocumentFilters,
    )

    def get_queryset(self) -> QuerySet[Document]:
        return Document.objects.filter(corpus__in=corpora_for(self.user))

    def known_count(self) -> int | None:
        asked = self.conditions(DocumentFilters)
        if asked.keys() - {"corpus"} - ({"split"} if asked.get("split") else set()):
            return None
        corpora = corpora_for(self.user).filter(
            **{"pk": asked["corpus"]} if "corpus" in asked else {}
        )
        return sum(queries.size_of(corpus, asked.get("split", "")) for corpus in corpora)

    def filter_queryset(self, queryset: QuerySet[Any]) -> QuerySet[Any]:
        conditions = self.conditions(DocumentFilters) if self.action == "list" else {}
        return queries.search(queryset, conditions.pop("search", "")).filter(**conditions)

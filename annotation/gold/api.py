from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.corpora.access import corpora_for
from annotation.gold import services
from annotation.gold.access import get_gold_set
from annotation.gold.difference import Difference
from annotation.gold.models import GoldEntry, GoldSet
from annotation.rest import resources as rest
from extraction.evaluation.voting import RULES, Rule


class GoldSetSerializer(serializers.ModelSerializer[GoldSet]):
    documents = serializers.IntegerField(source="size")

    class Meta:
        model = GoldSet
        fields = ("id", "corpus", "name", "version", "rule", "documents", "created")


class GoldEntrySerializer(serializers.ModelSerializer[GoldEntry]):
    name = serializers.CharField(source="document.name")

    class Meta:
        model = GoldEntry
        fields = ("document", "name", "keyphrases", "votes", "variants")


class OfDocument(rest.Page):
    document = rest.key(required=False)


class VotingRule(rest.Strict):
    kind = serializers.ChoiceField([*RULES])
    threshold = serializers.IntegerField(min_value=1, max_value=1000, default=1)


class Against(rest.Page):
    against = rest.key(help_text="The earlier gold set.")


class GoldChange(serializers.Serializer[Any]):
    document = serializers.IntegerField(source="document_id")
    added = serializers.ListField(child=serializers.CharField())
    removed = serializers.ListField(child=serializers.CharField())


class GoldSets(mixins.ListModelMixin, mixins.RetrieveModelMixin, rest.Resource):
    """A gold set never changes. Make one by an import, from a campaign, or from another's votes."""

    queryset, serializer_class, filters = GoldSet.objects.none(), GoldSetSerializer, rest.OfCorpus

    def get_queryset(self) -> QuerySet[GoldSet]:
        return GoldSet.objects.filter(corpus__in=corpora_for(self.user))

    @extend_schema(parameters=[OfDocument], responses=GoldEntrySerializer(many=True))
    @action(["GET"], detail=True)
    def entries(self, request: Request, pk: str) -> Response:
        entries = self.get_object().entries.filter(**self.conditions(OfDocument))
        return self.page(
            entries.select_related("document").order_by("document_id"), GoldEntrySerializer
        )

    @extend_schema(parameters=[Against], responses=GoldChange(many=True))
    @action(["GET"], detail=True)
    def difference(self, request: Request, pk: str) -> Response:
        earlier = get_gold_set(self.user, self.asked(Against)["against"])
        return self.page(Difference(earlier, self.get_object()).changes, GoldChange)

    @extend_schema(request=VotingRule, responses={201: GoldSetSerializer})
    @action(["POST"], detail=True)
    def revote(self, request: Request, pk: str) -> Response:
        """The next version, by another rule over this one's vote counts."""
        return self.made(services.revote(self.get_object(), Rule(**self.given(VotingRule))))

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.campaigns.models import Campaign
from annotation.corpora.models import Corpus
from annotation.deleted import access, services
from annotation.rest import resources as rest


class DeletedSerializer(serializers.Serializer[Any]):
    id, name = serializers.IntegerField(), serializers.CharField()
    kept_until = serializers.DateTimeField(allow_null=True)


class _Deleted(mixins.ListModelMixin, mixins.DestroyModelMixin, rest.Resource):
    """They can be restored for 30 days. Deleting one here erases it for good."""

    serializer_class = DeletedSerializer

    def perform_destroy(self, instance: Any) -> None:
        services.erase(instance, self.user)

    @extend_schema(request=None)
    @action(["POST"], detail=True)
    def restore(self, request: Request, pk: str) -> Response:
        services.restore(item := self.get_object())
        return self.made(item, status=200)


class DeletedCorpora(_Deleted):
    queryset = Corpus.objects.none()

    def get_queryset(self) -> QuerySet[Corpus]:
        return access.deleted_corpora(self.user)


class DeletedCampaigns(_Deleted):
    queryset = Campaign.objects.none()

    def get_queryset(self) -> QuerySet[Campaign]:
        return access.deleted_campaigns(self.user)

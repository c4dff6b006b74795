"""Labelling by REST. An annotator's token is the secret of their personal link, and opens nothing else."""

from typing import Any
from uuid import uuid4

import msgspec
from django.shortcuts import get_object_or_404
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.utils import extend_schema
from rest_framework import permissions, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.accounts.tokens import Bearer
from annotation.campaigns import access, desk
from annotation.campaigns.models import MAX_PHRASES, Annotator, Answer, new_secret
from annotation.campaigns.services import answers, people, slots
from annotation.rest import resources as rest
from extraction.errors import InputError


class AnnotatorBearer(Bearer):
    def holder(self, secret: str) -> tuple[Any, Any] | None:
        return (None, annotator) if (annotator := access.annotator_by(secret)) else None


class AnnotatorScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class, name = AnnotatorBearer, "annotator"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "From /labelling/join/."}


class IsAnnotator(permissions.BasePermission):
    def has_permission(self, request: Request, view: Any) -> bool:
        return isinstance(request.auth, Annotator)


class Join(rest.Strict):
    invite = serializers.CharField(max_length=64, help_text="The invite's secret.")
    name = rest.text(100, default="")
    platform_id = rest.text(100, default="")
    agreed = serializers.BooleanField(default=False, help_text="To the campaign's consent text.")


class Joined(serializers.Serializer[Any]):
    token, guidelines = serializers.CharField(), serializers.CharField()


class Phrase(rest.Strict):
    text = serializers.CharField(max_length=answers.MAX_PHRASE_LENGTH, trim_whitespace=False)
    spans = serializers.ListField(
        child=serializers.ListField(
            child=serializers.IntegerField(min_value=0, max_value=rest.MAX_KEY),
            min_length=2,
            max_length=2,
        ),
        max_length=1,
        required=False,
        help_text="Where it was marked: start and end, in code points.",
    )
    suggested = serializers.BooleanField(required=False)


class OwnAnswer(serializers.ModelSerializer[Answer]):
    text = serializers.CharField(source="task.document.text")
    keyphrases = serializers.ListField(source="latest", child=serializers.DictField())
    pool = serializers.ListField(
        source="task.pool",
        child=serializers.CharField(),
        allow_null=True,
        help_text="The phrases to judge.",
    )
    solution = serializers.SerializerMethodField(
        help_text="Of a practice document, once it is submitted."
    )

    class Meta:
        model = Answer
        fields = ("id", "state", "revision", "text", "keyphrases", "pool", "solution")

    def get_solution(self, answer: Answer) -> dict[str, Any] | None:
        return desk.solution(answer)


class Change(rest.Strict):
    action = serializers.ChoiceField(["save", "submit", "skip"], default="submit")
    keyphrases = serializers.ListField(child=Phrase(), max_length=2 * MAX_PHRASES)
    revision = serializers.IntegerField(
        min_value=0, max_value=rest.MAX_KEY, default=0, help_text="The one that you read."
    )
    seconds = serializers.FloatField(min_value=0, max_value=10**7, default=0)
    reason = rest.text(500, default="", help_text="For a skip.")


class Labelling(rest.Resource):
    authentication_classes, permission_classes = (AnnotatorBearer,), (IsAnnotator,)
    queryset, serializer_class = Answer.objects.none(), OwnAnswer

    def get_queryset(self) -> Any:
        annotator: Any = self.request.auth
        return annotator.answers.select_related("annotator__campaign", "task__document").order_by(
            "pk"
        )

    def list(self, request: Request) -> Response:
        """Your own answers."""
        return self.page(self.filter_queryset(self.get_queryset()), OwnAnswer)

    @extend_schema(request=Join, responses={201: Joined})
    @action(["POST"], detail=False, authentication_classes=(), permission_classes=())
    def join(self, request: Request) -> Response:
        given = self.given(Join)
        invite = get_object_or_404(access.invites(), secret=given["invite"])
        campaign = invite.campaign
        if campaign.consent and not given["agreed"]:
            raise InputError(f"To take part, send agreed: true to this: {campaign.consent}")
        if invite.needs_id and not given["platform_id"]:
            raise InputError("This invite needs a platform_id.")
        people.join(invite, secret := new_secret(), given["name"], given["platform_id"])
        return Response({"token": secret, "guidelines": campaign.guidelines.all()[0].text}, 201)

    @extend_schema(request=None, responses={200: OwnAnswer, 204: None})
    @action(["POST"], detail=False)
    def next(self, request: Request) -> Response:
        """Claim a document, or get the one in hand. 204 means that there is none for you."""
        annotator: Any = request.auth
        with slots.exclusive(annotator.campaign_id):
            annotator.refresh_from_db()
            answer = slots.claim(annotator)
        return self.made(answer, status=200) if answer else Response(status=204)

    @extend_schema(request=Change)
    def update(self, request: Request, pk: str) -> Response:
        """Save, submit or skip. If a submission is refused, its phrases are kept as a draft."""
        annotator: Any = request.auth
        given, campaign = self.given(Change), annotator.campaign
        # Each request is a tab of its own, so its revision alone says whether it is stale.
        more = {"tab": uuid4().hex, "sequence": 0, "guidelines": campaign.guidelines_version}
        with slots.exclusive(campaign.pk):
            refusal = answers.apply(
                answer := self.get_object(), msgspec.convert(given | more, answers.Change)
            )
        if refusal:
            raise InputError(refusal)
        return self.made(answer, status=200)

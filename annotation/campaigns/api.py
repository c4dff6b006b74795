"""Managing campaigns by REST."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.campaigns import queries
from annotation.campaigns.access import campaigns_for, get_campaign
from annotation.campaigns.forms import MAX_TEXT
from annotation.campaigns.models import MAX_PHRASES, Annotator, Answer, Campaign, Invite
from annotation.campaigns.results import figures
from annotation.campaigns.services import campaigns, gold, people
from annotation.corpora.access import get_corpus
from annotation.deleted.services import delete
from annotation.experiments.queries import finished_runs
from annotation.gold.api import GoldSetSerializer, VotingRule
from annotation.rest import resources as rest
from annotation.rest.base import MayUse
from extraction.evaluation.voting import Rule

_CHANGEABLE = """
    name guidelines answers_per_document min_phrases max_phrases cap claim_minutes suggestions
    check_every pass_mark consent completion_code completion_url
""".split()
_DRAWN = "split sample_size seed known_gold practice_count check_count judged judged_top".split()


class CampaignSerializer(serializers.ModelSerializer[Campaign]):
    guidelines = serializers.SerializerMethodField()
    completion_url = serializers.CharField()

    class Meta:
        model = Campaign
        fields = ("id", "corpus", "state", "imported", "created", *_CHANGEABLE, *_DRAWN)

    def get_guidelines(self, campaign: Campaign) -> str:
        return current.text if (current := campaign.guidelines.first()) else ""


class CampaignSettings(rest.Strict, serializers.ModelSerializer[Campaign]):
    guidelines = serializers.CharField(max_length=MAX_TEXT, required=False, help_text="Markdown.")
    consent = rest.text(MAX_TEXT)
    completion_url = serializers.RegexField(
        r"^(https?://[!-~]+)?$",
        trim_whitespace=False,
        max_length=500,
        required=False,
        allow_blank=True,
    )
    suggestions = rest.key(required=False, allow_null=True, help_text="A run.")

    class Meta:
        model = Campaign
        fields: Any = ("state", *_CHANGEABLE)


class NewCampaign(CampaignSettings):
    corpus = rest.key()
    known_gold = rest.key(required=False, help_text="The gold set of practice and check documents.")
    judged = rest.key(required=False, help_text="A comparison whose phrases people are to judge.")

    class Meta:
        model = Campaign
        fields = ("corpus", *_CHANGEABLE, *_DRAWN)


class CampaignFilters(rest.OfCorpus):
    state = serializers.ChoiceField(Campaign.State.values, required=False)


class Agreement(serializers.Serializer[Any]):
    dice = serializers.FloatField(allow_null=True)
    alpha = serializers.FloatField(allow_null=True)
    coverage = serializers.DictField(child=serializers.IntegerField())


class PersonSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(source="annotator.pk")
    pseudonym = serializers.CharField(source="annotator.pseudonym")
    excluded = serializers.BooleanField(source="annotator.excluded")
    submitted, skipped = serializers.IntegerField(), serializers.IntegerField()
    minutes = serializers.FloatField()
    dice = serializers.FloatField(source="agreement.dice", allow_null=True)
    weight = serializers.FloatField(allow_null=True)
    check_percent = serializers.IntegerField(allow_null=True)
    flags = serializers.ListField(child=serializers.CharField())
    name = serializers.SerializerMethodField(help_text="Only if names are asked for.")

    def get_name(self, person: queries.Person) -> str | None:
        return str(person.annotator) if self.context["view"].with_names else None


class Names(rest.Page):
    names = serializers.BooleanField(default=False)


class AnswerSerializer(serializers.ModelSerializer[Answer]):
    document = serializers.IntegerField(source="task.document_id")
    kind = serializers.CharField(source="task.kind")

    class Meta:
        model = Answer
        fields = (
            "id",
            "document",
            "kind",
            "annotator",
            "state",
            "keyphrases",
            "seconds",
            "submitted",
            "skip_reason",
            "flags",
            "credit",
        )


class AnswerFilters(rest.Page):
    annotator = rest.key(required=False)
    document = rest.key(required=False, source="task__document")
    state = serializers.ChoiceField(Answer.State.values, required=False)


class NewDecision(rest.Strict):
    document = rest.key()
    verdict = serializers.ChoiceField(["accept", "reject", "merge", "undo"])
    phrases = serializers.ListField(
        child=serializers.CharField(max_length=500),
        min_length=1,
        max_length=MAX_PHRASES,
        help_text="In a merge, the others join the first.",
    )


class Freeze(VotingRule):
    min_answers = serializers.IntegerField(
        min_value=1, max_value=1000, required=False, help_text="All that are wanted, by default."
    )


class Campaigns(
    mixins.ListModelMixin, mixins.RetrieveModelMixin, mixins.DestroyModelMixin, rest.Resource
):
    """People label a corpus's documents, by invites. Their answers can be frozen as a gold set."""

    queryset, serializer_class, filters = (
        Campaign.objects.none(),
        CampaignSerializer,
        CampaignFilters,
    )

    def get_queryset(self) -> QuerySet[Campaign]:
        return campaigns_for(self.user)

    def perform_destroy(self, instance: Any) -> None:
        delete(instance)

    @extend_schema(request=NewCampaign, responses={201: CampaignSerializer})
    def create(self, request: Request) -> Response:
        given = self.given(NewCampaign)
        campaign = Campaign(corpus=get_corpus(self.user, given.pop("corpus")))
        usual = campaigns.JUDGING_GUIDELINES if "judged" in given else campaigns.DEFAULT_GUIDELINES
        guidelines = given.pop("guidelines", usual)
        _set(campaign, given)
        return self.made(campaigns.create(campaign, guidelines))

    @extend_schema(request=CampaignSettings)
    def partial_update(self, request: Request, pk: str) -> Response:
        campaign, given = (
            self.get_object(),
            rest.valid(CampaignSettings, request.data, partial=True),
        )
        state, guidelines = given.pop("state", None), given.pop("guidelines", None)
        _set(campaign, given)
        if given or guidelines:
            campaigns.update(campaign, [*given], guidelines or None)
        if state:
            campaigns.set_state(campaign, state)
        return self.made(self.get_object(), status=200)

    @extend_schema(responses=Agreement)
    @action(["GET"], detail=True)
    def agreement(self, request: Request, pk: str) -> Response:
        overall = figures(campaign := self.get_object()).overall
        return Response(
            {
                "dice": overall and overall.dice,
                "alpha": overall and overall.alpha,
                "coverage": queries.coverage(campaign),
            }
        )

    @extend_schema(parameters=[Names], responses=PersonSerializer(many=True))
    @action(["GET"], detail=True)
    def annotators(self, request: Request, pk: str) -> Response:
        self.with_names = self.asked(Names)["names"]
        return self.page(
            queries.people(campaign := self.get_object(), figures(campaign)), PersonSerializer
        )

    @extend_schema(parameters=[AnswerFilters], responses=AnswerSerializer(many=True))
    @action(["GET"], detail=True)
    def answers(self, request: Request, pk: str) -> Response:
        answers = Answer.objects.filter(
            task__campaign=self.get_object(), **self.conditions(AnswerFilters)
        )
        return self.page(answers.select_related("task").order_by("pk"), AnswerSerializer)

    @extend_schema(request=NewDecision, responses={204: None})
    @action(["POST"], detail=True)
    def decisions(self, request: Request, pk: str) -> Response:
        """Adjudicate phrases of one document."""
        given = self.given(NewDecision)
        task = get_object_or_404(self.get_object().tasks.all(), document=given["document"])
        if given["verdict"] == "merge":
            gold.merge(task, given["phrases"])
        else:
            for phrase in given["phrases"]:
                gold.decide(task, phrase, given["verdict"])
        return Response(status=204)

    @extend_schema(request=Freeze, responses={201: GoldSetSerializer})
    @action(["POST"], detail=True)
    def gold(self, request: Request, pk: str) -> Response:
        """Freeze the answers as a gold set."""
        campaign, given = self.get_object(), self.given(Freeze)
        least = given.pop("min_answers", campaign.answers_per_document)
        return self.made(gold.freeze(campaign, Rule(**given), least), GoldSetSerializer)


def _set(campaign: Campaign, given: dict[str, Any]) -> None:
    """What a setting points to must be of the same corpus."""
    corpus = campaign.corpus
    related: dict[str, Any] = {
        "suggestions": finished_runs(corpus),
        "known_gold": corpus.gold_sets.all(),
        "judged": corpus.comparisons.all(),
    }
    for name, value in given.items():
        setattr(
            campaign,
            name,
            get_object_or_404(related[name], pk=value) if name in related and value else value,
        )


class InviteSerializer(serializers.ModelSerializer[Invite]):
    link = serializers.SerializerMethodField()
    state = serializers.CharField()

    class Meta:
        model = Invite
        fields = (
            "id",
            "campaign",
            "label",
            "link",
            "secret",
            "state",
            "expires",
            "cap",
            "uses",
            "needs_id",
        )

    def get_link(self, invite: Invite) -> str:
        return f"{self.context['request'].build_absolute_uri('/')[:-1]}{invite.path}"


class NewInvite(rest.Strict):
    campaign = rest.key()
    label = rest.text(100)  # type: ignore[assignment]
    days = serializers.IntegerField(min_value=1, max_value=3650, default=people.INVITE_DAYS)
    cap = serializers.IntegerField(min_value=1, max_value=10**6, required=False)
    needs_id = serializers.BooleanField(default=False)


class OfCampaign(rest.Page):
    campaign = rest.key(required=False)


class Invites(mixins.ListModelMixin, mixins.DestroyModelMixin, rest.Resource):
    """Deleting an invite revokes it. An invite lets its holder write, so a read-only token sees none."""

    queryset, serializer_class, filters = Invite.objects.none(), InviteSerializer, OfCampaign

    def get_queryset(self) -> QuerySet[Invite]:
        if getattr(self.request.auth, "read_only", False):
            self.permission_denied(self.request, MayUse.message)
        return Invite.objects.filter(campaign__in=campaigns_for(self.user))

    def perform_destroy(self, instance: Any) -> None:
        people.revoke(instance)

    @extend_schema(request=NewInvite, responses={201: InviteSerializer})
    def create(self, request: Request) -> Response:
        given = self.given(NewInvite)
        return self.made(people.invite(get_campaign(self.user, given.pop("campaign")), **given))


class Exclusion(rest.Strict):
    excluded = serializers.BooleanField()


class Annotators(mixins.DestroyModelMixin, rest.Resource):
    """Deleting an annotator erases them and all their answers."""

    queryset, serializer_class = Annotator.objects.none(), Exclusion

    def get_queryset(self) -> QuerySet[Annotator]:
        return Annotator.objects.filter(campaign__in=campaigns_for(self.user))

    def perform_destroy(self, instance: Any) -> None:
        people.erase(instance)

    def update(self, request: Request, pk: str) -> Response:
        """Exclude a person's answers, or take them back."""
        people.set_excluded(self.get_object(), (given := self.given(Exclusion))["excluded"])
        return Response(given)

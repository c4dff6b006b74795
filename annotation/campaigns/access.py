"""Members of a corpus manage its campaigns. An annotator is known by the secret of their personal link."""

from django.conf import settings
from django.db.models import CharField, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from annotation.accounts.models import User
from annotation.accounts.tokens import hashed
from annotation.campaigns.models import Annotator, Answer, Campaign, Invite
from annotation.corpora.access import corpora_for
from annotation.prepared import Parameter, Prepared

COOKIE_SECONDS = 90 * 24 * 3600
_OWN_ANSWER = Prepared(
    Answer.objects.select_related("annotator__campaign", "task__document").filter(
        pk=Parameter("answer"),
        task__campaign=Parameter("campaign"),
        annotator__secret_hash=Parameter("secret_hash", CharField()),
        annotator__campaign__deleted=None,
    )
)


def campaigns_for(user: User) -> QuerySet[Campaign]:
    return Campaign.objects.filter(corpus__in=corpora_for(user))


def get_campaign(user: User, campaign_id: int) -> Campaign:
    return get_object_or_404(campaigns_for(user).select_related("corpus"), pk=campaign_id)


def invites() -> QuerySet[Invite]:
    """Those that an invite link can lead to."""
    return Invite.objects.filter(campaign__deleted=None).select_related("campaign")


def annotator_by(secret: str) -> Annotator | None:
    return (
        Annotator.objects.select_related("campaign")
        .filter(secret_hash=hashed(secret), campaign__deleted=None)
        .first()
    )


def current_annotator(request: HttpRequest, campaign_id: int) -> Annotator | None:
    annotator = annotator_by(secret_in(request, campaign_id))
    return annotator if annotator and annotator.campaign_id == campaign_id else None


def own_answer(request: HttpRequest, campaign_id: int, answer_id: int) -> Answer | None:
    secret_hash = hashed(secret_in(request, campaign_id))
    return _OWN_ANSWER.first(answer=answer_id, campaign=campaign_id, secret_hash=secret_hash)


def secret_in(request: HttpRequest, campaign_id: int) -> str:
    return request.COOKIES.get(_cookie(campaign_id), "")


def remember(response: HttpResponse, campaign_id: int, secret: str) -> HttpResponse:
    secure = settings.SESSION_COOKIE_SECURE
    response.set_cookie(
        _cookie(campaign_id), secret, COOKIE_SECONDS, secure=secure, httponly=True, samesite="Lax"
    )
    return response


def forget(response: HttpResponse, campaign_id: int) -> HttpResponse:
    response.delete_cookie(_cookie(campaign_id), samesite="Lax")
    return response


def _cookie(campaign_id: int) -> str:
    return f"kpweb_annotator_{campaign_id}"

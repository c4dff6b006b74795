"""Inviting, joining, excluding and erasing."""

import re
from datetime import timedelta

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from annotation.accounts.tokens import hashed
from annotation.campaigns.access import annotator_by
from annotation.campaigns.models import Annotator, Answer, Campaign, Invite, new_secret
from annotation.campaigns.services import slots
from annotation.erasure import empty_log
from extraction.errors import InputError

INVITE_DAYS = 14
_PLATFORM_ID = re.compile(r"[\w.@+-]{1,100}")


def invite(
    campaign: Campaign,
    label: str = "",
    days: int = INVITE_DAYS,
    cap: int | None = None,
    needs_id: bool = False,
) -> Invite:
    if campaign.imported:
        raise InputError("Imported answers are a closed campaign. Start another to invite people.")
    expires = timezone.now() + timedelta(days=days)
    return campaign.invites.create(label=label, expires=expires, cap=cap, needs_id=needs_id)


def revoke(invite: Invite) -> None:
    """Those who have joined by it stay."""
    Invite.objects.filter(pk=invite.pk).update(revoked=True)


def check_invite(invite: Invite, platform_id: str) -> None:
    if invite.state != "open":
        raise InputError(
            f"This invitation is {invite.state}. Ask the organisers for a new one or, "
            "if you have joined already, open your personal link."
        )
    if invite.campaign.state != Campaign.State.OPEN:
        raise InputError(f"This campaign is {invite.campaign.state}, so nobody can join now.")
    if platform_id and not _PLATFORM_ID.fullmatch(platform_id):
        raise InputError(
            f"“{platform_id[:100]}” is not a participant id. Open the link from your crowd platform."
        )
    # Anyone can type an id, so it proves nothing; and one person must not answer twice.
    if platform_id and invite.campaign.annotators.filter(platform_id__iexact=platform_id).exists():
        raise InputError(
            "Someone has joined with this participant id. If that was you, open your personal link, "
            "or ask the organisers for a new one."
        )


def join(invite: Invite, secret: str, name: str, platform_id: str) -> Annotator:
    """The secret comes with the form, so that sending it twice makes one person and locks nobody out."""
    with slots.exclusive(invite.campaign_id):
        if known := annotator_by(secret):
            return known
        invite.refresh_from_db()
        check_invite(invite, platform_id)
        Invite.objects.filter(pk=invite.pk).update(uses=F("uses") + 1)
        campaign = invite.campaign
        return campaign.annotators.create(
            name=name, platform_id=platform_id, secret_hash=hashed(secret), consent=campaign.consent
        )


def renew_link(annotator: Annotator) -> str:
    """The secret of a new personal link. The old one stops working."""
    Annotator.objects.filter(pk=annotator.pk).update(secret_hash=hashed(secret := new_secret()))
    return secret


def finish(annotator: Annotator) -> None:
    Annotator.objects.filter(pk=annotator.pk, finished=None).update(finished=timezone.now())


def set_excluded(annotator: Annotator, excluded: bool) -> None:
    """Their answers stay, but hold no slot and no vote. Taking them back can leave a surplus."""
    campaign = annotator.campaign
    with slots.exclusive(campaign.pk):
        campaign.refresh_from_db()
        Annotator.objects.filter(pk=annotator.pk).update(excluded=excluded)
        if excluded:
            slots.release(campaign, annotator.answers.filter(state=Answer.State.CLAIMED))
        slots.recount(campaign, campaign.tasks.filter(pk__in=annotator.answers.values("task")))


def erase(annotator: Annotator) -> None:
    """Remove the person and all their answers. Frozen gold holds only counts and pseudonyms."""
    with slots.exclusive(annotator.campaign_id):
        set_excluded(annotator, True)
        annotator.delete()
    transaction.on_commit(empty_log)

"""How an annotator comes in, comes back and leaves."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotation.campaigns import access
from annotation.campaigns.forms import JoinForm
from annotation.campaigns.markup import rendered
from annotation.campaigns.models import Annotator
from annotation.campaigns.services import people
from annotation.campaigns.views.labelling import for_annotator, notice
from annotation.http import errors_on, posted
from extraction.errors import InputError

# Prolific's, Mechanical Turk's, CloudResearch's, and plain ones for any other platform.
ID_PARAMETERS = (
    "prolific_pid",
    "workerid",
    "participantid",
    "participant_id",
    "participant",
    "pid",
)


@login_not_required
@never_cache
def join(request: HttpRequest, secret: str) -> HttpResponse:
    invite = access.invites().filter(secret=secret).first()
    if invite is None:
        return notice(
            request, "This invitation does not exist. Check that you have the whole link.", 404
        )
    campaign = invite.campaign
    given = {name.lower(): str(value).strip() for name, value in request.GET.items()}
    id_in_link = next(filter(None, map(given.get, ID_PARAMETERS)), "")
    known = access.current_annotator(request, campaign.pk)
    # With another id it is another person at the same computer.
    if known and id_in_link.lower() in {"", known.platform_id.lower()}:
        return redirect("label", campaign.pk)
    form = JoinForm(campaign, invite.needs_id, id_in_link, *posted(request))
    if form.is_valid():
        with errors_on(form):
            data = form.cleaned_data
            people.join(
                invite, data["secret"], data.get("name", ""), data.get("platform_id", id_in_link)
            )
            return access.remember(redirect("welcome", campaign.pk), campaign.pk, data["secret"])
    elif not form.is_bound:
        try:
            people.check_invite(invite, id_in_link)
        except InputError as error:
            return notice(request, str(error), 403)
    context = {
        "campaign": campaign,
        "form": form,
        "id": id_in_link,
        "consent": rendered(campaign.consent),
    }
    return render(request, "labelling/join.html", context)


@login_not_required
@never_cache
def come_back(request: HttpRequest, secret: str) -> HttpResponse:
    if (annotator := access.annotator_by(secret)) is None:
        return notice(
            request, "This personal link does not work. Ask the organisers for a new one.", 404
        )
    return access.remember(redirect("label", annotator.campaign_id), annotator.campaign_id, secret)


@require_POST
@for_annotator
def leave(request: HttpRequest, annotator: Annotator) -> HttpResponse:
    text = "This browser has forgotten you. Your personal link brings you back."
    return access.forget(notice(request, text), annotator.campaign_id)


@for_annotator
def withdraw(request: HttpRequest, annotator: Annotator) -> HttpResponse:
    if request.method != "POST":
        return render(
            request,
            "labelling/withdraw.html",
            {"campaign": annotator.campaign, "annotator": annotator},
        )
    people.erase(annotator)
    response = notice(request, "You and all your answers have been erased from this campaign.")
    return access.forget(response, annotator.campaign_id)

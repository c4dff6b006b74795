from django.contrib import messages
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from annotation.campaigns import queries
from annotation.campaigns.access import get_campaign
from annotation.campaigns.forms import InviteForm
from annotation.campaigns.results import figures
from annotation.campaigns.services import people
from annotation.corpora.queries import heading
from annotation.http import Request, download, errors_on, number_in, page_of, posted
from extraction.spreadsheets import as_csv


def invites(request: Request, campaign_id: int) -> HttpResponse:
    campaign = get_campaign(request.user, campaign_id)
    if "revoke" in request.POST:
        people.revoke(
            get_object_or_404(campaign.invites.all(), pk=number_in(request.POST, "revoke"))
        )
        return redirect("invites", campaign.pk)
    form = InviteForm(*posted(request))
    if form.is_valid():
        with errors_on(form):
            people.invite(campaign, **form.cleaned_data)
            return redirect("invites", campaign.pk)
    local = request.get_host().startswith(("localhost", "127.", "[::1]"))
    return render(
        request, "campaigns/invites.html", {"campaign": campaign, "form": form, "local": local}
    )


def annotator_list(request: Request, campaign_id: int) -> HttpResponse:
    campaign = get_campaign(request.user, campaign_id)
    page = page_of(request, queries.people(campaign, figures(campaign)))
    return render(request, "campaigns/annotators.html", {"campaign": campaign, "page": page})


def payments(request: Request, campaign_id: int) -> StreamingHttpResponse:
    campaign = get_campaign(request.user, campaign_id)
    rows = queries.payment_rows(queries.people(campaign, figures(campaign)))
    # With a byte-order mark, or Excel misreads accented names.
    return download(f"annotators-{campaign.pk}.csv", [as_csv(rows).encode("utf-8-sig")])


def annotator_detail(request: Request, campaign_id: int, annotator_id: int) -> HttpResponse:
    campaign = get_campaign(request.user, campaign_id)
    annotator = get_object_or_404(campaign.annotators.all(), pk=annotator_id)
    action, link = request.POST.get("action"), None
    if action in {"exclude", "include"}:
        people.set_excluded(annotator, action == "exclude")
        return redirect(annotator)
    if action == "link" and not campaign.imported:
        link = reverse("come-back", args=[people.renew_link(annotator)])
    answers = annotator.answers.select_related("task").annotate(heading=heading("task__document__"))
    context = {
        "campaign": campaign,
        "annotator": annotator,
        "people": [
            p for p in queries.people(campaign, figures(campaign)) if p.annotator == annotator
        ],
        "link": link,
        "page": page_of(request, answers.order_by("-pk"), annotator.begun),
    }
    return render(request, "campaigns/annotator.html", context)


def erase(request: Request, campaign_id: int, annotator_id: int) -> HttpResponse:
    campaign = get_campaign(request.user, campaign_id)
    annotator = get_object_or_404(campaign.annotators.all(), pk=annotator_id)
    if request.method != "POST":
        return render(
            request, "campaigns/erase.html", {"campaign": campaign, "annotator": annotator}
        )
    people.erase(annotator)
    messages.success(request, "Erased the person and all their answers.")
    return redirect("annotators", campaign.pk)

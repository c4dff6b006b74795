from typing import Any

from django.contrib import messages
from django.forms import model_to_dict
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from annotation.campaigns import queries
from annotation.campaigns.access import get_campaign
from annotation.campaigns.forms import CampaignForm
from annotation.campaigns.markup import rendered
from annotation.campaigns.models import Campaign
from annotation.campaigns.results import figures
from annotation.campaigns.services import campaigns, people
from annotation.corpora.access import get_corpus
from annotation.http import Request, errors_as_messages, errors_on, number_in, posted
from extraction.evaluation.agreement import reading

SHOWN = 10


def campaign_list(request: Request, corpus_id: int) -> HttpResponse:
    corpus = get_corpus(request.user, corpus_id)
    return render(
        request,
        "campaigns/list.html",
        {"corpus": corpus, "campaigns": queries.campaigns_of(corpus)},
    )


def new_campaign(request: Request, corpus_id: int) -> HttpResponse:
    corpus = get_corpus(request.user, corpus_id)
    initial: dict[str, Any] = {"name": corpus.name, "guidelines": campaigns.DEFAULT_GUIDELINES}
    initial["suggestions"] = number_in(request.GET, "suggestions") or None
    campaign = Campaign(corpus=corpus)
    if pilot := corpus.campaigns.filter(pk=number_in(request.GET, "like"), imported=False).first():
        initial = model_to_dict(pilot, exclude=["name", "sample_size"]) | _guidelines(pilot)
    if (
        judged := pilot.judged
        if pilot
        else corpus.comparisons.filter(pk=number_in(request.GET, "judge")).first()
    ):
        campaign = Campaign(corpus=corpus, judged=judged)
        initial |= {} if pilot else {"guidelines": campaigns.JUDGING_GUIDELINES, "sample_size": 50}
    form = CampaignForm(*posted(request), instance=campaign, initial=initial)
    if form.is_valid():
        with errors_on(form):
            campaign = campaigns.create(form.instance, form.cleaned_data["guidelines"])
            people.invite(campaign)
            messages.success(
                request, "The campaign is open. Send the invite link to your annotators."
            )
            return redirect("invites", campaign.pk)
    return render(request, "campaigns/new.html", {"corpus": corpus, "form": form})


def dashboard(request: Request, campaign_id: int) -> HttpResponse:
    campaign = get_campaign(request.user, campaign_id)
    coverage, measured = queries.coverage(campaign), figures(campaign)
    people_ = queries.people(campaign, measured)
    people_.sort(
        key=lambda p: (p.annotator.excluded, not p.flags, p.agreement.dice if p.agreement else 2)
    )
    context = {
        "campaign": campaign,
        "coverage": coverage,
        "pace": queries.pace(campaign, coverage["slots"] - coverage["filled"]),
        "agreement": measured.overall,
        "reading": measured.overall and reading(measured.overall),
        "people": people_[: 2 * SHOWN],
        "people_count": len(people_),
        "tasks": queries.task_rows(
            campaign, measured.order[: min(SHOWN, len(measured.by_task))], measured
        ),
    }
    return render(request, "campaigns/dashboard.html" + "#live" * bool(request.htmx), context)


def settings(request: Request, campaign_id: int) -> HttpResponse:
    campaign = get_campaign(request.user, campaign_id)
    if campaign.imported:
        return redirect(campaign)
    # The form writes into its instance, even what is not valid.
    form = CampaignForm(
        *posted(request),
        instance=get_campaign(request.user, campaign_id),
        initial=_guidelines(campaign),
    )
    if form.is_valid():
        with errors_on(form):
            campaigns.update(
                form.instance, form.changed_settings(), form.cleaned_data["guidelines"]
            )
            messages.success(request, "Saved the settings.")
            return redirect(campaign)
    versions = [(own, rendered(own.text)) for own in campaign.guidelines.all()]
    return render(
        request,
        "campaigns/settings.html",
        {"campaign": campaign, "form": form, "versions": versions},
    )


@require_POST
def set_state(request: Request, campaign_id: int) -> HttpResponse:
    campaign = get_campaign(request.user, campaign_id)
    with errors_as_messages(request):
        campaigns.set_state(campaign, request.POST.get("state", ""))
    return redirect(campaign)


def _guidelines(campaign: Campaign) -> dict[str, str]:
    return {"guidelines": campaign.guidelines.get(version=campaign.guidelines_version).text}

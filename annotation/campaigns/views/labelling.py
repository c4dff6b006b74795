"""An annotator's own pages."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import msgspec
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from annotation.campaigns import access, desk
from annotation.campaigns.models import Annotator, Campaign
from annotation.campaigns.services import answers, people, slots
from annotation.corpora.queries import heading
from annotation.http import page_of
from extraction.errors import InputError

UNKNOWN = "This browser does not know you, or this is not your answer. Open your personal link."


def notice(request: HttpRequest, text: str, status: int = 200) -> HttpResponse:
    return render(request, "labelling/notice.html", {"text": text}, status=status)


def for_annotator(
    view: Callable[[HttpRequest, Annotator], HttpResponse],
) -> Callable[..., HttpResponse]:
    @wraps(view)
    def guarded(request: HttpRequest, campaign_id: int) -> HttpResponse:
        annotator = access.current_annotator(request, campaign_id)
        return view(request, annotator) if annotator else notice(request, UNKNOWN, 404)

    return login_not_required(never_cache(guarded))


@for_annotator
def welcome(request: HttpRequest, annotator: Annotator) -> HttpResponse:
    context = _about(request, annotator) | {"guidelines": desk.guidelines(annotator.campaign)}
    return render(request, "labelling/welcome.html", context)


@for_annotator
def next_document(request: HttpRequest, annotator: Annotator) -> HttpResponse:
    with slots.exclusive(annotator.campaign_id):
        annotator.refresh_from_db()
        answer = slots.claim(annotator)
    campaign = annotator.campaign
    if answer:
        return redirect("answer", campaign.pk, answer.pk)
    waiting = campaign.state == Campaign.State.PAUSED and not annotator.at_cap
    if finished := bool(annotator.done) and not waiting:
        people.finish(annotator)
    context = {"done": annotator.done, "waiting": waiting, "finished": finished}
    return render(request, "labelling/end.html", _about(request, annotator) | context)


@for_annotator
def my_answers(request: HttpRequest, annotator: Annotator) -> HttpResponse:
    own = annotator.answers.annotate(heading=heading("task__document__")).order_by("-pk")
    return render(
        request,
        "labelling/answers.html",
        _about(request, annotator) | {"page": page_of(request, own, annotator.begun)},
    )


@login_not_required
@never_cache
def answer(request: HttpRequest, campaign_id: int, answer_id: int) -> HttpResponse:
    if request.method == "POST":
        return _change(request, campaign_id, answer_id)
    if (own := access.own_answer(request, campaign_id, answer_id)) is None:
        return notice(request, UNKNOWN, 404)
    annotator, campaign = own.annotator, own.annotator.campaign
    data = {
        "assignment": desk.assignment(own),
        "guidelines": desk.guidelines(campaign),
        "onward": reverse("label", args=[campaign_id]),
        "longest": answers.MAX_PHRASE_LENGTH,
    }
    context = {
        "campaign": campaign,
        "annotator": annotator,
        "data": msgspec.json.decode(_encode(data)),
    }
    return render(request, "labelling/desk.html", context)


def _change(request: HttpRequest, campaign_id: int, answer_id: int) -> HttpResponse:
    """A submission is answered with the next document, which saves the page a round trip."""
    try:
        change = msgspec.json.decode(request.body, type=answers.Change)
    except (msgspec.MsgspecError, ValueError, RecursionError) as error:
        return _json({"problem": f"Not saved: {error}."}, 400)
    with slots.exclusive(campaign_id):
        if (own := access.own_answer(request, campaign_id, answer_id)) is None:
            return _json({"problem": UNKNOWN}, 404)
        try:
            refusal = answers.apply(own, change)
        except answers.StaleError as error:
            return _json({"problem": str(error), "theirs": desk.state(own)}, 409)
        except InputError as error:
            return _json({"problem": str(error)}, 400)
        if moves_on := change.action != "save" and not refusal:
            following = slots.claim(own.annotator)
    reply: dict[str, Any] = {"saved": desk.state(own), "problem": refusal}
    if moves_on:
        reply |= {
            "next": following and desk.assignment(following),
            "solution": desk.solution(own),
        }
    if change.guidelines != own.annotator.campaign.guidelines_version:
        reply["guidelines"] = desk.guidelines(own.annotator.campaign)
    return _json(reply, 409 if refusal and change.action != "save" else 200)


def _about(request: HttpRequest, annotator: Annotator) -> dict[str, Any]:
    link = reverse("come-back", args=[access.secret_in(request, annotator.campaign_id)])
    return {
        "campaign": annotator.campaign,
        "annotator": annotator,
        "link": link,
    }


def _encode(data: object) -> bytes:
    return msgspec.json.encode(data, enc_hook=str.__str__)  # Django's safe strings


def _json(data: object, status: int) -> HttpResponse:
    return HttpResponse(_encode(data), content_type="application/json", status=status)

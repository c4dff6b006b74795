from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotation.campaigns.access import get_campaign
from annotation.campaigns.models import Answer
from annotation.corpora.access import get_corpus
from annotation.corpora.models import KEPT_DELETED
from annotation.deleted import services
from annotation.deleted.access import deleted_campaigns, deleted_corpora
from annotation.http import Request, errors_as_messages, number_in


def delete_corpus(request: Request, corpus_id: int) -> HttpResponse:
    corpus = get_corpus(request.user, corpus_id)
    answers = Answer.objects.filter(task__campaign__in=corpus.campaigns.all())
    return _confirm(request, "corpus", corpus, answers)


def delete_campaign(request: Request, campaign_id: int) -> HttpResponse:
    campaign = get_campaign(request.user, campaign_id)
    return _confirm(request, "campaign", campaign, Answer.objects.filter(task__campaign=campaign))


def deleted(request: Request) -> HttpResponse:
    kinds: dict[str, Any] = {
        "corpus": deleted_corpora(request.user),
        "campaign": deleted_campaigns(request.user),
    }
    for kind in kinds.keys() & request.POST.keys():
        item = get_object_or_404(kinds[kind], pk=number_in(request.POST, kind))
        if not request.POST.keys() & {"restore", "sure"}:
            return render(request, "deleted/erase.html", {"kind": kind, "item": item})
        with errors_as_messages(request):
            if "restore" in request.POST:
                services.restore(item)
                messages.success(request, f"Restored “{item}”.")
                return redirect(item)
            services.erase(item, request.user)
            messages.success(request, f"Deleted “{item}” for good.")
        return redirect("deleted")
    items = [(kind, item) for kind, own in kinds.items() for item in own]
    return render(request, "deleted/list.html", {"items": items, "days": KEPT_DELETED.days})


def _confirm(request: Request, kind: str, item: Any, answers: Any) -> HttpResponse:
    if request.method == "POST":
        with errors_as_messages(request):
            services.delete(item)
            messages.success(request, f"Deleted “{item}”.")
        return redirect("deleted")
    submitted = answers.filter(state=Answer.State.SUBMITTED).count()
    context = {kind: item, "answers": submitted, "days": KEPT_DELETED.days}
    return render(request, f"deleted/{kind}.html", context)

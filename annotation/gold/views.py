from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotation.corpora.access import get_corpus
from annotation.gold import queries, services
from annotation.gold.access import get_gold_set
from annotation.gold.difference import Difference
from annotation.gold.forms import CountsRuleForm
from annotation.gold.sheets import preview
from annotation.http import Request, errors_on, number_in, page_of


def gold_list(request: Request, corpus_id: int) -> HttpResponse:
    corpus = get_corpus(request.user, corpus_id)
    return render(
        request, "gold/list.html", {"corpus": corpus, "gold_sets": corpus.gold_sets.all()}
    )


def gold_detail(request: Request, gold_id: int) -> HttpResponse:
    gold = get_gold_set(request.user, gold_id)
    context = {
        "gold": gold,
        "others": gold.corpus.gold_sets.exclude(pk=gold.pk),
        "has_runs": gold.corpus.runs.filter(is_context=False).exists(),
        "page": page_of(
            request, gold.entries.select_related("document").order_by("document_id"), gold.size
        ),
    }
    return render(request, "gold/detail.html", context)


def difference(request: Request, gold_id: int) -> HttpResponse:
    new = get_gold_set(request.user, gold_id)
    old = get_object_or_404(new.corpus.gold_sets.all(), pk=number_in(request.GET, "from"))
    found = Difference(old, new)
    context = {
        "gold": new,
        "old": old,
        "difference": found,
        "page": page_of(request, found.changes),
    }
    return render(request, "gold/difference.html", context)


def revote(request: Request, gold_id: int) -> HttpResponse:
    """Another threshold over the vote counts that a gold set has kept."""
    gold = get_gold_set(request.user, gold_id)
    form = CountsRuleForm(request.POST or {"kind": "levels", "threshold": 2})
    context: dict[str, object] = {"gold": gold, "form": form}
    if form.is_valid():
        sheets, rule = queries.vote_sheets(gold), form.cleaned_data["rule"]
        if "freeze" in request.POST:
            with errors_on(form):
                made = services.revote(gold, rule)
                messages.success(request, f"Froze {made}.")
                return redirect(made)
        context["preview"] = preview(sheets, rule)
    return render(request, "gold/revote.html", context)

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from annotation.corpora import queries, services
from annotation.corpora.access import corpora_for, get_corpus, get_document
from annotation.corpora.highlights import pieces
from annotation.corpora.parts import part_for
from annotation.gold.queries import gold_phrases, latest_gold
from annotation.http import Request, errors_as_messages, number_in, page_of


def corpus_list(request: Request) -> HttpResponse:
    return render(
        request, "corpora/list.html", {"corpora": corpora_for(request.user).order_by("-pk")}
    )


def corpus_detail(request: Request, corpus_id: int) -> HttpResponse:
    corpus = get_corpus(request.user, corpus_id)
    query, split = request.GET.get("q", ""), request.GET.get("split", "")
    documents = queries.search(queries.in_split(corpus, split), query)
    context = {
        "corpus": corpus,
        "query": query,
        "split": split,
        "page": page_of(
            request,
            queries.listed(documents),
            None if query.split() else queries.size_of(corpus, split),
        ),
    }
    if request.htmx.target == "div#documents":
        return render(request, "corpora/detail.html#documents", context)
    context |= {
        "size": corpus.size,
        "splits": queries.split_sizes(corpus),
        "gold": latest_gold(corpus),
    }
    return render(request, "corpora/detail.html", context)


def members(request: Request, corpus_id: int) -> HttpResponse:
    corpus = get_corpus(request.user, corpus_id)
    if request.method != "POST":
        return render(request, "corpora/members.html", {"corpus": corpus})
    with errors_as_messages(request):
        if "remove" in request.POST:
            services.remove_member(corpus, number_in(request.POST, "remove"))
        else:
            services.add_member(corpus, request.POST.get("username", ""))
    return (
        redirect("members", corpus.pk)
        if corpus in corpora_for(request.user)
        else redirect("corpora")
    )


@require_POST
def make_splits(request: Request, corpus_id: int) -> HttpResponse:
    corpus, seed = get_corpus(request.user, corpus_id), number_in(request.POST, "seed")
    with errors_as_messages(request):
        services.make_splits(corpus, seed)
        sizes = ", ".join(f"{size:,} {name}" for name, size in queries.split_sizes(corpus).items())
        messages.success(request, f"Made splits with seed {seed}: {sizes}.")
    back = request.POST.get("next", "")
    return redirect(
        back if back[:1] == "/" and url_has_allowed_host_and_scheme(back, None) else corpus
    )


def document_detail(request: Request, document_id: int) -> HttpResponse:
    document = get_document(request.user, document_id)
    gold_sets = document.corpus.gold_sets.filter(pk__in=document.gold_entries.values("gold_set"))
    shown = gold_sets.filter(pk=number_in(request.GET, "gold")).first() or gold_sets.first()
    part = part_for(document.text, request.GET)
    gold = gold_phrases(shown, document, part.text)
    before, after = queries.neighbours(document.corpus.documents.all(), document)
    context = {
        "document": document,
        "facts": queries.facts(document.meta),
        "gold": gold,
        "gold_set": shown,
        "part": part,
        "pieces": pieces(part.text, [phrase.mark for phrase in gold]),
        "before": before,
        "after": after,
    }
    return render(request, "corpora/document.html", context)

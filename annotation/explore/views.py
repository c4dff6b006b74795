from typing import Any
from urllib.parse import urlencode

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse

from annotation.charts import Chart
from annotation.controls import Controls
from annotation.corpora.access import get_corpus
from annotation.corpora.models import Corpus
from annotation.experiments.queries import finished_runs
from annotation.experiments.services import start_runs
from annotation.explore import passages, services
from annotation.explore.analyses import VIEWS, Asked
from annotation.explore.blocks import Network, Table, counted, rows_of
from annotation.explore.models import MAX_NAME, MAX_TERMS, Merge
from annotation.explore.queries import spellings
from annotation.explore.slices import FILTERS, NARROWING, Explorer, conditions_in
from annotation.http import (
    Request,
    download,
    errors_as_messages,
    errors_on,
    number_in,
    page_of,
)
from extraction.errors import KpwebError
from extraction.exploration.collection import KINDS, STEPS, UNKNOWN
from extraction.exploration.names import proposals
from extraction.methods.registry import DEFAULT_METHOD, configure
from extraction.spreadsheets import as_csv

_TABS = {name: title for name, (title, _) in VIEWS.items()} | {"passages": "Passages"}
_SUGGESTED = 400


class TopicForm(forms.Form):
    name = forms.CharField(max_length=MAX_NAME, help_text="The same name again replaces the topic.")
    terms = forms.CharField(
        max_length=MAX_TERMS,
        widget=forms.Textarea({"rows": 3}),
        help_text="With commas between them; * stands for any letters, and ? for one.",
    )


def explore(request: Request, corpus_id: int, view: str = "overview") -> HttpResponseBase:
    corpus, controls = get_corpus(request.user, corpus_id), Controls(request.GET)
    if view not in _TABS:
        raise Http404
    if request.method == "POST":
        with errors_as_messages(request):
            return redirect(
                start_runs(corpus, "", [configure(DEFAULT_METHOD)], request.user, explore=True)
            )
    ordered = sorted(
        finished_runs(corpus), key=lambda run: (run.split, run.method != DEFAULT_METHOD, -run.pk)
    )
    runs = {str(run.pk): run for run in ordered}
    # A run of one split would leave most documents without phrases, so it has to be asked for.
    if not runs or (ordered[0].split and request.GET.get("run") not in runs):
        return render(request, "explore/start.html", {"corpus": corpus})
    explorer = Explorer(
        corpus,
        runs[controls.pick("run", "Phrases of", {key: run.label for key, run in runs.items()})],
    )
    given, other = conditions_in(request.GET), conditions_in(request.GET, "b_")
    step = controls.pick(
        "step",
        "By",
        STEPS,
        "decade" if view == "person" and len(set(explorer.facts.years // 10)) > 3 else "year",
    )
    context = _frame(explorer, view, given, other) | {"controls": controls}
    try:
        part = explorer.slice(given)
        if view == "passages":
            page = page_of(request, passages.in_order(explorer, part))
            context |= {"page": page, "found": passages.passages(explorer, part, list(page))}
        blocks = (
            [*VIEWS[view][1](Asked(explorer, part, step, other))]
            if view in VIEWS and part.size
            else []
        )
    except KpwebError as error:
        return render(request, "explore/view.html", context | {"problem": str(error)})
    if 0 < (number := number_in(request.GET, "csv")) <= len(blocks) and not isinstance(
        block := blocks[number - 1], Network
    ):
        return download(
            f"{view}-{number}.csv", [as_csv([block.header, *rows_of(block)]).encode("utf-8-sig")]
        )
    kinds = {Table: "table", Chart: "chart", Network: "network"}
    context |= {
        "part": counted(part),
        "undated": counted(
            explorer.slice(
                {n: v for n, v in given.items() if n not in {"since", "until"}}, period=UNKNOWN
            )
        ),
        "uncovered": int((part.chosen & ~explorer.covered).sum()),
        "blocks": [(kinds[type(own)], own) for own in blocks],
    }
    return render(request, "explore/view.html", context)


def _frame(
    explorer: Explorer, view: str, given: dict[str, str], other: dict[str, str]
) -> dict[str, Any]:
    corpus, facets = explorer.corpus, explorer.facts.facets
    choices = {
        kind: [name for name, _ in spellings(corpus, kind).most_common(_SUGGESTED)]
        for kind in ("person", "place")
    }
    choices |= {
        "topic": [own.name for own in corpus.topics.all()],
        "field": [name for name in facets if name not in KINDS],
    }
    choices["value"] = (
        facets[given["field"]].names[:_SUGGESTED] if given.get("field") in facets else []
    )
    lists = dict.fromkeys(("author", "recipient", "person", "partner"), "person") | {
        "destination": "place"
    }
    lacking = {"recipient": "recipients", "place": "place", "destination": "destination"}
    hidden = {name for name, fact in lacking.items() if not facets[fact].names}
    hidden |= {
        name
        for name, own in (("topic", "topic"), ("field", "field"), ("value", "field"))
        if not choices[own]
    }

    def fields(values: dict[str, str], prefix: str) -> list[dict[str, str]]:
        return [
            {
                "name": prefix + name,
                "label": label,
                "value": values.get(name, ""),
                "list": lists.get(name, name),
            }
            for name, label in FILTERS.items()
            if name in values or name not in hidden
        ]

    narrowing = [
        (name, label, given[name], urlencode({n: v for n, v in given.items() if n != name}))
        for name, label in NARROWING.items()
        if name in given
    ]
    return {
        "corpus": corpus,
        "run": explorer.run,
        "view": view,
        "tabs": _TABS,
        "choices": choices,
        "fields": fields(given, ""),
        "other_fields": fields(other, "b_") if view == "compare" else [],
        "narrowing": narrowing,
        "is_filtered": bool(given or other),
        "has_period": "since" in given or "until" in given,
    }


def names(request: Request, corpus_id: int, kind: str) -> HttpResponse:
    corpus = get_corpus(request.user, corpus_id)
    if kind not in Merge.Kind.values:
        raise Http404
    if request.method == "POST":
        with errors_as_messages(request):
            _change_merges(request, corpus, kind)
        return redirect(request.path)
    counts = spellings(corpus, kind)
    context = {
        "corpus": corpus,
        "kind": kind,
        "names": counts.most_common(),
        "proposals": [
            [(name, counts[name]) for name in group] for group in proposals(counts, kind)[:100]
        ],
        "page": page_of(request, corpus.merges.filter(kind=kind)),
    }
    return render(request, "explore/names.html", context)


def _change_merges(request: Request, corpus: Corpus, kind: str) -> None:
    if "undo" in request.POST:
        corpus.merges.filter(pk=number_in(request.POST, "undo")).delete()
    else:
        made = services.merge(
            corpus,
            kind,
            [
                [
                    request.POST.get("into", "").strip(),
                    *map(str.strip, request.POST.getlist("spelling")),
                ]
            ],
        )
        messages.success(
            request,
            f"Merged {', '.join(f'“{own.spelling}”' for own in made)} into “{made[0].into}”.",
        )


def topics(request: Request, corpus_id: int) -> HttpResponse:
    corpus = get_corpus(request.user, corpus_id)
    if "delete" in request.POST:
        corpus.topics.filter(pk=number_in(request.POST, "delete")).delete()
        return redirect(request.path)
    form = TopicForm(request.POST or None, initial=request.GET.dict())
    if form.is_valid():
        with errors_on(form):
            topic = services.save_topic(corpus, **form.cleaned_data)
            return redirect(
                reverse("explore", args=[corpus.pk, "time"], query={"topic": topic.name})
            )
    return render(request, "explore/topics.html", {"corpus": corpus, "form": form})

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render

from annotation.corpora.highlights import pieces
from annotation.experiments import columns
from annotation.experiments.forms.methods import TryForm
from annotation.http import Request, posted
from extraction.evaluation.protocols import DEFAULT_PROTOCOL, PROTOCOLS
from extraction.methods.applying import apply
from extraction.methods.registry import full_label
from extraction.text.analysis import analyse

TOP = 15


def try_text(request: Request) -> HttpResponse:
    """Nothing is stored."""
    form = TryForm(request.user, *posted(request))
    context: dict[str, Any] = {"form": form}
    if form.is_valid():
        analysis, protocol = (
            analyse([form.cleaned_data["text"]], [form.cleaned_data["language"]])[0],
            PROTOCOLS[DEFAULT_PROTOCOL],
        )
        rankings: list[dict[str, Any]] = []
        for method in form.cleaned_data["methods"]:
            ranking = next(apply(method, [analysis], TOP))
            own = columns.entries(ranking.keyphrases, {}, protocol, TOP)
            graph = columns.graph_data(ranking.graph(), {}, protocol)
            rankings.append(
                {
                    "label": full_label(method),
                    "entries": own,
                    "graph": graph,
                    "draws": method.draws and not ranking.refusal,
                    "refusal": ranking.refusal,
                }
            )
        marks = [entry.mark for ranking in rankings for entry in ranking["entries"]]
        marks += columns.node_marks(analysis.text, [ranking["graph"] for ranking in rankings])
        context |= {"rankings": rankings, "pieces": pieces(analysis.text, marks)}
    return render(request, "experiments/try.html", context)

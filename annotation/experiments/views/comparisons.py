from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from annotation.corpora.highlights import pieces
from annotation.corpora.models import Document
from annotation.corpora.queries import in_split, neighbours
from annotation.experiments import columns, queries
from annotation.experiments.access import get_comparison
from annotation.experiments.models import Comparison
from annotation.experiments.report import Report
from annotation.gold.queries import gold_phrases
from annotation.http import Request, page_of
from extraction.errors import KpwebError
from extraction.evaluation.protocols import PROTOCOLS, Protocol
from extraction.text.analysis import analyse

TOPS = ("10", "15", "25", "50", "100")


def comparison_detail(request: Request, comparison_id: int) -> HttpResponse:
    comparison = get_comparison(request.user, comparison_id)
    report = Report(
        comparison, _protocol(request, comparison), request.GET.get("gold") == "present"
    )
    column, sort = report.column(request.GET.get("metric", "")), request.GET.get("sort", "id")
    page = page_of(request, report.documents(column, sort))
    report.add_cells(list(page), column)
    context = {
        "comparison": comparison,
        "report": report,
        "column": column,
        "sort": sort,
        "page": page,
        "protocols": PROTOCOLS,
    }
    return render(request, "experiments/comparison.html", context)


def document_detail(request: Request, comparison_id: int, document_id: int) -> HttpResponse:
    comparison, document = _comparison_and_document(request, comparison_id, document_id)
    protocol, gold = _protocol(request, comparison), gold_phrases(comparison.gold_set, document)
    top = request.GET["top"] if request.GET.get("top") in TOPS else "15"
    rankings: list[dict[str, Any]] = []
    for run in comparison.runs.all():
        keyphrases = queries.keyphrases_of(run, document)
        own = columns.entries(
            keyphrases or [], {g.text: g.variants for g in gold}, protocol, int(top), f"r{run.pk}"
        )
        hits = sum(entry.mark.kind == "hit" for entry in own)
        rankings.append(
            {"run": run, "entries": own, "hits": hits, "ranked": keyphrases is not None}
        )
    marked = next((r for r in rankings if str(r["run"].pk) == request.GET.get("run")), rankings[0])
    # The other runs' phrases are in the text too, unseen until one is pointed at.
    marks = [
        e.mark if r is marked else e.mark._replace(kind="unmarked")
        for r in rankings
        for e in r["entries"]
    ]
    before, after = neighbours(in_split(comparison.corpus, comparison.split), document)
    context = {
        "comparison": comparison,
        "document": document,
        "protocol": protocol,
        "protocols": PROTOCOLS,
        "top": top,
        "tops": TOPS,
        "gold": gold,
        "rankings": rankings,
        "marked": marked["run"],
        "pieces": pieces(document.text, [phrase.mark for phrase in gold] + marks),
        "before": before,
        "after": after,
    }
    return render(request, "experiments/document.html", context)


def graph(request: Request, comparison_id: int, document_id: int, run_id: int) -> HttpResponse:
    comparison, document = _comparison_and_document(request, comparison_id, document_id)
    run, protocol = (
        get_object_or_404(comparison.runs.all(), pk=run_id),
        _protocol(request, comparison),
    )
    context: dict[str, Any] = {
        "comparison": comparison,
        "document": document,
        "run": run,
        "protocol": protocol,
    }
    try:
        drawn = queries.method_of(run).rank(analyse([document.text])[0]).graph()
    except KpwebError as error:
        context["problem"] = str(error)
    else:
        gold = {g.text: g.variants for g in gold_phrases(comparison.gold_set, document)}
        context["graph"] = columns.graph_data(drawn, gold, protocol)
    return render(request, "experiments/graph.html", context)


def _protocol(request: Request, comparison: Comparison) -> Protocol:
    return PROTOCOLS.get(request.GET.get("protocol", ""), PROTOCOLS[comparison.protocol])


def _comparison_and_document(
    request: Request, comparison_id: int, document_id: int
) -> tuple[Comparison, Document]:
    comparison = get_comparison(request.user, comparison_id)
    return comparison, get_object_or_404(comparison.corpus.documents.all(), pk=document_id)

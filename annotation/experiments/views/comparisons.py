"""A comparison's pages. Those that quote no document can be shared."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotation.corpora.queries import in_split, neighbours, split_sizes
from annotation.experiments import figures, rows, services
from annotation.experiments.access import get_comparison, get_shared
from annotation.experiments.causes import Causes
from annotation.experiments.models import Comparison
from annotation.experiments.preparing import Preparation
from annotation.experiments.presets import PRESETS
from annotation.experiments.report import Report
from annotation.experiments.store import NotReadyError, Store
from annotation.experiments.views import waiting
from annotation.experiments.workbench import Workbench
from annotation.http import Request, download, page_of
from extraction.evaluation.export import FORMATS

_DOWNLOADS = {"LaTeX": "tex", "CSV": "csv", "XLSX": "xlsx", "Markdown": "md", "JSON": "json"}
View = Callable[..., HttpResponseBase]


def for_members(view: View) -> View:
    def page(request: Request, comparison_id: int, **more: str) -> HttpResponseBase:
        return _once_scored(view, request, get_comparison(request.user, comparison_id), **more)

    return page


def by_link(view: View) -> View:
    def page(request: Request, secret: str, **more: str) -> HttpResponseBase:
        return _once_scored(view, request, get_shared(secret), **more)

    return login_not_required(never_cache(page))


def _once_scored(
    view: View, request: Request, comparison: Comparison, **more: str
) -> HttpResponseBase:
    """The view, or else the progress of the job that does its scoring."""
    preparation = Preparation(comparison, view.__name__, request.GET)
    if waiting.is_poll(request):
        return waiting.progress(request, preparation)
    # A download must be the file, however long it takes.
    store = Store(comparison.corpus) if view is export else preparation.store()
    try:
        return view(request, Report(comparison, request.GET, store), **more)
    except NotReadyError:
        shared = _is_shared(request)
        job = preparation.start(None if shared else request.user)
        context = {"comparison": comparison, "shared": shared, "job": job}
        return render(request, "reports/waiting.html", context, status=202)


def scores(request: Request, report: Report) -> HttpResponse:
    if _is_shared(request):
        return _render(request, report, "scores")
    sort = request.GET.get("sort", "id")
    page = page_of(request, rows.sorted_documents(report, sort))
    page.object_list = rows.rows_of(report, list(page))
    return _render(request, report, "scores", sort=sort, page=page)


def charts(request: Request, report: Report) -> HttpResponse:
    return _render(
        request, report, "charts", charts=[*figures.charts(report)] if report.columns else []
    )


def misses(request: Request, report: Report) -> HttpResponse:
    if not report.evaluations:
        return _render(request, report, "misses")
    page = page_of(request, (causes := Causes(report)).chosen())
    return _render(
        request, report, "misses", causes=causes, page=page, rows=causes.with_documents(list(page))
    )


def paper(request: Request, report: Report) -> HttpResponse:
    report = Report(
        report.comparison, {}, report.store
    )  # a paper's layout leaves nothing to choose
    if not (preset := PRESETS.get(report.comparison.preset)) or not report.evaluations:
        raise Http404
    return _render(
        request,
        report,
        "paper",
        preset=preset,
        mismatch=preset.mismatch(report),
        **preset.lay_out(report),
    )


def export(request: Request, report: Report, suffix: str) -> HttpResponseBase:
    if suffix not in _DOWNLOADS.values() or not report.columns:
        raise Http404
    write = dict(FORMATS.values())[suffix]
    return download(f"comparison-{report.comparison.pk}.{suffix}", [write(report.export())])


@require_POST
def share(request: Request, comparison_id: int) -> HttpResponse:
    comparison = get_comparison(request.user, comparison_id)
    services.set_shared(comparison, "revoke" not in request.POST)
    return redirect(f"{comparison.get_absolute_url()}?{request.GET.urlencode()}")


def document(request: Request, comparison_id: int, document_id: int) -> HttpResponse:
    comparison = get_comparison(request.user, comparison_id)
    preparation = Preparation(comparison, "document", request.GET, document_id)
    if waiting.is_poll(request):
        return waiting.progress(request, preparation, in_place=True)
    own = get_object_or_404(comparison.corpus.documents.all(), pk=document_id)
    bench = Workbench(comparison, own, request.GET, preparation.store())
    if "why" in request.GET:
        reasons = bench.reasons(request.GET["why"])
        return render(request, "experiments/why.html", {"reasons": reasons, "depth": bench.depth})
    bench.prepare()
    before, after = neighbours(in_split(comparison.corpus, comparison.split), own)
    context = {
        "comparison": comparison,
        "document": own,
        "bench": bench,
        "part": bench.part,
        "job": preparation.start(request.user) if bench.pending else None,
        "before": before,
        "after": after,
    }
    return render(request, "experiments/document.html", context)


def _is_shared(request: Request) -> bool:
    return bool(request.resolver_match and "secret" in request.resolver_match.kwargs)


def _render(request: Request, report: Report, tab: str, **more: Any) -> HttpResponse:
    comparison, shared = report.comparison, _is_shared(request)
    tabs = {"": "Scores", "charts/": "Charts"} | ({} if shared else {"misses/": "Misses"})
    context = {
        "comparison": comparison,
        "report": report,
        "controls": report.controls,
        "shared": shared,
        "link": comparison.secret and reverse("shared", args=[comparison.secret]),
        "tabs": ({"paper/": "Beside the paper"} if comparison.preset else {}) | tabs,
        "downloads": _DOWNLOADS,
        "can_split": not shared and not split_sizes(comparison.corpus),
    }
    context["root"] = context["link"] if shared else comparison.get_absolute_url()
    return render(request, f"reports/{tab}.html", context | more)

"""The pages that bring files in and take them out."""

from typing import Any

from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation.controls import Controls
from annotation.corpora.access import get_corpus
from annotation.corpora.queries import facts
from annotation.http import Request, download, errors_as_messages, errors_on, posted
from annotation.transfer import exporting, importing, uploads
from annotation.transfer.access import uploads_for
from annotation.transfer.forms import AddForm, ExportForm, UploadForm
from extraction.corpus.columns import ROLES
from extraction.corpus.shelf import Options, Report
from extraction.errors import KpwebError

_ORDERS = {"": "not known", "dmy": "day first", "mdy": "month first"}
_NONE = "(none)"


def upload(request: Request, corpus_id: int | None = None) -> HttpResponse:
    corpus = None if corpus_id is None else get_corpus(request.user, corpus_id)
    form = (AddForm if corpus else UploadForm)(*posted(request))
    if form.is_valid():
        with errors_on(form):
            given = form.cleaned_data
            return redirect(
                "preview",
                uploads.receive(given["files"], given.get("name", ""), request.user, corpus).pk,
            )
    return render(request, "transfer/upload.html", {"form": form, "corpus": corpus})


def preview(request: Request, upload_id: int) -> HttpResponse:
    own, controls = (
        get_object_or_404(uploads_for(request.user), pk=upload_id),
        Controls(request.GET),
    )
    chosen = {role: str(request.GET[role]) for role in ROLES if request.GET.get(role)}
    options = Options(
        {role: "" if name == _NONE else name for role, name in chosen.items()},
        controls.pick("dates", "In 01/02/2024", _ORDERS),
    )
    if own.job or request.method == "POST":
        if "discard" not in request.POST or own.job:
            return redirect(uploads.start_import(own, options))
        own.delete()
        return redirect("corpora")
    report = Report()
    context: dict[str, Any] = {"upload": own, "report": report}
    try:
        context["documents"] = [
            (d, facts(d.meta)) for d in importing.preview(uploads.files_of(own), options, report)
        ]
    except KpwebError as error:
        context["problem"] = str(error)
        if not report.header and not chosen:  # so there is nothing to correct
            own.delete()
    for role in ROLES if report.header else ():
        guess = "" if role in chosen else f": {report.columns.get(role, 'none')}"
        controls.pick(
            role,
            role.capitalize(),
            {"": f"guessed{guess}", _NONE: _NONE} | {name: name for name in report.header},
        )
    asks = report.asks_date_order or bool(options.dates)
    context["selects"] = [own for name, own in controls.items() if asks or name != "dates"]
    return render(request, "transfer/preview.html", context)


@require_POST
def sample(request: Request) -> HttpResponse:
    with errors_as_messages(request):
        return redirect(importing.sample_corpus(request.user))
    return redirect("corpora")


def export(request: Request, corpus_id: int) -> HttpResponseBase:
    corpus = get_corpus(request.user, corpus_id)
    form = ExportForm(
        corpus, request.GET if "form" in request.GET else None, initial=request.GET.dict()
    )
    if form.is_valid():
        with errors_on(form):
            return download(*exporting.export(corpus, **form.cleaned_data))
    return render(request, "transfer/export.html", {"corpus": corpus, "form": form})

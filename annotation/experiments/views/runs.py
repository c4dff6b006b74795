from django.contrib import messages
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from annotation.corpora.access import get_corpus
from annotation.corpora.queries import size_of
from annotation.experiments import presets, queries, services
from annotation.experiments.access import get_run
from annotation.experiments.forms.methods import RunForm
from annotation.experiments.forms.runs import CompareForm, RunFileForm
from annotation.experiments.uploads import store_run
from annotation.http import Request, download, errors_as_messages, errors_on, posted
from annotation.transfer.uploads import as_file


def new_run(request: Request, corpus_id: int) -> HttpResponse:
    corpus = get_corpus(request.user, corpus_id)
    form = RunForm(
        request.user, corpus, *posted(request), initial={"gold": request.GET.get("gold")}
    )
    if form.is_valid():
        with errors_on(form):
            given = form.cleaned_data
            return redirect(
                services.start_runs(
                    corpus,
                    given["split"],
                    given["methods"],
                    request.user,
                    given["gold"],
                    language=given["language"],
                )
            )
    return render(request, "experiments/new_run.html", {"corpus": corpus, "form": form})


def run_list(request: Request, corpus_id: int) -> HttpResponse:
    corpus = get_corpus(request.user, corpus_id)
    form = CompareForm(corpus, *posted(request), initial={"gold": request.GET.get("gold")})
    if form.is_valid():
        with errors_on(form):
            given = form.cleaned_data
            return redirect(services.compare(list(given["runs"]), given["gold"], given["protocol"]))
    context = {
        "corpus": corpus,
        "form": form,
        "runs": queries.runs_of(corpus).order_by("-pk"),
        "sweeps": corpus.sweeps.filter(finished=True),
        "presets": presets.PRESETS,
        "comparisons": corpus.comparisons.select_related("gold_set").prefetch_related("runs"),
    }
    return render(request, "experiments/runs.html", context)


def upload_run(request: Request, corpus_id: int) -> HttpResponse:
    corpus, form = get_corpus(request.user, corpus_id), RunFileForm(*posted(request))
    if form.is_valid():
        with errors_on(form):
            file = as_file(form.cleaned_data["file"])
            run = store_run(corpus, file, form.cleaned_data["label"], request.user)
            count, size = run.rankings.count(), size_of(corpus, run.split)
            for line in (
                f"“{run}” ranks {count:,} of {size:,} {run.split} documents.",
                *run.notices,
            ):
                messages.info(request, line)
            return redirect("runs", corpus.pk)
    return render(request, "experiments/upload_run.html", {"corpus": corpus, "form": form})


@require_POST
def start_preset(request: Request, corpus_id: int) -> HttpResponse:
    corpus, name = get_corpus(request.user, corpus_id), request.POST.get("preset", "")
    with errors_as_messages(request):
        return redirect(presets.start(corpus, name, request.user))
    return redirect("runs", corpus.pk)


def run_file(request: Request, run_id: int) -> StreamingHttpResponse:
    run = get_run(request.user, run_id)
    return download(f"{run.method or 'run'}-{run.pk}.jsonl", queries.run_lines(run))

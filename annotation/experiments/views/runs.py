from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render

from annotation.corpora.access import get_corpus
from annotation.experiments import queries, services
from annotation.experiments.access import get_run
from annotation.experiments.forms import CompareForm, RunForm
from annotation.http import Request, download, errors_on, posted


def new_run(request: Request, corpus_id: int) -> HttpResponse:
    corpus = get_corpus(request.user, corpus_id)
    form = RunForm(corpus, *posted(request), initial={"gold": request.GET.get("gold")})
    if form.is_valid():
        with errors_on(form):
            given = form.cleaned_data
            return redirect(
                services.start_runs(
                    corpus, given["split"], given["methods"], request.user, given["gold"]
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
        "runs": corpus.runs.order_by("-job", "pk"),
        "comparisons": corpus.comparisons.select_related("gold_set").prefetch_related("runs"),
    }
    return render(request, "experiments/runs.html", context)


def run_file(request: Request, run_id: int) -> StreamingHttpResponse:
    run = get_run(request.user, run_id)
    return download(f"{run.method}-{run.pk}.jsonl", queries.run_lines(run))

from django.http import HttpResponse
from django.shortcuts import redirect, render

from annotation.controls import Controls
from annotation.corpora.access import get_corpus
from annotation.corpora.queries import split_sizes
from annotation.experiments import services, sweeps
from annotation.experiments.access import get_sweep
from annotation.experiments.forms.methods import SweepForm, own_parameters
from annotation.http import Request, errors_as_messages, errors_on, posted
from extraction.methods.registry import configure, usable_methods


def new_sweep(request: Request, corpus_id: int) -> HttpResponse:
    corpus, controls = get_corpus(request.user, corpus_id), Controls(request.GET)
    method = controls.pick(
        "method", "Method", {m.name: m.title for m in usable_methods() if own_parameters(m)}
    )
    form = SweepForm(corpus, method, *posted(request))
    if form.is_valid():
        with errors_on(form):
            given = form.cleaned_data
            return redirect(
                sweeps.start_sweep(
                    given["gold"],
                    method,
                    given["values"],
                    given["protocol"],
                    given["metric"],
                    request.user,
                )
            )
    context = {
        "corpus": corpus,
        "form": form,
        "controls": controls,
        "can_split": not split_sizes(corpus),
    }
    return render(request, "experiments/new_sweep.html", context)


def sweep_detail(request: Request, sweep_id: int) -> HttpResponse:
    sweep = get_sweep(request.user, sweep_id)
    outcome = sweeps.Outcome(sweep)
    if request.method == "POST":
        with errors_as_messages(request):
            method = configure(sweep.method, outcome.chosen["parameters"])
            return redirect(
                services.start_runs(sweep.corpus, "test", [method], request.user, sweep.gold_set)
            )
    return render(request, "experiments/sweep.html", {"sweep": sweep, "outcome": outcome})

from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render

from annotation.charts import Chart
from annotation.corpora.access import get_corpus
from annotation.experiments import services
from annotation.experiments.access import get_model, models_for
from annotation.experiments.forms.runs import TrainForm
from annotation.experiments.training import start_training
from annotation.http import Request, download, errors_as_messages, posted


def model_list(request: Request, corpus_id: int) -> HttpResponse:
    corpus = get_corpus(request.user, corpus_id)
    form = TrainForm(corpus, *posted(request), initial={"name": corpus.name[:100]})
    if form.is_valid():
        return redirect(start_training(**form.cleaned_data, owner=request.user))
    context = {
        "corpus": corpus,
        "form": form,
        "models": models_for(request.user).filter(corpus=corpus),
    }
    return render(request, "experiments/models.html", context)


def model_detail(request: Request, model_id: int) -> HttpResponse:
    model = get_model(request.user, model_id)
    if request.method == "POST":
        with errors_as_messages(request):
            use = services.suggest_with if "suggest" in request.POST else services.compare_model
            return redirect(use(model, request.user))
    rows = [[size, round(100 * score, 1)] for size, score in model.curve]
    chart = Chart(
        "lines", "Learning curve", ["Documents trained on", "F1@10"], rows, "F1@10, stemmed"
    )
    gain = rows[-1][1] - rows[-2][1] if len(rows) > 1 else None
    return render(request, "experiments/model.html", {"model": model, "chart": chart, "gain": gain})


def model_file(request: Request, model_id: int) -> StreamingHttpResponse:
    model = get_model(request.user, model_id)
    return download(model.file_name, [bytes(model.content)])

from django.urls import include, path

from annotation.experiments.views import comparisons, models, relatedness, runs, sweeps, trial
from annotation.experiments.views.comparisons import by_link, for_members

_SHAREABLE: dict[str, comparisons.View] = {
    "charts/": comparisons.charts,
    "paper/": comparisons.paper,
    "scores.<slug:suffix>": comparisons.export,
}
_COMPARISON = [
    path("", for_members(comparisons.scores), name="comparison"),
    *(path(route, for_members(view)) for route, view in _SHAREABLE.items()),
    path("misses/", for_members(comparisons.misses)),
    path("share/", comparisons.share, name="share"),
    path("documents/<int:document_id>/", comparisons.document, name="compared-document"),
]
_SHARED = [
    path("", by_link(comparisons.scores), name="shared"),
    *(path(route, by_link(view)) for route, view in _SHAREABLE.items()),
]

urlpatterns = [
    path("corpora/<int:corpus_id>/runs/", runs.run_list, name="runs"),
    path("corpora/<int:corpus_id>/runs/new/", runs.new_run, name="new-run"),
    path("corpora/<int:corpus_id>/runs/upload/", runs.upload_run, name="upload-run"),
    path("corpora/<int:corpus_id>/presets/", runs.start_preset, name="start-preset"),
    path("corpora/<int:corpus_id>/sweeps/new/", sweeps.new_sweep, name="new-sweep"),
    path("runs/<int:run_id>.jsonl", runs.run_file, name="download-run"),
    path("corpora/<int:corpus_id>/models/", models.model_list, name="models"),
    path("models/<int:model_id>/", models.model_detail, name="model"),
    path("models/<int:model_id>.model", models.model_file, name="download-model"),
    path("sweeps/<int:sweep_id>/", sweeps.sweep_detail, name="sweep"),
    path("comparisons/<int:comparison_id>/", include(_COMPARISON)),
    path("shared/<slug:secret>/", include(_SHARED)),
    path("try/", trial.try_text, name="try"),
    path("relatedness/", relatedness.relatedness, name="relatedness"),
]

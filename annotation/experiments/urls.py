from django.urls import path

from annotation.experiments.views import comparisons, runs, trial

_DOCUMENT = "comparisons/<int:comparison_id>/documents/<int:document_id>/"

urlpatterns = [
    path("corpora/<int:corpus_id>/runs/", runs.run_list, name="runs"),
    path("corpora/<int:corpus_id>/runs/new/", runs.new_run, name="new-run"),
    path("runs/<int:run_id>.jsonl", runs.run_file, name="download-run"),
    path("comparisons/<int:comparison_id>/", comparisons.comparison_detail, name="comparison"),
    path(_DOCUMENT, comparisons.document_detail, name="compared-document"),
    path(f"{_DOCUMENT}graphs/<int:run_id>/", comparisons.graph, name="graph"),
    path("try/", trial.try_text, name="try"),
]

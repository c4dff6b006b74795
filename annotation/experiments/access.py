from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from annotation.accounts.models import User
from annotation.corpora.access import corpora_for
from annotation.experiments.models import Comparison, Run, Sweep, TrainedModel


def get_run(user: User, run_id: int) -> Run:
    return get_object_or_404(Run, pk=run_id, finished__isnull=False, corpus__in=corpora_for(user))


def get_comparison(user: User, comparison_id: int) -> Comparison:
    comparisons = Comparison.objects.select_related("corpus", "gold_set").prefetch_related("runs")
    return get_object_or_404(comparisons, pk=comparison_id, corpus__in=corpora_for(user))


def get_shared(secret: str) -> Comparison:
    return get_object_or_404(Comparison, secret=secret, corpus__deleted=None)


def get_sweep(user: User, sweep_id: int) -> Sweep:
    return get_object_or_404(Sweep, pk=sweep_id, finished=True, corpus__in=corpora_for(user))


def models_for(user: User) -> QuerySet[TrainedModel]:
    own = TrainedModel.objects.filter(corpus__in=corpora_for(user))
    return own.select_related("corpus", "gold_set").defer("content")


def get_model(user: User, model_id: int) -> TrainedModel:
    return get_object_or_404(models_for(user), pk=model_id)

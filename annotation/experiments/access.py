from django.shortcuts import get_object_or_404

from annotation.accounts.models import User
from annotation.corpora.access import corpora_for
from annotation.experiments.models import Comparison, Run, Sweep


def get_run(user: User, run_id: int) -> Run:
    return get_object_or_404(Run, pk=run_id, finished__isnull=False, corpus__in=corpora_for(user))


def get_comparison(user: User, comparison_id: int) -> Comparison:
    comparisons = Comparison.objects.select_related("corpus", "gold_set").prefetch_related("runs")
    return get_object_or_404(comparisons, pk=comparison_id, corpus__in=corpora_for(user))


def get_shared(secret: str) -> Comparison:
    return get_object_or_404(Comparison, secret=secret)


def get_sweep(user: User, sweep_id: int) -> Sweep:
    return get_object_or_404(Sweep, pk=sweep_id, finished=True, corpus__in=corpora_for(user))

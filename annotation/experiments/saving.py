"""Stores and removes a whole run's rankings in short transactions, so that annotators go on saving."""

from collections.abc import Iterable

from annotation.bulk import delete_in_steps, insert
from annotation.experiments.models import Ranking, Run


def save_rankings(run: Run, rankings: Iterable[tuple[int, bytes, bool]]) -> None:
    """Each is a document's key, its packed phrases, and whether a model has seen it."""
    insert(Ranking, "document packed seen", rankings, run=run)


def delete_runs(runs: Iterable[Run]) -> None:
    for run in runs:
        delete_in_steps(run.stored_rankings.all())
        run.delete()

"""Another tool's run becomes one of ours."""

from django.utils import timezone

from annotation.accounts.models import User
from annotation.corpora.models import Corpus
from annotation.experiments.models import Run
from annotation.experiments.packing import pack_texts
from annotation.experiments.saving import save_rankings
from annotation.experiments.services import start_baselines
from extraction.corpus.files import File
from extraction.corpus.runs import read_run
from extraction.errors import InputError
from extraction.evaluation.metrics import count_of, repeats


def store_run(corpus: Corpus, file: File, label: str, owner: User) -> Run:
    """It is a run of one split if all its documents are in that split."""
    given = read_run(file)
    rows = corpus.documents.values_list("name", "pk", "split")
    known = {name: (key, split) for name, key, split in rows if name in given.rankings}
    if not known:
        ours, theirs = (
            next((f'"{id_}"' for id_ in ids), "none")
            for ids in ([n for n, _, _ in rows], given.rankings)
        )
        raise InputError(
            f"The run shares no id with the corpus (the corpus has {ours}; the run has {theirs})."
        )
    splits, notices = {split for _, split in known.values()}, repeats(given.repeated)
    if unknown := [id_ for id_ in given.rankings if id_ not in known]:
        notices.append(f"Ids of the run that are not in the corpus, ignored: {count_of(unknown)}")
    run = corpus.runs.create(
        split=splits.pop() if len(splits) == 1 else "",
        label=label or file.path.stem,
        parameters=given.made.get("parameters", {}),
        versions=given.made.get("versions", {}),
        notices=notices,
    )
    rankings = (
        (key, pack_texts(given.rankings[name]), name in given.seen)
        for name, (key, _) in known.items()
    )
    save_rankings(run, rankings)
    run.finished = timezone.now()  # until now nobody has seen it
    run.save(update_fields=["finished"])
    start_baselines(corpus, run.split, owner)
    return run

"""Training a model on a gold set, as a job."""

from pathlib import Path
from tempfile import TemporaryDirectory

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from annotation.accounts.models import User
from annotation.experiments.models import Ranking, TrainedModel
from annotation.gold.models import GoldSet
from annotation.gold.queries import labelled
from annotation.jobs import services as jobs
from annotation.jobs.handlers import Handler
from annotation.jobs.models import Chunk, Job
from extraction.errors import InputError
from extraction.methods.base import Keyphrase
from extraction.version import __version__


def start_training(gold: GoldSet, name: str, method: str, encoder: bool, owner: User) -> Job:
    parameters = {
        "gold": gold.pk,
        "name": name,
        "method": method,
        "encoder": "auto" if encoder else "none",
    }
    return jobs.start(TrainingHandler, f"Train “{name}” on {gold}", owner, parameters)


class TrainingHandler(Handler):
    def work(self, chunk: Chunk) -> None:
        from extraction.training import Training, for_training

        if self.job.result:  # stored just before its worker died
            return
        gold, given = self._gold(), self.parameters
        last = gold.corpus.models.filter(name=given["name"]).aggregate(last=Max("version"))["last"]
        trained = TrainedModel(
            corpus=gold.corpus,
            gold_set=gold,
            name=given["name"],
            version=(last or 0) + 1,
            method=given["method"],
        )
        documents = [*labelled(gold, gold.corpus.documents.filter(gold_entries__gold_set=gold))]
        training = Training(
            for_training(documents),
            trained.method,
            str(trained),
            given["encoder"],
            lambda stage, share: self.report(chunk, stage, share),
        )
        model = training.model()
        with TemporaryDirectory() as folder:
            model.save(path := Path(folder, "model"))
            trained.content = path.read_bytes()
        trained.digest, trained.documents, trained.encoder = (
            model.digest,
            model.about.documents,
            model.about.encoder,
        )
        trained.curve, trained.notices = training.curve(), training.notices
        has_test = any(document.split == "test" and document.keyphrases for document in documents)
        rankings = {} if has_test else dict(training.cross_validated())
        with transaction.atomic():
            self.ensure_active()
            self._gold()
            if gold.corpus.models.filter(name=trained.name, version=trained.version).exists():
                raise InputError(
                    f"Another job has just made {trained}. Train again for the next version."
                )
            if rankings:
                self._store_run(trained, rankings)
            trained.save()
            self.set_result(
                url=trained.get_absolute_url(), summary=f"Trained {trained}.", model=trained.pk
            )

    def _store_run(self, trained: TrainedModel, rankings: dict[str, list[Keyphrase]]) -> None:
        trained.cross_validated = run = trained.corpus.runs.create(
            label=f"{trained}, cross-validated",
            parameters={"method": trained.method, "folds": 5},
            versions={"kpweb": __version__},
            finished=timezone.now(),
        )
        keys = dict(trained.corpus.documents.values_list("name", "pk"))
        rows = (
            Ranking(run=run, document_id=keys[id_], keyphrases=own) for id_, own in rankings.items()
        )
        Ranking.objects.bulk_create(rows, batch_size=500)

    def _gold(self) -> GoldSet:
        if gold := GoldSet.objects.filter(pk=self.parameters["gold"]).first():
            return gold
        raise InputError("The corpus was deleted.")

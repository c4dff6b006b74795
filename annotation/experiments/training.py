"""Training a model on a gold set, as a job."""

from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from django.db import transaction
from django.db.models import Max
from django.utils import timezone
from msgspec.structs import replace

from annotation.accounts.models import User
from annotation.corpora.services import lock
from annotation.experiments.models import Run, TrainedModel
from annotation.experiments.packing import pack
from annotation.experiments.saving import save_rankings
from annotation.gold.models import GoldSet
from annotation.gold.queries import labelled
from annotation.jobs import services as jobs
from annotation.jobs.handlers import Handler
from annotation.jobs.models import Chunk, Job
from extraction.corpus.document import Document
from extraction.errors import InputError
from extraction.methods.base import Keyphrase
from extraction.methods.learning.modelfile import Model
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
        documents = [*labelled(gold, gold.corpus.documents.filter(gold_entries__gold_set=gold))]
        training = Training(
            for_training(documents),
            given["method"],
            given["name"],
            given["encoder"],
            lambda stage, share: self.report(chunk, stage, share),
        )
        model = training.model()
        trained = TrainedModel(
            corpus=gold.corpus,
            gold_set=gold,
            name=given["name"],
            method=given["method"],
            documents=model.about.documents,
            encoder=model.about.encoder,
            curve=training.curve(),
            notices=training.notices,
        )
        has_test = any(document.split == "test" and document.keyphrases for document in documents)
        if not has_test:
            trained.cross_validated = self._draft_run(
                trained, documents, training.cross_validated()
            )
        self._store(trained, model)

    def _draft_run(
        self,
        trained: TrainedModel,
        documents: list[Document],
        rankings: Iterable[tuple[str, list[Keyphrase]]],
    ) -> Run | None:
        """Nobody sees it until it is finished, and else it is tidied away."""
        texts = {document.id: document.text for document in documents}
        keys = dict(trained.corpus.documents.values_list("name", "pk"))
        rows = [(keys[id_], pack(phrases, texts[id_]), False) for id_, phrases in rankings]
        if not rows:
            return None
        run = trained.corpus.runs.create(
            parameters={"method": trained.method, "folds": 5}, versions={"kpweb": __version__}
        )
        save_rankings(run, rows)
        return run

    @transaction.atomic
    def _store(self, trained: TrainedModel, model: Model) -> None:
        """It gets its version only now, since another job may have trained the same name."""
        self.ensure_active()
        self.job.refresh_from_db(fields=["result"])
        if self.job.result:  # by a worker that was taken for dead
            return
        lock(trained.corpus)
        earlier = trained.corpus.models.filter(name=trained.name)
        trained.version = earlier.aggregate(last=Max("version", default=0))["last"] + 1
        model = Model(replace(model.about, name=str(trained)), model.arrays)
        with TemporaryDirectory() as folder:
            model.save(path := Path(folder, "model"))
            trained.content, trained.digest = path.read_bytes(), model.digest
        if run := trained.cross_validated:
            run.label, run.finished = f"{trained}, cross-validated", timezone.now()
            run.save()
        trained.save()
        self.set_result(
            url=trained.get_absolute_url(), summary=f"Trained {trained}.", model=trained.pk
        )

    def _gold(self) -> GoldSet:
        if gold := GoldSet.objects.filter(pk=self.parameters["gold"]).first():
            return gold
        raise InputError("The corpus was deleted.")

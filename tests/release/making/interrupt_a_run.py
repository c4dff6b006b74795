"""For the release's `manage shell`: leaves a run as a worker that was killed halfway would."""

from annotation.accounts.models import User
from annotation.corpora.models import Corpus
from annotation.experiments import services as experiments
from annotation.jobs import services as jobs
from extraction.methods.registry import configure

WORKER = "killed"

# Several chunks of the real size would make the stored data a hundred times as large.
experiments.CHUNK_CHARACTERS = 2000
# The release queues a wake-up message only if it knows of a worker.
jobs.beat(WORKER)
corpus = Corpus.objects.earliest("pk")
job = experiments.start_runs(
    corpus,
    "",
    [configure("fast"), configure("phraserank")],
    User.objects.get(username="administrator"),
    corpus.gold_sets.get(name="Imported gold", version=2),
)
for _ in range(2):
    jobs.do(jobs.claim(WORKER))
jobs.claim(WORKER)

assert [run.rankings.count() for run in job.runs.all()] == [8, 8]
assert job.chunks.filter(done=False, worker=WORKER).count() == 1
assert job.chunks.filter(done=False, worker=None).count() >= 2

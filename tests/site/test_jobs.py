import pytest
from django.utils import timezone

from annotation.experiments import services as experiments
from annotation.experiments.models import Ranking, Run
from annotation.jobs import services
from annotation.jobs.models import Job, Worker
from extraction.knowledge.wikipedia.index import index_path
from extraction.methods.registry import configure
from tests.site.helpers import work


@pytest.fixture
def job(corpus, owner, monkeypatch):
    """A run of twelve chunks."""
    monkeypatch.setattr(experiments, "CHUNK_CHARACTERS", 1)
    return experiments.start_runs(corpus, "", [configure("chains")], owner.user)


def test_the_page_shows_progress_and_then_goes_to_the_result(job, owner):
    assert "No worker is running" in (page := owner.get(job.get_absolute_url()).text)
    assert "<p>Waiting." in page
    work(3)
    page = owner.get(job.get_absolute_url()).text
    assert "25%" in page
    assert "No worker is running" not in page
    work()
    response = owner.get(job.get_absolute_url(), headers={"HX-Request": "true"})
    assert response["HX-Redirect"].startswith("/comparisons/")


def test_a_cancelled_run_leaves_nothing(job, owner, outsider):
    work(3)
    assert outsider.post(f"/jobs/{job.pk}/cancel/").status_code == 404
    assert Ranking.objects.filter(run__is_context=False).count() == 3
    owner.post(f"/jobs/{job.pk}/cancel/")
    work()
    assert (Job.objects.get().state, Run.objects.count(), Ranking.objects.count()) == (
        "cancelled",
        0,
        0,
    )


def test_a_dead_workers_chunks_are_done_again_without_duplicates(job):
    work(2)
    dead = Worker.objects.create(name="dead", seen=timezone.now() - 2 * services.SILENCE)
    job.chunks.update(done=False, worker=dead)
    services.beat("test")
    work()
    assert (Job.objects.get().state, Ranking.objects.count()) == ("done", 12 * Run.objects.count())


def test_a_chunk_that_keeps_killing_workers_fails_the_job(job):
    job.chunks.update(attempts=services.MAX_ATTEMPTS)
    work()
    assert "The worker died 3 times" in Job.objects.get().error
    assert not Run.objects.exists()


def test_an_administrator_builds_the_index_from_the_page(administrator, small_dump):
    def build(path):
        response = administrator.post(
            "/resources/", {"action": "build", "dumps": f'"{path}"'}, follow=True
        )
        work()
        return response

    assert "neither a file nor" in build("nowhere.xml").text
    (cut := small_dump.with_name("cut.xml")).write_bytes(small_dump.read_bytes()[:-99])
    build(cut)
    assert "cut short" in Job.objects.get().error
    assert not index_path().exists()
    build(small_dump)
    assert "10 articles, 4 redirects" in administrator.get("/resources/").text

import sqlite3
from contextlib import closing, contextmanager

import psutil
import pytest

from annotation.outages import FULL
from tests.processes import Server, until
from tests.scripts import Crowd, Script


@pytest.fixture(autouse=True)
def _on_sqlite(home, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "")


@contextmanager
def full_disk(server):
    """For the server and its worker, every write to a file fails."""
    top = psutil.Process(server.process.pid)

    def limit(size):
        for process in [top, *top.children(recursive=True)]:
            process.rlimit(psutil.RLIMIT_FSIZE, (size, psutil.RLIM_INFINITY))

    limit(0)
    yield
    limit(psutil.RLIM_INFINITY)


def test_a_full_disk_is_named_and_work_goes_on_afterwards(home):
    with Server() as server:
        script = Script(server.url)
        corpus = script.corpus("Many", 1500)
        with Crowd(script, corpus, 2) as crowd:
            job = script.start_run(corpus)
            until(lambda: script.get(f"jobs/{job}/")["progress"] > 0)
            with full_disk(server):
                until(
                    lambda: crowd.refusals and any("go on by itself" in line for line in server.log)
                )
                assert script.get(f"corpora/{corpus}/")["documents"] == 1500
            crowd.advance()
        assert ({*crowd.refusals}, crowd.missing()) == ({(503, FULL)}, [])
        assert len(script.rankings(corpus, job).splitlines()) == 1500
    with closing(sqlite3.connect(home / "kpweb.sqlite3")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]

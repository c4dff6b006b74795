import fcntl
import signal
import sqlite3
import stat
import subprocess
import zipfile
from contextlib import closing

import pytest

from tests.processes import KPWEB, Server, kpweb, until
from tests.scripts import Crowd, Script
from tests.texts import SAMPLE


@pytest.fixture
def on_sqlite(home, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "")
    assert kpweb("import", SAMPLE, "--corpus", "Sample").returncode == 0
    return home


def test_a_backup_made_while_people_work_brings_everything_back(home, index, tmp_path, monkeypatch):
    backup, resource = tmp_path / "backup.zip", (home / "wikipedia.tables").read_bytes()
    with Server() as server:
        script = Script(server.url)
        job = script.start_run(corpus := script.corpus("Many", 600))
        rankings = script.rankings(corpus, job)
        with Crowd(script, corpus, 2) as crowd:
            crowd.advance()
            before = crowd.acknowledged.copy()
            assert kpweb("backup", backup).returncode == 0
            crowd.advance()
        assert "Stop the server" in kpweb("restore", backup).stderr
        server.kill()

        monkeypatch.setenv("KPWEB_HOME", str(tmp_path / "new"))
        monkeypatch.setenv("DATABASE_URL", "")
        assert "Corpora: 1" in kpweb("restore", backup).stderr
        server.restart()
        assert (crowd.missing(before), crowd.refusals) == ([], {})
        assert crowd.missing()  # what came after it
        assert script.rankings(corpus, job) == rankings
        # Two tables that every submission changes together.
        listed = script.get(f"campaigns/{crowd.campaign}/answers/?state=submitted")["count"]
    with closing(sqlite3.connect(tmp_path / "new/kpweb.sqlite3")) as database:
        assert database.execute(
            "SELECT sum(done) FROM campaigns_annotator WHERE name = ''"
        ).fetchone() == (listed,)
    assert (tmp_path / "new/wikipedia.tables").read_bytes() == resource
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600


def test_a_restore_keeps_what_it_replaces_and_a_bad_one_changes_nothing(on_sqlite, tmp_path):
    kpweb("backup", backup := tmp_path / "backup.zip")
    kpweb("import", SAMPLE, "--corpus", "Later")
    (cut := tmp_path / "cut.zip").write_bytes(backup.read_bytes()[:-999])
    assert "is damaged" in kpweb("restore", cut).stderr
    assert "cannot be written" in kpweb("backup", cut).stderr
    assert "Corpora: 1" in kpweb("restore", backup).stderr
    assert "Corpora: 2" in kpweb("restore", max((on_sqlite / "backups").iterdir())).stderr


def test_restore_refuses_under_a_server_that_has_no_worker(home, tmp_path):
    kpweb("backup", backup := tmp_path / "empty.zip")
    with Server(options=["--jobs=0"]) as server:
        script = Script(server.url)
        script.corpus("Acknowledged", 3)
        refused = kpweb("restore", backup)
        assert (refused.returncode, "Stop the server" in refused.stderr) == (1, True)
        assert script.get("corpora/")["count"] == 1
    assert "Corpora: 0" in kpweb("restore", backup).stderr


def test_nothing_starts_while_a_backup_is_restored(on_sqlite):
    with (on_sqlite / "in-use.lock").open() as restoring:
        fcntl.flock(restoring, fcntl.LOCK_EX)
        assert "is being restored" in kpweb("serve", "--port", 0).stderr


def test_a_killed_backups_scratch_folder_goes_but_a_running_ones_stays(on_sqlite, tmp_path):
    (elsewhere := tmp_path / "elsewhere").mkdir()
    with (on_sqlite / "large.tables").open("wb") as resource:
        resource.truncate(1 << 30)
    with subprocess.Popen([*KPWEB, "backup", elsewhere / "backup.zip"]) as backup:
        until(lambda: [*elsewhere.glob("*/draft")])
        backup.send_signal(signal.SIGSTOP)
        kpweb("export", "Sample")
        left = [*elsewhere.glob("*/draft")]
        backup.kill()
    kpweb("export", "Sample")
    assert (len(left), [*elsewhere.iterdir()], [*on_sqlite.glob("scratch/*")]) == (1, [], [])


def test_start_up_backs_up_before_it_migrates(home):
    kpweb("import", SAMPLE, "--corpus", "Sample")
    for app, state in {"explore": "zero", "jobs": "0001"}.items():
        assert kpweb("manage", "migrate", app, state).returncode == 0
    upgraded = kpweb("export", "Sample")
    first, last = sorted((home / "backups").iterdir())
    assert str(last) in upgraded.stderr
    assert b"explore_topic" not in zipfile.ZipFile(first).read("kpweb.sqlite3")
    assert b'"served"' in zipfile.ZipFile(last).read("kpweb.sqlite3")
    for backup in (first, last):
        assert kpweb("restore", backup).returncode == 0
        assert kpweb("export", "Sample").stdout == upgraded.stdout != ""


def test_data_from_a_newer_version_is_refused(on_sqlite):
    with closing(sqlite3.connect(on_sqlite / "kpweb.sqlite3")) as database, database:
        database.execute(
            "INSERT INTO django_migrations VALUES (999, 'gold', '0099_future', '2040-01-01')"
        )
    refused = kpweb("serve", "--port", 0)
    assert (refused.returncode, "from a newer kpweb" in refused.stderr) == (1, True)

import signal
import stat
import subprocess
import sys
from pathlib import Path
from urllib.request import urlopen

import psutil
import pytest

from tests.processes import is_alive, kpweb, until
from tests.texts import SAMPLE


def test_a_new_installation_is_private_and_asks_for_a_login(server, home):
    assert urlopen(f"{server.url}/healthz").status == 200
    assert "/login/" in urlopen(f"{server.url}/corpora/").url
    assert b"Create the first administrator" in urlopen(server.setup_link).read()
    assert stat.S_IMODE(home.stat().st_mode) == 0o700
    assert stat.S_IMODE((home / "secret-key").stat().st_mode) == 0o600


def test_a_port_in_use_is_named(server):
    result = kpweb("serve", "--port", server.port)
    assert result.returncode == 1
    assert f"Cannot listen on 127.0.0.1 port {server.port}" in result.stderr


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
def test_every_process_ends_with_the_server(server, ending):
    until(lambda: len(server.child("worker").children()) >= 3)
    family = psutil.Process(server.process.pid).children(recursive=True)
    server.process.send_signal(ending)
    assert until(lambda: not any(map(is_alive, family)), seconds=20)


def test_importing_twice_does_not_double_a_corpus(home):
    first, second = (kpweb("import", SAMPLE, "--corpus", "Mine").stderr for _ in range(2))
    assert "Imported 12 documents" in first
    assert "Imported 0 documents" in second


def test_manage_py_finds_no_fault_and_no_missing_migration(home):
    manage = [sys.executable, Path(__file__).parents[2] / "manage.py"]
    assert "no issues" in subprocess.check_output([*manage, "check"], text=True)
    assert "No changes" in subprocess.check_output(
        [*manage, "makemigrations", "--check"], text=True
    )

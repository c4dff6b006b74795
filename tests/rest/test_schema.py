"""The real server against its own schema, and the manual's examples."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import requests

from tests.processes import Server, kpweb
from tests.texts import SAMPLE

MANUAL = (Path(__file__).parents[2] / "docs/rest.md").read_text()


@pytest.fixture
def api(home, monkeypatch, tmp_path):
    """The environment that the manual's examples expect, and a folder with their file."""
    shutil.copy(SAMPLE, tmp_path / "papers.jsonl")
    monkeypatch.chdir(tmp_path)
    with Server() as server:
        yield os.environ | {
            "KPWEB": server.url,
            "TOKEN": kpweb("token", "script").stdout.strip(),
            "NO_PROXY": "127.0.0.1",
        }


def run_examples(api):
    printed = ""
    for language, code in re.findall(r"```(sh|python)\n(.*?)```", MANUAL, re.DOTALL):
        command = ["bash", "-e", "-c", code] if language == "sh" else [sys.executable, "-c", code]
        done = subprocess.run(command, env=api, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        printed += done.stdout
    return printed


def test_the_manuals_examples_run(api):
    printed = run_examples(api)
    assert '"text":"Heat pumps"' in printed
    assert re.search(r"Fast 0\.\d+", printed)
    assert len(Path("corpus.jsonl").read_text().splitlines()) == 12


def test_schemathesis_finds_nothing(api):
    run_examples(api)  # so that there are things to find by id
    for route, body in {
        "campaigns": {"corpus": 1, "name": "Pilot"},
        "invites": {"campaign": 1},
    }.items():
        headers = {"Authorization": f"Bearer {api['TOKEN']}"}
        assert requests.post(f"{api['KPWEB']}/api/v1/{route}/", json=body, headers=headers).ok
    command = [
        sys.executable,
        "-m",
        "schemathesis.cli",
        "--config-file",
        Path(__file__).with_name("schemathesis.toml"),
        "run",
    ]
    done = subprocess.run(
        [*command, f"{api['KPWEB']}/api/v1/schema/"], env=api, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr

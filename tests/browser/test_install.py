"""Installs kpweb into a fresh environment, outside the checkout. It needs a package registry."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.browser.steps import become_administrator, click, open_graph, run_and_compare
from tests.processes import Server

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_kpweb_runs_the_sample_comparison(
    source, home, tmp_path, monkeypatch, new_page
):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    pip, package = [tmp_path / "venv/bin/pip", "--quiet"], f"git+{ROOT.as_uri()}"
    if source == "wheel":
        subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT], check=True)
        (package,) = tmp_path.glob("*.whl")
    subprocess.run([*pip, "install", "--no-compile", package], check=True)

    with Server([tmp_path / "venv/bin/kpweb"], cwd=tmp_path) as server:
        page = new_page()
        become_administrator(page, server)
        click(page, "Open the sample corpus")
        run_and_compare(page)
        click(page, "Heat pumps in cold climates", "link")
        for method in ("PhraseRank (WordNet)", "Lexical chains"):
            open_graph(page, method)
            page.go_back()

"""Promise 1: the commands and options of the release's manual."""

import bz2
import json
import shlex
import sys

import pytest

from tests.release import commands
from tests.release.client import Client
from tests.release.comparing import changes, large_changes
from tests.release.contents import parse
from tests.release.installation import CHECKOUT
from tests.release.research import NOTES
from tests.release.stored import answers


@pytest.mark.parametrize("line", commands.EXACT)
def test_a_command_on_files_prints_what_it_printed(upgraded, line):
    printed = parse(upgraded.kpweb(*shlex.split(line)))
    assert [*changes(answers()["exact commands"][line], printed)] == []


@pytest.mark.parametrize("line", commands.RANKED)
def test_a_command_that_uses_methods_prints_mostly_what_it_printed(upgraded, line):
    printed = parse(upgraded.kpweb(*shlex.split(line)))
    assert [*large_changes(answers()["ranked commands"][line], printed)] == []


def test_extract_reads_standard_input_and_stop_lists(upgraded):
    (upgraded.folder / "words.txt").write_text("cold\n")
    (upgraded.folder / "phrases.txt").write_text("fuel bills\n")
    line = "extract - --stop-words words.txt --stop-phrases phrases.txt --format jsonl"
    printed = upgraded.kpweb(*line.split(), stdin="Heat pumps cut fuel bills in cold climates.")
    phrases = {phrase["text"] for phrase in json.loads(printed)["keyphrases"]}
    assert "Heat pumps" in phrases
    assert not phrases & {"fuel bills", "cold climates"}


def test_extract_takes_its_method_from_a_model_file_of_the_release(upgraded):
    line = "extract letters.csv --column text=Wording --model models/kea.model --format jsonl"
    rankings = parse(upgraded.kpweb(*line.split()))
    assert [ranking["method"] for ranking in rankings] == ["kea", "kea"]


def test_train_writes_a_model_a_curve_and_a_cross_validated_run(upgraded):
    options = "--method kea --encoder none --curve --cross-validate folds.jsonl".split()
    assert b"F1@10" in upgraded.kpweb("train", "notes.jsonl", "--out", "new.model", *options)
    assert (upgraded.folder / "new.model").exists()
    run = parse((upgraded.folder / "folds.jsonl").read_bytes())
    assert {ranking["id"] for ranking in run} == {note["id"] for note in NOTES[:12]}


def test_indexes_are_built_from_a_dump_and_a_word_list(empty):
    dump = (empty.folder / "wiki.xml").read_bytes()
    (empty.folder / "wiki.xml.bz2").write_bytes(bz2.compress(dump))
    empty.kpweb("wikipedia", "build", "wiki.xml.bz2", "--jobs", "1")
    empty.kpweb("bnc", "bnc.txt")
    # The manual tells people to copy these two to their other machines.
    assert {"wikipedia.tables", "bnc.tables"} <= {path.name for path in empty.home.iterdir()}


def test_a_corpus_is_imported_and_then_ranked_by_a_separate_worker(empty):
    token = empty.new_token("script", "--create")
    empty.kpweb("import", "letters.csv", "--corpus", "Letters", *commands.TABLE.split())
    with empty.serving(jobs=0) as url, empty.running("worker", "--jobs", "1"):
        api = Client(url, token)
        (corpus,) = api.results("corpora/")
        job = api.post("runs/", corpus=corpus["id"], methods=[{"method": "first"}])
        (run,) = api.result(job)["runs"]
        assert [ranking["name"] for ranking in api.results(f"runs/{run}/rankings/")] == ["L1", "L2"]


def test_a_password_is_changed_and_a_read_only_token_is_made(upgraded):
    upgraded.kpweb("manage", "changepassword", "researcher", stdin="low tide 1234\n" * 2)
    token = upgraded.new_token("researcher", "--read-only")
    with upgraded.serving(jobs=0) as url:
        landing = Client(url).submit("/login/", username="researcher", password="low tide 1234")
        assert "Field notes" in landing.text
        assert Client(url, token).request("POST", "corpora/", json={"name": "A"}).status_code == 403


def test_manage_py_runs_djangos_commands(empty):
    assert b"no issues" in empty.run(sys.executable, CHECKOUT / "manage.py", "check")

"""The commands that need no database."""

import csv
import json
from unittest.mock import ANY

import pytest

from tests.archives import write_files
from tests.processes import kpweb
from tests.texts import SAMPLE


def test_extract_then_evaluate(home, tmp_path):
    extracted = kpweb("extract", SAMPLE, "--method", "phraserank", "--format", "jsonl", "--top", 15)
    lines = [json.loads(line) for line in extracted.stdout.splitlines()]
    assert [len(line["keyphrases"]) for line in lines] == [15] * 12
    assert (lines[0]["label"], lines[0]["parameters"]["knowledge"]) == (
        "PhraseRank (WordNet)",
        "wordnet",
    )

    write_files(tmp_path, {"ours.jsonl": extracted.stdout})
    ours, gold = json.loads(
        kpweb("evaluate", SAMPLE, tmp_path / "ours.jsonl", SAMPLE, "--format", "json").stdout
    )
    assert (ours["run"], ours["protocol"]) == ("ours", "stemmed")
    assert 0.1 < ours["metrics"]["r_precision"] < gold["metrics"]["r_precision"] == 1
    assert not home.exists()


@pytest.mark.parametrize("form", ["table", "csv", "latex"])
def test_every_table_names_its_protocol(form):
    assert (
        "approximate"
        in kpweb("evaluate", SAMPLE, SAMPLE, "--protocol", "approximate", "--format", form).stdout
    )


def test_a_text_on_standard_input():
    assert kpweb("extract", "-", stdin="Glaciers.").stdout.split() == [
        "stdin",
        "1",
        "Glaciers",
        ANY,
    ]


def test_an_id_stays_text_in_csv(tmp_path):
    write_files(tmp_path, {"=1+1.txt": "Tides."})
    rows = list(csv.reader(kpweb("extract", tmp_path, "--format", "csv").stdout.splitlines()))
    assert rows[1][:3] == ["'=1+1", "1", "Tides"]


@pytest.mark.parametrize("method", ["phraserank", "phraserank-tuned", "chains", "textrank"])
def test_the_order_does_not_depend_on_the_hash_seed(method):
    one, two = (
        kpweb("extract", SAMPLE, "--method", method, "--format", "csv", PYTHONHASHSEED=s)
        for s in "12"
    )
    assert one.stdout == two.stdout != ""


def test_trouble_with_one_document_is_reported_with_status_zero(tmp_path):
    result = kpweb("convert", write_files(tmp_path, {"a.txt": "Tides.", "b.png": b"\x89PNG"}))
    assert (result.returncode, json.loads(result.stdout)) == (0, {"id": "a", "text": "Tides."})
    assert "b.png: not a known format" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["convert", "photo.png"], "No documents found"),
        (["extract", "nowhere.txt", "--format", "csv"], "nowhere.txt does not exist"),
        (["extract", SAMPLE, "--method", "rake"], 'Unknown method "rake"'),
        (["extract", SAMPLE, "--param", "dampng=1"], 'no parameter "dampng"'),
        (["extract", SAMPLE, "--param", "damping"], "KEY=VALUE"),
        (["extract", SAMPLE, "--top", "0"], "--top"),
        (["evaluate", SAMPLE, "run.jsonl"], "shares no id with the gold"),
        (["wikipedia", "build", "cut.xml"], "cut short"),
        (["import", "photo.png", "--corpus", "Photos"], "No documents found"),
    ],
)
def test_bad_input_gets_one_line_and_no_output(
    home, small_dump, tmp_path, monkeypatch, arguments, cause
):
    files = {"photo.png": b"\x89PNG", "run.jsonl": '{"id": "x", "keyphrases": []}'}
    monkeypatch.chdir(write_files(tmp_path, files | {"cut.xml": small_dump.read_bytes()[:-99]}))
    result = kpweb(*arguments)
    assert (bool(result.returncode), result.stdout) == (True, "")
    (line,) = result.stderr.splitlines()
    assert cause in line


def test_a_built_index_is_used(home, small_dump):
    assert "10 articles, 4 redirects" in kpweb("wikipedia", "build", small_dump).stderr
    assert (
        kpweb("extract", "-", "--method", "phraserank", stdin="Loans.").stderr
        == "Method: PhraseRank\n"
    )


def test_answers_become_agreement_and_gold_whose_variants_count(tmp_path):
    answers = [
        {"annotator": name, "keyphrases": [{"text": "oil"}, {"text": name}]} for name in "xy"
    ]
    write_files(
        tmp_path, {"a.jsonl": json.dumps({"id": "1", "text": "Oil", "annotations": answers})}
    )
    assert (
        json.loads(kpweb("agreement", tmp_path / "a.jsonl", "--format", "json").stdout)["dice"]
        == 0.5
    )
    assert "two annotators" in kpweb("agreement", SAMPLE).stderr
    gold = json.loads(
        kpweb("aggregate", tmp_path / "a.jsonl", "--rule", "votes", "--threshold", 2).stdout
    )
    assert (gold["keyphrases"], gold["votes"]) == (["oil"], {"oil": 2, "x": 1, "y": 1})

    run = {"id": "1", "keyphrases": ["crude", "oil"]}
    write_files(
        tmp_path,
        {
            "g.jsonl": json.dumps(gold | {"variants": {"oil": ["crude"]}}),
            "r.jsonl": json.dumps(run),
        },
    )
    [scored] = json.loads(
        kpweb("evaluate", tmp_path / "g.jsonl", tmp_path / "r.jsonl", "--format", "json").stdout
    )
    assert (scored["metrics"]["r_precision"], scored["metrics"]["precision@5"]) == (1, 0.2)

"""Other tools' runs, and other packages' methods."""

import re
from pathlib import Path

import pytest

from extraction.corpus.files import file_at
from extraction.corpus.runs import read_run
from extraction.errors import InputError
from extraction.spreadsheets import as_xlsx
from tests.processes import kpweb

RUN = {"1": ["heat pump", "fan, large"], "b": ["=tide"]}


def read(folder, name, content):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read_run(file_at(folder / name))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "r.jsonl",
            '{"id": 1, "keyphrases": ["heat pump", {"text": "fan, large"}]}\n'
            '{"ID": "b", "keyphrases": ["=tide"]}',
        ),
        ("r.csv", 'id,rank,keyphrase\n1,10,"fan, large"\nb,1,\'=tide\n1,2,heat pump\n'),
        (
            "r.csv",
            "My run, 2024\n\nDoc ID;Phrase;Score\r\n1;heat pump;0,1\r\n;;\r\n1;fan, large;0,9\r\nb;=tide;1",
        ),
        ("r.csv", 'id,keyphrases\n1,"heat pump; fan, large"\nb,=tide'),
        ("r.csv", ",id,Keywords\n0,1,\"['heat pump', 'fan, large']\"\n1,b,['=tide']"),
        ("r.tsv", "id\tkeyphrases\n1\theat pump|fan, large\nb\t=tide".encode("utf-16")),
        (
            "r.xlsx",
            as_xlsx({"s": [["id", "keyphrases"], [1, "heat pump; fan, large"], ["b", "=tide"]]}),
        ),
    ],
    ids=range(7),
)
def test_a_run_reads_the_same_however_it_was_saved(tmp_path, name, content):
    run = read(tmp_path, name, content)
    assert (run.rankings, run.repeated) == (RUN, [])


@pytest.mark.parametrize("content", ["id,keyphrases\n1,a\n1,b", "id,rank,phrase\n1,1,a\n1,1,b"])
def test_of_a_repeated_id_the_first_counts(tmp_path, content):
    run = read(tmp_path, "r.csv", content)
    assert (run.rankings, run.repeated) == ({"1": ["a"]}, ["1"])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("r.jsonl", "{}", "line 1 is not run JSONL"),
        ("r.csv", "a,b\n1,2", 'needs the columns "id"'),
        ("r.csv", "id,rank,phrase\n1,first,a", 'row 2: the rank "first"'),
        ("r.csv", "id,keyphrases\n1,a,b", "row 2 has more cells"),
        ("r.xlsx", "id", "no readable spreadsheet"),
    ],
)
def test_a_wrong_run_is_refused_with_its_place(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, name, content)


def test_the_manuals_package_adds_a_method_and_a_broken_one_does_no_harm(tmp_path):
    manual = (Path(__file__).parents[2] / "docs/development.md").read_text()
    (tmp_path / "longest.py").write_text(re.search(r"```python\n(.*?)```", manual, re.S)[1])
    group, entry = re.search(r'\[project.entry-points."(.*)"\]\n(.*)', manual).groups()
    (info := tmp_path / "longest-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: longest\nVersion: 1\n")
    (info / "entry_points.txt").write_text(
        f"[{group}]\n{entry.replace(chr(34), '')}\nbroken = nowhere:X\n"
    )
    arguments = ("extract", "-", "--method", "longest", "--param", "most_words=2")
    done = kpweb(*arguments, stdin="Tides shape narrow bays.", PYTHONPATH=str(tmp_path))
    assert "1  narrow bays" in done.stdout
    listed = kpweb("methods", PYTHONPATH=str(tmp_path))
    assert "longest:" in listed.stdout
    assert "broken (nowhere:X) cannot be loaded" in listed.stderr

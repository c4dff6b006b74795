"""Annif's files, as people and spreadsheets leave them."""

import pytest

from extraction.corpus.shelf import Report
from tests.documents import read


@pytest.mark.parametrize("row", ["{}\t{}", "{};{}", '"{}","{}"', " {} \t {}"])
def test_annif_files_that_a_spreadsheet_saved(row):
    vocabulary = "Subjects\n" + row.format("<http://x.org/1>", "cafés, small")
    (long,) = read({"a.txt": "Tides.", "a.tsv": vocabulary})
    short = "Exported today\n" + row.format("Bays, tides", "<http://x.org/1>")
    (short,) = read({"v.tsv": vocabulary, "short.tsv": short}, report := Report())
    assert long.keyphrases == short.keyphrases == ["cafés, small"]
    assert short.text == "Bays, tides"
    assert report.skipped == ["short.tsv, line 1: it is not a text with its subjects"]


@pytest.mark.parametrize("row", ["{0}\t{1}\n", "{1}\t{0}\n"])
def test_annif_files_with_headings_and_in_either_order(row):
    tide, bay = "<http://x.org/1>", "<http://x.org/2>"
    (long,) = read({"a.txt": "Tides.", "a.tsv": row.format("tide", tide)})
    assert long.keyphrases == ["tide"]
    rows = [("Our titles", ""), ("text", "subjects"), ("Bay tides", f"{tide} {bay}"), ("Fog", "")]
    files = {
        "short.tsv": "".join(row.format(*own) for own in rows),
        "v.tsv": f"{tide}\ttide\n{bay}\tbay",
    }
    report = Report()
    short = [(own.text, own.keyphrases) for own in read(files, report)]
    assert (short, len(report.skipped)) == ([("Bay tides", ["tide", "bay"]), ("Fog", None)], 2)


def test_a_table_with_links_in_angle_brackets_is_not_annifs():
    (own,) = read({"a.tsv": "title\tlink\ttext\nTides\t<http://x.org/1>\tThe moon pulls."})
    assert (own.text, own.meta) == ("Tides\n\nThe moon pulls.", {"link": "<http://x.org/1>"})

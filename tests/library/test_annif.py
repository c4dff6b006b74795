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


def test_such_a_table_is_not_the_subjects_of_a_text_beside_it():
    files = {"a.tsv": "title\tlink\ttext\nTides\t<http://x.org/1>\tThe moon.", "a.txt": "Fog."}
    assert [(own.text, own.keyphrases) for own in read(files)] == [
        ("Tides\n\nThe moon.", None),
        ("Fog.", None),
    ]


@pytest.mark.parametrize("gap", ["\t", "\n", "\n\n"])
def test_a_quoted_cell_may_hold_a_tab_or_a_line_break(gap):
    vocabulary = f'<http://x.org/1>\t"neap{gap}tide"\n'
    (long,) = read({"a.txt": "Tides.", "a.tsv": vocabulary})
    (short,) = read({"v.tsv": vocabulary, "s.tsv": f'"Bays{gap}""Tides"""\t<http://x.org/1>\n'})
    assert long.keyphrases == short.keyphrases == ["neap tide"]
    assert short.text == f'Bays{gap}"Tides"'


def test_a_stray_quotation_mark_joins_no_rows():
    files = {
        "v.tsv": '<http://x.org/1>\t"tide\n<http://x.org/2>\tbay"\n',
        "s.tsv": '"Title\nA\t<http://x.org/1>\n"B\t\n"C\t<http://x.org/2>\nD"\t<http://x.org/2>\n',
    }
    assert [(own.text, own.keyphrases) for own in read(files)] == [
        ("A", ['"tide']),
        ('"B', None),
        ('"C', ['bay"']),
        ('D"', ['bay"']),
    ]

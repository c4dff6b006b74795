"""Each format as people bring it."""

import io
import json

import docx
import pytest
from fpdf import FPDF

from extraction.corpus import dates
from extraction.corpus.document import Document
from extraction.corpus.shelf import Report
from extraction.errors import InputError
from extraction.spreadsheets import as_xlsx
from tests.archives import zipped
from tests.documents import marked, read


def pdf(text, password=None):
    made = FPDF()
    made.add_page()
    made.set_font("helvetica")
    made.multi_cell(0, text=text)
    if password:
        made.set_encryption(password, password)
    return bytes(made.output())


def word():
    made, out = docx.Document(), io.BytesIO()
    made.add_heading("Tides", 0)
    made.add_table(1, 1).cell(0, 0).text = "The moon pulls the sea."
    made.save(out)
    return out.getvalue()


TEXT = "Tides\n\nThe moon pulls the sea."
ABSTRACT = "The moon pulls the sea. © 2020 The Authors. Published by a society."
PAPERS = {
    "a.csv": f'Title,Abstract,Author Keywords,Index Keywords,Year,Authors\nTides,{ABSTRACT},moon; sea,x,2020,"Lee, A.; Ray, B."',
    "semicolons.csv": f'\ufeffMy export\r\n\r\nTITLE;abstract;Keywords;YEAR;author\r\nTides;{ABSTRACT};moon, sea;2020;"Lee, A.; Ray, B."\r\n;;;;'.encode(),
    "unicode.txt": f"Title\tAbstract\tKeywords\tYear\tAuthors\r\nTides\t{ABSTRACT}\tmoon|sea\t2020\tLee, A.; Ray, B.\r\n".encode(
        "utf-16"
    ),
    "a.xlsx": as_xlsx(
        {
            "Notes": [["Nothing"]],
            "Data": [
                ["Export"],
                ["Title", "Abstract", "Keywords", "Year", "Authors"],
                ["Tides", ABSTRACT, "moon\nsea", 2020, "Lee, A.; Ray, B."],
            ],
        }
    ),
    "a.json": json.dumps(
        {
            "papers": [
                {
                    "title": "Tides",
                    "abstract": ABSTRACT,
                    "keywords": ["moon", "sea"],
                    "year": 2020,
                    "authors": ["Lee, A.", "Ray, B."],
                }
            ]
        },
        indent=1,
    ),
    "a.ris": f"TY  - JOUR\nAU  - Lee, A.\nAU  - Ray, B.\nT1  - Tides\nY1  - 2020///\nN2  - {ABSTRACT.replace('pulls ', 'pulls' + chr(10))}\nKW  - moon\nKW  - sea\nER  -\n",
    "a.bib": f"@Article{{k, Title = {{{{T}}ides}}, abstract = {{{ABSTRACT}}}, author_keywords={{moon;  sea}}, keywords={{x}}, year=2020, author={{Lee, A. and Ray, B.}}}}",
    "tagged.txt": "FN Web of Science\nVR 1.0\nPT J\nAU Lee, A.\n   Ray, B.\nTI Tides\nDE moon;\n   sea\nAB The moon pulls the sea. (C) 2020 A Press.\nPY 2020\nER\n\nEF",
    "tabbed.txt": "PT\tAU\tTI\tDE\tAB\tPY\nJ\tLee, A.; Ray, B.\tTides\tmoon; sea\tThe moon pulls the sea.\t2020\t\n".encode(
        "utf-16"
    ),
}


@pytest.mark.parametrize("name", PAPERS)
def test_a_paper_is_the_same_in_every_export(name):
    (own,) = read({name: PAPERS[name]})
    assert (own.text, own.title, own.keyphrases) == (TEXT, "Tides", ["moon", "sea"])
    assert (own.meta["date"], own.meta["authors"]) == ("2020", ["Lee, A.", "Ray, B."])


@pytest.mark.parametrize("separator", ["\xa0\xa0-\xa0", "  \u2013 ", " - "])
def test_a_ris_tag_may_have_been_through_a_word_processor(separator):
    assert read({"a.ris": PAPERS["a.ris"].replace("N2  - ", f"N2{separator}")})[0].text == TEXT


@pytest.mark.parametrize(
    ("value", "spans"),
    [
        ({"start": "4", "end": "8"}, [(4, 8)]),
        ({"start": 4.0, "end": 8.0}, [(4, 8)]),
        ({"start": "/p[1]", "end": "/p[1]", "startOffset": 4, "endOffset": 8}, []),
    ],
)
def test_no_label_studio_mark_is_lost_for_how_its_place_is_written(value, spans):
    result = [{"value": value | {"text": "moon"}}]
    task = {"data": {"text": "The moon."}, "annotations": [{"result": result}]}
    (label,) = read({"a.json": json.dumps([task])})[0].annotations[0].keyphrases
    assert (label.text, label.spans) == ("moon", spans)


WRITTEN = {
    "a.md": "---\ntitle: Tides\n---\nThe *moon* pulls\n[the sea](http://localhost).\n\n```\ncode\n```",
    "a.docx": word(),
    "a.html": "<html><head><title>Tides</title><script>x</script></head><body><h1>Tides</h1><p>The moon pulls the sea.</p></body></html>",
    "a.pdf": pdf(TEXT),
}


@pytest.mark.parametrize("name", WRITTEN)
def test_a_written_document_gives_its_prose(name):
    assert read({name: WRITTEN[name]})[0].text.split() == TEXT.split()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", pdf(""), "probably scanned"),
        ("a.pdf", pdf("Tides", "secret"), "encrypted"),
        ("a.docx", b"\xd0\xcf\x11\xe0", "encrypted"),
        ("a.docx", b"PK", "damaged"),
        ("a.csv", "n,m\n1,2", "no column holds a text"),
        ("a.csv", 'id,text\n1,"Tides\n2,Seas', "check its quotation marks"),
        ("a.json", '[{"text": "a', "not whole JSON"),
        ("a.ris", "TY  - JOUR\nTI  - Tides", "cut short"),
        ("a.xml", "<rss/>", "not TEI"),
        ("a.jsonl", '{"text": "a", "label": [[0, 9, "x"]]}', "outside the text"),
    ],
    ids=range(10),
)
def test_a_file_that_cannot_be_read_is_named_as_what_it_is(name, content, cause):
    with pytest.raises(InputError, match=cause):
        read({name: content})


def test_no_abstract_is_no_text():
    assert read({"a.csv": "Title,Abstract\nTides,[No abstract available]"})[0].text == "Tides"


def test_columns_are_guessed_and_can_be_corrected():
    table = {"a.csv": "Nr,Wording,Remark,Topics\n7,The moon pulls the sea.,Short,moon"}
    assert (read(table)[0].text, read(table)[0].meta["Nr"]) == ("The moon pulls the sea.", "7")
    assert read(table, columns={"text": "remark", "id": "Nr", "keyphrases": "Topics"}) == [
        Document("7", "Short", keyphrases=["moon"], meta={"Wording": "The moon pulls the sea."})
    ]


def test_a_date_column_is_read_in_the_order_that_it_shows_or_else_asked_about():
    def dated(*values, **options):
        table = "text,date\n" + "".join(f"t{n},{value}\n" for n, value in enumerate(values))
        return [own.meta.get("date") for own in read({"a.csv": table}, report, **options)]

    report = Report()
    assert dated("01/02/1824", "13/02/1824") == ["1824-02-01", "1824-02-13"]
    assert dated("01/02/1824", dates="mdy") == ["1824-01-02"]
    assert report.lines() == []
    assert dated("01/02/1824") == [None]
    assert "whether the day or the month comes first" in report.lines()[0]


@pytest.mark.parametrize(
    ("written", "date"),
    [
        ("March 1825", "1825-03"),
        ("3rd Mar. 1825", "1825-03-03"),
        ("1825-03-00", "1825-03"),
        ("c. 1825", "1825"),
        ("1825-13-01", None),
        ("1/2/25", None),
    ],
)
def test_dates_keep_their_precision(written, date):
    assert dates.parse(written) == date


def test_a_tei_letter_has_its_facts_and_none_of_its_editors_words(tmp_path):
    header = """<teiHeader><fileDesc><titleStmt><title>A to B</title></titleStmt></fileDesc><profileDesc><correspDesc>
      <correspAction type="sent"><persName>A</persName><placeName>Unknown</placeName><date when="1825-01"/></correspAction>
      <correspAction type="received"><persName>B</persName><placeName>Bexar</placeName></correspAction></correspDesc></profileDesc></teiHeader>"""
    body = '<div type="summary"><p>On corn.</p></div><p>The <hi>co</hi>rn<note>sic</note> is\n ri <lb break="no"/>pe.</p><p>Yours</p>'
    letter = f'<TEI xmlns="http://www.tei-c.org/ns/1.0" xml:id="L1">{header}<text><body>{body}</body></text></TEI>'
    meta = {"authors": ["A"], "recipients": ["B"], "destination": "Bexar", "date": "1825-01"}
    assert read({"a.XML": letter}) == [
        Document("L1", "The corn is ripe.\n\nYours", "A to B", meta=meta)
    ]
    (tmp_path / "own.txt").write_text("private")
    with pytest.raises(InputError, match="not well-formed"):
        read(
            {
                "a.xml": f'<!DOCTYPE TEI [<!ENTITY e SYSTEM "{(tmp_path / "own.txt").as_uri()}">]>'
                + letter.replace("Yours", "&e;")
            }
        )


OIL = "📉 Oil prices fall"


@pytest.mark.parametrize(
    "line",
    [
        {"text": OIL, "label": [[3, 13, "x"]]},
        {"text": OIL, "labels": [[2, 12, "x"]]},
        {"data": OIL, "label": [[3, 13, "x"]]},
        {"text": OIL, "entities": [{"start_offset": 3, "end_offset": 13}]},
        {"text": OIL, "annotations": [{"start_offset": 3, "end_offset": 13, "user": "ann"}]},
        {
            "data": {"body": OIL},
            "annotations": [
                {
                    "completed_by": {"email": "ann"},
                    "result": [{"value": {"start": 3, "end": 13, "text": "Oil prices"}}],
                },
                {"completed_by": 2, "was_cancelled": True, "result": []},
            ],
        },
        {
            "data": {"text": OIL},
            "completions": [
                {"completed_by": "ann", "result": [{"value": {"start": 2, "end": 12}}]}
            ],
        },
        {
            "text": OIL,
            "annotator": "ann",
            "annotation_id": 1,
            "label": [{"start": 2, "end": 12, "text": "Oil prices"}],
        },
    ],
)
def test_other_tools_spans_count_code_points_here(line):
    assert marked(read({"ann.jsonl": json.dumps(line)})[0]) == {"ann": [("Oil prices", (2, 12))]}


def test_doccanos_files_merge_and_an_unopened_document_is_no_answer():
    files = {
        f"{name}.jsonl": json.dumps({"id": 1, "text": "Oil", "label": own})
        for name, own in {"a": [], "b": [[0, 3, "x"]], "c": [[0, 1, "x"]]}.items()
    }
    (own,) = read({"all.zip": zipped(files)})
    assert [*marked(own)] == ["b", "c"]


def test_brat_keeps_line_ends_and_broken_spans():
    (own,) = read(
        {
            "b.zip": zipped(
                {
                    "ann/a.txt": b"Oil\r\nand gas prices",
                    "ann/a.ann": "T1\tX 0 3;13 19\tOil prices\nT2\tX 9 12\tgas\nR1\tY Arg1:T1 Arg2:T2",
                }
            )
        }
    )
    assert marked(own) == {"ann": [("gas", (9, 12)), ("Oil prices", (0, 3), (13, 19))]}


@pytest.mark.parametrize(
    "files",
    [
        {
            "test.jsonl": json.dumps(
                {
                    "id": 1,
                    "document": ["Tides", "-LRB-", "sea", "-RRB-", "."],
                    "doc_bio_tags": [],
                    "extractive_keyphrases": ["tides"],
                    "abstractive_keyphrases": ["moon"],
                }
            )
        },
        {
            "test.jsonl": json.dumps(
                {
                    "id": "1",
                    "title": "Tides (sea).",
                    "abstract": "",
                    "keyphrases": ["tides", "moon"],
                    "prmu": ["P", "U"],
                }
            )
        },
        {"a.txt": "Tides (sea).", "a.tsv": "<http://x/1>\ttides\n<http://x/2>\tmoon"},
        {
            "texts.tsv": "Tides (sea).\t<http://x/1> <http://x/2>\n",
            "subjects.tsv": "<http://x/1>\ttides\n<http://x/2>\tmoon",
        },
    ],
)
def test_benchmarks_layouts(files):
    (own,) = read(files)
    assert (own.text, own.keyphrases) == ("Tides (sea).", ["tides", "moon"])


@pytest.mark.parametrize("name", ["frame.json", "frame.jsonl"])
def test_a_data_frames_empty_cells_are_empty(name):
    rows = [{"id": n, "text": 'It says "x": NaN.', "keywords": float("nan")} for n in range(3000)]
    content = json.dumps(rows) if name == "frame.json" else "\n".join(map(json.dumps, rows))
    documents = read({name: content})
    assert len(documents) == 3000
    assert {(own.text, own.keyphrases) for own in documents} == {('It says "x": NaN.', None)}


def test_no_brat_annotation_is_dropped_in_silence():
    files = {"a.txt": "Heat pumps", "a.ann": "T1 Key\xa00\xa04 Heat\n#1\tAnnotatorNotes T1\tgood\n"}
    assert marked(read(files)[0]) == {"brat": [("Heat", (0, 4))]}
    with pytest.raises(InputError, match="line 3 is no brat annotation"):
        read(files | {"a.ann": files["a.ann"] + "T2\tKey five ten\tpumps"})


def test_stray_bytes_at_the_end_of_a_plain_file_cost_only_their_line():
    rows = "".join(f'{{"id": {n}, "text": "Tides"}}\n' for n in range(1000))
    assert len(read({"a.jsonl": rows + "\0" * 5000}, report := Report())) == 1000
    assert len(report.skipped) == 1

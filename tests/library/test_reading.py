import gzip
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction import Document
from extraction.corpus import files, jsonl
from extraction.corpus.reading import read_documents
from extraction.corpus.shelf import Report
from extraction.errors import InputError
from tests.archives import tarred, write_files, zipped


@pytest.fixture
def read(tmp_path):
    def read(contents, split=None):
        read.report = Report()
        return list(read_documents([write_files(tmp_path / "in", contents)], read.report, split))

    return read


def test_inspec_in_nested_archives(read):
    inner = {
        "7.abstr": "Tides in a\r\n\tnarrow bay\r\nThe water rises\r\n\ttwice a day\r\n",
        "7.uncontr": "tides; narrow\r\n\tbay\r\n",
        "7.contr": "oceanography\r\n",
    }
    assert read(
        {"a.tar.gz": tarred({"a/Training.zip": zipped(inner), "a/README.txt": "About."})}
    ) == [
        Document(
            "7",
            "Tides in a narrow bay\n\nThe water rises twice a day",
            "Tides in a narrow bay",
            "train",
            ["tides", "narrow bay"],
            meta={"controlled_terms": ["oceanography"]},
        )
    ]
    assert read.report.lines() == []


def test_kpcrowd_keeps_votes_and_merges_spellings_by_maximum(read):
    (story,) = read(
        {
            "test/sport-1.txt": "Cup final\nThe goals came late.",
            "test/sport-1-justTitle.txt": "Cup final",
            "test/sport-1.key": "goals\nCup final\n",
            "test/sport-1-CrowdCountskey": "goals 9\nCup final 7\ngoal 2\n 4\n",
        }
    )
    assert (story.text, story.split) == ("Cup final\n\nThe goals came late.", "test")
    assert (story.keyphrases, story.votes) == (["goals", "Cup final"], {"goals": 9, "Cup final": 7})


def test_docsutf8_with_keys(read):
    documents = read(
        {"docsutf8/a.txt": "One.", "docsutf8/b.txt": "Two.", "keys/a.KEY": "x\r\n\r\ny z\r\n"}
    )
    assert [(d.id, d.keyphrases) for d in documents] == [("a", ["x", "y z"]), ("b", None)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_text_file_is_one_document_in_any_usual_encoding(read, encoding):
    text = "The café’s “crème brûlée” costs €5.\n\nIt is served cold.\n\nNobody complains."
    assert read({"Menu.TXT": f"{text}\n\n".replace("\n", "\r\n").encode(encoding)}) == [
        Document("Menu", text)
    ]


def test_jsonl_as_people_write_it(read):
    lines = '{"ID": 4.0, "Text": "a\\r\\nb", "split": "Dev", "keyphrases": "x; y", "year": 1999}'
    lines += '\n\n{"title": "T"}'
    assert read({"c.jsonl.gz": gzip.compress(lines.encode())}) == [
        Document("4", "a\r\nb", split="validation", keyphrases=["x", "y"], meta={"date": "1999"}),
        Document("c", "T", "T"),
    ]


texts = st.text(st.characters(codec="utf-8", exclude_characters="\0"))


@given(texts, st.none() | st.lists(texts))
def test_jsonl_keeps_any_text_as_given(text, keyphrases):
    document = Document("a", text, keyphrases=keyphrases)
    source = files.named_file("c.jsonl", lambda: io.BytesIO(jsonl.write(document)))
    assert list(read_documents([source], Report())) == [document]


def test_a_duplicate_is_counted_and_a_clash_gets_a_suffix(read):
    documents = read({"1/a.txt": "Same.", "2/a.txt": "Same.", "3/a.txt": "Other."})
    assert [(d.id, d.text) for d in documents] == [("a", "Same."), ("a~2", "Other.")]
    assert read.report.duplicates == 1


def test_broken_files_are_named_and_the_rest_are_read(read):
    contents = {
        "c.jsonl": '{"id": "ok", "text": "Fine."}\n{"text": \n{"text": "a\\u0000"}\n{"text": 3}',
        "cut.zip": zipped({"a.txt": "Lost."})[:30],
        "mac.zip": zipped({"__MACOSX/._b.txt": b"\0\5", "._b.txt": b"\0\5", "b.txt": "Kept."}),
        "photo.png": b"\x89PNG",
    }
    assert [d.id for d in read(contents)] == ["ok", "b"]
    causes = [
        "cut.zip: the archive is damaged",
        "line 2: it is not a JSON",
        "line 3: the text holds a NUL",
    ]
    causes += ["line 4: its text or title is not", "photo.png: not a known format"]
    assert all(cause in line for cause, line in zip(causes, read.report.skipped, strict=True))


@pytest.mark.parametrize(
    "contents", [{"a.png": b"\x89PNG"}, {"a.zip": b"PK"}, {"a.jsonl": "[1]"}, {"a.zip": zipped({})}]
)
def test_what_is_no_corpus_is_refused(read, contents):
    with pytest.raises(InputError, match="No documents found"):
        read(contents)


def test_an_unknown_split_lists_the_known_ones(read):
    contents = {"train/a.txt": "A.", "valid/b.txt": "B."}
    assert [d.id for d in read(contents, "validation")] == ["b"]
    with pytest.raises(InputError, match="Splits in this corpus: train, validation"):
        read(contents, "test")


def test_an_archive_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(files, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks to more than"):
        read({"a.txt.gz": gzip.compress(b"a" * 2000)})

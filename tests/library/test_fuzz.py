"""Damaged input gives a result or a KpwebError, and nothing else. KPWEB_TEST_FUZZ sets the number of tries."""

import io
import os
import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.corpus import dates, jsonl
from extraction.corpus.files import named_file
from extraction.corpus.reading import read_documents
from extraction.corpus.runs import read_run
from extraction.corpus.shelf import Report
from extraction.errors import KpwebError
from extraction.exploration.search import Query, WordIndex
from extraction.knowledge.wikipedia.wikitext import Site, plain_anchor, raw_links

TEXT = "Heat pumps warm cafés.\nThey hum."
# The first file of each is the one that is damaged.
CORPORA = {
    "ours": {"a.jsonl": '{"id": 1, "text": "Heat", "split": "test", "keyphrases": ["a"], "votes": {"a": 2}, "variants": {"a": ["b"]}, "annotations": [{"annotator": "x", "keyphrases": [{"text": "He", "spans": [[0, 2]]}]}], "gold_sets": [{"name": "g", "version": 1, "rule": {}}], "meta": {"date": "1825"}}'},
    "frame": {"a.json": '{"text": {"0": "Heat"}, "date": {"0": "2020-01-02"}, "authors": {"0": ["A"]}}'},
    "labelstudio": {"a.json": '[{"id": 1, "data": {"text": "Heat"}, "annotations": [{"completed_by": {"id": 1}, "result": [{"to_name": "text", "value": {"start": 0, "end": 2, "text": "He"}}]}]}]'},
    "doccano": {"a.jsonl": '{"text": "Heat", "entities": [{"start_offset": 0, "end_offset": 2, "user": 1}], "label": [[0, 1, "k"]]}'},
    "dataset": {"a.jsonl": '{"id": 1, "document": ["Heat", "."], "doc_bio_tags": ["B", "O"], "extractive_keyphrases": ["heat"], "abstractive_keyphrases": []}'},
    "table": {"a.csv": 'id,title,abstract,keywords,date\n1,Heat,"Pumps, too","[\'a\', \'b\']",13/02/2020\n'},
    "ris": {"a.ris": "TY  - JOUR\nTI  - Heat\nAB  - Pumps\nKW  - a\nPY  - 2020\nAU  - A, B\nER  - \n"},
    "wos": {"a.txt": "FN Clarivate\nVR 1.0\nPT J\nAU A, B\nTI Heat\n   pumps\nDE a; b\nPY 2020\nER\n\nEF"},
    "bibtex": {"a.bib": '@article{k, title={Heat \\"{o}}, abstract={Pumps $x$}, author={A and B}, keywords={a; b}, year=2020, month=jan}'},
    "tei": {"a.xml": '<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><title>A</title><correspAction type="sent"><persName>B</persName><date when="1825-01-02"/></correspAction></teiHeader><text><body><p>Heat<lb/>pumps</p></body></text></TEI>'},
    "brat": {"a.ann": "T1\tKey 0 4\tHeat\nT2\tKey 5 10;11 15\tpumps warm\n#1\tNote T1\tx\n", "a.txt": TEXT},
    "annif": {"a.tsv": "<http://x.org/1>\theat\n", "a.txt": TEXT},
    "short": {"a.tsv": "Heat\t<http://x.org/1>\n", "v.tsv": "<http://x.org/1>\theat\n"},
    "keys": {"a.key": "heat pumps\ncafés\n", "a.txt": TEXT},
    "inspec": {"1.abstr": "Heat\n\tpumps\nThey hum.", "1.uncontr": "heat;\n\tpumps"},
}  # fmt: skip
PIECES = [
    *'{}[]",:;\t\n\r\\<>&#@%*-.0\0é😀²',
    "null",
    "true",
    "1e999",
    "-1",
    "9" * 30,
    "9" * 5000,
    "[]",
    "{}",
    '""',
    r"\ud800",
    "[" * 2000,
]
fuzzed = settings(max_examples=int(os.environ.get("KPWEB_TEST_FUZZ", 60)))


@st.composite
def damaged(draw, text):
    """Whole words and values are replaced, so that more of it still parses."""
    parts = (
        re.findall(r'"[^"]*"|\[[^\[\]]*\]|\w+|.', text, re.DOTALL)
        if draw(st.booleans())
        else re.findall(r"\w+|\W", text)
    )
    for _ in range(draw(st.integers(1, 3))):
        parts[draw(st.integers(0, len(parts) - 1))] = draw(st.sampled_from(["", *PIECES, *parts]))
    return "".join(parts)


def file(name, text):
    return named_file(name, lambda: io.BytesIO(text.encode()))


def read(files):
    return [*read_documents([file(*own) for own in files.items()], Report(), answers=True)]


@pytest.mark.parametrize("kind", CORPORA)
def test_each_seed_is_a_document(kind):
    assert len(read(CORPORA[kind])) == 1


@pytest.mark.parametrize("kind", CORPORA)
@fuzzed
@given(data=st.data())
def test_what_is_read_of_a_damaged_corpus_can_be_stored(kind, data):
    name, text = next(iter(CORPORA[kind].items()))
    try:
        documents = read(CORPORA[kind] | {name: data.draw(damaged(text))})
    except KpwebError:
        return
    again = read({"b.jsonl": b"".join(map(jsonl.write, documents)).decode()})
    assert [(own.id, own.text) for own in again] == [(own.id, own.text) for own in documents]


@fuzzed
@given(
    st.tuples(
        st.just("a.jsonl"),
        damaged(
            '{"id": 1, "keyphrases": [{"text": "a", "score": 1, "seen": true}, "b"], "parameters": {"a": 1}, "versions": {"b": "1"}}'
        ),
    )
    | st.tuples(st.just("a.csv"), damaged("id,rank,keyphrase,score\n1,1,a,0.5\n1,2,b,0.4\n"))
)
def test_a_damaged_run_gives_phrases(given):
    with suppress(KpwebError):
        assert all(
            isinstance(phrase, str)
            for own in read_run(file(*given)).rankings.values()
            for phrase in own
        )


@fuzzed
@given(
    st.sampled_from(
        ["1825-01-02", "March 3rd, 1825", "13/02/2020", "2020-01-02T10:00:00+01:00"]
    ).flatmap(damaged)
)
def test_a_damaged_date_is_iso_or_unknown(text):
    assert re.fullmatch(r"(\d{4}(-\d\d){0,2})?", dates.parse(text, "dmy") or "", re.ASCII)


@fuzzed
@given(damaged('heat*, "warm cafés", they hum'))
def test_a_damaged_search_finds_or_does_not(terms):
    with suppress(KpwebError):
        assert len(WordIndex([TEXT]).find(Query(terms), lambda numbers: [TEXT] * len(numbers))) <= 1


@fuzzed
@given(
    damaged(
        "[[a_b#c|''d'']]s <!-- [[e]] --> [[File:f.png|[[g&amp;h%20i&#65;]]]] <nowiki>[[j]]</nowiki>"
    )
)
def test_damaged_wikitext_gives_titles_that_fit_a_row(text):
    for target, anchor in raw_links(text):
        title = Site("wiki", "en", frozenset(), True).article(target) or ""
        assert title.isprintable()
        assert "|" not in title
        assert isinstance(plain_anchor(anchor), str)

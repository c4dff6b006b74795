import json
import re

from hypothesis import given
from hypothesis import strategies as st

from annotation.corpora.highlights import Mark, pieces
from annotation.corpora.models import Corpus, Document
from annotation.transfer.models import Block
from tests.archives import zipped
from tests.site.helpers import upload


def test_an_upload_becomes_a_corpus_with_gold_and_a_report(owner):
    archive = zipped(
        {"docsutf8/a.txt": "Tides rise.", "keys/a.key": "tide\nmoon", "photo.png": b"\x89PNG"}
    )
    page = upload(owner, {"Coast.zip": archive}).text
    assert "Imported 1 document into “Coast”" in page
    assert "photo.png: not a known format" in page
    page = owner.get(Document.objects.get().get_absolute_url()).text
    assert re.search(r'<mark class="gold" data-marks="\w+">Tides</mark>', page)
    assert page.count("not in the text") == 1
    assert not Block.objects.exists()


def test_a_file_that_is_no_corpus_leaves_nothing(owner):
    assert "No documents found" in upload(owner, {"photo.png": b"\x89PNG"}).text
    assert not Corpus.objects.exists()
    assert not Block.objects.exists()


def test_a_name_in_use_never_adds_to_that_corpus(corpus, outsider):
    assert "Choose another name" in upload(outsider, {"a.txt": "Tides."}, name="sample").text
    assert corpus.documents.count() == 12


def test_more_gold_makes_a_new_version_and_keeps_the_old(corpus, owner):
    line = json.dumps({"id": "new", "text": "Tides.", "keyphrases": ["tide"]})
    for _ in range(2):
        upload(owner, {"more.jsonl": line}, f"/corpora/{corpus.pk}/upload/")
    assert [(gold.version, gold.entries.count()) for gold in corpus.gold_sets.all()] == [
        (2, 13),
        (1, 12),
    ]


def test_search_takes_words_as_text_in_any_case(owner):
    upload(owner, {"a.txt": "Größe of 100% wool", "b.txt": "Size of 100 sheep"})

    def found(query):
        page = owner.get(Corpus.objects.get().get_absolute_url(), {"q": query}).context["page"]
        return [row["name"] for row in page]

    assert [found(query) for query in ("GRÖßE", "100%", "of 100", "é(", "b")] == [
        ["a"],
        ["a"],
        ["a", "b"],
        [],
        ["b"],
    ]


def test_the_sample_is_one_click_and_says_that_a_model_made_it(owner, outsider):
    assert owner.post("/corpora/sample/").url == owner.post("/corpora/sample/").url
    assert "model-written, model-labelled" in outsider.post("/corpora/sample/", follow=True).text


def test_overlapping_marks_each_cover_their_own_text():
    @given(st.lists(st.tuples(st.integers(0, 9), st.integers(1, 9)), max_size=5))
    def check(spans):
        text = "📉 Oil prices fall again"
        marks = [
            Mark(f"m{n}", "gold", [(start, start + size)]) for n, (start, size) in enumerate(spans)
        ]
        cut = list(pieces(text, marks))
        assert "".join(piece.text for piece in cut) == text
        for mark in marks:
            assert (
                "".join(p.text for p in cut if mark.id in p.ids.split())
                == text[slice(*mark.spans[0])]
            )

    check()

"""Each export, read back."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.corpus import writing
from extraction.corpus.document import Annotation, Document, Label
from tests.documents import marked, read


def written(form, documents, answers=False):
    return {
        f"out.{writing.FORMATS[form].suffix}": b"".join(
            writing.FORMATS[form].write(documents, answers)
        )
    }


@pytest.mark.parametrize("form", ["jsonl", "csv", "xlsx", "keys"])
def test_gold_reads_back(form):
    documents = [
        Document("a", '=1, "é"\n\nSeas', split="test", keyphrases=["a; b", "-c"]),
        Document("b", "Moons", keyphrases=["x, y"]),
    ]
    assert sorted(
        (d.id, d.text, d.split, d.keyphrases) for d in read(written(form, documents))
    ) == [(d.id, d.text, d.split, d.keyphrases) for d in documents]


@pytest.mark.parametrize("form", ["jsonl", "brat", "labelstudio", "doccano"])
@given(
    words=st.lists(
        st.sampled_from(["oil", "📉", "𝛼x", "é", "gas\r\n", "東京"]), min_size=1, max_size=6
    )
)
def test_spans_read_back(form, words):
    text = " ".join([*words, "prices", "fall"])
    start = text.index("prices")
    document = Document(
        "a",
        text,
        annotations=[
            Annotation(name, [Label("prices", [(start, start + 6)])]) for name in ("a1", "a2")
        ],
    )
    (own,) = read(written(form, [document], True))
    assert (own.id, own.text, marked(own)) == ("a", text, marked(document))


def test_bio_tags_mark_every_occurrence_and_no_nested_phrase():
    (content,) = written(
        "bio", [Document("a", "Heat pumps hum. A pump", keyphrases=["pump", "heat pump"])]
    ).values()
    assert content.decode() == "# id = a\nHeat\tB\npumps\tI\nhum\tO\n.\tO\n\nA\tO\npump\tB\n\n"

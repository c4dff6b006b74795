import io
import json
from itertools import count

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from annotation.campaigns.services.gold import freeze
from annotation.corpora.models import Corpus
from annotation.jobs.models import Job
from annotation.transfer import exporting, importing
from annotation.transfer.models import Upload
from extraction.corpus import jsonl
from extraction.corpus.document import Annotation, Document, Label
from extraction.corpus.files import named_file
from extraction.corpus.writing import FORMATS
from extraction.evaluation.voting import Rule
from tests.site.crowd import Person, campaign_of
from tests.site.helpers import work

NUMBERS = count()


def imported(content, name=None):
    file = named_file("a.jsonl", lambda: io.BytesIO(content))
    return importing.import_documents([file], name or f"Corpus {next(NUMBERS)}", None)


def exported(corpus, **options):
    return b"".join(exporting.export(corpus, **options)[1])


odd = st.text(
    st.characters(exclude_categories=["Cs"], exclude_characters="\0")
    | st.sampled_from("📉\r\n\u2028\ufeff\\\"' "),
    max_size=12,
)


@st.composite
def documents(draw, number):
    text = draw(odd) + "x"
    start = draw(st.integers(0, len(text) - 1))
    labels = [Label(text[start:], [(start, len(text))], draw(st.booleans())), Label(draw(odd))]
    answers = [
        Annotation(name, labels[: draw(st.integers(0, 2))], name == "a2")
        for name in draw(st.sampled_from([[], ["a1"], ["a1", "a2"]]))
    ]
    gold = draw(st.none() | st.lists(odd, max_size=3))
    votes = dict.fromkeys(gold or (), 2)
    meta = draw(st.dictionaries(odd, odd | st.integers(-9, 9) | st.none(), max_size=2))
    return Document(
        f"d{number}{draw(odd)}x",
        text,
        draw(odd),
        draw(st.sampled_from([None, "test"])),
        gold,
        votes,
        {own: [own] for own in votes},
        answers,
        meta,
    )


@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.tuples(documents(1), documents(2)))
def test_odd_unicode_comes_out_as_it_went_in(given):
    content = b"".join(map(jsonl.write, given))
    assert exported(imported(content).corpus) == content


def test_campaigns_and_gold_sets_survive_and_a_second_import_adds_nothing(corpus):
    campaign = campaign_of(
        corpus, sample_size=3, known_gold=corpus.gold_sets.get(), practice_count=1
    )
    for name in ("Ada", "Bo"):
        Person(campaign, name).finish("heat", name.lower() + "s")
    for votes in (2, 1):
        freeze(campaign, Rule("votes", votes), 2)
    content = exported(corpus)
    assert b"Ada" not in content
    assert b'"annotator":"Ada"' in exported(corpus, names=True)
    copy = imported(content, "Copy").corpus
    assert exported(copy) == content
    assert [str(own) for own in copy.gold_sets.all()] == [
        str(own) for own in corpus.gold_sets.all()
    ]
    assert imported(content, "Copy").counts == {
        "documents": 0,
        "duplicates": 12,
        "skipped": 0,
        "gold": 0,
        "answers": 0,
    }


@pytest.mark.parametrize("form", FORMATS)
def test_every_content_downloads_in_every_format(comparison, owner, outsider, form):
    Person(campaign_of(comparison.corpus, sample_size=1)).finish("glacier")
    url = f"/corpora/{comparison.corpus_id}/export/"
    for content in exporting.contents(comparison.corpus):
        assert (
            len(b"".join(owner.get(url, {"form": form, "content": content}).streaming_content))
            > 100
        )
    assert outsider.get(url, {"form": form, "content": "all"}).status_code == 404


def test_the_preview_stores_nothing_and_its_corrections_are_imported(owner, outsider):
    file = SimpleUploadedFile("letters.csv", b"Body,Note,Date\nThe corn is ripe.,Rain,01/02/1824")
    url = owner.post("/corpora/upload/", {"files": file}).url
    assert "day or the month" in owner.get(url).text
    assert (outsider.get(url).status_code, Corpus.objects.count()) == (404, 0)
    for _ in range(2):
        owner.post(f"{url}?text=Note&dates=dmy")
    work()
    assert json.loads(exported(Corpus.objects.get())) == {
        "id": "letters",
        "text": "Rain",
        "meta": {"Body": "The corn is ripe.", "date": "1824-02-01"},
    }
    assert (Job.objects.count(), Upload.objects.count()) == (1, 0)


def test_an_import_that_breaks_off_shows_no_half_gold_and_can_be_repeated():
    content = b"".join(
        jsonl.write(Document(str(n), f"Text {n}", keyphrases=["text"])) for n in range(1200)
    )

    def die(stage):
        if stage.startswith("Stored 1,000"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        importing.import_documents(
            [named_file("a.jsonl", lambda: io.BytesIO(content))], "Big", None, progress=die
        )
    assert not Corpus.objects.get().gold_sets.exists()
    assert exported(imported(content, "Big").corpus) == content

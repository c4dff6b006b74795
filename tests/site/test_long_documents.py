"""A long document opens a part at a time, and what needs its whole text is done once, by a job."""

import json
from datetime import timedelta

import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from annotation.corpora import parts
from annotation.corpora.parts import number_at, part_of
from annotation.experiments import columns, queries
from annotation.experiments.services import start_runs
from annotation.jobs.models import Job, Worker
from annotation.transfer.importing import import_documents
from extraction.methods.registry import configure
from tests.site.helpers import work
from tests.texts import SAMPLE_TEXTS

TEXT = "\n\n".join(SAMPLE_TEXTS) + "\n\nVolcanic glass."


@pytest.fixture
def url(owner, tmp_path):
    gold = ["heat pump", "volcanic glass", "moon landing"]
    (path := tmp_path / "a.jsonl").write_text(json.dumps({"text": TEXT, "keyphrases": gold}))
    corpus = import_documents([path], "A book", owner.user).corpus
    start_runs(corpus, "", [configure("phraserank"), configure("chains")], owner.user)
    work()
    return f"{corpus.comparisons.get().get_absolute_url()}documents/{corpus.documents.get().pk}/"


@pytest.fixture
def make_long(monkeypatch):
    """From then on the text counts as long. It returns the list of the times that it is analysed."""

    def make():
        analysed, analyse = [], queries.analysis_of
        monkeypatch.setattr(parts, "LONG_CHARACTERS", 2000)
        monkeypatch.setattr(parts, "PART_CHARACTERS", 1000)
        monkeypatch.setattr(queries, "analysis_of", lambda *a: analysed.append(a) or analyse(*a))
        Worker.objects.create(name="alive", seen=timezone.now() + timedelta(seconds=9))
        return analysed

    return make


@given(st.sampled_from(["word ", "語", "a" * 300 + " "]), st.integers(0, 170_000), st.data())
def test_the_parts_make_up_the_text(word, size, data):
    text = (word * size)[:size]
    every = [part_of(text, number + 1) for number in range(part_of(text).total)]
    assert "".join(part.text for part in every) == text
    offset = data.draw(st.integers(0, size))
    part = every[number_at(text, offset) - 1]
    assert part.start <= offset <= part.start + len(part.text)


@pytest.mark.parametrize(("asked", "number"), [("x", 1), ("0", 1), ("-3", 1), ("9" * 5000, 10)])
def test_a_part_that_does_not_exist_gives_the_nearest(asked, number):
    assert part_of("word " * 40_000, asked).number == number


def shown(bench):
    """All that does not depend on which part is in view."""
    first = bench.rankings[0].entries[0].mark.id
    return (
        [
            [(entry.phrase, entry.mark.kind) for entry in ranked.entries]
            for ranked in bench.rankings
        ],
        json.loads(json.dumps([graph["graph"] for graph in bench.graphs])),
        [
            (why["reasons"].heading, [*map(tuple, why["reasons"].terms)])
            for why in bench.reasons(first)[:1]
        ],
    )


def test_it_opens_at_once_and_later_shows_what_a_short_one_would(url, owner, make_long):
    expected, analysed = shown(owner.get(url).context["bench"]), make_long()
    for _ in range(2):
        page = owner.get(url)
        assert (page.status_code, "is not drawn yet" in page.text, analysed) == (200, True, [])
        assert page.context["bench"].rankings[0].entries[0].phrase == expected[0][0][0][0]
    assert Job.objects.filter(state="active").count() == 1
    work()
    page = owner.get(url, {"part": 3})
    assert shown(page.context["bench"]) == expected
    assert (len(analysed), "<progress" in page.text, "absent from the text" in page.text) == (
        1,
        False,
        True,
    )


def test_marks_are_on_their_words_in_every_part(url, owner, make_long):
    make_long()
    last = owner.get(url, {"part": 999}).context["bench"]
    assert (
        "".join(piece.text for piece in last.pieces() if "gold" in piece.classes)
        == "Volcanic glass"
    )
    for number in range(1, last.part.total + 1):
        bench = owner.get(url, {"part": number}).context["bench"]
        for phrase, _, mark in bench.marked.entries:
            marked, place = set(), bench.part.start
            for piece in bench.pieces():
                if mark.id in piece.ids and piece.classes:
                    marked.update(range(place, place + len(piece.text)))
                place += len(piece.text)
            in_part = set(range(bench.part.start, place))
            assert marked >= {n for span in phrase.spans for n in range(*span)} & in_part


def test_a_gold_phrase_is_found_in_another_part_or_said_to_be_in_none(url, owner, make_long):
    make_long()
    own_page = f"/documents/{url.split('/')[-2]}/"
    for path in (url, own_page):
        assert "find=volcanic+glass" in owner.get(path).text
        part = owner.get(path, {"find": "volcanic glass"}).context["part"]
        assert (part.number, part.absent) == (part.total, "")
        assert "“moon landing” is in no part" in owner.get(path, {"find": "moon landing"}).text


def test_only_so_many_chains_are_listed(url, owner, monkeypatch):
    every = owner.get(url).context["bench"].graphs[1]["graph"]["data"]["chains"]
    monkeypatch.setattr(columns, "MAX_CHAINS", 2)
    page = owner.get(url)
    listed = page.context["bench"].graphs[1]["graph"]["data"]["chains"]
    assert f"The 2 of {len(every)} chains" in page.text
    assert max(len(chain["nodes"]) for chain in listed) == max(len(c["nodes"]) for c in every)


def test_a_trial_is_ranked_by_the_job_too(url, owner, make_long):
    run = owner.get(url).context["bench"].rankings[0].key
    query = {"vary": run, f"p{run}-damping": "0.3"}
    expected = owner.get(url, query).context["bench"].rankings[1].entries
    analysed = make_long()
    assert ("The trial is not ranked yet" in owner.get(url, query).text, analysed) == (True, [])
    work()
    assert (owner.get(url, query).context["bench"].rankings[1].entries, len(analysed)) == (
        expected,
        1,
    )

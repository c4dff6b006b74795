"""What keeps pages as quick for a large corpus as for a small one."""

import json

from django.db import connection
from django.test.utils import CaptureQueriesContext
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from annotation.campaigns.models import Answer
from annotation.campaigns.services import people
from annotation.corpora.services import make_splits
from annotation.transfer.importing import import_documents
from tests.scripts import records
from tests.site.crowd import Person, campaign_of


def test_pages_ask_the_same_number_of_queries_at_any_size(owner, tmp_path):
    counts = []
    for size in (5, 120):
        (path := tmp_path / "many.jsonl").write_text(records(size))
        corpus = import_documents([path], str(size), owner.user).corpus
        person = Person(campaign := campaign_of(corpus))
        for _ in range(size // 2):
            person.submit("tides")
        root, tasks = corpus.get_absolute_url(), f"{campaign.get_absolute_url()}documents/"
        pages = [
            "/corpora/",
            root,
            f"{root}gold/",
            f"{root}campaigns/",
            tasks,
            f"{tasks}{campaign.tasks.first().pk}/",
        ]
        pages += [
            own.get_absolute_url()
            for own in (corpus.documents.last(), corpus.gold_sets.get(), campaign)
        ]
        with CaptureQueriesContext(connection) as queries:
            assert {owner.get(page).status_code for page in pages} == {200}
            person.get(f"{person.home}answers/")
            assert person.submit("tides")["next"]
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_a_corpus_knows_its_sizes(owner, tmp_path):
    for size in (10, 15):
        (path := tmp_path / "a.jsonl").write_text(
            "\n".join(json.dumps({"id": n, "text": "A"}) for n in range(size))
        )
        corpus = import_documents([path], "Grown", owner.user).corpus
    assert corpus.sizes == {"": 15}
    make_splits(corpus, 1)
    assert corpus.sizes == {
        own: corpus.documents.filter(split=own).count() for own in ("train", "validation", "test")
    }


@settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(
        st.tuples(
            st.integers(0, 2),
            st.sampled_from(["submit", "submit", "skip", "lapse", "exclude", "include"]),
        ),
        min_size=10,
        max_size=25,
    )
)
def test_counts_and_places_follow_the_answers(corpus, steps):
    gold = corpus.gold_sets.get()
    campaign = campaign_of(
        corpus,
        answers_per_document=2,
        known_gold=gold,
        practice_count=1,
        check_count=2,
        check_every=2,
    )
    crowd = [Person(campaign, str(n)) for n in range(3)]
    for number, step in steps:
        if step in {"exclude", "include"}:
            people.set_excluded(crowd[number].record, step == "exclude")
        elif step == "lapse":
            Answer.objects.filter(state="claimed").update(expires="2000-01-01T00:00Z")
        elif crowd[number].take():
            crowd[number].send(step, "tides", reason="why")
    for own in campaign.annotators.all():
        submitted = own.answers.filter(state="submitted")
        assert (own.begun, own.practised, own.done, own.checked) == (
            own.answers.count(),
            own.answers.filter(task__kind="practice", state__in=["submitted", "skipped"]).count(),
            submitted.exclude(task__kind="practice").count(),
            submitted.filter(task__kind="check").count(),
        )
        assert not campaign.tasks.filter(free__gt=0, pk__lt=own.place).exclude(
            answers__annotator=own
        )

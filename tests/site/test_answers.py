import pytest

from annotation.campaigns.models import Answer
from annotation.campaigns.services import campaigns
from tests.site.crowd import Person, campaign_of, counted


@pytest.fixture
def campaign(corpus):
    return campaign_of(corpus)


@pytest.fixture
def person(campaign):
    return Person(campaign)


@pytest.mark.parametrize(
    ("label", "message"),
    [
        ({"text": "Heat", "spans": [[9000, 9004]]}, "outside the text"),
        ({"text": "Heat", "spans": [[-1, 4]]}, "outside the text"),
        ({"text": "Heat", "spans": [[1, 5]]}, "holds other text"),
        ({"text": "x" * 501}, "at most 500"),
        ({"text": "a\0b"}, "NUL"),
        ({"text": 4}, "Expected `str`"),
    ],
)
def test_a_bad_label_is_refused_and_the_draft_stays(person, label, message):
    person.send("save", "draft")
    assert message in person.submit("draft", label)["problem"]
    assert person.take()["keyphrases"] == [{"text": "draft"}]


def test_one_person_gives_one_vote_to_a_key(person):
    saved = person.submit("Heat pumps", "heat-pump", "  ", "news", "new")["saved"]
    assert [label["text"] for label in saved["keyphrases"]] == ["Heat pumps", "news", "new"]


def test_late_and_stale_messages_overwrite_nothing(person):
    person.send("save", "newer", sequence=2)
    assert "theirs" in person.send("save", "older", sequence=1)
    assert "theirs" in person.submit("from another tab", tab="b")
    assert person.take()["keyphrases"] == [{"text": "newer"}]
    assert person.send("save", "seen and changed", tab="b", revision=1)["problem"] is None


def test_a_repeated_submission_counts_once_and_claims_one_document(campaign, person):
    first = person.take()
    following = person.submit("phrase")["next"]
    person.task = first
    assert person.submit("phrase")["next"] == following
    assert (sum(counted(campaign)), Answer.objects.count()) == (1, 2)


def test_an_answer_records_the_guidelines_that_were_in_view(campaign, person):
    person.take()
    campaigns.update(campaign, [], "Mark fewer phrases.")
    assert person.submit("a phrase")["guidelines"]["version"] == 2
    person.submit("a phrase", guidelines=2)
    submitted = Answer.objects.filter(state="submitted").order_by("pk")
    assert [answer.guidelines_version for answer in submitted] == [1, 2]


def test_time_on_task_cannot_exceed_the_time_that_has_passed(person):
    assert person.submit("phrase", seconds=5000)["saved"]["seconds"] < 500


def test_suggestions_are_off_by_default(person):
    assert person.take()["suggestions"] == []
    assert person.submit({"text": "x", "suggested": True})["saved"]["keyphrases"] == [{"text": "x"}]


def test_an_annotator_cannot_reach_the_work_of_another(campaign, person):
    theirs = person.take()
    person.submit("private phrase")
    other = Person(campaign)
    assert "private phrase" not in str(other.take()) + other.get(f"{other.home}answers/").text
    assert other.get(theirs["url"]).status_code == 404
    other.task = theirs
    assert "not your answer" in other.submit("overwritten")["problem"]

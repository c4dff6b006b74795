import json

import pytest

from annotation.campaigns.services import people
from annotation.gold.models import GoldSet
from tests.site.crowd import Person, campaign_of
from tests.site.helpers import upload, work


@pytest.fixture
def campaign(corpus):
    campaign = campaign_of(corpus, sample_size=1)
    Person(campaign, "first").finish("Heat pumps", "winter", "cold")
    Person(campaign, "second").finish("heat pump", "winter", "cold weather")
    Person(campaign, "third").finish("Heat pumps", "fuel")
    return campaign


def freeze(owner, campaign, kind="votes", threshold=2, min_answers=3):
    form = {"kind": kind, "threshold": threshold, "min_answers": min_answers, "freeze": ""}
    return owner.post(f"{campaign.get_absolute_url()}gold/", form, follow=True)


def latest():
    return GoldSet.objects.first().entries.get()


def test_a_frozen_set_keeps_its_votes_and_rule_whatever_happens_later(campaign, owner):
    freeze(owner, campaign)
    people.erase(campaign.annotators.first())
    assert latest().keyphrases == ["Heat pumps", "winter"]
    assert latest().votes == {"Heat pumps": 3, "winter": 2, "cold": 1, "cold weather": 1, "fuel": 1}
    assert latest().gold_set.rule.items() >= {"kind": "votes", "threshold": 2, "answers": 3}.items()
    assert "nothing to freeze" in freeze(owner, campaign).text
    freeze(owner, campaign, min_answers=2)
    assert (latest().gold_set.version, latest().keyphrases) == (2, ["heat pump"])


def test_adjudication_overrides_the_rule_and_can_be_undone(campaign, owner):
    url = f"{campaign.get_absolute_url()}documents/{campaign.tasks.get().pk}/"
    for decision in [
        {"reject": "winter"},
        {"accept": "fuel"},
        {"accept": "energy"},
        {"merge": 1, "ticked": ["cold weather", "cold"]},
    ]:
        assert owner.post(url, decision, follow=True).status_code == 200
    freeze(owner, campaign)
    assert latest().keyphrases == ["Heat pumps", "cold weather", "fuel", "energy"]
    assert (latest().variants, latest().votes["cold weather"]) == ({"cold weather": ["cold"]}, 2)
    for phrase in ("winter", "fuel", "energy", "cold"):
        owner.post(url, {"undo": phrase})
    freeze(owner, campaign)
    assert latest().keyphrases == ["Heat pumps", "winter"]
    new, old = GoldSet.objects.all()[:2]
    page = owner.get(f"{new.get_absolute_url()}difference/?from={old.pk}")
    assert "1 kept, 1 added, 3 removed" in page.text


def test_the_preview_counts_what_freezing_keeps(campaign, owner):
    form = {"kind": "share", "threshold": 50, "min_answers": 3}
    preview = owner.post(f"{campaign.get_absolute_url()}gold/", form).context["preview"]
    kept = {row.rule.threshold: row.phrases for row in preview["yields"]}
    assert (kept[30], kept[50], kept[100]) == (5, 2, 1)
    assert "percentage" in freeze(owner, campaign, "share", 101).text


def test_another_rule_over_kept_votes_makes_the_next_version(campaign, owner):
    freeze(owner, campaign)
    owner.post(
        f"{GoldSet.objects.first().get_absolute_url()}votes/",
        {"kind": "levels", "threshold": 1, "freeze": ""},
    )
    assert latest().keyphrases == ["Heat pumps"]


def test_downloaded_answers_hide_names_and_import_with_the_same_agreement(campaign, owner):
    people.set_excluded(campaign.annotators.last(), True)
    answers = owner.get(
        f"/corpora/{campaign.corpus_id}/export/?form=jsonl&content=answers:{campaign.pk}"
    ).getvalue()
    names = {own["annotator"] for own in json.loads(answers)["annotations"]}
    assert names == {person.pseudonym for person in campaign.annotators.all()}
    upload(owner, {"copy.jsonl": answers})
    copy = owner.user.corpora.get(name="copy").campaigns.get()
    before, after = (
        owner.get(own.get_absolute_url()).context["agreement"] for own in (campaign, copy)
    )
    assert before.dice == after.dice == pytest.approx(2 / 3)


def test_every_page_of_a_campaign_is_for_members_only(campaign, owner, outsider):
    freeze(owner, campaign)
    base, person, gold = (
        campaign.get_absolute_url(),
        campaign.annotators.first(),
        GoldSet.objects.first(),
    )
    urls = [
        base + page
        for page in [
            "",
            *"settings/ delete/ invites/ annotators/ annotators.csv documents/ gold/".split(),
        ]
    ]
    urls += [
        f"{base}documents/{campaign.tasks.get().pk}/",
        person.get_absolute_url(),
        f"{person.get_absolute_url()}erase/",
    ]
    urls += [f"/gold/{gold.pk}{end}" for end in ("/", "/votes/", f"/difference/?from={gold.pk}")]
    urls += [
        f"/corpora/{campaign.corpus_id}/{page}/"
        for page in ("campaigns", "campaigns/new", "gold", "members")
    ]
    annotator = Person(campaign)
    for url in urls:
        assert [client.get(url).status_code for client in (owner, outsider, annotator)] == [
            200,
            404,
            302,
        ], url


def test_a_member_can_be_added_and_the_corpus_deleted_with_all_that_rests_on_it(
    campaign, owner, outsider, comparison
):
    corpus = campaign.corpus
    campaign_of(
        corpus, known_gold=comparison.gold_set, check_count=1, suggestions=comparison.runs.first()
    )
    owner.post(f"{corpus.get_absolute_url()}members/", {"username": "Outsider"})
    outsider.post(f"{corpus.get_absolute_url()}delete/")
    outsider.post("/deleted/", {"corpus": corpus.pk, "sure": ""})
    work()
    assert not GoldSet.objects.exists()

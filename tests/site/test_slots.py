from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from random import Random

import pytest
from django.db import connection
from django.utils import timezone

from annotation.campaigns.models import Answer
from annotation.campaigns.queries import coverage
from annotation.campaigns.services import campaigns, people
from tests.site.crowd import Person, campaign_of, counted


def let_claims_expire():
    Answer.objects.filter(state="claimed").update(expires=timezone.now() - timedelta(seconds=1))


def test_people_who_race_give_each_document_exactly_n_answers(corpus):
    campaign = campaign_of(corpus, answers_per_document=3)
    crowd = [Person(campaign) for _ in range(8)]
    for person in crowd:
        person.take()

    def work(person):
        while person.task:
            person.submit("phrase")
        connection.close()

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, crowd))
    assert counted(campaign) == [3] * 12


def test_an_expired_claim_passes_on_and_its_draft_is_kept(corpus):
    campaign = campaign_of(corpus, answers_per_document=1, sample_size=1)
    away, other = Person(campaign, "away"), Person(campaign, "other")
    away.send("save", "draft")
    assert other.take() is None
    let_claims_expire()
    other.finish("phrase")
    assert "went to others" in away.submit("draft", "more")["problem"]
    assert counted(campaign) == [1]
    assert away.record.answers.get().draft == [{"text": "draft"}, {"text": "more"}]


def test_an_expired_claim_that_nobody_took_can_still_be_submitted(corpus):
    campaign = campaign_of(corpus, answers_per_document=1, sample_size=1)
    (slow := Person(campaign)).take()
    let_claims_expire()
    assert slow.submit("phrase")["problem"] is None
    assert counted(campaign) == [1]


@pytest.mark.parametrize("seed", range(4))
def test_skips_expiry_and_exclusion_in_any_order_end_in_exactly_n(corpus, seed):
    random, campaign = Random(seed), campaign_of(corpus, answers_per_document=2, sample_size=6)
    crowd = [Person(campaign, str(number)) for number in range(6)]
    for _ in range(40):
        person, event = random.choice(crowd), random.random()
        if event < 0.15:
            let_claims_expire()
        elif event < 0.2:
            people.set_excluded(person.record, True)
        elif person.task or person.take():
            person.send(random.choice(["save", "skip", "submit"]), "phrase", reason="unreadable")
        assert max(counted(campaign)) <= 2
    let_claims_expire()
    for _ in range(3):
        Person(campaign).finish("phrase")
    assert counted(campaign) == [2] * 6


def test_exclusion_reopens_slots_and_taking_back_keeps_the_surplus(corpus, owner):
    campaign = campaign_of(corpus, answers_per_document=1, sample_size=2)
    first = Person(campaign, "first").finish("phrase")
    owner.post(first.record.get_absolute_url(), {"action": "exclude"})
    assert counted(campaign) == [0, 0]
    Person(campaign).finish("other")
    owner.post(first.record.get_absolute_url(), {"action": "include"})
    assert counted(campaign) == [2, 2]
    assert (coverage(campaign)["filled"], coverage(campaign)["surplus"]) == (2, 2)
    assert Person(campaign).take() is None


def test_a_cap_holds_even_for_a_document_that_was_skipped(corpus):
    person = Person(campaign := campaign_of(corpus, cap=2))
    skipped = person.take()
    person.send("skip", reason="later")
    person.finish("phrase").task = skipped
    assert "one person may do" in person.submit("phrase")["problem"]
    assert sum(counted(campaign)) == 2


def test_a_seed_draws_the_same_sample(corpus):
    a, b, c = (
        list(campaign_of(corpus, sample_size=4, seed=seed).tasks.values_list("document"))
        for seed in (1, 1, 2)
    )
    assert len(a) == 4
    assert a == b != c


def test_a_pause_lets_the_document_in_hand_be_finished(corpus):
    person = Person(campaign := campaign_of(corpus, completion_code="C0DE"))
    person.take()
    campaigns.set_state(campaign, "paused")
    assert person.submit("phrase")["next"] is None
    person.take()
    assert "paused" in person.page.text
    assert "C0DE" not in person.page.text
    assert sum(counted(campaign)) == 1


def test_practice_comes_first_and_checks_look_like_work(corpus, owner):
    campaign = campaign_of(
        corpus, known_gold=corpus.gold_sets.get(), practice_count=1, check_count=2, check_every=3
    )
    person = Person(campaign)
    assert person.submit("nonsense")["solution"]["credit"] == 0
    shapes = set()
    while person.task:
        shapes.add(tuple(person.task))
        assert person.submit("nonsense")["solution"] is None
    kinds = list(Answer.objects.order_by("pk").values_list("task__kind", flat=True))
    assert len(shapes) == 1
    assert [kinds[1:4].count("check"), kinds[4:7].count("check"), kinds.count("work")] == [1, 1, 9]
    assert "fails the checks" in owner.get(campaign.get_absolute_url()).text

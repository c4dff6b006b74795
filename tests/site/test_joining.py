import csv
import io
import re
from pathlib import Path

import pytest
from django.db import connection
from django.test import Client
from django.utils import timezone

from annotation.campaigns.models import Annotator, Answer
from annotation.campaigns.services import people
from tests.site.crowd import Person, campaign_of, counted


@pytest.mark.parametrize(
    ("change", "word"),
    [
        ({"expires": timezone.now()}, "expired"),
        ({"revoked": True}, "revoked"),
        ({"cap": 1}, "used up"),
    ],
)
def test_a_dead_invite_says_why_and_those_who_joined_go_on(corpus, change, word):
    early = Person(campaign := campaign_of(corpus))
    campaign.invites.update(**change)
    assert word in Client().get(campaign.invites.get().get_absolute_url()).text
    assert word in Person(campaign).joined.text
    assert Annotator.objects.count() == 1
    assert early.submit("phrase")["problem"] is None


def test_a_personal_link_brings_a_person_back_until_it_is_renewed(corpus, owner):
    person = Person(campaign_of(corpus))
    person.send("save", "my draft")
    assert "my draft" in Client().get(f"/back/{person.secret}/", follow=True).text
    link = owner.post(person.record.get_absolute_url(), {"action": "link"}).context["link"]
    assert Client().get(f"/back/{person.secret}/").status_code == 404
    assert "my draft" in Client().get(link, follow=True).text


def test_a_crowd_platform_from_consent_to_payment(corpus, owner):
    campaign = campaign_of(corpus, cap=2, consent="We keep your answers.", completion_code="C0DE")
    people.invite(campaign, needs_id=True)
    assert "you must agree" in Person(campaign, query="?PROLIFIC_PID=5f3a").joined.text
    assert (
        "not a participant id"
        in Person(campaign, query="?PROLIFIC_PID={{%25x%25}}", agreed="on").joined.text
    )
    person = Person(campaign, query="?PROLIFIC_PID=5f3a", agreed="on")
    assert "C0DE" not in person.get(f"{person.home}welcome/").text
    person.finish("phrase").take()
    assert "C0DE" in person.page.text
    table = owner.get(f"{campaign.get_absolute_url()}annotators.csv").getvalue().decode("utf-8-sig")
    [row] = csv.DictReader(io.StringIO(table))
    assert (row["participant_id"], row["submitted"], bool(row["finished"])) == ("5f3a", "2", True)


def test_an_id_in_a_link_never_opens_the_work_of_another(corpus):
    campaign = campaign_of(corpus)
    Person(campaign, query="?PROLIFIC_PID=5f3a").send("save", "private")
    other = Person(campaign, query="?prolific_pid=5F3A")
    assert "Someone has joined with this participant id" in other.joined.text
    assert other.get(other.home).status_code == 404


def test_a_name_stays_text_in_pages_and_spreadsheets(corpus, owner):
    Person(campaign := campaign_of(corpus), "=1+<b>2</b>")
    assert "=1+&lt;b&gt;2" in owner.get(campaign.get_absolute_url()).text
    assert b",'=1+" in owner.get(f"{campaign.get_absolute_url()}annotators.csv").getvalue()


def test_erasing_leaves_no_trace_in_the_files_and_reopens_the_slots(corpus):
    campaign = campaign_of(corpus, answers_per_document=1, sample_size=2)
    person = Person(campaign, "zqxname").finish("zqxphrase")
    person.post(f"{person.home}withdraw/")
    assert not Answer.objects.exists()
    database = Path(
        connection.settings_dict["NAME"]
    )  # PostgreSQL leaves its files to its own vacuum
    for path in database.parent.glob(f"{database.name}*"):
        assert not re.search(b"zqx(name|phrase)", path.read_bytes())
    Person(campaign).finish("phrase")
    assert counted(campaign) == [1, 1]

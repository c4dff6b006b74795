from datetime import timedelta

import pytest
from django.apps import apps
from django.db.models import F

from annotation.campaigns.models import Campaign
from annotation.corpora.models import Corpus
from annotation.corpora.services import create
from annotation.deleted.tidying import tidy
from annotation.experiments.services import set_shared
from tests.site.crowd import Person, campaign_of
from tests.site.helpers import work


def rows():
    return {
        model._meta.label: count
        for model in apps.get_models()
        if model._meta.app_label in {"corpora", "campaigns", "gold", "experiments"}
        and (count := model._base_manager.count())
    }


@pytest.fixture
def campaign(corpus):
    return campaign_of(corpus)


def test_a_deleted_corpus_is_closed_to_all_and_comes_back_whole(
    owner, client, corpus, campaign, comparison
):
    person, earlier = Person(campaign).finish("tides"), campaign_of(corpus)
    set_shared(comparison, True)
    owner.post(f"/campaigns/{earlier.pk}/delete/")
    before, asked = rows(), owner.get(f"/corpora/{corpus.pk}/delete/").text
    assert "1, with 12 answers" in asked

    def statuses():
        return {
            owner.get(corpus.get_absolute_url()).status_code,
            owner.get(campaign.get_absolute_url()).status_code,
            person.get(f"{person.home}answers/").status_code,
            client.get(f"/shared/{comparison.secret}/").status_code,
            client.get(campaign.invites.get().get_absolute_url()).status_code,
        }

    owner.post(f"/corpora/{corpus.pk}/delete/")
    tidy()
    assert (statuses(), rows()) == ({404}, before)
    create("Sample", owner.user)
    assert (
        "Restored “Sample (2)”"
        in owner.post("/deleted/", {"corpus": corpus.pk, "restore": ""}, follow=True).text
    )
    assert (statuses(), [*corpus.campaigns.all()]) == ({200}, [campaign])


def test_after_thirty_days_nothing_is_left(owner, corpus, campaign, comparison):
    Person(campaign).finish("tides")
    owner.post(f"/corpora/{corpus.pk}/delete/")
    for model in (Corpus, Campaign):
        model.with_deleted.update(deleted=F("deleted") - timedelta(days=30))
    tidy()
    assert rows() == {}


def test_deleting_for_good_asks_first(owner, outsider, campaign):
    before = rows()
    owner.post(f"/campaigns/{campaign.pk}/delete/")
    assert outsider.post("/deleted/", {"campaign": campaign.pk, "sure": ""}).status_code == 404
    assert "cannot be undone" in owner.post("/deleted/", {"campaign": campaign.pk}).text
    work()
    assert rows() == before
    owner.post("/deleted/", {"campaign": campaign.pk, "sure": ""})
    work()
    assert rows() == {name: count for name, count in before.items() if "campaigns." not in name}

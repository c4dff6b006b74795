"""Compiled queries rest on Django's inner workings, so they are checked against plain ones."""

from django.db import connection
from django.db.models import DateTimeField
from django.forms.models import model_to_dict
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from annotation.campaigns.models import Answer
from annotation.prepared import Parameter, Prepared, save_fields
from tests.site.crowd import Person, campaign_of


def test_a_prepared_query_gives_fresh_rows_with_their_relations(corpus):
    campaign = campaign_of(corpus)
    people = [Person(campaign, name) for name in "ab"]
    answers = Answer.objects.select_related("task__document").order_by("pk")
    prepared = Prepared(
        answers.filter(annotator=Parameter("who"), started__lt=Parameter("now", DateTimeField()))
    )
    for person in people * 2:
        person.submit("tides")
        with CaptureQueriesContext(connection) as queries:
            found = prepared.all(who=person.record.pk, now=timezone.now())
            rows = [(model_to_dict(answer), answer.task.document.text) for answer in found]
        plain = answers.filter(annotator=person.record)
        assert (
            rows == [(model_to_dict(answer), answer.task.document.text) for answer in plain] != []
        )
        assert len(queries) == 1
    assert prepared.first(who=people[0].record.pk, now=campaign.created) is None


def test_a_key_too_large_for_the_database_is_not_found(corpus):
    person = Person(campaign_of(corpus))
    assert person.get(f"{person.home}answers/{10**30}/").status_code == 404


def test_saving_fields_changes_those_and_no_others(corpus):
    Person(campaign_of(corpus)).take()
    answer = Answer.objects.get()
    answer.draft, answer.expires, answer.revision = [{"text": "é"}], None, 7
    save_fields(answer, ["draft", "expires"])
    assert Answer.objects.values_list("draft", "expires", "revision").get() == (
        [{"text": "é"}],
        None,
        0,
    )

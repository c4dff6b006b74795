"""A double click, two people or two workers: each has read before the other writes."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from copy import copy
from functools import partial
from threading import Barrier, BrokenBarrierError

import pytest
from django.db import connection

from annotation.accounts import services as accounts
from annotation.accounts.models import User
from annotation.bulk import BATCH
from annotation.campaigns.models import Campaign
from annotation.campaigns.services import campaigns, gold
from annotation.corpora import services as corpora
from annotation.corpora.models import Corpus
from annotation.deleted import services as deleted
from annotation.experiments.models import TrainedModel
from annotation.experiments.services import set_shared, start_runs
from annotation.experiments.training import start_training
from annotation.jobs import progress
from annotation.jobs.models import Chunk, Job
from annotation.jobs.queue import HUEY
from annotation.resources.services import start_build
from annotation.transfer.importing import import_documents, sample_corpus
from extraction.errors import InputError
from extraction.methods.learning.modelfile import load
from extraction.methods.registry import configure
from tests.site.conftest import logged_in
from tests.site.crowd import campaign_of
from tests.site.helpers import work


def together(*actions, at="INSERT|UPDATE|DELETE"):
    """Their results or refusals. They meet before a statement, unless a lock holds one back."""
    meeting = Barrier(len(actions), timeout=1)

    def run(action):
        met = False

        def meet(execute, sql, *rest):
            nonlocal met
            if not met and (met := re.match(at, sql)):
                with suppress(BrokenBarrierError):
                    meeting.wait()
            return execute(sql, *rest)

        try:
            with connection.execute_wrapper(meet):
                return action()
        except InputError as refusal:
            return refusal
        finally:
            assert met or meeting.broken, f"Nothing ran {at}"
            connection.close()

    with ThreadPoolExecutor(len(actions)) as pool:
        return [*pool.map(run, actions)]


def refusals(results):
    return sum(isinstance(result, InputError) for result in results)


def corpus_file(path, ids, **labels):
    path.write_text("\n".join(json.dumps({"id": id_, "text": "Tides."} | labels) for id_ in ids))
    return [path]


def test_two_trainings_of_one_name_both_get_a_version(owner, corpus, tmp_path):
    for _ in range(2):
        start_training(corpus.gold_sets.get(), "Ours", "kea", False, owner.user)
    together(HUEY.dequeue().execute, HUEY.dequeue().execute, at="INSERT.*trainedmodel")
    assert [job.state for job in Job.objects.all()] == ["done", "done"]
    for version, model in enumerate(TrainedModel.objects.order_by("version"), 1):
        (path := tmp_path / str(version)).write_bytes(model.content)
        own, name = load(str(path)), f"Ours, version {version}"
        assert (str(model), own.about.name, own.digest) == (name, name, model.digest)
        assert model.cross_validated.label == f"{name}, cross-validated"


def test_a_training_that_two_workers_do_makes_one_model(owner, corpus):
    start_training(corpus.gold_sets.get(), "Ours", "kea", False, owner.user)
    chunk = progress.claim(Chunk.objects.get().pk, "a")
    handlers = [progress.handler_of(Job.objects.get()) for _ in range(2)]
    for handler in handlers:
        handler.work(chunk)
    assert TrainedModel.objects.count() == 1


def test_the_setup_link_makes_one_administrator():
    calls = (partial(accounts.create_first_administrator, name, "secret") for name in "ab")
    assert (refusals(together(*calls)), User.objects.count()) == (1, 1)


def test_a_name_gets_one_account(administrator):
    clients = administrator, logged_in(administrator.user)
    names = {"username": "ada"}, {"username": "Ada"}
    calls = (
        partial(own.post, "/accounts/", name) for own, name in zip(clients, names, strict=True)
    )
    assert sum("already exists" in page.text for page in together(*calls, at="INSERT")) == 1
    assert User.objects.filter(username__iexact="ada").count() == 1


def test_two_tokens_for_a_new_name_share_its_account():
    first, second = together(*[partial(accounts.account_for_token, "ada", True)] * 2)
    assert first[0] == second[0] == User.objects.get()


def test_administrators_cannot_demote_each_other():
    a, b = (User.objects.create_superuser(name) for name in "ab")
    results = together(
        partial(accounts.set_role, copy(a), "researcher", by=copy(b)),
        partial(accounts.set_role, copy(b), "no access", by=copy(a)),
    )
    assert (refusals(results), User.objects.filter(is_superuser=True).count()) == (1, 1)


def test_one_build_starts(administrator, small_dump):
    results = together(*[partial(start_build, [str(small_dump)], administrator.user)] * 2)
    assert (refusals(results), Job.objects.count()) == (1, 1)


def test_the_sample_comes_once(owner):
    first, second = together(*[partial(sample_corpus, owner.user)] * 2)
    assert first == second == (corpus := Corpus.objects.get())
    assert (corpus.size, corpus.gold_sets.count()) == (12, 1)


def test_gold_from_two_imports_adds_up(tmp_path):
    def add(ids, phrase):
        files = corpus_file(tmp_path / f"{phrase}.jsonl", ids, keyphrases=[phrase])
        return import_documents(files, "Sea", None).corpus

    corpus = add("abc", "old")
    together(partial(add, "ad", "one"), partial(add, "be", "two"), at="SELECT COUNT.*goldentry")
    latest = corpus.gold_sets.first()
    assert dict(latest.entries.values_list("document__name", "keyphrases")) == {
        "a": ["one"],
        "b": ["two"],
        "c": ["old"],
        "d": ["one"],
        "e": ["two"],
    }
    assert (latest.version, latest.size) == (3, 5)
    assert sorted(latest.rule["files"]) == ["old.jsonl", "one.jsonl", "two.jsonl"]


def test_a_person_in_two_imports_is_one_person_and_is_counted_as_it_goes(tmp_path):
    def by(name, ids):
        answers = [{"annotator": name, "keyphrases": ["tides"]}]
        return corpus_file(tmp_path / f"{name}{len(ids)}.jsonl", ids, annotations=answers)

    def counts():
        campaign = Campaign.objects.get()
        return campaign.size, [*campaign.annotators.values_list("name", "done")]

    seen = []

    def meanwhile(stage):
        if stage == f"Stored {BATCH} documents":
            seen.append(counts())
            import_documents(by("bo", ["x"]), "Sea", None)

    files = by("al", [*map(str, range(BATCH))]) + by("bo", ["x", "y"])
    import_documents(files, "Sea", None, progress=meanwhile)
    assert seen == [(BATCH, [("al", BATCH)])]
    assert counts() == (BATCH + 2, [("al", BATCH), ("bo", 2)])


def test_merges_in_both_directions_leave_one(corpus):
    task = campaign_of(corpus).tasks.first()
    together(partial(gold.merge, task, ["sea", "tide"]), partial(gold.merge, task, ["tide", "sea"]))
    assert task.decisions.count() == 1


def test_a_change_of_settings_rests_on_the_others_as_they_are_now(corpus):
    campaign = campaign_of(corpus)
    first, second, third = (copy(campaign) for _ in range(3))
    first.answers_per_document, first.max_phrases, second.cap, third.min_phrases = 5, 4, 9, 6
    campaigns.update(first, ["answers_per_document", "max_phrases"], "New.")
    campaigns.update(second, ["cap"], None)
    with pytest.raises(InputError, match="fewest phrases"):
        campaigns.update(third, ["min_phrases"], None)
    assert set(campaign.tasks.values_list("free", flat=True)) == {5}
    assert campaign.guidelines.first().text == "New."


def test_sharing_twice_gives_one_link(comparison):
    first, second = copy(comparison), copy(comparison)
    set_shared(first, True)
    set_shared(second, True)
    assert first.secret == second.secret is not None


def test_deleting_and_restoring_twice_is_as_once(corpus):
    campaign = campaign_of(corpus)
    for step in (deleted.delete, deleted.restore):
        for own in [Corpus.with_deleted.get() for _ in range(2)]:
            step(own)
    assert (Corpus.objects.get().name, Campaign.objects.get()) == ("Sample", campaign)


def test_two_restored_corpora_get_two_names():
    for _ in range(2):
        deleted.delete(corpora.create("Sea", None))
    together(*(partial(deleted.restore, own) for own in Corpus.with_deleted.all()))
    assert sorted(Corpus.objects.values_list("name", flat=True)) == ["Sea", "Sea (2)"]


def test_what_is_restored_is_not_erased_nor_the_reverse(owner, corpus):
    deleted.delete(corpus)
    deleted.restore(copy(corpus))
    with pytest.raises(InputError, match="restored"):
        deleted.erase(copy(corpus), owner.user)
    work()
    deleted.delete(corpus := Corpus.objects.get())
    deleted.erase(copy(corpus), owner.user)
    with pytest.raises(InputError, match="for good"):
        deleted.restore(corpus)


def test_a_deleted_corpus_gets_no_live_campaign(corpus):
    deleted.delete(earlier := campaign_of(corpus))
    deleted.delete(copy(corpus))
    for late in (partial(campaign_of, corpus), partial(deleted.restore, earlier)):
        with pytest.raises(InputError, match="corpus was deleted"):
            late()


def test_erasing_a_corpus_ends_its_runs(owner, corpus):
    job = start_runs(corpus, "", [configure("first")], owner.user)
    deleted.delete(corpus)
    deleted.erase(corpus, owner.user)
    assert Job.objects.get(pk=job.pk).state == "cancelled"

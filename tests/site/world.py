"""One of everything, and every route filled in with its keys."""

import re
from types import SimpleNamespace

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import get_resolver

from annotation.accounts.models import User
from annotation.accounts.services import password_path
from annotation.corpora import services as corpora
from annotation.deleted.services import delete
from annotation.experiments import presets, sweeps, training
from annotation.experiments.services import set_shared, start_runs
from annotation.explore.models import Merge
from annotation.explore.services import save_topic
from annotation.transfer import uploads
from annotation.transfer.importing import import_documents
from extraction.methods.registry import configure
from tests.site.crowd import Person, campaign_of
from tests.site.helpers import work
from tests.texts import SAMPLE

# In every name, so that a leak shows.
MARK = "zqx"


def populate(owner):
    corpus = import_documents([SAMPLE], f"Sample {MARK}", owner).corpus
    gold, campaign = corpus.gold_sets.get(), campaign_of(corpus, answers_per_document=2)
    if not any(corpus.sizes):
        corpora.make_splits(corpus, 1)
    people = [Person(campaign, f"{MARK} {n}") for n in range(2)]
    people[1].finish("energy", "water")
    people[0].submit("energy")
    job = presets.start(corpus, "thesis", owner)
    sweeps.start_sweep(gold, "textrank", {"window": [2, 3]}, "stemmed", "f1@10", owner)
    start_runs(corpus, "", [configure("fast")], owner, explore=True)
    work()
    comparison = corpus.comparisons.get()
    set_shared(comparison, True)
    other = import_documents([SAMPLE], f"Unsplit {MARK}", owner).corpus
    other.sizes = {"": other.documents.update(split="")}
    other.save()
    training.start_training(other.gold_sets.get(), MARK, "kea", False, owner)
    work()
    gone = corpora.create(f"Gone {MARK}", owner), campaign_of(corpus)
    for item in gone:
        delete(item)
    document, answer = corpus.documents.filter(split="test")[0], people[0].record.answers.last()
    keys = {
        "corpus": corpus,
        "campaign": campaign,
        "document": document,
        "gold": gold,
        "job": job,
        "comparison": comparison,
        "run": comparison.runs.first(),
        "sweep": corpus.sweeps.get(),
        "model": other.models.get(),
        "invite": campaign.invites.get(),
        "annotator": people[0].record,
        "answer": answer,
        "task": campaign.tasks.first(),
        "upload": uploads.receive(
            [SimpleUploadedFile("a.csv", b"text\nTides.")], MARK, owner, None
        ),
        "topic": save_topic(corpus, MARK, "water"),
        "merge": Merge.objects.create(corpus=corpus, kind="person", spelling=MARK, into="b"),
        "gone_corpus": gone[0],
        "gone_campaign": gone[1],
    }
    return SimpleNamespace(
        annotator=people[0],
        values={name: own.pk for name, own in keys.items()}
        | {
            "invitation": campaign.invites.get().secret,
            "personal": people[0].secret,
            "shared": comparison.secret,
            "reset": password_path(User.objects.create_user("forgetful")),
        },
    )


def routes(patterns=None, prefix="/"):
    """Each route with * for its variables, and its methods."""
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + re.sub(r"\(\?P<.*?\)|<.*?>", "*", str(pattern.pattern)).strip("^$")
        if hasattr(pattern, "url_patterns"):
            yield from routes(pattern.url_patterns, route)
        else:
            yield route, [*getattr(pattern.callback, "actions", ["get", "post"])]


# Who is let in. Each entry is a route with its variables named, and the query that it needs.
RULES = {
    "anyone": """
        /healthz /login/ /api/v1/ /api/v1/schema/ /api/v1/docs/ /api/v1/labelling/join/
        /join/{invitation}/ /back/{personal}/ {reset}
        /shared/{shared}/ /shared/{shared}/charts/ /shared/{shared}/paper/ /shared/{shared}/scores.{suffix}
    """,
    "nobody": "/setup/{guess}/",
    "administrators": "/accounts/ /resources/",
    # They show or make only the user's own.
    "researchers": """
        / /logout/ /password/ /tokens/ /jobs/ /corpora/ /corpora/upload/ /corpora/sample/ /deleted/
        /try/ /relatedness/
        /api/v1/extract/ /api/v1/extract/batch/ /api/v1/methods/ /api/v1/methods/relatedness/?a=x&b=y
        /api/v1/imports/preview/ /api/v1/corpora/ /api/v1/documents/ /api/v1/gold-sets/ /api/v1/jobs/
        /api/v1/deleted-corpora/ /api/v1/deleted-campaigns/
    """,
    # Any researcher can list their own, and only members can add to a corpus.
    "listed": """
        /api/v1/campaigns/ /api/v1/invites/ /api/v1/runs/ /api/v1/comparisons/ /api/v1/sweeps/
        /api/v1/models/ /api/v1/topics/ /api/v1/merges/
    """,
    "the annotator": """
        /label/{campaign}/ /label/{campaign}/answers/{answer}/ /label/{campaign}/welcome/
        /label/{campaign}/answers/ /label/{campaign}/leave/ /label/{campaign}/withdraw/
        /api/v1/labelling/ /api/v1/labelling/next/ /api/v1/labelling/{answer}/
    """,
    "the uploader": "/uploads/{upload}/",
    "members": " ".join(
        root + tail.strip("-")
        for root, tails in {
            "/corpora/{corpus}/": """- upload/ members/ splits/ export/ delete/ gold/ campaigns/ campaigns/new/
                runs/ runs/new/ runs/upload/ presets/ sweeps/new/ models/
                explore/ explore/topics/ explore/names/{kind}/ explore/{view}/""",
            "/campaigns/{campaign}/": """- settings/ state/ invites/ delete/ gold/ documents/ documents/{task}/
                annotators/ annotators.csv annotators/{annotator}/ annotators/{annotator}/erase/""",
            "/comparisons/{comparison}/": "- charts/ paper/ scores.{suffix} misses/ share/ documents/{document}/",
            "/gold/{gold}/": "- difference/?from={gold} votes/",
            "/": """documents/{document}/ jobs/{job}/ jobs/{job}/cancel/ runs/{run}.jsonl sweeps/{sweep}/
                models/{model}/ models/{model}.model""",
            "/api/v1/corpora/{corpus}/": "- documents/ export/ members/ splits/",
            "/api/v1/campaigns/{campaign}/": "- agreement/ annotators/ answers/ decisions/ gold/",
            "/api/v1/gold-sets/{gold}/": "- difference/?against={gold} entries/ revote/",
            "/api/v1/runs/": "preset/ upload/ {run}/ {run}/graph/?document={document} {run}/rankings/",
            "/api/v1/comparisons/{comparison}/": "- documents/ export/ figures/ misses/ scores/ sharing/",
            "/api/v1/": """imports/ documents/{document}/ invites/{invite}/ annotators/{annotator}/
                sweeps/{sweep}/ sweeps/{sweep}/outcome/ models/{model}/ models/{model}/file/
                explore/passages/?run={run} explore/view/?run={run} topics/{topic}/ merges/{merge}/
                merges/proposals/?corpus={corpus}&kind=person jobs/{job}/ jobs/{job}/cancel/
                deleted-corpora/{gone_corpus}/ deleted-corpora/{gone_corpus}/restore/
                deleted-campaigns/{gone_campaign}/ deleted-campaigns/{gone_campaign}/restore/""",
        }.items()
        for tail in tails.split()
    ),
}
STATED = {
    re.sub(r"\{\w+\}", "*", own.replace("{reset}", "/password/*/*/").partition("?")[0]): (rule, own)
    for rule, listed in RULES.items()
    for own in listed.split()
}


def url_of(template, world):
    return template.format(suffix="csv", kind="person", view="time", guess="0" * 32, **world.values)

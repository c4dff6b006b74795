import json

import pytest

import extraction
from annotation.corpora.models import Corpus
from annotation.experiments.models import Comparison, TrainedModel
from annotation.jobs.models import Job
from tests.library.test_languages import TEXTS
from tests.library.test_learning import stories
from tests.site.helpers import upload, work


def train(client, corpus, **fields):
    given = {"gold": corpus.gold_sets.get().pk, "name": "Ours", "method": "kea"} | fields
    client.post(f"/corpora/{corpus.pk}/models/", given)
    work()
    return TrainedModel.objects.first()


def run(client, corpus, **fields):
    client.post(f"/corpora/{corpus.pk}/runs/new/", fields)
    work()
    return Job.objects.last()


@pytest.fixture
def split(owner):
    documents = [(d, "train") for d in stories(40)] + [(d, "test") for d in stories(10, 1)]
    lines = [
        json.dumps({"id": d.id, "text": d.text, "keyphrases": d.keyphrases, "split": s})
        for d, s in documents
    ]
    upload(owner, {"stories.jsonl": "\n".join(lines)})
    return Corpus.objects.get()


def test_a_model_is_versioned_downloaded_and_scored_on_unseen_documents(
    owner, outsider, split, tmp_path
):
    train(owner, split)
    model = train(owner, split, method="learned", encoder="on")
    assert (str(model), model.documents, model.cross_validated) == ("Ours, version 2", 40, None)
    assert [size for size, _ in owner.get(model.get_absolute_url()).context["chart"].rows] == [
        8,
        16,
        32,
    ]
    (tmp_path / "m").write_bytes(b"".join(owner.get(f"/models/{model.pk}.model").streaming_content))
    story = stories(1, 2)[0]
    assert (
        extraction.extract(story.text, "learned", 1, model=tmp_path / "m")[0].text
        == story.keyphrases[0]
    )

    page = owner.get(run(owner, split, methods=["fast", f"model-{model.pk}"]).result["url"])
    assert page.context["report"].size == 10
    assert "left out for all runs: 40" in page.text
    assert str(tmp_path) not in page.text
    assert outsider.get(f"/models/{model.pk}.model").status_code == 404
    assert (
        "not one of the available"
        in outsider.post("/try/", {"text": "x", "methods": f"model-{model.pk}"}).text
    )


def test_with_no_test_split_a_model_is_cross_validated(owner, corpus):
    owner.post(train(owner, corpus).get_absolute_url())
    work()
    report = owner.get(Comparison.objects.get().get_absolute_url()).context["report"]
    assert (report.names, report.size) == (["Ours, version 1, cross-validated", "Fast"], 12)


def test_a_model_feeds_a_campaigns_suggestions(owner, corpus):
    owner.post(train(owner, corpus).get_absolute_url(), {"suggest": ""})
    work()
    assert " selected>KEA (Ours, version 1)" in owner.get(Job.objects.last().result["url"]).text


def test_too_little_gold_fails_the_job_with_advice(owner):
    upload(owner, {"a.txt": "Tides.", "a.key": "tides"})
    assert train(owner, Corpus.objects.get()) is None
    assert "too little gold" in Job.objects.last().error


def test_a_run_says_which_documents_it_cannot_read(owner):
    upload(owner, {"a.txt": TEXTS["fr"]})
    corpus = Corpus.objects.get()
    assert "TextRank cannot read French" in run(owner, corpus, methods="textrank").error
    job = run(owner, corpus, methods=["fast", "textrank"])
    assert job.result["lines"] == ["TextRank cannot read French, so it is left out."]
    upload(owner, {"b.txt": "Tides."}, f"/corpora/{corpus.pk}/upload/")
    assert (
        "have no phrases: 1 (a)"
        in owner.get(run(owner, corpus, methods="textrank").result["url"]).text
    )


def test_stop_words_apply_and_no_form_names_a_file(owner, corpus):
    fields = {
        "text": "Heat pumps warm houses.",
        "methods": "semantic",
        "stop_words": "heat\nhouse",
        "semantic.model": "/nowhere",
    }
    (ranking,) = owner.post("/try/", fields).context["rankings"]
    assert [entry.phrase.text for entry in ranking["entries"]][:1] == ["pumps"]


def test_a_documents_page_explains_a_score(comparison, owner):
    url = f"{comparison.get_absolute_url()}documents/{comparison.corpus.documents.first().pk}/"
    entry = owner.get(url).context["bench"].rankings[0].entries[0]
    first, _ = owner.get(url, {"why": entry.mark.id}).context["reasons"]
    assert (first["rank"], sum(value for _, value in first["reasons"].terms)) == (
        1,
        pytest.approx(entry.phrase.score),
    )

import csv
import io
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from python_calamine import CalamineWorkbook

import extraction
from annotation.campaigns.models import Campaign
from annotation.campaigns.services.gold import freeze
from annotation.corpora.models import Corpus
from annotation.experiments.models import Run, Sweep
from annotation.experiments.services import compare
from extraction.evaluation.voting import Rule
from tests.site.crowd import Person, campaign_of
from tests.site.helpers import upload, work
from tests.texts import SAMPLE

DOCUMENTS = [
    {
        "id": "a",
        "text": "A heat pump has a fan. It freezes the loud coil.",
        "keyphrases": ["heat pump", "fan", "coil", "freezes", "winter"],
    },
    {"id": "b", "text": "Tides rise.", "keyphrases": ["tides"]},
]


@pytest.fixture
def small(owner):
    upload(owner, {"small.jsonl": "\n".join(map(json.dumps, DOCUMENTS))})
    return Corpus.objects.get()


def upload_run(client, corpus, content, label="Theirs"):
    file = SimpleUploadedFile("run.csv", content.encode())
    page = client.post(
        f"/corpora/{corpus.pk}/runs/upload/", {"file": file, "label": label}, follow=True
    )
    work()
    return page


def compared(client, corpus, content, gold=None, label="Theirs"):
    upload_run(client, corpus, content, label)
    return compare([Run.objects.get(label=label)], gold or corpus.gold_sets.first())


def exported(client, comparison, suffix, **query):
    return b"".join(
        client.get(f"{comparison.get_absolute_url()}scores.{suffix}", query).streaming_content
    )


def scores(client, comparison, **query):
    return {
        row["run"]: row["metrics"]
        for row in json.loads(exported(client, comparison, "json", **query))
    }


def without_splits(corpus):
    corpus.sizes = {"": corpus.documents.update(split="")}
    corpus.save()


def test_an_uploaded_run_is_scored_with_notices_and_context(owner, small):
    comparison = compared(owner, small, "id,keyphrases\na,pump;fan\na,coil\nzz,x")
    page = owner.get(comparison.get_absolute_url()).text
    for notice in ("scored 0: 1 (b)", "first counts: 1 (a)", "not in the corpus, ignored: 1 (zz)"):
        assert notice in page
    assert "need at least 10 documents" in page
    found = scores(owner, comparison, cutoff=2)
    assert found["Theirs"]["precision@2"] == (1 / 2 + 0) / 2
    assert (found["Theirs"]["precision@1"], found["Ceiling: Theirs"]["precision@1"]) == (0, 1 / 2)
    assert found["Plain baseline: TF-IDF"]["precision@1"] > 0


def test_a_run_of_other_documents_is_refused(owner, small):
    assert "shares no id with the corpus" in upload_run(owner, small, "id,keyphrases\nx,y").text
    assert not Run.objects.exists()


def test_each_miss_has_its_cause(owner, small):
    url = compared(
        owner, small, "id,keyphrases\na,fan;loud coil;heat pump\nb,tide"
    ).get_absolute_url()
    expected = {
        "absent": ("winter", ""),
        "no-candidate": ("freezes", ""),
        "boundaries": ("coil", "loud coil"),
        "low": ("heat pump", "rank 3"),
    }
    for cause, (gold, detail) in expected.items():
        context = owner.get(f"{url}misses/", {"cause": cause, "cutoff": 2}).context
        assert [(row["name"], *row["miss"]) for row in context["rows"]] == [
            ("a", gold, cause, detail)
        ]
    assert context["causes"].totals()[0]["found"] == 2


def test_names_stay_text_in_every_export(owner, small):
    comparison = compared(owner, small, "id,keyphrases\na,fan", label=(label := "=R&D_1|x"))
    assert [*csv.reader(io.StringIO(exported(owner, comparison, "csv").decode()))][1][
        0
    ] == f"'{label}"
    book = CalamineWorkbook.from_filelike(io.BytesIO(exported(owner, comparison, "xlsx")))
    assert book.get_sheet_by_name("Scores", load_merged_cells=False).to_python()[1][:2] == [
        label,
        0.5,
    ]
    assert rb"=R\&D\_1\textbar{}x & 50.0" in exported(owner, comparison, "tex")
    assert rb"| =R\&D\_1\|x | 50.0" in exported(owner, comparison, "md")


def test_a_shared_link_shows_no_text_and_dies_when_revoked(comparison, owner, outsider):
    share, anyone = f"{comparison.get_absolute_url()}share/", Client()
    assert outsider.post(share).status_code == 404
    link = owner.post(share, follow=True).context["link"]
    for tab in ("", "charts/"):
        page = anyone.get(link + tab).text
        assert "Lexical chains" in page
        assert "Heat pumps" not in page
    assert [anyone.get(link + tab).status_code for tab in ("scores.csv", "misses/", "share/")] == [
        200,
        404,
        404,
    ]
    owner.post(share, {"revoke": ""})
    assert owner.post(share, follow=True).context["link"] != link
    assert anyone.get(link).status_code == 404


def test_humans_and_thresholds_come_from_a_campaigns_votes(owner, small):
    campaign = campaign_of(small)
    for name, phrases in {"x": ["fan", "coil"], "y": ["fan", "coil"], "z": ["pump", "fan"]}.items():
        Person(campaign, name).finish(*phrases)
    comparison = compared(
        owner,
        small,
        "id,keyphrases\na,pump;coil\nb,pump;coil",
        freeze(campaign, Rule("votes", 2), 3),
    )
    # Without x or y the gold is "fan"; without z it is "fan" and "coil".
    assert scores(owner, comparison, cutoff=2)["Humans, each against the others"][
        "recall@2"
    ] == pytest.approx(2.5 / 3)
    charts = owner.get(
        f"{comparison.get_absolute_url()}charts/", {"cutoff": 2, "metric": "precision"}
    ).context["charts"]
    assert charts[-1].rows == [[1, 100], [2, 50], [3, 0]]


def test_judges_see_a_blind_pool_and_add_judged_precision(owner, small):
    upload_run(owner, small, "id,keyphrases\na,Fans;coil;unseen", "One")
    upload_run(owner, small, "id,keyphrases\na,pump;fan", "Two")
    comparison = compare([*Run.objects.filter(is_context=False)], None)
    url = f"/corpora/{small.pk}/campaigns/new/?judge={comparison.pk}"
    fields = {field.name: field.value() or "" for field in owner.get(url).context["form"]}
    owner.post(url, fields | {"judged_top": 2})
    first, second = (Person(Campaign.objects.get(), name) for name in "xy")
    assert first.take()["pool"] == ["coil", "fan", "pump"]
    assert "One" not in first.page.text
    assert "not among the phrases" in first.submit("unseen")["problem"]
    first.submit("fan", "coil")
    second.submit("fan")
    found = scores(owner, comparison)
    assert (found["One"]["judged"], found["Two"]["judged"]) == (3 / 4, 1 / 2)
    owner.post(f"/corpora/{small.pk}/delete/")
    assert not Corpus.objects.exists()


def test_splits_are_seeded_and_a_report_follows_them(comparison, owner):
    corpus, url = comparison.corpus, f"/corpora/{comparison.corpus_id}/splits/"
    without_splits(corpus)
    assert "8 train, 2 validation, 2 test" in owner.post(url, {"seed": 4}, follow=True).text
    assert "has splits already" in owner.post(url, {"seed": 5}, follow=True).text
    test = set(corpus.documents.filter(split="test").values_list("name", flat=True))
    documents = [d for d in extraction.read_corpus(SAMPLE) if d.id in test]
    rankings = {d.id: extraction.extract(d.text, "chains", None) for d in documents}
    expected = extraction.evaluate(documents, rankings).metrics["map"]
    assert scores(owner, comparison, split="test")["Lexical chains"]["map"] == expected


def test_a_sweep_chooses_on_validation_and_reports_on_test(corpus, owner):
    url = f"/corpora/{corpus.pk}/sweeps/new/?method=singlerank"
    fields = {
        "gold": corpus.gold_sets.get().pk,
        "protocol": "exact",
        "metric": "f1@5",
        "p-longest": "1, 3",
        "p-window": "2 8",
    }
    without_splits(corpus)
    assert "needs gold in a test split" in owner.post(url, fields).text
    owner.post(f"/corpora/{corpus.pk}/splits/", {"seed": 1})
    assert "window must be a whole number" in owner.post(url, fields | {"p-window": "2, x"}).text
    owner.post(url, fields)
    work()

    def score(split, **parameters):
        own = set(corpus.documents.filter(split=split).values_list("name", flat=True))
        documents = [d for d in extraction.read_corpus(SAMPLE) if d.id in own]
        rankings = {
            d.id: extraction.extract(d.text, "singlerank", None, **parameters) for d in documents
        }
        return extraction.evaluate(documents, rankings, "exact").mean("f1@5")

    outcome = owner.get(Sweep.objects.get().get_absolute_url()).context["outcome"]
    grid = [score("validation", window=w, longest=n) for w in (2, 8) for n in (1, 3)]
    assert outcome.means[:-1] == pytest.approx(grid)
    assert score("validation", **outcome.chosen["parameters"]) == max(grid) > min(grid)
    assert outcome.on_test.rows[1].cells[0].value == pytest.approx(
        score("test", **outcome.chosen["parameters"])
    )


@pytest.mark.parametrize("preset", ["thesis", "chains"])
def test_a_preset_on_other_data_says_so(corpus, owner, preset):
    owner.post(f"/corpora/{corpus.pk}/presets/", {"preset": preset})
    work()
    assert (
        "This is not the test split of"
        in owner.get(f"{corpus.comparisons.get().get_absolute_url()}paper/").text
    )


def test_two_phrases_are_related_by_their_best_matching(owner):
    pair = owner.get(
        "/relatedness/", {"a": "car engine", "b": "automobile", "measure": "path"}
    ).context["pair"]
    assert (pair["matches"], pair["relatedness"]) == ([(0, 0, 1)], pytest.approx(2 / 3))
    assert "Type a word" in owner.get("/relatedness/", {"a": "?", "b": "x"}).text

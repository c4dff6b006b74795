import json

import pytest

import extraction
from annotation.corpora.models import Corpus
from annotation.experiments.models import Run
from extraction.knowledge.wikipedia.build import build_index
from tests.dumps import SMALL_WIKI, dump
from tests.site.helpers import upload, work
from tests.texts import SAMPLE


def run(client, corpus, **fields):
    response = client.post(f"/corpora/{corpus.pk}/runs/new/", fields)
    work()
    return response


def pages_of(comparison):
    document = f"/comparisons/{comparison.pk}/documents/{comparison.corpus.documents.first().pk}/"
    return [document, *(comparison.get_absolute_url() + tab for tab in ("", "charts/", "misses/"))]


@pytest.mark.parametrize("protocol", ["stemmed", "word"])
def test_the_table_has_the_librarys_scores(comparison, owner, protocol):
    documents = extraction.read_corpus(SAMPLE)
    rankings = {d.id: extraction.extract(d.text, "phraserank", None) for d in documents}
    scores = {
        name: extraction.evaluate(documents, rankings, name).metrics
        for name in (protocol, "exact", "approximate")
    }
    response = owner.get(comparison.get_absolute_url(), {"protocol": protocol})
    name, *cells = response.context["report"].summary.score_table()[1]
    assert name == "PhraseRank (WordNet)"
    assert cells[:4] == [f"{100 * scores[protocol][f'precision@{k}']:.1f}" for k in (1, 5, 10, 15)]
    assert cells[-2:] == [f"{scores[n]['r_precision']:.4f}" for n in ("exact", "approximate")]
    assert f"Protocol <b>{protocol}</b>" in response.text


def test_documents_sort_by_a_runs_score(comparison, owner):
    page = owner.get(
        comparison.get_absolute_url(), {"sort": f"-{comparison.runs.first().pk}"}
    ).context["page"]
    scores = [row["values"][0] for row in page]
    assert scores == sorted(scores, reverse=True) != sorted(scores)


def test_a_run_records_how_it_was_made_and_downloads_whole(corpus, owner):
    run(owner, corpus, methods="chains", **{"chains.scoring": "I", "chains.fill": "False"})
    lines = [
        json.loads(line)
        for line in owner.get(f"/runs/{Run.objects.get(is_context=False).pk}.jsonl")
        .getvalue()
        .splitlines()
    ]
    assert len(lines) == 12
    assert lines[0]["label"] == "Lexical chains, scoring=I, fill=False"
    assert set(lines[0]["versions"]) == {"kpweb", "wordnet"}


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({}, "Choose at least one method"),
        ({"methods": "rake"}, "rake is not one of the available choices"),
        ({"methods": "chains", "chains.depth": "99"}, "less than or equal to 8"),
        (
            {"methods": "phraserank", "phraserank.knowledge": "wikipedia"},
            "There is no Wikipedia index",
        ),
    ],
)
def test_a_wrong_choice_starts_no_run(corpus, owner, fields, message):
    assert message in run(owner, corpus, **fields).text
    assert not Run.objects.exists()


def test_a_graph_is_never_drawn_over_another_index_than_its_run(
    index, comparison, owner, small_dump
):
    small_dump.write_bytes(dump(SMALL_WIKI | {"Tide": "[[Moon]]"}))
    build_index([str(small_dump)], jobs=1)
    assert "has been replaced" in owner.get(pages_of(comparison)[0]).text


def test_a_corpus_with_no_gold_shows_phrases(owner):
    upload(owner, {"a.txt": "Glaciers."})
    run(owner, corpus := Corpus.objects.get(), methods="textrank")
    assert "<td>Glaciers</td>" in owner.get(corpus.comparisons.get().get_absolute_url()).text


def test_markup_stays_text_on_every_page(owner):
    text = "<u>Solar power</u> </script><u>wind"
    line = json.dumps(
        {"id": "<u>", "title": text, "text": text, "keyphrases": ["<u>Solar"], "note": "<u>"}
    )
    upload(owner, {"a.jsonl": line}, name="<u>")
    run(owner, corpus := Corpus.objects.get(), methods="phraserank")
    urls = [
        corpus.get_absolute_url(),
        corpus.documents.get().get_absolute_url(),
        *pages_of(corpus.comparisons.get()),
    ]
    for response in [
        *map(owner.get, urls),
        owner.post("/try/", {"text": text, "methods": "chains"}),
    ]:
        assert "&lt;u&gt;" in response.text
        assert "<u>" not in response.text


def test_trying_a_text_shows_phrases_and_graphs_and_stores_nothing(owner):
    page = owner.post(
        "/try/", {"text": "Glaciers carve valleys.", "methods": ["phraserank", "chains"]}
    ).text
    assert 'data-graph="phrases"' in page
    assert 'data-graph="chains"' in page
    assert not Corpus.objects.exists()
    assert (
        "upload the text as a corpus"
        in owner.post("/try/", {"text": "a" * 200_001, "methods": "chains"}).text
    )

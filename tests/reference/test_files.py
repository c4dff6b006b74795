"""Real exports and the Austin Papers, against the counts that come with them."""

import re
from collections import Counter

import pytest
from playwright.sync_api import expect

import extraction
from extraction.corpus.reading import read_documents
from extraction.corpus.shelf import Report
from extraction.pipeline import analysed
from tests.browser.conftest import browser, new_page  # noqa: F401
from tests.browser.steps import become_administrator, click


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("scopus_asreview.csv", (10, 3, 0)),
        ("scopus.ris", (10, 10, 0)),
        ("scopus.bib", (47, 42, 0)),
        ("wos_plaintext.txt", (50, 24, 0)),
        ("doccano_entities.jsonl", (387, 0, 5055)),
        ("labelstudio.json", (2, 0, 13)),
        ("brat", (4, 0, 84)),
        ("annif", (28, 28, 0)),
    ],
)
def test_documents_gold_and_spans(data, name, counts):
    documents = extraction.read_corpus(data / "uploads" / name)
    spans = [
        (d.text[slice(*span)], own.text)
        for d in documents
        for a in d.annotations
        for own in a.keyphrases
        for span in own.spans
    ]
    assert (len(documents), sum(bool(d.keyphrases) for d in documents), len(spans)) == counts
    assert all(sliced == text for sliced, text in spans)
    assert not [
        d.id
        for d in documents
        if "©" in d.text and "abstract" not in name and name.startswith(("scopus", "wos"))
    ]


def test_the_austin_papers_are_accounted_for(data):
    documents = [*read_documents([data / "austin-papers-tei.zip"], report := Report())]
    assert (len(documents), report.duplicates, report.skipped) == (2189, 1, [])
    # The duplicate has all but a destination, and two recipients are written "None".
    facts = {
        "authors": 2153 - 1,
        "recipients": 2040 - 3,
        "date": 2186 - 1,
        "place": 1676 - 1,
        "destination": 734,
    }
    assert Counter(name for own in documents for name in own.meta) == facts
    languages = Counter(own.language for own in analysed(documents))
    assert (0 < languages["es"] < 30, languages["en"] > 2140) == (True, True)


def explore(page, server, path):
    page.goto(server.url)
    click(page, "Upload a corpus", "link")
    page.set_input_files("[name=files]", path)
    for step in ("Preview", "Import"):
        click(page, step)
    page.get_by_role("link", name=re.compile("^(Open|Explore)$")).click()
    if "explore" not in page.url:
        click(page, "Explore", "link")
    click(page, "Find the phrases")
    page.wait_for_url(re.compile("/explore/"), timeout=180_000)
    return page.url


def test_a_historians_questions_and_the_same_views_on_papers(data, server, new_page):  # noqa: F811
    page = new_page()
    become_administrator(page, server)
    root = explore(page, server, data / "austin-papers-tei.zip")
    for kind, names in {
        "person": ["Stephen F Austin", "James F Perry"],
        "place": ["San Felipe de Austin, Texas", "New Orleans, Louisiana"],
    }.items():
        page.goto(f"{root}names/{kind}/")
        for name in names:
            click(page, f"Merge into {name}")
    page.goto(f"{root}time/")
    for terms, size in {"slavery": "47", "slave*, negro*, esclav*": "231"}.items():
        page.fill("#search", terms)
        page.keyboard.press("Enter")
        expect(page.locator("#size b")).to_have_text(size)
    expect(page.locator(".plot svg")).to_be_visible()
    for query, phrases in {
        "person/?author=Stephen F. Austin": ["settlers", "independence"],
        "pair/?person=Stephen F. Austin&partner=James F. Perry": ["Emily", "cholera"],
        "compare/?place=New Orleans, Louisiana&b_place=San Felipe de Austin, Texas": [
            "vessel",
            "Militia",
        ],
    }.items():
        page.goto(root + query)
        shown = page.locator(".blocks").inner_text()
        assert [own for own in phrases if own in shown] == phrases
        assert not re.search(r"(?i)dear sir|ob\w* serv", shown)

    root = explore(page, server, data / "uploads/scopus.bib")
    for view in ("time", "person", "pair", "network"):
        page.goto(f"{root}{view}/")
        expect(page.locator(".blocks tbody tr:not(.edges *)").first).to_be_visible()
    expect(page.locator(".nodes li").first).to_be_visible()

import csv
import html
import io
import re

import numpy as np
import pytest

from annotation.corpora.models import Corpus
from annotation.corpora.services import make_splits
from annotation.experiments.services import start_runs
from annotation.explore import queries
from annotation.explore.analyses import VIEWS
from annotation.explore.blocks import Table, rows_of
from extraction.exploration.collection import Phrases
from extraction.exploration.names import proposals
from extraction.methods.registry import configure
from tests.site.helpers import upload, work

PROSE = "The {0} is poor this season, and the price of the {0} will not pay for the wagon that must carry it to the coast."
LETTERS = [
    *[("Ann Lee", "Bo Ray", f"182{n}-0{n + 1}", "Bexar", "corn") for n in range(4)],
    *[("Ann. Lee", "Bo Ray", f"183{n}", "Bexar", "cotton") for n in range(4)],
    *[("Bo Ray", "Ann Lee", f"183{n}-05-01", "Goliad", "cattle") for n in range(3)],
    ("Unknown", "", "", "", "corn"),
]


@pytest.fixture
def root(owner):
    out = io.StringIO()
    rows = [
        (*facts, f"Dear Sir\n\n{PROSE.format(crop)}\n\nYour obedient servant\n\n{facts[0]}")
        for *facts, crop in LETTERS
    ]
    csv.writer(out).writerows(
        [
            ("From", "To", "Date", "Place", "Letter", "Id"),
            *((*row, n) for n, row in enumerate(rows)),
        ]
    )
    upload(owner, {"letters.csv": out.getvalue()})
    url = f"/corpora/{Corpus.objects.get().pk}/explore/"
    owner.post(url)
    work()
    return url


def tables(client, url, **filters):
    return {
        own.title: rows_of(own)
        for _, own in client.get(url, filters).context["blocks"]
        if isinstance(own, Table)
    }


def size(client, url, **filters):
    return client.get(f"{url}passages/", filters).context["part"].value


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({}, 12),
        ({"search": "CO*N"}, 9),
        ({"search": "poor this season, nothing"}, 12),
        ({"search": "season poor"}, 0),
        ({"search": "cor"}, 0),
        ({"since": "1821", "until": "1820s"}, 3),
        ({"since": "1830-03"}, 6),
        ({"author": "(unknown)"}, 1),
        ({"person": "ann lee", "partner": "Bo Ray", "place": "Goliad"}, 3),
    ],
)
def test_filters_combine(owner, root, filters, expected):
    assert size(owner, root, **filters) == expected


def test_formulas_and_signatures_are_no_topics_and_the_unknown_are_counted(owner, root):
    found = tables(owner, root)
    assert not re.search("sir|servant|lee|ray", str(found["The commonest phrases"]).lower())
    assert found["Writers"][-1] == ["(unknown)", 1]
    assert tables(owner, f"{root}time/", step="month", search="corn")["By month"][-1][:3] == [
        "(no month)",
        5,
        1,
    ]


def test_a_merge_is_proposed_counted_and_undone(owner, root):
    names = f"{root}names/person/"
    assert owner.get(names).context["proposals"] == [[("Ann Lee", 7), ("Ann. Lee", 4)]]
    owner.post(names, {"into": "Ann Lee", "spelling": "Ann. Lee"})
    assert size(owner, root, author="Ann Lee") == size(owner, root, author="Ann. Lee") == 8
    shifts = tables(owner, f"{root}person/", author="Ann Lee", step="decade").popitem()[1]
    assert shifts == [["1820s", 4, "corn (4)"], ["1830s", 4, "cotton (4)"]]
    assert (
        "merged already"
        in owner.post(names, {"into": "Ann. Lee", "spelling": "Ann Lee"}, follow=True).text
    )
    owner.post(names, {"undo": Corpus.objects.get().merges.get().pk})
    assert size(owner, root, author="Ann Lee") == 4


def test_each_direction_and_place_has_its_own_phrases(owner, root):
    pair = tables(owner, f"{root}pair/", person="Ann Lee", partner="Bo Ray")
    assert pair["Bo Ray to Ann Lee"][0][:2] == ["cattle", 3]
    assert tables(owner, f"{root}compare/", place="Goliad", b_place="Bexar")[
        "Distinctive of Goliad"
    ][0][:3] == ["cattle", 3, 0]
    trends = tables(owner, f"{root}time/")
    assert (trends["Falling"][0][0], {row[0] for row in trends["Rising"]}) == (
        "corn",
        {"cotton", "cattle"},
    )


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize(
    "filters",
    [{"author": "Ann Lee"}, {"person": "Ann Lee", "partner": "Bo Ray", "search": "corn, cattle"}],
)
def test_every_number_opens_as_many_documents(owner, root, view, filters):
    links = set(
        re.findall(
            r'href="([^"]*/passages/\?run[^"]*)">(\d+)<', owner.get(f"{root}{view}/", filters).text
        )
    )
    assert len(links) > 1
    for link, number in sorted(links)[::2]:
        assert owner.get(html.unescape(link)).context["part"].value == int(number), link


def test_a_topic_is_saved_and_its_passages_are_marked(owner, root, outsider):
    owner.post(f"{root}topics/", {"name": "Crops", "terms": "corn, cot*"})
    assert (
        '<mark class="gold">cotton</mark>' in owner.get(f"{root}passages/", {"topic": "Crops"}).text
    )
    assert b"1820,1,1" in owner.get(f"{root}time/", {"topic": "Crops", "csv": 2}).getvalue()
    assert outsider.get(root).status_code == 404


@pytest.mark.parametrize(
    ("filters", "message"),
    [
        ({"place": "Paris"}, "No document fits"),
        ({"since": "spring"}, "is no date"),
        ({"search": "*"}, "needs a letter"),
        ({"topic": "x"}, "no topic named"),
    ],
)
def test_an_empty_or_wrong_slice_says_so(owner, root, filters, message):
    assert message in owner.get(f"{root}time/", filters).text


def test_a_change_of_filter_reads_no_ranking_again(owner, root, monkeypatch):
    owner.get(root)
    monkeypatch.setattr(queries, "topics", None)
    assert size(owner, root, place="Goliad") == 3


def test_a_rare_accident_does_not_outrank_a_habit():
    phrases = Phrases(
        [["habit", "filler"]] * 30
        + [["accident", "filler"]] * 2
        + [["habit", "filler"]] * 10
        + [["filler"]] * 300
    )
    chosen = np.arange(342) < 32
    assert [own.phrase for own in phrases.distinctive(chosen, ~chosen, 2)] == ["habit", "accident"]


def test_only_spellings_that_can_be_one_are_proposed():
    people = [
        "Ann B. Lee",
        "Lee, A.B.",
        "Ann Lee Jr.",
        "Ann and Bo Lee",
        "Al Ray",
        "Amy Ray",
        "A. Ray",
        "Lee",
    ]
    assert proposals({name: 9 - n for n, name in enumerate(people)}, "person") == [
        ["Ann B. Lee", "Lee, A.B."]
    ]
    assert proposals(
        {"Columbia, Texas": 3, "Colombia, TX": 2, "Columbia, Missouri": 1}, "place"
    ) == [["Columbia, Texas", "Colombia, TX"]]


def test_a_run_of_one_split_is_not_explored_unasked(owner, corpus):
    make_splits(corpus, 1)
    start_runs(corpus, "test", [configure("textrank")], owner.user)
    work()
    root = f"/corpora/{corpus.pk}/explore/"
    assert "run" not in owner.get(root).context
    assert "has no phrases for" in owner.get(root, {"run": corpus.runs.first().pk}).text
    start_runs(corpus, "", [configure("fast"), configure("chains")], owner.user)
    work()
    assert owner.get(root).context["run"].method == "fast"

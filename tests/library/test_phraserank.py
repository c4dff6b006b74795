import gzip
import math
from itertools import permutations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import extraction
from extraction.errors import InputError, ResourceError
from extraction.knowledge.frequencies import frequencies, install_bnc
from extraction.knowledge.measures import MEASURES
from extraction.knowledge.phrases import phrase_relatedness
from extraction.knowledge.terms import resolve, split_terms
from extraction.knowledge.wikipedia.index import wikipedia
from extraction.methods.registry import configure
from extraction.text.analysis import analyse


def test_the_worked_example_of_equation_14():
    related = np.eye(7)
    # The first term likes the fifth best, but the matching gains more by giving it the fourth.
    for a, b, weight in [(0, 3, 0.41), (1, 4, 0.32), (2, 6, 0.58), (0, 4, 0.45), (2, 5, 0.1)]:
        related[a, b] = related[b, a] = weight
    assert phrase_relatedness([[0, 1, 2], [3, 4, 5, 6]], related)[0, 1] == pytest.approx(
        0.374, abs=5e-4
    )


@given(
    st.lists(st.lists(st.integers(0, 7), min_size=1, max_size=4), min_size=2, max_size=6),
    st.integers(0, 999),
)
def test_phrase_relatedness_is_that_of_the_best_of_all_matchings(phrases, seed):
    upper = np.triu(np.random.default_rng(seed).choice([0, 0, 0.2, 0.5, 0.7, 0.9], (8, 8)), 1)
    related = upper + upper.T + np.eye(8)

    def by_trial(a, b):
        short, long = sorted((a, b), key=len)
        best = max(
            related[short, list(partners)].sum() for partners in permutations(long, len(short))
        )
        return 2 * best / (len(a) + len(b))

    expected = [[by_trial(a, b) for b in phrases] for a in phrases]
    assert phrase_relatedness(phrases, related) == pytest.approx(np.array(expected))


def test_a_phrase_is_split_into_its_longest_terms(index):
    assert split_terms("bank interest rates of Zork", wikipedia()) == (
        "bank",
        "interest rate",
        "zork",
    )


@pytest.mark.parametrize(("context", "article"), [("loan", "Bank"), ("river", "Bank (geography)")])
def test_context_chooses_a_sense(index, context, article):
    assert (
        wikipedia().title(resolve(["bank", context], MEASURES["links"], 3, 0.8).concepts[0])
        == article
    )


# Four phrases. The first two terms of each pair below share in-links; "zork" is related to nothing.
TEXT = "The loan, the loan, the bank loan, the interest rate, the zork."
PHRASES = ["loan", "bank loan", "interest rate", "zork"]
# Loan and Bank have the same 3 in-links. Interest rate has 3, and shares 2, among 10 articles.
RELATED = 1 - math.log(3 / 2) / math.log(10 / 3)
EDGES = [(0, 1, 2 * 1 / 3), (0, 2, RELATED), (1, 2, 2 * RELATED / 3)]


def tf_idf():
    idf = frequencies().idf
    return [
        3 * idf("loan"),
        10 + (idf("bank") + 3 * idf("loan")) / 2,
        10 + idf("interest rate"),
        idf("zork"),
    ]


@pytest.mark.parametrize(
    ("variant", "preference"),
    [
        ("PG", [1, 1, 1, 1]),
        *((f"PPG{kind}", [2, 1, 1, 1]) for kind in "WS"),
        *((f"TFPG{kind}", [3, 10 + (1 + 3) / 2, 10 + 1, 1]) for kind in "WS"),
        *((f"TFIDF{kind}", tf_idf()) for kind in "WS"),
    ],
)
def test_each_variant_is_pagerank_over_the_graph_worked_out_by_hand(index, variant, preference):
    graph = nx.empty_graph(4)
    graph.add_weighted_edges_from(EDGES)
    dangling = dict(enumerate(preference if variant.endswith("S") else [1] * 4))
    expected = nx.pagerank(graph, 0.85, dict(enumerate(preference)), 1000, 1e-12, dangling=dangling)
    scores = {p.text: p.score for p in extraction.extract(TEXT, "phraserank", variant=variant)}
    assert scores == pytest.approx(
        {PHRASES[node]: score for node, score in expected.items()}, abs=1e-6
    )


def test_an_edge_tells_its_matched_terms_and_articles(index):
    graph = configure("phraserank").rank(analyse(["The lending, the interest rates."])[0]).graph()
    assert {node.data["terms"][0]["concept"] for node in graph.nodes} == {"Loan", "Interest rate"}
    assert [edge.data["matches"] for edge in graph.edges] == [[(0, 0, round(RELATED, 4))]]


def test_the_defaults_are_the_thesiss():
    assert (configure("phraserank").variant, configure("phraserank").damping) == ("TFPGS", 0.85)
    assert configure("phraserank-tuned").damping >= 0.5


def test_with_no_index_it_is_named_after_wordnet_and_never_passes_for_wikipedia(home):
    assert configure("phraserank").label() == "PhraseRank (WordNet)"
    with pytest.raises(ResourceError, match="no Wikipedia index"):
        configure("phraserank", {"knowledge": "wikipedia"})


def test_with_an_index_it_has_its_own_name(index):
    assert configure("phraserank").label() == "PhraseRank"


def test_idf_can_come_from_a_bnc_list(home):
    with pytest.raises(ResourceError, match="not installed"):
        frequencies("bnc")
    listed = gzip.compress(b"9000 !!WHOLE_CORPUS !!ANY 400\n70 loan nn1 40\n9 loans nn2 8\n")
    with pytest.raises(InputError, match="not a whole BNC word list"):
        install_bnc(listed[:-9])
    install_bnc(listed)
    assert frequencies("bnc").idf("loan") == pytest.approx(math.log(400 / 40))

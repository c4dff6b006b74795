"""One paragraph, worked through equations 1 to 4 of Aggarwal et al.

Its nouns are car (twice), automobile, limousine, truck, bread (twice), teacher, river, music,
winter and anger. In WordNet "automobile" is a synonym of "car", "limousine" its hyponym, and
"truck" its sibling under "motor vehicle". "Car" is at depth 12, so Wu-Palmer to it is 1,
2*12 / (12+13) and 2*11 / (12+12). Those pass 0.85 and make one chain; each other noun is alone.
"""

from statistics import fmean, pstdev

import pytest

import extraction
from extraction.methods.registry import configure
from extraction.text.analysis import analyse

TEXT = (
    "The car was followed by an automobile, a limousine and a truck. The car carried bread. "
    "The teacher ate the bread by the river, with music, in winter, in anger."
)
VEHICLES = ["car", "automobile", "limousine", "truck"]


def graph_of(text=TEXT, **values):
    return configure("chains", values).rank(analyse([text])[0]).graph()


def strong(**values):
    chains = graph_of(**values).data["chains"]
    return [(c["words"], c["score"], c["cut_off"]) for c in chains if c["strong"]]


# Equation 1: frequency times similarity to the most frequent member, over the chain's length.
BY_FREQUENCY = [(2 * 1 + 1 * 1 + 1 * 24 / 25 + 1 * 22 / 24) / 4, 2, 1, 1, 1, 1, 1]
# Equation 3: an identical match or synonym is 1, a hypernym or hyponym 0.5. Each of car, car and
# automobile has 1 + 1 + 0.5; limousine has 3 * 0.5; truck has none. Each bread has the other.
BY_RELATIONS = [(3 * 2.5 + 1.5 + 0) / 5, (1 + 1) / 2, 0, 0, 0, 0, 0]


def test_method_one_with_equation_2_as_printed_keeps_every_chain():
    assert fmean(BY_FREQUENCY) * pstdev(BY_FREQUENCY) == pytest.approx(0.4057, abs=1e-4)
    alone = [([word], 1, 0.4057) for word in ("teacher", "river", "music", "winter", "anger")]
    assert strong(scoring="I") == [(VEHICLES, 1.2192, 0.4057), (["bread"], 2, 0.4057), *alone]


def test_method_one_with_mean_plus_deviation():
    cut_off = round(fmean(BY_FREQUENCY) + pstdev(BY_FREQUENCY), 4)
    assert strong(scoring="I", spread="plus") == [(["bread"], 2, cut_off)]


def test_method_two_keeps_what_passes_the_mean_plus_two_deviations():
    cut_off = round(fmean(BY_RELATIONS) + 2 * pstdev(BY_RELATIONS), 4)
    assert strong() == [(VEHICLES, 1.8, cut_off)]


def test_the_graph_holds_the_wordnet_paths_between_the_words():
    graph = graph_of()
    edges = {
        frozenset((graph.nodes[e.source].label, graph.nodes[e.target].label)) for e in graph.edges
    }
    pairs = [
        ("car", "automobile"),
        ("car", "limousine"),
        ("car", "motor vehicle"),
        ("truck", "motor vehicle"),
    ]
    assert edges == set(map(frozenset, pairs))
    assert "motor vehicle" not in [node.label for node in graph_of(depth=1).nodes]


def test_words_rank_by_centrality_and_the_rest_are_marked_as_filled():
    found = extraction.extract(TEXT, "chains", 6, centrality="degree")
    assert [(p.text, p.score, p.filled) for p in found] == [
        ("car", 2, False),
        ("automobile", 2, False),
        ("limousine", 1, False),
        ("truck", 1, False),
        ("bread", 0, True),
        ("teacher", 0, True),
    ]


def test_only_representatives_and_no_filling():
    assert [
        p.text for p in extraction.extract(TEXT, "chains", keep="representative", fill=False)
    ] == ["car"]


def test_a_chain_stays_inside_its_paragraph():
    chains = graph_of("The car and the truck.\n\nThe limousine.", scoring="I").data["chains"]
    assert [(c["paragraph"], c["words"]) for c in chains] == [
        (1, ["car", "truck"]),
        (2, ["limousine"]),
    ]

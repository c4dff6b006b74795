"""Against networkx."""

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.methods import centrality

graphs = st.builds(nx.gnp_random_graph, st.integers(2, 14), st.floats(0, 0.7), st.integers(0, 999))


def same(ours, theirs):
    assert list(ours) == pytest.approx([theirs[node] for node in range(len(ours))], abs=1e-6)


@given(graphs, st.floats(0, 0.95), st.booleans(), st.integers(0, 999))
def test_weighted_pagerank_with_a_preference(graph, damping, strong, seed):
    random = np.random.default_rng(seed)
    nx.set_edge_attributes(graph, {edge: random.uniform(0.01, 1) for edge in graph.edges}, "weight")
    preference = random.dirichlet(np.ones(len(graph)))
    ours = centrality.pagerank(
        nx.to_numpy_array(graph), damping, preference, preference if strong else None
    )
    dangling = dict(enumerate(preference)) if strong else dict.fromkeys(graph, 1)
    same(
        ours,
        nx.pagerank(graph, damping, dict(enumerate(preference)), 5000, 1e-12, dangling=dangling),
    )


@given(graphs)
def test_the_centralities_of_the_chain_graph(graph):
    adjacent = nx.to_numpy_array(graph)
    same(centrality.pagerank(adjacent), nx.pagerank(graph, max_iter=1000, tol=1e-12))
    same(centrality.degree(adjacent), graph.degree)
    same(centrality.betweenness(adjacent), nx.betweenness_centrality(graph, normalized=False))
    same(centrality.closeness(adjacent) * (len(graph) - 1), nx.harmonic_centrality(graph))


@given(graphs.filter(lambda graph: nx.is_connected(graph) and not nx.is_bipartite(graph)))
def test_hits_where_it_has_one_answer(graph):
    for scores in nx.hits(graph, max_iter=10_000, tol=1e-12):
        same(centrality.hits(nx.to_numpy_array(graph)), scores)


def test_hits_favours_neither_of_two_equal_components():
    stars = nx.disjoint_union(nx.star_graph(4), nx.star_graph(4))
    same(centrality.hits(nx.to_numpy_array(stars)), [2 / 12, *[1 / 12] * 4] * 2)

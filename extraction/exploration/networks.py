"""Who wrote to whom, and which phrases occur together."""

from collections import Counter
from itertools import combinations, product
from typing import Any

import networkx
import numpy as np

from extraction.exploration.collection import Facts, Phrases
from extraction.methods.base import Edge, Graph, Node
from extraction.tables import Array

NODES, EDGES = 60, 120


def people(facts: Facts, phrases: Phrases, chosen: Array) -> Graph:
    """From writer to recipient; or between co-authors, where no document has a recipient."""
    authors, recipients = facts.facets["authors"], facts.facets["recipients"]
    directed = bool(recipients.names)
    pairs = Counter[tuple[str, str]]()
    for n in np.flatnonzero(chosen).tolist():
        pairs.update(
            product(authors.of(n), recipients.of(n))
            if directed
            else combinations(sorted(authors.of(n)[:30]), 2)
        )
    links: dict[tuple[str, str], tuple[float, dict[str, Any]]] = {}
    for (a, b), size in [own for own in pairs.most_common(EDGES) if own[0][0] != own[0][1]]:
        shared = chosen & authors.has(a) & (recipients if directed else authors).has(b)
        about = [own.phrase for own in phrases.distinctive(shared, ~shared, 5)]
        links[a, b] = size, {"about": about}
    names = {name for pair in links for name in pair}
    sizes = {
        name: int((chosen & (authors.has(name) | recipients.has(name))).sum())
        for name in sorted(names)
    }
    return _clustered(sizes, {name: name for name in names}, links, directed)


def together(phrases: Phrases, chosen: Array) -> Graph:
    """Each phrase keeps its three strongest ties, by normalised pointwise mutual information."""
    if not (common := dict(phrases.commonest(chosen, NODES))):
        return Graph("network", [], [])
    keys, size = [*common], chosen.sum()
    own = phrases.matrix[chosen][:, [phrases.numbers[key] for key in keys]]
    both = (own.T @ own).toarray()
    shares = np.maximum(both, 1e-9) / size
    strength = np.log(shares / np.outer(shares.diagonal(), shares.diagonal())) / (
        1e-9 - np.log(shares)
    )
    strength[(both < 2) | np.eye(len(keys), dtype=bool)] = 0
    ties = {
        tuple(sorted((a, b)))
        for a, row in enumerate(strength)
        for b in np.argsort(-row, kind="stable")[:3].tolist()
        if row[b] > 0
    }
    links: dict[tuple[str, str], tuple[float, dict[str, Any]]] = {
        (keys[a], keys[b]): (int(both[a, b]), {}) for a, b in sorted(ties)
    }
    return _clustered(common, phrases.spelling, links, False)


def _clustered(
    sizes: dict[str, int],
    labels: dict[str, str],
    links: dict[tuple[str, str], tuple[float, dict[str, Any]]],
    directed: bool,
) -> Graph:
    names = sorted(sizes, key=lambda name: -sizes[name])[:NODES]
    number = {name: n for n, name in enumerate(names)}
    edges = [
        Edge(number[a], number[b], *own)
        for (a, b), own in links.items()
        if a in number and b in number
    ]
    graph = networkx.empty_graph(len(names))
    graph.add_weighted_edges_from((edge.source, edge.target, edge.weight**0.5) for edge in edges)
    groups = sorted(networkx.community.louvain_communities(graph, seed=0), key=min)
    cluster = {n: place for place, group in enumerate(groups, 1) for n in group}
    nodes = [
        Node(labels[name], n, sizes[name], {"key": name, "cluster": cluster[n]})
        for n, name in enumerate(names)
    ]
    return Graph("network", nodes, edges, {"total": len(nodes), "directed": directed})

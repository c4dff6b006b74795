"""Centralities of an undirected graph, given as its symmetric matrix of weights.

Equations are numbered as in Aggarwal et al., except where the thesis is named.
"""

from collections.abc import Callable

import numpy as np

from extraction.tables import Array


def pagerank(
    weights: Array,
    damping: float = 0.85,
    preference: Array | None = None,
    dangling: Array | None = None,
) -> Array:
    """Equation 7, and the thesis's equation 20, solved directly for their fixed point.

    `preference` is where the walker restarts, and `dangling` where it goes from a node with no
    edge. Each sums to 1, and is uniform if not given. With direction, a column is a node's way out.
    """
    uniform = np.full(len(weights), 1 / len(weights))
    strength = weights.sum(axis=0, dtype=float)
    system = weights * (-damping / np.where(strength > 0, strength, 1))
    system[:, strength == 0] = -damping * (uniform if dangling is None else dangling)[:, None]
    system.flat[:: len(weights) + 1] += 1
    return np.linalg.solve(system, (1 - damping) * (uniform if preference is None else preference))


def degree(adjacent: Array) -> Array:
    """Equation 5."""
    degrees: Array = adjacent.sum(axis=1, dtype=float)
    return degrees


def closeness(adjacent: Array) -> Array:
    """Equation 8, which is harmonic closeness: a node out of reach adds nothing."""
    distance, _ = _shortest_paths(adjacent)
    nearness = np.divide(1, distance, out=np.zeros(distance.shape), where=distance > 0)
    return np.asarray(nearness.sum(axis=1) / max(len(adjacent) - 1, 1))


def betweenness(adjacent: Array) -> Array:
    """Equation 6, by Brandes's (2001) accumulation from every source at once."""
    distance, paths = _shortest_paths(adjacent)
    dependency = np.zeros(distance.shape)
    for far in range(distance.max(), 1, -1):
        share = np.divide(
            1 + dependency, paths, out=np.zeros(distance.shape), where=distance == far
        )
        dependency += _spread(share, adjacent) * paths * (distance == far - 1)
    return np.asarray(dependency.sum(axis=0) / 2)


def hits(adjacent: Array) -> Array:
    """Equation 9. With no direction, hubs and authorities are one vector: the leading eigenvector."""
    values, vectors = np.linalg.eigh(adjacent.astype(float))
    # Equal components share the leading value; projecting equal scores on them favours none.
    leading = vectors[:, values > values[-1] - 1e-9]
    scores: Array = np.abs(leading @ leading.sum(axis=0))
    scores /= scores.sum()
    return scores


def _shortest_paths(adjacent: Array) -> tuple[Array, Array]:
    """For each pair: the distance, or -1 with no path; and the number of shortest paths."""
    paths = frontier = np.eye(len(adjacent))
    distance = np.eye(len(adjacent), dtype=int) - 1
    steps = 0
    while frontier.any():
        steps += 1
        frontier = _spread(frontier, adjacent) * (distance < 0)
        distance[frontier > 0] = steps
        paths = paths + frontier
    return distance, paths


def _spread(values: Array, adjacent: Array) -> Array:
    from scipy.sparse import csr_array  # slow to import, and the default centrality does without

    spread: Array = values @ csr_array(adjacent)
    return spread


CENTRALITIES: dict[str, Callable[[Array], Array]] = {
    "pagerank": pagerank,
    "degree": degree,
    "betweenness": betweenness,
    "closeness": closeness,
    "hits": hits,
}

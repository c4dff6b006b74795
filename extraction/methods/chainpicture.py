"""Describes a document's chains and their WordNet graph, for drawing."""

from collections.abc import Sequence

import numpy as np

from extraction.knowledge.wordnet import wordnet
from extraction.methods.base import DRAWN, Edge, Graph, Node
from extraction.methods.centrality import CENTRALITIES
from extraction.methods.chaingraph import ChainGraph
from extraction.methods.chaining import Paragraph
from extraction.text.candidates import Candidate


def describe(
    graph: ChainGraph,
    words: Sequence[tuple[Candidate, int]],
    fillers: Sequence[Candidate],
    paragraphs: Sequence[Paragraph],
    centrality: str,
) -> Graph:
    """`words` are in rank order, each with its node in `graph`.

    The nodes are those words, then some that fill the lower ranks, then the synsets in between.
    """
    values = {
        name: measure(graph.adjacent).round(9) for name, measure in CENTRALITIES.items() if words
    }

    def node(number: int, label: str | None = None, rank: int | None = None) -> Node:
        synset = graph.synsets[number]
        name = None if synset is None else wordnet().title(synset)
        own = {measure: float(all_values[number]) for measure, all_values in values.items()}
        label = label or str(name).rsplit(".", 2)[0].replace("_", " ")
        return Node(label, rank, own[centrality], {"synset": name, "centralities": own})

    drawn = [word for word, _ in words] + list(fillers[: max(DRAWN - len(words), 0)])
    nodes = [node(number, word.text, rank) for rank, (word, number) in enumerate(words)]
    nodes += [
        Node(drawn[rank].text, rank, data={"filled": True})
        for rank in range(len(words), len(drawn))
    ]

    # Synonyms share a node of the graph; in the picture, each hangs on the first of them.
    place: dict[int, int] = {}
    edges = [
        Edge(first, rank, data={"synonym": True})
        for rank, (_, number) in enumerate(words)
        if (first := place.setdefault(number, rank)) != rank
    ]
    for number in sorted(set(range(len(graph.synsets))) - set(place)):
        place[number] = len(nodes)
        nodes.append(node(number))
    edges += [Edge(place[a], place[b]) for a, b in np.argwhere(np.triu(graph.adjacent)).tolist()]

    facts = {
        "total": len(words) + len(fillers),
        "centralities": list(CENTRALITIES),
        "centrality": centrality,
        "chains": _chains(paragraphs, {word.key: rank for rank, word in enumerate(drawn)}),
    }
    return Graph("chains", nodes, edges, facts)


def _chains(paragraphs: Sequence[Paragraph], ranks: dict[str, int]) -> list[dict[str, object]]:
    """The strong chains, and the weaker ones that join two of the words drawn."""
    chains = []
    for number, paragraph in enumerate(paragraphs, 1):
        for chain in paragraph.chains:
            keys = [member.key for member in chain.members]
            nodes = [ranks[key] for key in keys if key in ranks]
            if chain.strong or len(nodes) > 1:
                scores = {"score": round(chain.score, 4), "cut_off": round(paragraph.cut_off, 4)}
                chains.append(
                    {
                        "paragraph": number,
                        "strong": chain.strong,
                        "words": keys,
                        "nodes": nodes,
                        **scores,
                    }
                )
    return chains

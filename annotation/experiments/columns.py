"""One document's rankings in columns, and their graphs, each marked against the gold."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from annotation.corpora.highlights import Mark, mark_id
from extraction.evaluation.protocols import Protocol, Variants
from extraction.evaluation.verdicts import judge
from extraction.methods.base import Graph, Keyphrase
from extraction.text.keys import phrase_key
from extraction.text.locate import locate

# A book has thousands, and their table would be most of the page.
MAX_CHAINS = 300


class Entry(NamedTuple):
    phrase: Keyphrase
    gold: str | None  # the gold phrase that it hit or nearly hit
    mark: Mark  # its kind is the outcome, or "phrase" where there is no gold

    @property
    def words(self) -> str:
        """For the graphs that have words as nodes."""
        return " ".join(map(mark_id, phrase_key(self.phrase.text).split()))


def entries(
    keyphrases: Sequence[Keyphrase], gold: Variants, protocol: Protocol, top: int
) -> list[Entry]:
    if not gold:
        return [Entry(p, None, Mark(mark_id(p.text), "phrase", p.spans)) for p in keyphrases[:top]]
    by_text = {phrase.text: phrase for phrase in keyphrases}
    return [
        Entry(by_text[text], matched, Mark(mark_id(text), outcome, by_text[text].spans))
        for text, outcome, matched in judge(list(by_text), gold, protocol, top)
    ]


def graph_data(graph: Graph | None, gold: Variants, protocol: Protocol) -> dict[str, Any] | None:
    if graph is None:
        return None
    data: dict[str, Any] = msgspec.to_builtins(_with_fewer_chains(graph))
    for node in data["nodes"]:
        if "rank" in node:
            verdicts = judge([node["label"]], gold, protocol, 1)
            node |= {
                "gold": any(v.outcome == "hit" for v in verdicts),
                "mark": mark_id(node["label"]),
            }
    return data | {"has_gold": bool(gold)}


def _with_fewer_chains(graph: Graph) -> Graph:
    """Those that join the most words of the picture, still in the order of the text."""
    chains = graph.data.get("chains", ())
    if len(chains) <= MAX_CHAINS:
        return graph
    best = sorted(chains, key=lambda chain: (-len(chain["nodes"]), -chain["score"]))[:MAX_CHAINS]
    best.sort(key=lambda chain: chain["paragraph"])
    return replace(graph, data=graph.data | {"chains": best, "all_chains": len(chains)})


def node_marks(text: str, graphs: Iterable[dict[str, Any] | None]) -> list[Mark]:
    labels = {
        node["label"] for graph in graphs if graph for node in graph["nodes"] if "mark" in node
    }
    found = locate(text, sorted(labels)) if labels else {}
    return [Mark(mark_id(label), "unmarked", spans) for label, spans in found.items()]

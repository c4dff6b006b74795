"""One document's rankings in columns, and their graphs, each marked against the gold."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec

from annotation.corpora.highlights import Mark
from extraction.evaluation.protocols import Protocol, Variants
from extraction.evaluation.verdicts import judge
from extraction.methods.base import Graph, Keyphrase


class Entry(NamedTuple):
    phrase: Keyphrase
    gold: str | None  # the gold phrase that it hit or nearly hit
    mark: Mark  # its kind is the outcome, or "phrase" where there is no gold


def entries(
    keyphrases: Sequence[Keyphrase], gold: Variants, protocol: Protocol, top: int, prefix: str
) -> list[Entry]:
    if not gold:
        return [
            Entry(p, None, Mark(f"{prefix}-{n}", "phrase", p.spans))
            for n, p in enumerate(keyphrases[:top])
        ]
    by_text = {phrase.text: phrase for phrase in keyphrases}
    return [
        Entry(by_text[text], matched, Mark(f"{prefix}-{n}", outcome, by_text[text].spans))
        for n, (text, outcome, matched) in enumerate(judge(list(by_text), gold, protocol, top))
    ]


def graph_data(graph: Graph | None, gold: Variants, protocol: Protocol) -> dict[str, Any] | None:
    if graph is None:
        return None
    data: dict[str, Any] = msgspec.to_builtins(graph)
    for node in data["nodes"]:
        if "rank" in node:
            node["gold"] = any(
                verdict.outcome == "hit" for verdict in judge([node["label"]], gold, protocol, 1)
            )
    return data | {"has_gold": bool(gold)}

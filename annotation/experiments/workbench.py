"""One document beside its rankings and graphs, and a trial of other parameters on it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from zlib import crc32

from django.http import QueryDict

from annotation.controls import Controls
from annotation.corpora.highlights import Piece, pieces
from annotation.corpora.models import Document
from annotation.experiments import columns, queries
from annotation.experiments.forms import ParametersForm
from annotation.experiments.models import Comparison, Run
from annotation.gold.queries import gold_phrases
from extraction.errors import KpwebError
from extraction.evaluation.protocols import PROTOCOLS
from extraction.evaluation.verdicts import CAUSES, misses
from extraction.methods.base import Keyphrase, Method
from extraction.methods.registry import full_label
from extraction.text.analysis import Analysis, analyse

TOPS = (5, 10, 15, 25, 50, 100)
TRIAL = "trial"


@dataclass
class Ranked:
    key: str
    label: str
    keyphrases: list[Keyphrase] | None  # None if the run lacks the document
    source: Run | Method
    entries: list[columns.Entry] = field(default_factory=list)

    @property
    def hits(self) -> int:
        return sum(entry.mark.kind == "hit" for entry in self.entries)

    @property
    def has_graph(self) -> bool:
        source = self.source
        return source.draws if isinstance(source, Method) else queries.draws(source)


class Workbench:
    def __init__(self, comparison: Comparison, document: Document, query: QueryDict) -> None:
        self.document, self.controls = document, Controls(query)
        pick, runs = self.controls.pick, list(comparison.runs.all())
        self.protocol = PROTOCOLS[pick("protocol", "Protocol", [*PROTOCOLS], comparison.protocol)]
        asked = [int(k) for k in map(str, range(1, 101)) if k == query.get("top")]
        self.top = int(pick("top", "Top", sorted({*TOPS, *asked}), 15))
        self.gold = gold_phrases(comparison.gold_set, document)
        self._variants = {phrase.text: phrase.variants for phrase in self.gold}
        self.rankings = [
            Ranked(str(run.pk), run.label, queries.keyphrases_of(run, document), run)
            for run in runs
        ]
        self.form = self._try({str(run.pk): run for run in runs if not run.uploaded}, query)
        for ranked in self.rankings:
            ranked.entries = columns.entries(
                ranked.keyphrases or [], self._variants, self.protocol, self.top
            )

        by_key = {ranked.key: ranked for ranked in self.rankings}
        self.marked = by_key[
            pick("run", "Mark in the text", {r.key: r.label for r in self.rankings})
        ]
        drawable = {r.key: r.label for r in self.rankings if r.has_graph}
        left = pick("left", "Graph", drawable | {"": "none"})
        others = {key: label for key, label in drawable.items() if key != left}
        right = pick("right", "Beside it", others | {"": "none"})
        self.graphs = [self._graph(by_key[key]) for key in (left, right) if key]

    @cached_property
    def _analysis(self) -> Analysis:
        return analyse([self.document.text])[0]

    def pieces(self) -> list[Piece]:
        """The other runs' phrases and the graphs' words are there too, unseen until one is pointed at."""
        marks = [phrase.mark for phrase in self.gold] + [
            entry.mark if ranked is self.marked else entry.mark._replace(kind="unmarked")
            for ranked in self.rankings
            for entry in ranked.entries
        ]
        marks += columns.node_marks(self.document.text, [own.get("graph") for own in self.graphs])
        return [*pieces(self.document.text, marks)]

    def gold_with_causes(self) -> list[dict[str, Any]]:
        """Why the marked run misses each."""
        causes, protocol = {}, self.protocol
        if not protocol.precision_only:
            present = protocol.gold(self._variants, self.document.text, self._variants)
            ranking = [phrase.text for phrase in self.marked.keyphrases or ()]
            for gold, cause, detail in misses(ranking, self._variants, present, protocol, self.top):
                causes[gold] = (
                    ""
                    if cause == "absent"
                    else ": ".join(filter(None, [CAUSES[cause].lower(), detail]))
                )
        return [phrase._asdict() | {"cause": causes.get(phrase.text)} for phrase in self.gold]

    def _try(self, runs: dict[str, Run], query: QueryDict) -> ParametersForm | None:
        choices = {"": "none"} | {key: run.label for key, run in runs.items()}
        if not (run := runs.get(self.controls.pick("vary", "Change the parameters of", choices))):
            return None
        form = ParametersForm(run, query)
        if form.is_valid():
            method = form.cleaned_data["method"]
            keyphrases = method.rank(self._analysis).keyphrases
            self.rankings.sort(key=lambda ranked: ranked.source != run)
            self.rankings.insert(
                1, Ranked(TRIAL, f"Trial: {full_label(method)}", keyphrases, method)
            )
        return form

    def _graph(self, ranked: Ranked) -> dict[str, Any]:
        own = {
            "ranked": ranked,
            "id": f"{ranked.key}-{self.protocol.name}-{crc32(ranked.label.encode())}",
        }
        try:
            method = (
                ranked.source
                if isinstance(ranked.source, Method)
                else queries.method_of(ranked.source)
            )
        except KpwebError as error:
            return own | {"problem": str(error)}
        drawn = method.rank(self._analysis).graph()
        return own | {"graph": columns.graph_data(drawn, self._variants, self.protocol)}

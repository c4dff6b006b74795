"""One document beside its rankings and graphs, and a trial of other parameters on it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from zlib import crc32

from django.http import QueryDict

from annotation.controls import Controls, up_to_100
from annotation.corpora.highlights import Piece, mark_id, pieces
from annotation.corpora.models import Document
from annotation.experiments import columns, queries
from annotation.experiments.forms.methods import ParametersForm
from annotation.experiments.models import Comparison, Run
from annotation.gold.queries import gold_phrases
from extraction.errors import KpwebError
from extraction.evaluation.protocols import PROTOCOLS
from extraction.evaluation.verdicts import CAUSES, misses
from extraction.methods.applying import apply
from extraction.methods.base import Keyphrase, Method, Ranking, Reasons
from extraction.methods.registry import full_label
from extraction.text.analysis import Analysis

TOPS = (5, 10, 15, 25, 50, 100)
TRIAL = "trial"


@dataclass
class Ranked:
    key: str
    label: str
    keyphrases: list[Keyphrase] | None  # None if the run lacks the document
    run: Run
    method: Method | None = None  # of a trial
    entries: list[columns.Entry] = field(default_factory=list)

    @property
    def hits(self) -> int:
        return sum(entry.mark.kind == "hit" for entry in self.entries)

    @property
    def has_graph(self) -> bool:
        return queries.draws(self.run)


class Workbench:
    def __init__(self, comparison: Comparison, document: Document, query: QueryDict) -> None:
        self.document, self.controls = document, Controls(query)
        self._analyses: dict[str, Analysis] = {}
        pick, runs = self.controls.pick, list(comparison.runs.all())
        self.protocol = PROTOCOLS[pick("protocol", "Protocol", [*PROTOCOLS], comparison.protocol)]
        self.top = int(pick("top", "Top", up_to_100(TOPS, query.get("top")), 15))
        self.gold = gold_phrases(comparison.gold_set, document)
        self._variants = {phrase.text: phrase.variants for phrase in self.gold}
        self.rankings = [
            Ranked(str(run.pk), run.label, queries.keyphrases_of(run, document), run)
            for run in runs
        ]
        self.form = self._try({str(run.pk): run for run in runs if not run.is_foreign}, query)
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
        self._drawn = [by_key[key] for key in (left, right) if key]

    @cached_property
    def graphs(self) -> list[dict[str, Any]]:
        return [*map(self._graph, self._drawn)]

    def reasons(self, mark: str) -> list[dict[str, Any]]:
        """Why each ranking has the phrase where it does."""
        found = []
        for ranked in self.rankings if mark else ():
            places = (
                (n, p) for n, p in enumerate(ranked.keyphrases or (), 1) if mark_id(p.text) == mark
            )
            rank, phrase = next(places, (0, None))
            found.append(
                {
                    "label": ranked.label,
                    "rank": rank,
                    "phrase": phrase,
                    "reasons": phrase and self._explain(ranked, phrase),
                }
            )
        return found

    def _explain(self, ranked: Ranked, phrase: Keyphrase) -> Reasons:
        try:
            again = self._rank(ranked)
        except KpwebError as error:
            return Reasons(str(error).removesuffix("."))
        if phrase not in again.keyphrases:
            return Reasons(
                "This version of kpweb scores it otherwise; run the method again for its reasons"
            )
        return again.explain(phrase)

    def _rank(self, ranked: Ranked) -> Ranking:
        method = ranked.method or queries.method_of(ranked.run)
        if (language := ranked.run.language) not in self._analyses:
            self._analyses[language] = queries.analysis_of(self.document, language)
        return next(apply(method, [self._analyses[language]]))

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
            trial = Ranked(TRIAL, f"Trial: {full_label(method)}", None, run, method)
            trial.keyphrases = self._rank(trial).keyphrases
            self.rankings.sort(key=lambda ranked: ranked.run != run)
            self.rankings.insert(1, trial)
        return form

    def _graph(self, ranked: Ranked) -> dict[str, Any]:
        own = {
            "ranked": ranked,
            "id": f"{ranked.key}-{self.protocol.name}-{crc32(ranked.label.encode())}",
        }
        try:
            drawn = self._rank(ranked).graph()
        except KpwebError as error:
            return own | {"problem": str(error)}
        return own | {"graph": columns.graph_data(drawn, self._variants, self.protocol)}

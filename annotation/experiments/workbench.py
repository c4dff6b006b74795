"""One document beside its rankings and graphs, and a trial of other parameters on it."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple
from zlib import crc32

from annotation.controls import Controls, up_to_100
from annotation.corpora.highlights import Piece, mark_id, pieces
from annotation.corpora.models import Document
from annotation.corpora.parts import number_at, part_for
from annotation.experiments import columns, queries
from annotation.experiments.forms.methods import ParametersForm
from annotation.experiments.models import Comparison, Run
from annotation.experiments.store import Need, NotReadyError, Store, result_key
from annotation.gold.queries import gold_phrases
from extraction.errors import KpwebError
from extraction.evaluation.protocols import PROTOCOLS
from extraction.evaluation.verdicts import CAUSES, Miss, misses
from extraction.methods.applying import apply
from extraction.methods.base import Graph, Keyphrase, Method, Ranking, Reasons
from extraction.methods.registry import full_label, versions
from extraction.text.analysis import Analysis

TOPS = (5, 10, 15, 25, 50, 100)
TRIAL = "trial"
# A long document's rankings are read this far: well past the most that the page lists.
LONG_TOP = 200
_RESCORED = "This version of kpweb scores it otherwise; run the method again for its reasons"
_PENDING = "Its reasons are being worked out"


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

    @cached_property
    def has_graph(self) -> bool:
        return queries.draws(self.run)


class Explained(NamedTuple):
    """What is stored of a method's work on a long document."""

    graph: Graph | None
    reasons: dict[str, tuple[float, Reasons]]  # with its score, by phrase


class Workbench:
    """Whatever needs the whole of a long text comes from the store, and is `pending` until then."""

    def __init__(
        self, comparison: Comparison, document: Document, query: Mapping[str, Any], store: Store
    ) -> None:
        self.document, self.controls = document, Controls(query)
        self.part, self.pending = part_for(document.text, query), False
        self.depth = None if self.part.is_whole else LONG_TOP
        self._store, self._gold_set = store, comparison.gold_set
        self._analyses: dict[str, Analysis] = {}
        self._rankings: dict[str, Ranking] = {}
        pick, runs = self.controls.pick, list(comparison.runs.all())
        self.protocol = PROTOCOLS[pick("protocol", "Protocol", [*PROTOCOLS], comparison.protocol)]
        self.top = int(pick("top", "Top", up_to_100(TOPS, query.get("top")), 15))
        self.gold = gold_phrases(comparison.gold_set, document, self.part.text)
        self._variants = {phrase.text: phrase.variants for phrase in self.gold}
        self.rankings = [Ranked(str(run.pk), run.label, self._stored(run), run) for run in runs]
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

    def prepare(self) -> None:
        """Ask the store for all that the page can show of a long document."""
        if not self.part.is_whole:
            self._missed()
            for ranked in self.rankings:
                with suppress(KpwebError):  # the page says why it has no graph and no reasons
                    self._explained(ranked)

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
                    "part": phrase and self._other_part_with(phrase),
                }
            )
        return found

    def pieces(self) -> list[Piece]:
        """The other runs' phrases and the graphs' words are there too, unseen until one is pointed at."""
        marks = [phrase.mark for phrase in self.gold]
        for ranked in self.rankings:
            for _, _, mark in ranked.entries:
                kind = mark.kind if ranked is self.marked else "unmarked"
                marks.append(mark._replace(kind=kind, spans=self.part.spans(mark.spans)))
        marks += columns.node_marks(self.part.text, [own.get("graph") for own in self.graphs])
        return [*pieces(self.part.text, marks)]

    def gold_with_causes(self) -> list[dict[str, Any]]:
        """Why the marked run misses each."""
        causes = {}
        for gold, cause, detail in self._missed():
            # The list says "not in the text" already.
            if cause != "absent" or not self.part.is_whole:
                causes[gold] = ": ".join(filter(None, [CAUSES[cause].lower(), detail]))
        return [phrase._asdict() | {"cause": causes.get(phrase.text)} for phrase in self.gold]

    def _missed(self) -> list[Miss]:
        if not self.gold or self.protocol.precision_only:
            return []
        depends_on = (self._gold_set, self.protocol.name, self.top)
        return self._of_whole_text(self._find_misses, list[Miss], self.marked, *depends_on) or []

    def _find_misses(self) -> list[Miss]:
        gold, protocol = self._variants, self.protocol
        if self.marked.method:
            ranking = [phrase.text for phrase in self._rank(self.marked).keyphrases]
        else:
            ranking = queries.phrases_of(self.marked.run, [self.document]).get(
                self.document.name, []
            )
        present = protocol.gold(gold, self.document.text, gold)
        return misses(ranking, gold, present, protocol, self.top)

    def _stored(self, run: Run) -> list[Keyphrase] | None:
        keyphrases = queries.keyphrases_of(run, self.document, self.depth)
        if keyphrases and run.is_foreign:
            return queries.located(keyphrases, self.part.text, self.part.start)
        return keyphrases

    def _other_part_with(self, phrase: Keyphrase) -> int | None:
        if phrase.spans and not self.part.spans(phrase.spans):
            return number_at(self.document.text, phrase.spans[0][0])
        return None

    def _explain(self, ranked: Ranked, phrase: Keyphrase) -> Reasons:
        try:
            if self.part.is_whole:
                again = self._rank(ranked)
                return again.explain(phrase) if phrase in again.keyphrases else Reasons(_RESCORED)
            explained = self._explained(ranked)
        except KpwebError as error:
            return Reasons(str(error).removesuffix("."))
        if not explained:
            return Reasons(_PENDING)
        score, reasons = explained.reasons.get(phrase.text, (None, None))
        return reasons if reasons and score == phrase.score else Reasons(_RESCORED)

    def _explained(self, ranked: Ranked) -> Explained | None:
        def make() -> Explained:
            again = self._rank(ranked)
            first = again.keyphrases[:LONG_TOP]
            return Explained(again.graph(), {p.text: (p.score, again.explain(p)) for p in first})

        self._method(ranked)  # raises at once if it cannot be run again
        return self._of_whole_text(make, Explained, ranked)

    def _of_whole_text[T](
        self, make: Callable[[], T], kind: Any, ranked: Ranked, *depends_on: object
    ) -> T | None:
        if self.part.is_whole:
            return make()
        trial = ranked.method and (ranked.method, versions(ranked.method))
        key = result_key(kind, self.document, self.document.digest, ranked.run, trial, *depends_on)
        try:
            return self._store.get(
                Need(key, make, characters=lambda: len(self.document.text)), kind
            )
        except NotReadyError:
            self.pending = True
            return None

    def _method(self, ranked: Ranked) -> Method:
        return ranked.method or queries.method_of(ranked.run)

    def _rank(self, ranked: Ranked) -> Ranking:
        if ranked.key not in self._rankings:
            method, language = self._method(ranked), ranked.run.language
            if language not in self._analyses:
                self._analyses[language] = queries.analysis_of(self.document, language)
            self._rankings[ranked.key] = next(apply(method, [self._analyses[language]]))
        return self._rankings[ranked.key]

    def _try(self, runs: dict[str, Run], query: Mapping[str, Any]) -> ParametersForm | None:
        choices = {"": "none"} | {key: run.label for key, run in runs.items()}
        if not (run := runs.get(self.controls.pick("vary", "Change the parameters of", choices))):
            return None
        form = ParametersForm(run, query)
        if form.is_valid():
            method = form.cleaned_data["method"]
            trial = Ranked(TRIAL, f"Trial: {full_label(method)}", None, run, method)
            trial.keyphrases = self._of_whole_text(
                lambda: self._rank(trial).keyphrases[: self.depth], list[Keyphrase], trial
            )
            self.rankings.sort(key=lambda ranked: ranked.run != run)
            self.rankings.insert(1, trial)
        return form

    def _graph(self, ranked: Ranked) -> dict[str, Any]:
        own = {
            "ranked": ranked,
            "id": f"{ranked.key}-{self.protocol.name}-{crc32(ranked.label.encode())}",
        }
        try:
            if self.part.is_whole:
                drawn = self._rank(ranked).graph()
            elif explained := self._explained(ranked):
                drawn = explained.graph
            else:
                return own | {"pending": True, "id": f"{ranked.key}-pending"}
        except KpwebError as error:
            return own | {"problem": str(error)}
        return own | {"graph": columns.graph_data(drawn, self._variants, self.protocol)}

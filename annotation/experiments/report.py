"""A comparison under the choices in its URL: the runs' scores, their tests, and their context."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from threading import Lock

from annotation.caching import cached
from annotation.controls import Controls, up_to_100
from annotation.corpora.queries import in_split, split_sizes
from annotation.experiments import people
from annotation.experiments.models import Comparison, Run
from annotation.experiments.queries import baseline_runs, seen_by
from annotation.experiments.scores import Scoring
from annotation.experiments.store import Store
from extraction.errors import InputError
from extraction.evaluation.export import Export
from extraction.evaluation.metrics import Evaluation, Scored
from extraction.evaluation.protocols import PROTOCOLS
from extraction.evaluation.statistics import TESTS
from extraction.evaluation.summary import Column, Row, Scores, Summary, columns_of, main_column
from extraction.version import __version__

CUTOFFS = (*range(1, 21), 25, 30, 50, 100)
_GOLD = {"all": "all phrases", "present": "only those in the text"}
_RESAMPLING = Lock()


class Report:
    def __init__(self, comparison: Comparison, query: Mapping[str, object], store: Store) -> None:
        self.store = store
        self.comparison, self.controls, self.problem = comparison, Controls(query), ""
        self.runs: list[Run] = list(comparison.runs.all())
        self.names = _distinct([run.label for run in self.runs])
        pick = self.controls.pick
        self.protocol = PROTOCOLS[pick("protocol", "Protocol", [*PROTOCOLS], comparison.protocol)]
        self.cutoff = int(pick("cutoff", "Cut-off", up_to_100(CUTOFFS, query.get("cutoff")), 10))
        splits = {"": "all"} | {name: name for name in split_sizes(comparison.corpus)}
        self.split = pick("split", "Split", [comparison.split] if comparison.split else splits)
        self.present_only = pick("gold", "Gold", _GOLD) == "present"
        self.run_choices = {
            str(run.pk): name for run, name in zip(self.runs, self.names, strict=True)
        }
        self.baseline = [*self.run_choices].index(pick("baseline", "Baseline", self.run_choices))
        self.test = pick("test", "Test", {name: title for name, (title, _) in TESTS.items()})

        self.seen = seen_by(self.runs)
        self.scoring = (
            Scoring(comparison.gold_set, comparison.split, self.present_only, store)
            if comparison.gold_set
            else None
        )
        try:
            self.evaluations = self.evaluate(self.runs) if self.scoring else []
        except InputError as error:
            self.evaluations, self.problem = [], str(error)
        self.columns = columns_of(self.protocol, self.cutoff) if self.evaluations else []
        self.scores: list[dict[str, Scored]] = [
            dict(own) for own in self.evaluations or [{}] * len(self.runs)
        ]
        self.judged = self._add_judgements()
        if self.columns:
            usual = main_column(self.columns, self.cutoff) if self.evaluations else self.columns[0]
            # By heading without its cut-off where that is the chosen one, so that it follows a change.
            by_id = {c.id.removesuffix(f"@{self.cutoff}"): c for c in self.columns}
            headings = {id_: column.heading for id_, column in by_id.items()}
            self.column = by_id[
                pick("metric", "Metric", headings, usual.id.removesuffix(f"@{self.cutoff}"))
            ]

    @cached_property
    def ids(self) -> set[str] | None:
        """Of the documents in view, or None for all."""
        documents = in_split(self.comparison.corpus, self.split)
        return set(documents.values_list("name", flat=True)) if self.split else None

    @property
    def size(self) -> int:
        return len(self.evaluations[0][self.protocol.name].ids)

    def evaluate(self, runs: Sequence[Run]) -> list[dict[str, Evaluation]]:
        assert self.scoring
        return [
            {protocol: self.in_view(evaluation) for protocol, evaluation in by_protocol.items()}
            for by_protocol in self.scoring.evaluations(runs)
        ]

    def in_view(self, evaluation: Evaluation) -> Evaluation:
        return (evaluation if self.ids is None else evaluation.only(self.ids)).without_seen(
            self.seen
        )

    @cached_property
    def summary(self) -> Summary:
        runs = [*zip(self.names, self.scores, strict=True)]
        context = self.context() if self.evaluations else []
        summary = Summary(self.columns, runs, self.baseline, self.test, context)
        if not self.judged:  # people's judgements change, and all else is fixed
            view = (self.columns, self.split, self.present_only, self.baseline, self.test)
            summary.rows = cached(partial(_resampled, summary), "summary", self.comparison, view)
        return summary

    def contrasts(self) -> list[list[str]]:
        return self.summary.contrast_table(self.column)

    def notices(self) -> list[str]:
        """What every run shares is said once."""
        by_run = [own[self.protocol.name].notices() for own in self.evaluations] or [[]] * len(
            self.runs
        )
        said = (
            notice
            if all(notice in other for other in by_run) and len(by_run) > 1
            else f"{name}: {notice}"
            for run, name, own in zip(self.runs, self.names, by_run, strict=True)
            for notice in own + run.notices
        )
        return [*dict.fromkeys(said)]

    def export(self) -> Export:
        facts = {
            "corpus": self.comparison.corpus.name,
            "split": self.split or "all",
            "gold set": str(self.comparison.gold_set or "none"),
            "gold": "present" if self.present_only else "all",
            "protocol": self.protocol.name,
            **({"judged": self.judged} if self.judged else {}),
            "kpweb": __version__,
        }
        made = [{"parameters": run.parameters, "versions": run.versions} for run in self.runs]
        return Export(self.summary, self.column, facts, made)

    def _add_judgements(self) -> str:
        for campaign in self.comparison.judging.all():
            scores, basis = people.judgements(campaign, self.runs, self.ids, self.seen)
            if scores:
                for own, judged in zip(self.scores, scores, strict=True):
                    own["judged"] = judged
                top = campaign.judged_top
                self.columns.append(
                    Column("judged", f"Judged P@{top}", "judged", f"precision@{top}")
                )
                return basis
        return ""

    def context(self) -> list[tuple[str, Scores]]:
        """Rows that put the runs in perspective: plain baselines, ceilings and people."""
        assert self.scoring
        shown = [(run.method, run.parameters) for run in self.runs]
        baselines = [
            run
            for run in baseline_runs(self.comparison.corpus, self.split)
            if (run.method, run.parameters) not in shown
        ]
        rows: list[tuple[str, Scores]] = [
            (f"Plain baseline: {run.label}", scores)
            for run, scores in zip(baselines, self.evaluate(baselines), strict=True)
        ]
        # Runs with the same candidates have the same ceiling.
        sharing = defaultdict(list)
        for name, own in zip(self.names, self.evaluations, strict=True):
            ceiling = {protocol: evaluation.ceiling() for protocol, evaluation in own.items()}
            sharing[ceiling["exact"].returned.tobytes()].append((name, ceiling))
        for (name, ceiling), *others in sharing.values():
            more = f" and {len(others)} more" if others else ""
            rows.append((f"Ceiling: {name}{more}", ceiling))
        in_view = Scoring(self.scoring.gold, self.split, self.present_only, self.store)
        if humans := people.human_scores(in_view):
            rows.append(("Humans, each against the others", humans))
        return rows


def _resampled(summary: Summary) -> list[Row]:
    """One at a time, since the bootstrap takes more memory than all else in a report."""
    with _RESAMPLING:
        return summary.rows


def _distinct(labels: list[str]) -> list[str]:
    seen: Counter[str] = Counter()
    names = []
    for label in labels:
        seen[label] += 1
        names.append(label if seen[label] == 1 else f"{label} ({seen[label]})")
    return names

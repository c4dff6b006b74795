"""The two papers' results, laid out as they print them, with the published figures beside ours."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from annotation.accounts.models import User
from annotation.charts import Chart
from annotation.corpora.models import Corpus
from annotation.corpora.queries import in_split, split_sizes
from annotation.experiments.figures import against_k
from annotation.experiments.report import Report
from annotation.experiments.scores import Scoring
from annotation.experiments.services import start_runs
from annotation.jobs.models import Job
from extraction.errors import InputError
from extraction.evaluation.metrics import CUTOFFS
from extraction.methods.registry import configure

_VARIANTS = ("PG", "PPGW", "PPGS", "TFPGW", "TFPGS", "TFIDFW", "TFIDFS")
# Exact and approximate R-Precision of TextRank and then each variant.
_TABLE_5_1 = [
    (0.2729, 0.3635), (0.2786, 0.3879), (0.2833, 0.3926), (0.2837, 0.3930),
    (0.2900, 0.4111), (0.2902, 0.4113), (0.2865, 0.4021), (0.2867, 0.4024),
]  # fmt: skip
_TABLE_5_2 = [
    (0.2944, 0.3896), (0.2928, 0.4098), (0.2962, 0.4121), (0.2959, 0.4119),
    (0.3091, 0.4426), (0.3094, 0.4426), (0.3073, 0.4315), (0.3078, 0.4323),
]  # fmt: skip
_CENTRALITIES = ("pagerank", "degree", "betweenness", "closeness", "hits")
_TABLE_1 = [(64.0, 66.7), (45.0, 56.0), (30.0, 52.8), (26.0, 48.8)]


class Table(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]


class Preset(NamedTuple):
    title: str
    corpus: str
    size: tuple[int, int]  # documents and gold phrases of its test split
    settings: Sequence[tuple[str, Mapping[str, object]]]
    protocol: str
    lay_out: Callable[[Report], dict[str, Any]]
    differences: Sequence[str]

    def mismatch(self, report: Report) -> str:
        own = report.evaluations[0]["exact"]
        if (size := (len(own.ids), int(own.sizes.sum()))) == self.size:
            return ""
        return (
            f"This is not the test split of {self.corpus}: it has {size[0]:,} documents and {size[1]:,} gold "
            f"phrases, and not {self.size[0]:,} and {self.size[1]:,}. The paper's are other data."
        )


def start(corpus: Corpus, name: str, owner: User) -> Job:
    split = "test" if "test" in split_sizes(corpus) else ""
    gold_sets = corpus.gold_sets.filter(entries__document__in=in_split(corpus, split))
    gold = min(gold_sets.distinct(), key=lambda own: own.rule["kind"] != "imported", default=None)
    if not (preset := PRESETS.get(name)) or not gold:
        raise InputError("Choose one of the papers, on a corpus that has gold.")
    methods = [configure(*setting) for setting in preset.settings]
    return start_runs(corpus, split, methods, owner, gold, preset.protocol, name)


def _thesis(report: Report) -> dict[str, Any]:
    assert report.scoring
    present = Scoring(report.scoring.gold, report.split, present_only=True, store=report.store)
    return {
        "tables": [
            _thesis_table("Table 5.1: all gold phrases", report, report.scoring, _TABLE_5_1),
            _thesis_table(
                "Table 5.2: gold phrases that are in the text", report, present, _TABLE_5_2
            ),
        ]
    }


def _thesis_table(
    title: str, report: Report, scoring: Scoring, published: Sequence[tuple[float, float]]
) -> Table:
    scores = scoring.evaluations(report.runs)
    ours = [[own[p].mean("r_precision") for p in ("exact", "approximate")] for own in scores]
    size, rows = int(scores[0]["exact"].sizes.sum()), []
    names, by_run = ("TextRank", *_VARIANTS), scoring.match_kinds(report.runs)
    for n, (name, run, kinds) in enumerate(zip(names, report.runs, by_run, strict=True)):
        counts = [f"{count:,}" for count in (size, kinds["exact"], kinds["longer"], kinds["morph"])]
        values = [f"{table[n][c]:.4f}" for c in (0, 1) for table in (ours, published)]
        gains = [
            f"{table[n][c] / table[0][c] - 1:+.1%}" if n and table[0][c] else ""
            for c in (0, 1)
            for table in (ours, published)
        ]
        label = name + " (WordNet)" * (run.parameters.get("knowledge") == "wordnet")
        rows.append([label, *counts, *values, *gains])
    figures = ("R-P exact", "R-P approximate", "Exact gain", "Approximate gain")
    paired = [heading for figure in figures for heading in (figure, "Thesis")]
    return Table(title, ["Method", "Gold", "Exact", "Longer", "Morph", *paired], rows)


def _chains(report: Report) -> dict[str, Any]:
    *centralities, first, unfilled = (own["word"] for own in report.evaluations)
    ours = (centralities[0], unfilled, report.evaluations[0]["stemmed"])
    rows = [
        [
            str(k),
            *(
                f"{p:.1f}"
                for p in (*published, *(100 * own.mean(f"precision@{k}") for own in ours))
            ),
        ]
        for k, published in zip(CUTOFFS, _TABLE_1, strict=True)
    ]
    header = [
        "Keywords",
        "Ercan and Cicekli",
        "The paper",
        "Ours, word",
        "Ours, word, unfilled",
        "Ours, stemmed",
    ]
    counts = np.arange(1, len(first.ids) + 1)
    means = [100 * own.values("precision@10").cumsum() / counts for own in (first, centralities[0])]
    growing = np.c_[counts, *means].round(1)[:: len(counts) // 100 + 1].tolist()
    return {
        "tables": [Table("Table 1: precision, percent", header, rows)],
        "charts": [
            Chart(
                "lines",
                "Figure 2: the two chain scores",
                ["Articles", "Method I", "Method II"],
                growing,
                "P@10, word, %",
            ),
            against_k("precision", "word", _CENTRALITIES, centralities, 15)._replace(
                title="Figure 3: the centralities, word"
            ),
        ],
    }


PRESETS = {
    "thesis": Preset(
        "The PhraseRank thesis",
        "Inspec",
        (500, 4913),
        [("textrank", {}), *(("phraserank", {"variant": variant}) for variant in _VARIANTS)],
        "approximate",
        _thesis,
        [
            "The thesis had all of English Wikipedia as of 2010. These runs have the resource named below.",
            "Its tagger and chunker are not ours, and its TextRank is its own implementation.",
            "It gives neither its length bias nor its rule for choosing an article; ours are parameters.",
            "Its IDF is from the British National Corpus; ours is from the packaged word frequencies.",
            "It counts 3,865 gold phrases as in the text; matching whole words finds 3,874.",
        ],
    ),
    "chains": Preset(
        "The lexical chains paper",
        "KPCrowd",
        (50, 2310),
        [
            *(("chains", {"centrality": centrality}) for centrality in _CENTRALITIES),
            ("chains", {"scoring": "I"}),
            ("chains", {"fill": False}),
        ],
        "word",
        _chains,
        [
            "The paper does not name its 45 stories. These figures are of the whole test split.",
            "It does not give its matching rule. Its figures are in the range of the lenient word protocol, "
            "so they are a floor and not a like-for-like comparison.",
            "Method II keeps about seven words a story. Frequency fills the rest, except in “unfilled”.",
            "Its Figures 2 and 3 come with no numbers. It reports that Method II overtakes Method I, "
            "and that PageRank is the best centrality.",
            "Its Wu-Palmer threshold, search depth and choice of sense are not given; ours are parameters.",
        ],
    ),
}

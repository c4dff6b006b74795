"""What variants and reports cost, and how well each relatedness measure agrees with people."""

import json
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from statistics import median

from scipy.stats import spearmanr

import extraction
from benchmarks import inside
from benchmarks.bench import CORPORA, Bench, peer, print_table, seconds
from benchmarks.speed import UNAIDED
from extraction.evaluation.protocols import PROTOCOLS
from extraction.knowledge.measures import MEASURES
from extraction.methods.base import Method
from extraction.methods.phraserank import PhraseRank
from extraction.methods.registry import configure
from extraction.pipeline import rank_documents

RANX = "ranx==0.3.21"
VARIANTS = ("TFPGS", "TFPGW", "TFIDFS", "TFIDFW", "PPGS", "PPGW", "PG")
PAIRS = {"WordSim-353": "EN-WS-353-ALL.txt", "RG-65": "EN-RG-65.txt"}
# The columns of a report that ranx has too.
RANX_METRICS = [
    *(f"precision@{k}" for k in (1, 5, 10, 15)),
    *("recall@10", "f1@10", "ndcg@10", "f1", "map", "r-precision"),
]


def measure(bench: Bench) -> None:
    _relatedness(bench)
    _variants(bench)
    _report(bench)


def _relatedness(bench: Bench) -> None:
    def correlation(name: str, path: str) -> str:
        rows = [
            line.split() for line in (bench.data / "relatedness" / path).read_text().splitlines()
        ]
        method = PhraseRank(relatedness=name)  # type: ignore[arg-type]
        ours = [method.relate(a, b)["relatedness"] for a, b, _ in rows]
        return f"{spearmanr(ours, [float(row[2]) for row in rows]).statistic:.3f}"

    rows = [
        [f"`{name}`", *(correlation(name, path) for path in PAIRS.values())] for name in MEASURES
    ]
    print_table(["`relatedness`", *PAIRS], rows)


def _variants(bench: Bench) -> None:
    user, rows = inside.client().user, []
    from annotation.experiments.services import start_runs
    from annotation.transfer.importing import import_documents

    variants = [configure("phraserank", {"variant": variant}) for variant in VARIANTS]
    for name, archive in CORPORA.items():
        documents = extraction.read_corpus(bench.data / archive)
        corpus = import_documents([bench.data / archive], name, user).corpus

        def library(methods: Sequence[Method]) -> None:
            sum(1 for _ in rank_documents(documents, methods))  # noqa: B023

        def job(methods: Sequence[Method]) -> None:
            start_runs(corpus, "", methods, user)  # noqa: B023
            inside.work()

        for run in (library, job):
            run(variants[:1])  # warms up, and leaves the plain baselines done
            rounds = [
                [seconds(partial(run, own)) for own in (variants[:1], variants)] for _ in range(3)
            ]
            one, seven = map(median, zip(*rounds, strict=True))
            rows.append(
                [f"{name}, {run.__name__}", f"{one:.2f}", f"{seven:.2f}", f"{seven / one:.2f}"]
            )
    print_table(["PhraseRank", "One variant, s", "All seven, s", "Ratio"], rows)


def _report(bench: Bench) -> None:
    client = inside.client()
    from annotation.corpora.models import Corpus
    from annotation.experiments.models import StoredResult
    from annotation.experiments.queries import phrases_of
    from annotation.experiments.services import start_runs

    corpus = Corpus.objects.get(name="Inspec")
    start_runs(corpus, "", [*map(configure, UNAIDED[:10])], client.user)
    inside.work()
    comparison = corpus.comparisons.all()[0]

    def draw(**query: object) -> float:
        return seconds(lambda: client.get(comparison.get_absolute_url(), query))

    StoredResult.objects.all().delete()  # the job has scored the runs, and ranx must do so itself
    first = draw()
    protocol = median(draw(protocol=name) for name in ("exact", "approximate", "word"))
    cutoff = median(draw(cutoff=k) for k in (3, 7, 20))

    def forms(phrases: Sequence[str]) -> list[str]:
        return [*map(" ".join, PROTOCOLS["stemmed"].forms(phrases, {}))]

    gold = {
        d.id: forms(d.keyphrases or ())
        for d in extraction.read_corpus(bench.data / CORPORA["Inspec"])
    }
    runs = [
        {id_: forms(own) or ["-"] for id_, own in phrases_of(run).items()}
        for run in comparison.runs.all()
    ]
    (given := bench.folder / "ranx.json").write_text(
        json.dumps({"gold": gold, "runs": runs, "metrics": RANX_METRICS})
    )
    bench.run(
        peer(RANX),
        Path(__file__).with_name("run_ranx.py"),
        given,
        out=(out := bench.folder / "times"),
    )
    ranx = median(map(float, out.read_text().split()[1:]))
    times = {
        "ranx's `compare`, warm": ranx,
        "The report, on its first opening": first,
        "The report, under another protocol": protocol,
        "The report, at another cut-off": cutoff,
    }
    rows = [[name, f"{own:.3f}", f"{own / ranx:.2f}"] for name, own in times.items()]
    print_table(
        [f"{len(runs)} runs on {len(gold):,} documents", "Seconds", "Share of ranx's"], rows
    )

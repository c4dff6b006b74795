"""Our own methods beside yake, pke and KeyBERT: accuracy and speed, as whole processes on the same files."""

import subprocess
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import median

import extraction
from benchmarks.bench import CORPORA, Bench, Cost, peer, print_table
from benchmarks.prose import written
from benchmarks.speed import TOP, YAKE
from extraction import Document
from extraction.corpus.files import file_at
from extraction.corpus.runs import read_run
from extraction.evaluation.metrics import Evaluation

HERE = Path(__file__).parent
KEYBERT = ("keybert==0.9.0", "torch==2.13.0")
# pke's own releases are not on PyPI. This is its 1.8.1, without the requirement "sklearn", which is gone.
PKE, PKE_NEEDS = (
    "pke-tool==1.8.1",
    "spacy<3.9 nltk networkx<3 scipy<1.14 scikit-learn unidecode future six",
)
Tool = Callable[..., Cost]


def measure(bench: Bench) -> None:
    def read(name: str, split: str | None = None) -> list[Document]:
        return extraction.read_corpus(bench.data / name, split=split)

    inspec, french = read(CORPORA["Inspec"], "test"), read("WikiNews-fr.zip")
    english = {
        "Inspec test": inspec,
        "DUC third": read("duc2001-third.jsonl"),
        "Nguyen, unseen": read("Nguyen2007.zip")[1::6],
    }
    bench.kpweb(
        "extract", "--method", "semantic", written(bench, inspec[:1])
    )  # fetches the encoder
    yake, pke = peer(YAKE), _pke()
    tools: dict[str, Tool] = {
        f"`{name}`": partial(_ours, bench, ["--method", name]) for name in ("fast", "semantic")
    }
    for name in ("SingleRank", "PositionRank", "MultipartiteRank"):
        tools[f"pke {name}"] = partial(_script, bench, pke, "run_pke.py", [name, TOP])
    tools |= {
        f"yake, n={n}": partial(_script, bench, yake, "run_yake.py", [n, TOP, "en"]) for n in (1, 3)
    }
    in_french = {"`fast`": tools["`fast`"]}
    in_french |= {
        f"yake, n={n}": partial(_script, bench, yake, "run_yake.py", [n, TOP, "fr"]) for n in (1, 3)
    }

    def f1(tool: Tool | None, documents: Sequence[Document]) -> str:
        return f"{100 * _score(bench, tool, documents).mean('f1@10'):.1f}" if tool else ""

    rows = [
        [
            name,
            *(f1(tool, own) for own in english.values()),
            *(f1(in_french.get(name), own) for own in (french, french[1::2])),
        ]
        for name, tool in tools.items()
    ]
    print_table(["F1@10, `stemmed`", *english, "French", "French, unseen"], rows)
    tools["`learned`"] = _trained(bench, inspec, read(CORPORA["KPCrowd"], "test"))
    tools["KeyBERT"] = partial(_script, bench, peer(*KEYBERT), "run_keybert.py", [TOP])
    tools["KeyBERT"](written(bench, inspec[:2]))  # fetches its encoder
    pairs = [
        ("`fast`", "yake, n=3", read(CORPORA["Inspec"]), 3),
        ("`semantic`", "KeyBERT", inspec[:300], 1),
        ("`learned`", "pke SingleRank", inspec, 3),
    ]
    rows = []
    for ours, theirs, documents, rounds in pairs:
        path = written(bench, documents)
        times = [[tools[name](path).cpu_seconds for name in (ours, theirs)] for _ in range(rounds)]
        own, other = (len(documents) / median(side) for side in zip(*times, strict=True))
        rows.append(
            [
                ours,
                theirs,
                f"{len(documents):,}",
                f"{own:.0f}",
                f"{other:.1f}",
                f"{own / other:.2f}",
            ]
        )
    print_table(["Method", "Peer", "Abstracts", "A CPU second", "The peer's", "Ratio"], rows)


def _trained(bench: Bench, inspec: list[Document], kpcrowd: list[Document]) -> Tool:
    """Prints the trained methods' table, and returns `learned` as trained on Inspec."""
    rows, tools = [], []
    for options in (["--method", "learned"], ["--encoder", "none"], ["--method", "kea"]):
        scores, costs = [], []
        for (name, archive), documents in zip(CORPORA.items(), (inspec, kpcrowd), strict=True):
            model = bench.folder / f"{name}-{options[1]}"
            costs.append(bench.kpweb("train", bench.data / archive, "--out", model, *options))
            tools.append(partial(_ours, bench, ["--model", model], top=300))
            scores.append(
                _score(bench, tools[-1], documents, "exact" if name == "Inspec" else "stemmed")
            )
        figures = [
            f"{scores[0].mean('r_precision'):.4f}",
            f"{100 * scores[1].mean('precision@10'):.1f}",
        ]
        rows.append(
            [
                f"`{' '.join(options)}`",
                *figures,
                f"{costs[0].seconds:.0f}",
                f"{costs[0].megabytes:.0f}",
            ]
        )
    header = [
        "Inspec test, `exact` R-Precision",
        "KPCrowd test, `stemmed` P@10",
        "Training on Inspec, s",
        "Peak MB",
    ]
    print_table(["`kpweb train`", *header], rows)
    return partial(tools[0], top=TOP)


def _pke() -> Path:
    python = peer(PKE, "--no-deps", version="3.11")
    subprocess.run([python, "-m", "pip", "install", "--quiet", *PKE_NEEDS.split()], check=True)
    if subprocess.run([python, "-c", "import en_core_web_sm"], capture_output=True).returncode:
        subprocess.run([python, "-m", "spacy", "download", "en_core_web_sm"], check=True)
    return python


def _ours(
    bench: Bench, options: list[object], corpus: Path, out: Path | None = None, top: int = TOP
) -> Cost:
    return bench.kpweb("extract", corpus, *options, "--format", "jsonl", "--top", top, out=out)


def _script(
    bench: Bench,
    python: Path,
    name: str,
    options: list[object],
    corpus: Path,
    out: Path | None = None,
) -> Cost:
    return bench.run(python, HERE / name, corpus, *options, out=out)


def _score(
    bench: Bench, tool: Tool, documents: Sequence[Document], protocol: str = "stemmed"
) -> Evaluation:
    tool(written(bench, documents), out := bench.folder / "run.jsonl")
    return extraction.evaluate(documents, read_run(file_at(out)).rankings, protocol)

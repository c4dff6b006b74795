"""Documents per CPU second against yake: whole processes, the same JSONL in, the top 20 out."""

from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.bench import CORPORA, Bench, peer, print_table
from extraction.methods.registry import METHODS

YAKE = "yake==0.7.3"
# The longest phrase for yake: its default for abstracts, and its faster and better setting for news.
YAKE_WORDS = {"Inspec": 3, "KPCrowd": 1}
TOP = 20  # yake's default
ROUNDS = 3
# Those that need no encoder and no training.
UNAIDED = [name for name in METHODS if name not in {"semantic", "learned", "kea"}]


def measure(bench: Bench) -> None:
    python, rows = peer(YAKE), []
    for corpus, archive in CORPORA.items():
        bench.kpweb("convert", bench.data / archive, out=(jsonl := bench.folder / "corpus.jsonl"))
        size = len(jsonl.read_bytes().splitlines())
        runner = Path(__file__).with_name("run_yake.py")
        tools = {
            f"yake, n={YAKE_WORDS[corpus]}": partial(
                bench.run, python, runner, jsonl, YAKE_WORDS[corpus], TOP, "en"
            )
        }
        extract = partial(bench.kpweb, "extract", "--format", "jsonl", "--top", TOP, "--method")
        tools |= {f"`{method}`": partial(extract, method, jsonl) for method in UNAIDED}
        tools["`phraserank` over WordNet"] = partial(
            extract, "phraserank", jsonl, "--param", "knowledge=wordnet"
        )
        # Tools take turns, so that a busy moment on the machine falls on all of them.
        rounds = [[tool().cpu_seconds for tool in tools.values()] for _ in range(ROUNDS)]
        seconds = [median(own) for own in zip(*rounds, strict=True)]
        rows += [
            [f"{corpus} ({size:,})", name, f"{size / own:.0f}", f"{seconds[0] / own:.2f}"]
            for name, own in zip(tools, seconds, strict=True)
        ]
    print_table(["Corpus", "Tool", "Documents per CPU second", "Times yake"], rows)

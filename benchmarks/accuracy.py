"""Scores on the test splits, with default settings unless a row says otherwise."""

import os
import tarfile
from collections.abc import Sequence
from typing import Any

import extraction
from benchmarks.bench import CORPORA, Bench, print_table
from extraction import Document
from extraction.corpus.files import file_at
from extraction.corpus.runs import read_run
from extraction.evaluation.metrics import CUTOFFS
from extraction.text.stems import words
from extraction.text.stopwords import FUNCTION_WORDS

INSPEC: list[tuple[str, dict[str, Any]]] = [
    ("phraserank", {}),
    ("phraserank", {"knowledge": "wordnet"}),
    ("phraserank", {"damping": 0}),
    *(("phraserank", {"variant": variant}) for variant in ("PG", "PPGS", "TFIDFS")),
    ("phraserank", {"candidates": "adjective-noun"}),
    ("phraserank-tuned", {}),
    ("phraserank-tuned", {"knowledge": "wordnet"}),
    ("phraserank-tuned", {"damping": 0}),
    *((name, {}) for name in ("textrank", "singlerank", "positionrank", "multipartiterank")),
    *((name, {}) for name in ("tfidf", "first", "frequency")),
    ("chains", {}),
]
KPCROWD: list[tuple[str, dict[str, Any]]] = [
    ("chains", {}),
    ("chains", {"fill": False}),
    ("chains", {"scoring": "I"}),
]


def measure(bench: Bench) -> None:
    _inspec(bench)
    _kpcrowd(bench)
    _models(bench)


def _inspec(bench: Bench) -> None:
    documents = extraction.read_corpus(bench.data / CORPORA["Inspec"], split="test")
    runs = _runs(documents, INSPEC) | _peer_runs(bench, "inspec")
    metrics = [("exact", "r_precision"), ("approximate", "r_precision"), ("stemmed", "f1@10")]
    print_table(
        ["Inspec test", "R-Precision, `exact`", "R-Precision, `approximate`", "F1@10, `stemmed`"],
        [
            [
                name,
                *(
                    f"{extraction.evaluate(documents, run, protocol).metrics[m]:.4f}"
                    for protocol, m in metrics
                ),
            ]
            for name, run in runs.items()
        ],
    )


def _kpcrowd(bench: Bench) -> None:
    documents = extraction.read_corpus(bench.data / CORPORA["KPCrowd"], split="test")
    runs = _runs(documents, KPCROWD)
    runs["The story's first content words"] = {
        d.id: [word for word in words(d.text) if word not in FUNCTION_WORDS and len(word) > 1]
        for d in documents
    }

    def precisions(run: dict[str, Any], protocol: str) -> str:
        metrics = extraction.evaluate(documents, run, protocol).metrics
        return " / ".join(f"{100 * metrics[f'precision@{k}']:.1f}" for k in CUTOFFS)

    print_table(
        ["KPCrowd test", "P@1/5/10/15, `word`", "P@1/5/10/15, `stemmed`"],
        [
            [name, precisions(run, "word"), precisions(run, "stemmed")]
            for name, run in (runs | _peer_runs(bench, "kpcrowd")).items()
        ],
    )


def _models(bench: Bench) -> None:
    with tarfile.open(bench.data / "nltk_data.tar.xz") as archive:
        archive.extractall(bench.folder, filter="data")
    os.environ["NLTK_DATA"] = str(bench.folder / "nltk_data")
    from tools import models, treebanks  # NLTK reads NLTK_DATA when it is imported

    accuracy, f1 = models.score(treebanks.conll("test"))
    rows = [
        ["Tagger accuracy, 15 tags", f"{100 * accuracy:.2f}"],
        ["Noun-phrase F1, over the tagger's tags", f"{100 * f1:.2f}"],
    ]
    print_table(["CoNLL-2000 test", "Percent"], rows)


def _runs(
    documents: Sequence[Document], settings: list[tuple[str, dict[str, Any]]]
) -> dict[str, dict[str, Any]]:
    runs = {}
    for method, parameters in settings:
        rankings = extraction.extract_many([d.text for d in documents], method, None, **parameters)
        name = " ".join([method, *(f"{key}={value}" for key, value in parameters.items())])
        runs[f"`{name}`"] = {d.id: ranking for d, ranking in zip(documents, rankings, strict=True)}
    return runs


def _peer_runs(bench: Bench, corpus: str) -> dict[str, dict[str, Any]]:
    paths = sorted(bench.data.glob(f"runs/{corpus}-test.*.jsonl"))
    return {path.stem.partition(".")[2]: read_run(file_at(path)).rankings for path in paths}

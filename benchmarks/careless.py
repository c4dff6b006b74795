"""Simulated careless annotators among wiki20's teams: do the flags find them, and does weighting help?"""

import re
from collections.abc import Callable, Sequence
from random import Random
from statistics import fmean

from msgspec.structs import replace

import extraction
from benchmarks.bench import Bench, print_table
from extraction.corpus.document import Annotation, Document, Label
from extraction.evaluation.quality import standings_of
from extraction.evaluation.voting import Rule, aggregate
from extraction.text.keys import phrase_key
from extraction.text.stopwords import FUNCTION_WORDS

SEEDS = range(10)
CLEAN = Rule("share", 20)
PHRASES = 6  # as many as a team gives


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]{2,}", text)


def _sentences(text: str) -> list[str]:
    return re.split(r"(?<=\.)\s+", text)


# Each draws its phrases at random from a pool.
HABITS: dict[str, Callable[[str], list[str]]] = {
    "first words": lambda text: _words(text)[:10],
    "stop words": lambda text: [word for word in _words(text) if word in FUNCTION_WORDS],
    "sentences": lambda text: _sentences(text)[:12],
    "random words": lambda text: [
        word for word in _words(text) if word.lower() not in FUNCTION_WORDS
    ],
}


def with_careless(
    documents: Sequence[Document], habits: Sequence[str], seed: int
) -> list[Document]:
    random = Random(seed)

    def answers(text: str) -> list[Annotation]:
        pools = {habit: HABITS[habit](text) for habit in set(habits)}
        return [
            Annotation(f"simulated {n}", [*map(Label, random.sample(pools[habit], PHRASES))])
            for n, habit in enumerate(habits)
        ]

    return [replace(d, annotations=d.annotations + answers(d.text)) for d in documents]


def recovery(clean: Sequence[Document], noisy: Sequence[Document], rule: Rule) -> float:
    """Micro F1 of the noisy answers' gold against the clean answers' gold."""
    truth, found = (
        {(d.id, phrase_key(phrase)) for d in gold for phrase in d.keyphrases or ()}
        for gold in (aggregate(clean, CLEAN), aggregate(noisy, rule))
    )
    return 2 * len(truth & found) / (len(truth) + len(found))


def measure(bench: Bench) -> None:
    clean = extraction.read_corpus(bench.data / "wiki20.tar.gz")
    crowds = {"none": [], "4, one of each habit": [*HABITS], "12, three of each": [*HABITS] * 3}
    crowds |= {f"6, all {habit}": [habit] * 6 for habit in HABITS}
    crowds["20, all first words"] = ["first words"] * 20
    rows = []
    for name, habits in crowds.items():
        trials = [with_careless(clean, habits, seed) for seed in SEEDS]
        flagged = [p for noisy in trials for p, own in standings_of(noisy).items() if own.flags]
        caught = sum(person.startswith("simulated") for person in flagged)
        rules = [CLEAN, Rule("weighted", CLEAN.threshold), *(Rule("votes", k) for k in range(2, 8))]
        plain, weighted, *others = (
            fmean(recovery(clean, noisy, rule) for noisy in trials) for rule in rules
        )
        counts = (
            f"{caught} of {len(habits) * len(SEEDS)}",
            f"{len(flagged) - caught} of {15 * len(SEEDS)}",
        )
        rows.append([name, *counts, f"{plain:.3f}", f"{max(others):.3f}", f"{weighted:.3f}"])
    header = ["Careless annotators", "Flagged", "Teams flagged"]
    print_table([*header, "F1, `share` 20", "F1, best `votes`", "F1, `weighted` 20"], rows)

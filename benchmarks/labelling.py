"""A campaign like KPCrowd's on the real server: under load, and beside Label Studio."""

import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from statistics import median, quantiles
from typing import Any

import extraction
from benchmarks.annotators import KpwebAnnotator, label_studio
from benchmarks.bench import CORPORA, Bench, print_table, seconds
from benchmarks.web import kpweb_serve, serving

PEOPLE = 20
ALONE, TOGETHER, ROUNDS = 30, 10, 3  # submissions of each person in a round


def measure(bench: Bench) -> None:
    archive = bench.data / CORPORA["KPCrowd"]
    bench.kpweb("import", archive, "--corpus", "KPCrowd")
    texts = [document.text for document in extraction.read_corpus(archive)]
    with serving(kpweb_serve, bench.folder / "server.log", {}) as port:
        _load(port)
        with label_studio(bench, texts, PEOPLE) as theirs:
            _side_by_side({"Label Studio": theirs, "kpweb": crowd(port, "KPCrowd")[1]})


def crowd(
    port: int, corpus: str, answers: int = PEOPLE, size: int = PEOPLE
) -> tuple[Any, list[KpwebAnnotator]]:
    """A new campaign, and its annotators with their first documents open."""
    from kpweb.startup import start

    start()
    from annotation.campaigns.models import Campaign
    from annotation.campaigns.services import campaigns, people
    from annotation.corpora.models import Corpus

    campaign = Campaign(
        corpus=Corpus.objects.get(name=corpus), name="Load", answers_per_document=answers
    )
    invite = people.invite(campaigns.create(campaign, "Mark phrases.")).get_absolute_url()
    return campaign, [KpwebAnnotator(port, invite, number) for number in range(size)]


def outcome(campaign: Any, annotators: Sequence[KpwebAnnotator]) -> tuple[int, str]:
    """How many acknowledged answers are not stored, and how many documents have exactly N."""
    found = campaign.tasks.filter(answers__state="submitted")
    stored = dict(found.values_list("answers", "answers__keyphrases"))
    lost = sum(
        stored.get(int(url.split("/")[-2])) != labels
        for annotator in annotators
        for url, labels in annotator.acknowledged.items()
    )
    counts = list(Counter(found.values_list("pk", flat=True)).values())
    return lost, f"{counts.count(campaign.answers_per_document)} of {campaign.tasks.count()}"


def _load(port: int) -> None:
    def work(annotator: KpwebAnnotator) -> list[float]:
        times = []
        while annotator.task:  # any error ends the benchmark
            times.append(seconds(annotator.autosave) + seconds(annotator.submit))
        return times

    rows = []
    # With fewer answers than people, they race for each document's last slot.
    for wanted in (PEOPLE, 7):
        campaign, annotators = crowd(port, "KPCrowd", wanted)
        started = time.perf_counter()
        with ThreadPoolExecutor(PEOPLE) as pool:
            times = [own for each in pool.map(work, annotators) for own in each]
        rate = len(times) / (time.perf_counter() - started)
        slowest = f"{1000 * quantiles(times, n=100)[-1]:.0f}"
        rows.append(
            [wanted, f"{len(times):,}", *outcome(campaign, annotators), f"{rate:.0f}", slowest]
        )
    print_table(
        ["N", "Submissions", "Lost", "Documents with exactly N", "A second", "99th percentile, ms"],
        rows,
    )


def _side_by_side(tools: dict[str, Sequence[Any]]) -> None:
    def work(annotator: Any) -> int:
        done = 0
        for _ in range(TOGETHER):
            try:
                annotator.submit()
                done += 1
            except ConnectionError:
                errors[type(annotator)] += 1
        return done

    errors: Counter[type] = Counter()
    times: dict[str, list[float]] = {name: [] for name in tools}
    rates: dict[str, list[float]] = {name: [] for name in tools}
    for _ in range(ROUNDS):
        for name, annotators in tools.items():
            times[name] += [seconds(annotators[0].submit) for _ in range(ALONE)]
            started = time.perf_counter()
            with ThreadPoolExecutor(PEOPLE) as pool:
                done = sum(pool.map(work, annotators))
            rates[name].append(done / (time.perf_counter() - started))
    figures = {name: (1000 * median(times[name]), median(rates[name])) for name in tools}
    rows = [
        [name, f"{ms:.1f}", f"{rate:.1f}", errors[type(tools[name][0])]]
        for name, (ms, rate) in figures.items()
    ]
    (their_ms, their_rate), (our_ms, our_rate) = figures.values()
    rows.append(["Ratio", f"{their_ms / our_ms:.1f}", f"{our_rate / their_rate:.1f}", ""])
    print_table(["Tool", "Submit and next, ms", f"A second, {PEOPLE} at once", "Errors"], rows)

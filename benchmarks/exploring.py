"""Each view of the Austin Papers, and of ten times as many letters."""

from functools import partial
from statistics import median

from msgspec.structs import replace

import extraction
from benchmarks import inside
from benchmarks.bench import Bench, print_table, seconds
from extraction.corpus import jsonl

AUSTIN = "Stephen F. Austin"
VIEWS = {
    "The first opening": ("overview", {}),
    "The first search": ("time", {"search": "slavery"}),
    "Overview": ("overview", {"since": "1821"}),
    "Time": ("time", {"search": "slave*, negro*"}),
    "Person": ("person", {"author": AUSTIN}),
    "Pair": ("pair", {"person": AUSTIN, "partner": "James F Perry"}),
    "Places": ("compare", {"place": "New Orleans, Louisiana"}),
    "Networks": ("network", {}),
    "Passages": ("passages", {"search": "cotton"}),
}


def measure(bench: Bench) -> None:
    client, letters = inside.client(), extraction.read_corpus(bench.data / "austin-papers-tei.zip")
    from annotation.transfer.importing import import_documents

    columns = []
    for copies in (1, 10):
        documents = (replace(own, id=f"{own.id}-{n}") for n in range(copies) for own in letters)
        (path := bench.folder / "letters.jsonl").write_bytes(b"".join(map(jsonl.write, documents)))
        root = f"/corpora/{import_documents([path], f'Letters {copies}', client.user).corpus.pk}/explore/"
        client.post(root)
        inside.work()
        columns.append(
            [
                median(
                    seconds(partial(client.get, f"{root}{view}/", filters))
                    for _ in range(1 if "first" in name else 3)
                )
                for name, (view, filters) in VIEWS.items()
            ]
        )
    rows = [
        [name, f"{a:.2f}", f"{b:.2f}", f"{b / a:.1f}"]
        for name, a, b in zip(VIEWS, *columns, strict=True)
    ]
    print_table(["View", f"{len(letters):,} letters, s", "Ten times as many, s", "Ratio"], rows)

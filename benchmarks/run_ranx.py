"""Times ranx's `compare` on judgements and runs in a JSON file. It runs in the peers' environment."""

import json
import sys
import time
from pathlib import Path

from ranx import Qrels, Run, compare

given = json.loads(Path(sys.argv[1]).read_text())
gold = Qrels({id_: dict.fromkeys(own, 1) for id_, own in given["gold"].items()})
runs = [
    Run(
        {id_: {p: -float(n) for n, p in enumerate(own)} for id_, own in run.items()}, name=str(name)
    )
    for name, run in enumerate(given["runs"])
]
for _ in range(4):  # the first call compiles
    started = time.perf_counter()
    compare(gold, runs, given["metrics"], stat_test="student", make_comparable=True)
    print(time.perf_counter() - started)

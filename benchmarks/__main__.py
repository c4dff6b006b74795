import os
import platform
from pathlib import Path
from tempfile import TemporaryDirectory

import click

import kpweb  # noqa: F401  # sets up this process as the command does
from benchmarks import (
    accuracy,
    careless,
    crowd,
    exploring,
    growth,
    index,
    interfaces,
    labelling,
    large,
    methods,
    scale,
    speed,
    transfer,
    workbench,
    workers,
)
from benchmarks.bench import Bench

# In order: the others run over the index that the first one builds.
PARTS = {
    "index": index.measure,
    "accuracy": accuracy.measure,
    "methods": methods.measure,
    "speed": speed.measure,
    "interfaces": interfaces.measure,
    "growth": growth.measure,
    "scale": scale.measure,
    "large": large.measure,
    "workers": workers.measure,
    "tenfold": index.measure_tenfold,
    "workbench": workbench.measure,
    "exploring": exploring.measure,
    "transfer": transfer.measure,
    "careless": careless.measure,
    "labelling": labelling.measure,
    "crowd": crowd.measure,
}
_NEED_THE_INDEX = {"accuracy", "speed", "growth", "workers", "workbench"}


@click.command()
@click.argument(
    "data", type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)
)
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
def benchmark(data: Path, parts: tuple[str, ...]) -> None:
    """Print the tables as Markdown. docs/benchmarks.md lists what the folder DATA must hold."""
    click.echo(
        f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}\n"
    )
    with TemporaryDirectory() as folder:
        # Never a real installation's database.
        os.environ |= {"KPWEB_HOME": folder, "DATABASE_URL": "", "REDIS_URL": "", "KPWEB_URL": ""}
        bench = Bench(data, Path(folder))
        if "index" not in parts and _NEED_THE_INDEX & {*parts}:
            bench.kpweb("wikipedia", "build", *bench.dumps)
        for name, measure in PARTS.items():
            if name in parts or not parts:
                measure(bench)


if __name__ == "__main__":
    benchmark()

"""The Wikipedia build against plain decompression of the same files."""

from benchmarks.bench import Bench, print_table


def measure(bench: Bench) -> None:
    floor = bench.run("bzip2", "-dc", *bench.dumps)
    build = bench.kpweb("wikipedia", "build", *bench.dumps)
    print_table(
        ["Wikipedia sample", "Seconds", "CPU seconds", "Times `bzip2 -dc`", "Peak MB"],
        [
            [
                name,
                f"{c.seconds:.1f}",
                f"{c.cpu_seconds:.1f}",
                f"{c.seconds / floor.seconds:.2f}",
                f"{c.megabytes:.0f}",
            ]
            for name, c in (("`bzip2 -dc`", floor), ("`kpweb wikipedia build`", build))
        ],
    )

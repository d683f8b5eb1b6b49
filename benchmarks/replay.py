"""Replay on one core and on two, by the wall clock, from start-up to the finished store.

python -m benchmarks.replay [--site NAME] [--rounds N]

Run it on a quiet machine. Of several rounds, the quickest counts.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from benchmarks.processes import ARTNET, measure, nginx, print_table
from benchmarks.speed import SITES, site_named


def compare(name: str, rounds: int, folder: Path) -> list[object]:
    site, store = site_named(name), folder / "crawl.db"
    with nginx(site.folder) as server:
        network = site.write_network(server.origins[0], folder / "site.yaml")
        measure([*ARTNET, "crawl", network, "--store", store, "--delay=0", "--archive"])
        pages = sum(hit.status == 200 for hit in server.take_hits())
    cores = sorted(os.sched_getaffinity(0))
    seconds: dict[int, list[float]] = {1: [], 2: []}
    for number in range(rounds):
        for count, times in seconds.items():
            os.sched_setaffinity(0, cores[:count])
            new = folder / f"{count}-{number}.db"
            times.append(
                measure([*ARTNET, "replay", network, f"{store}.archive", "--store", new]).wall
            )
    os.sched_setaffinity(0, cores)
    for each in (store, new):
        measure([*ARTNET, "export", "--store", each, "-o", each.with_suffix(".nq")])
    same = store.with_suffix(".nq").read_bytes() == new.with_suffix(".nq").read_bytes()
    one, two = min(seconds[1]), min(seconds[2])
    return [
        name,
        f"{pages:,}",
        f"{one:.2f}",
        f"{two:.2f}",
        f"{one / two:.2f}",
        "yes" if same else "NO",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--site", choices=SITES, action="append")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    if len(os.sched_getaffinity(0)) < 2:
        sys.exit("This benchmark needs two cores.")
    rows = []
    for name in options.site or SITES:
        with tempfile.TemporaryDirectory() as folder:
            rows.append(compare(name, options.rounds, Path(folder)))
    print_table(["Site", "Pages", "One core: s", "Two cores: s", "Ratio", "Same export"], *rows)


if __name__ == "__main__":
    main()

"""Exports, the index and queries on a graph of SemNet's size. Times are CPU seconds.

python -m benchmarks.graph [export] [build] [queries] [update] [patch] [--entities N]
"""

import argparse
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count, islice
from pathlib import Path
from statistics import median

from artnet.graph.descriptions import describe
from artnet.graph.examples import example_queries
from artnet.graph.sparql.index import Index
from artnet.graph.sparql.query import Query, run_query
from artnet.graph.sparql.results import Answer
from artnet.graph.sparql.snapshots import Snapshot
from artnet.rdf.vocabulary import SCHEMA, WN
from artnet.store import open_store
from artnet.store.runs import Runs
from benchmarks.large_store import ENTITIES, STARS, large_store, url_of
from benchmarks.processes import ARTNET, measure, print_table
from tests.support.stores import put

EXPORTS = (["nt"], ["nq"], ["ttl"], ["jsonld"], ["nt", "--inferred"])


def export(entities: int) -> None:
    """Memory is level if a twentieth of the entities needs about as much."""
    rows = []
    for options in EXPORTS:
        small, large = (
            measure([*ARTNET, "export", "--store", path, "-o", os.devnull, "--format", *options])
            for path in (large_store(entities // 20), large_store(entities))
        )
        costs = (f"{large.cpu:.0f}", f"{large.megabytes:.0f}", f"{small.megabytes:.0f}")
        rows.append([f"`{' '.join(options)}`", *costs])
    print_table(["Format", "CPU s", "Peak MB", "Peak MB at a twentieth"], *rows)


def build(entities: int) -> None:
    with _copy(entities, indexed=False) as path, open_store(path) as store:
        cost = measure([*ARTNET, "query", "ASK {}", "--store", path])
        size = sum(each.stat().st_size for each in store.index_folder.rglob("*")) / 2**20
        print_table(
            ["Stated triples", "CPU s", "Peak MB", "Index MB", "Store MB"],
            [
                f"{each:,.0f}"
                for each in (
                    *(store.reports.triples(), cost.cpu, cost.megabytes),
                    *(size, path.stat().st_size / 2**20),
                )
            ],
        )


def patch(entities: int) -> None:
    """A hundred films get other names, tags and actors after an export."""
    with _copy(entities, indexed=False) as path, open_store(path) as store:
        command = [*ARTNET, "export", "--store", path, "-o", os.devnull, "--format", "nt"]
        first, whole = measure(command), measure(command)
        revision = store.graph.revision()
        for number in range(100):
            said = {"rdf:type": SCHEMA.Movie, "schema:name": f"Film {number}"}
            said |= {"schema:keywords": ["river", "ghost"], "schema:actor": url_of("person", 1)}
            put(store, url_of("film", number), said, kind="film")
        changes = measure([*command, "--changes-since", str(revision)])
        costs = [f"{each.cpu:.1f}" for each in (first, whole, changes)]
        print_table(["First export, CPU s", "Later export", "Patch"], costs)


def queries(entities: int) -> None:
    path = large_store(entities)
    with open_store(path) as store:
        snapshot = Index(store).current()
        rows = []
        for example in example_queries():
            command = [*ARTNET, "query", example.name, "--store", path, "--format", "csv"]
            answers: list[Answer] = []
            alone = _seconds(partial(_ask, snapshot, example.text, answers))
            total = sum(1 for _ in answers[0].table()[1])
            rows.append([example.title, f"{total:,}", alone, _seconds(partial(measure, command))])
        print_table(["Query", "Rows", "CPU s", "As `artnet query`"], *rows)

        catalogue, person = snapshot.catalogue, f"<{WN['person-noun-1']}>"
        look_ups = {
            "Describe a film": partial(describe, store, snapshot, f"<{url_of('film', 7)}>"),
            "Describe the busiest actor": partial(
                describe, store, snapshot, f"<{url_of('person', 0)}>"
            ),
            "Describe schema:Movie": partial(describe, store, snapshot, f"<{SCHEMA.Movie}>"),
            "Find a name": partial(catalogue.named, STARS[2], 20),
            "Find a part of a name": partial(catalogue.named, "thistle", 20, partly=True),
            "List the last persons": partial(
                catalogue.members, person, catalogue.classes[person].size - 50
            ),
        }
        print_table(["Look-up", "CPU s"], *([n, _seconds(f)] for n, f in look_ups.items()))


def _ask(snapshot: Snapshot, text: str, answers: list[Answer]) -> None:
    answers.append(run_query(snapshot, Query(text)))


def update(entities: int) -> None:
    """A query after some more pages, while the crawl still runs."""
    with _copy(entities, indexed=True) as path, open_store(path) as store:
        rows, numbers, index = [], count(entities), Index(store)
        for pages in (1, 1, 100, 1000):
            for number in islice(numbers, pages):
                cast = [url_of("person", (number * each) % 5000) for each in (3, 5, 7, 11, 13)]
                film = {"rdf:type": SCHEMA.Movie, "schema:name": str(number), "schema:actor": cast}
                put(store, url_of("film", number), film | {"schema:keywords": "river"})
            Runs(store.db).beat(store.test_worker, ())
            seconds, stamp = _seconds(index.current, times=1), index.latest().stamp
            rows.append(
                [pages, "yes" if stamp.derived_revision == stamp.revision else "no", seconds]
            )
        print_table(["New pages", "Joins and folksonomy too", "CPU s"], *rows)


@contextmanager
def _copy(entities: int, *, indexed: bool) -> Iterator[Path]:
    source = large_store(entities)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(shutil.copy(source, folder))
        if indexed:
            with open_store(source) as original, open_store(path) as copy:
                Index(original).current()
                shutil.copytree(original.index_folder, copy.index_folder)
        yield path


def _seconds(work: Callable[[], object], times: int = 3) -> str:
    """Return the median CPU time, child processes included. One run is enough of a long one."""
    taken: list[float] = []
    while len(taken) < times and sum(taken) < 5:
        start = sum(os.times()[:4])
        work()
        taken.append(sum(os.times()[:4]) - start)
    return f"{median(taken):.2f}"


if __name__ == "__main__":
    parts = {part.__name__: part for part in (export, build, queries, update, patch)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="all of them unless given")
    parser.add_argument("--entities", type=int, default=ENTITIES)
    arguments = parser.parse_args()
    for name in arguments.parts or parts:
        parts[name](arguments.entities)

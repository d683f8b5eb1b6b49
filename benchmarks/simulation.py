"""A focused crawl of the encyclopedia in this process: the real guide and store, and no HTTP.

python -m benchmarks.simulation [STRATEGY] [--topics GROUP] [--only NAME] [--option KEY=VALUE]
"""

import argparse
import tempfile
import time
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from statistics import mean

from artnet.extraction.reading import Reading
from artnet.focus.ranker import Ranker
from artnet.network.model import whole_site
from artnet.rdf.terms import Iri
from artnet.semantics.relevance import judge
from artnet.semantics.topic import Topic
from artnet.store import Store, open_store
from artnet.store.frontier import Frontier
from artnet.store.record import Record
from artnet.store.runs import Runs
from artnet.store.values import FrontierEntry, Lease, Outcome
from artnet.web.links import find_links
from artnet.web.page import Page
from artnet.web.urls import normalise
from benchmarks import encyclopedia
from benchmarks.encyclopedia import ORIGIN, Task

IN_FLIGHT = 1
"""As in a real focused crawl of one host."""


@dataclass(frozen=True)
class Result:
    """How a crawl went."""

    task: Task
    fetched: list[str]
    """The articles after the seed, in order."""
    seconds: float
    """CPU time, without that of loading the topic."""

    @property
    def harvest(self) -> float:
        """The on-topic share of the first N articles, where N is the number that exist."""
        relevant = self.task.relevant
        return len(relevant.intersection(self.fetched[: len(relevant)])) / len(relevant)


def simulate(
    task: Task,
    strategy: str = "default",
    options: Sequence[str] = (),
    examples: Sequence[Page] = (),
    *,
    pages: int | None = None,
    in_flight: int = IN_FLIGHT,
) -> Result:
    """Crawl ``pages`` articles after the seed; as many as are on topic, unless given."""
    topic = Topic(task.description)
    with (
        tempfile.TemporaryDirectory() as scratch,
        open_store(Path(scratch) / "store.db", create=True) as store,
    ):
        start = time.process_time()
        ranker = Ranker(store, topic, strategy, options, examples)
        order = crawl(store, ranker, task.seed, in_flight)
        fetched = list(islice(order, 1, 1 + (pages or len(task.relevant))))
        return Result(task, fetched, time.process_time() - start)


def crawl(store: Store, ranker: Ranker, seed: str, in_flight: int = IN_FLIGHT) -> Iterator[str]:
    """Yield each article as it is requested. Responses come back in the same order."""
    frontier, worker = Frontier(store.db), Runs(store.db).join("simulation", None)
    host = whole_site(f"{ORIGIN}/")
    kind = host.entities[0]
    frontier.add([FrontierEntry(normalise(encyclopedia.address(seed)), ORIGIN, kind.name)], None, 0)

    def read(lease: Lease) -> None:
        if page := encyclopedia.page(lease.url):
            links = [replace(link, url=normalise(link.url)) for link in find_links(page, [])]
            reading = Reading(lease.url, page, host, kind, links=links)
            reading.address = lease.url
            reading.relevance = judge(page, [], Iri(lease.url), ranker.strategy.topic).relevance
            urls = [link.url for link in links]
            frontier.add(
                [FrontierEntry(u, ORIGIN, kind.name) for u in urls], lease.id, lease.depth + 1
            )
            ranker.visit(reading, urls)
        Record(store.db).settle(lease, worker.id, worker.run, Outcome("done", revisit=1e9))

    flying: deque[Lease] = deque()
    while True:
        while len(flying) < in_flight and (
            lease := frontier.lease(worker, store.hosts.id(ORIGIN), kind.name)
        ):
            flying.append(lease)
            yield encyclopedia.article(lease.url)
        if not flying:
            return
        store.db.write(lambda: read(flying.popleft()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("strategy", nargs="?", default="default")
    parser.add_argument("--topics", choices=encyclopedia.TOPICS, default="given")
    parser.add_argument("--only", action="append", metavar="NAME", help="just this topic")
    parser.add_argument("--option", action="append", default=[], metavar="KEY=VALUE")
    parser.add_argument("--in-flight", type=int, default=IN_FLIGHT)
    args = parser.parse_args()
    print("| Topic | Pages | Harvest rate | CPU ms a page |\n|---|--:|--:|--:|")
    results = []
    for task in encyclopedia.tasks(args.topics):
        if not args.only or task.name in args.only:
            results.append(simulate(task, args.strategy, args.option, in_flight=args.in_flight))
            _print_row(task.name, results[-1:])
    _print_row("Mean", results)


def _print_row(name: str, results: Sequence[Result]) -> None:
    pages = sum(len(result.fetched) for result in results)
    cost = 1000 * sum(result.seconds for result in results) / pages
    print(f"| {name} | {pages} | {mean(r.harvest for r in results):.3f} | {cost:.1f} |", flush=True)


if __name__ == "__main__":
    main()

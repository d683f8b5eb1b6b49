"""Focused crawls in this process, with the real ranker and store but no HTTP.

python -m benchmarks.simulation [STRATEGY] [--topics GROUP] [--only NAME] [--option KEY=VALUE]
    [--model NAME] [--language de|cs|es]
"""

import argparse
import tempfile
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import Self

from artnet.errors import RefusedError
from artnet.extraction.reading import Reading
from artnet.focus.ranker import Ranker
from artnet.network.model import whole_site
from artnet.rdf.terms import Iri
from artnet.semantics.relevance import judge
from artnet.semantics.topic import Topic
from artnet.store import open_store
from artnet.store.frontier import Frontier
from artnet.store.record import Record
from artnet.store.runs import Runs
from artnet.store.values import FrontierEntry, Lease, Outcome
from artnet.web.links import Link, find_links
from artnet.web.page import Page
from artnet.web.urls import normalise, split_origin
from benchmarks import sites
from benchmarks.sites import Task

_TARGETS: dict[str, frozenset[str]] = {}


@dataclass(frozen=True)
class Result:
    """How a crawl went."""

    task: Task
    fetched: list[str]
    """The URLs in the order of their requests, the seed first."""
    seconds: float
    """CPU time, without that of loading the topic."""

    @property
    def found(self) -> float:
        """The share of the wanted pages fetched. In the encyclopedia, the harvest rate."""
        return len(self.task.wanted.intersection(self.fetched)) / len(self.task.wanted)


class Crawl:
    """Iterate over it to run the crawl. It yields each URL once its page has been recorded."""

    def __init__(
        self,
        task: Task,
        strategy: str = "default",
        options: Sequence[str] = (),
        *,
        model: str | None = None,
        in_flight: int = 1,
    ) -> None:
        self.task, self._in_flight = task, in_flight
        self._resources = ExitStack()
        path = Path(self._resources.enter_context(tempfile.TemporaryDirectory())) / "store.db"
        self.store = self._resources.enter_context(open_store(path, create=True))
        self.ranker = Ranker(self.store, Topic(task.description, model=model), strategy, options)
        self.ranking_seconds = 0.0
        self._origin = split_origin(task.seed)[0]
        self._host = whole_site(f"{self._origin}/")
        self._frontier = Frontier(self.store.db)
        self._worker = Runs(self.store.db).join("simulation", task.budget)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._resources.close()

    def __iter__(self) -> Iterator[str]:
        self._frontier.add([FrontierEntry(self.task.seed, self._origin, "page")], None, 0)
        host = self.store.hosts.id(self._origin)
        flying: deque[Lease] = deque()
        while True:
            while len(flying) < self._in_flight and (
                lease := self._frontier.lease(self._worker, host, "page")
            ):
                flying.append(lease)
            if not flying:
                return
            self.store.db.write(lambda: self._read(flying[0]))
            yield flying.popleft().url

    def _read(self, lease: Lease) -> None:
        if page := self.task.page(lease.url):
            links = own_links(page)
            reading = Reading(lease.url, page, self._host, self._host.entities[0], links=links)
            reading.address = lease.url
            topic = self.ranker.strategy.topic
            reading.relevance = judge(page, [], Iri(lease.url), topic).relevance
            entries = [FrontierEntry(link.url, self._origin, "page") for link in links]
            self._frontier.add(entries, lease.id, lease.depth + 1)
            start = time.process_time()
            self.ranker.visit(reading, [link.url for link in links])
            self.ranking_seconds += time.process_time() - start
        worker = self._worker
        Record(self.store.db).settle(lease, worker.id, worker.run, Outcome("done", revisit=1e9))


def own_links(page: Page) -> list[Link]:
    """Return a page's links to its own site, normalised."""
    origin, links = f"{split_origin(page.url)[0]}/", []
    for link in find_links(page, []):
        if link.url.startswith(origin):
            try:
                links.append(link.normalised(normalise(link.url), ()))
            except RefusedError:
                continue
    return links


def links_of(task: Task, url: str) -> frozenset[str]:
    """Return the URLs that a page links to, without a crawl."""
    if url not in _TARGETS:
        page = task.page(url)
        _TARGETS[url] = frozenset(link.url for link in own_links(page)) if page else frozenset()
    return _TARGETS[url]


def simulate(task: Task, strategy: str = "default", options: Sequence[str] = (), **more) -> Result:
    """Run a crawl to the end of its budget."""
    with Crawl(task, strategy, options, **more) as crawl:
        start = time.process_time()
        return Result(task, list(crawl), time.process_time() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("strategy", nargs="?", default="default")
    parser.add_argument("--topics", choices=sites.GROUPS, default="given")
    parser.add_argument("--only", action="append", metavar="NAME", help="just this topic or site")
    parser.add_argument("--option", action="append", default=[], metavar="KEY=VALUE")
    parser.add_argument("--model", metavar="NAME-OR-FOLDER")
    parser.add_argument("--language", choices=("en", "de", "cs", "es"), default="en")
    parser.add_argument("--in-flight", type=int, default=1)
    args = parser.parse_args()
    print("| Topic | Pages | Share found | CPU ms a page |\n|---|--:|--:|--:|")
    results, more = [], {"model": args.model, "in_flight": args.in_flight}
    for task in sites.tasks(args.topics, args.language):
        if not args.only or {task.name, task.site} & set(args.only):
            results.append(simulate(task, args.strategy, args.option, **more))
            _print_row(f"{task.site}: {task.name}", results[-1:])
    _print_row("Mean", results)


def _print_row(name: str, results: Sequence[Result]) -> None:
    pages = sum(len(result.fetched) for result in results)
    cost = 1000 * sum(result.seconds for result in results) / pages
    print(f"| {name} | {pages} | {mean(r.found for r in results):.3f} | {cost:.1f} |", flush=True)


if __name__ == "__main__":
    main()

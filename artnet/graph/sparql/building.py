"""An index made from nothing, and the graphs of single pages added to one."""

import time
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import chain
from pathlib import Path

import pyoxigraph

from artnet.graph.dataset import Dataset
from artnet.graph.sparql.catalogue import Catalogue
from artnet.graph.sparql.layout import to_quads
from artnet.graph.sparql.snapshots import CATALOGUE, GRAPH
from artnet.rdf.encoded import DERIVED, INFERRED

Tell = Callable[[str], object]

_REPORT_SECONDS = 5.0


def build(
    draft: Path, dataset: Dataset, tell: Tell = lambda _: None, *, sourced: bool = True
) -> None:
    """Fill an empty folder with the index of a dataset, with or without the pages' graphs."""
    catalogue = Catalogue(draft / CATALOGUE, writable=True)
    progress = _Progress(dataset, tell, passes=1 + sourced)

    def nodes() -> Iterator[tuple[str, ...]]:
        for node in dataset.nodes():
            catalogue.add(node)
            progress.advance(len(node.asserted))
            yield from node.asserted
            yield from [(node.term, *pair, INFERRED) for pair in node.inferred]

    named: Iterable[tuple[str, ...]] = (
        progress.counted(dataset.sourced())
        if sourced
        else ((*triple, DERIVED) for triple in dataset.derived)
    )
    _load(draft, chain(named, nodes()), progress)
    catalogue.save(dataset.reasoner.axioms)


def add_sources(draft: Path, dataset: Dataset, tell: Tell) -> None:
    """Add the graphs of pages and files to an index of this dataset that has none."""
    progress = _Progress(dataset, tell, passes=1)
    _load(draft, progress.counted(dataset.stated.unsorted()), progress)


class _Progress:
    """Tells every few seconds how far the loading is."""

    def __init__(self, dataset: Dataset, tell: Tell, *, passes: int) -> None:
        self._tell = tell
        self._total = cache(lambda: passes * max(1, dataset.store.reports.triples()))
        self._done = 0
        self._due = time.monotonic() + _REPORT_SECONDS
        self._told = -1

    def advance(self, statements: int) -> None:
        self._done += statements
        if time.monotonic() > self._due:
            self._due = time.monotonic() + _REPORT_SECONDS
            # Derived statements are counted too, so the share runs a little ahead.
            if (percent := min(99, 100 * self._done // self._total())) > self._told:
                self._tell(f"Indexing: {percent}%")
                self._told = percent

    def counted(self, quads: Iterable[tuple[str, ...]]) -> Iterator[tuple[str, ...]]:
        for number, quad in enumerate(quads, 1):
            if not number % 1000:
                self.advance(1000)
            yield quad

    def finishing(self) -> None:
        if self._told >= 0:
            self._tell("Indexing: putting the files in order.")


def _load(draft: Path, statements: Iterable[tuple[str, ...]], progress: _Progress) -> None:
    graph = pyoxigraph.Store(draft / GRAPH)
    graph.bulk_extend(to_quads(statements))
    progress.finishing()
    # The loader leaves files that overlap, and every look-up would have to ask each of them.
    graph.optimize()

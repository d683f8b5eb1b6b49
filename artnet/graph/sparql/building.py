"""An index made from nothing."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

import pyoxigraph

from artnet.graph.dataset import Dataset
from artnet.graph.sparql.catalogue import Catalogue
from artnet.graph.sparql.layout import to_quads
from artnet.graph.sparql.snapshots import CATALOGUE, DERIVED_FILE, GRAPH
from artnet.rdf.encoded import DERIVED, INFERRED
from artnet.rdf.ntriples import Triple


def build(draft: Path, dataset: Dataset) -> None:
    """Fill an empty folder with the index of a dataset."""
    catalogue = Catalogue(draft / CATALOGUE, writable=True)

    def nodes() -> Iterator[tuple[str, ...]]:
        for node in dataset.nodes():
            catalogue.add(node)
            yield from node.asserted
            yield from ((node.term, *pair, INFERRED) for pair in node.inferred)

    derived = ((*triple, DERIVED) for triple in dataset.derived)
    stated = dataset.store.graph.by_page(dataset.revision)
    graph = pyoxigraph.Store(draft / GRAPH)
    graph.bulk_extend(to_quads(chain(stated, dataset.loaded, derived, nodes())))
    # The loader leaves files that overlap, and every look-up would have to ask each of them.
    graph.optimize()
    catalogue.save(dataset.reasoner.axioms)
    write_derived(draft, dataset.derived)


def write_derived(draft: Path, triples: Iterable[Triple]) -> None:
    """Keep the derived statements in order, for the next update to compare with."""
    path = draft / DERIVED_FILE
    path.unlink(missing_ok=True)  # It may be shared with the last snapshot.
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{' '.join(triple)}\n" for triple in triples)


def read_derived(draft: Path) -> Iterator[Triple]:
    with (draft / DERIVED_FILE).open(encoding="utf-8", newline="\n") as file:
        yield from (Triple._make(line[:-1].split(" ", 2)) for line in file)

"""An index made from nothing."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import pyoxigraph

from artnet.graph.dataset import Dataset
from artnet.graph.sparql.catalogue import Catalogue
from artnet.graph.sparql.layout import to_quads
from artnet.graph.sparql.snapshots import CATALOGUE, GRAPH
from artnet.rdf.encoded import INFERRED


def build(draft: Path, dataset: Dataset) -> None:
    """Fill an empty folder with the index of a dataset."""
    catalogue = Catalogue(draft / CATALOGUE, writable=True)

    def nodes() -> Iterator[tuple[str, ...]]:
        for node in dataset.nodes():
            catalogue.add(node)
            yield from node.asserted
            yield from ((node.term, *pair, INFERRED) for pair in node.inferred)

    graph = pyoxigraph.Store(draft / GRAPH)
    graph.bulk_extend(to_quads(chain(dataset.sourced(), nodes())))
    # The loader leaves files that overlap, and every look-up would have to ask each of them.
    graph.optimize()
    catalogue.save(dataset.reasoner.axioms)

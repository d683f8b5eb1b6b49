"""A store's whole graph at one revision: what pages and files state, and what follows from it."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain

from artnet.graph import ontologies
from artnet.graph.axioms import Axioms
from artnet.graph.inference import Node, Reasoner
from artnet.graph.matching import joins
from artnet.graph.streams import Sorted, union
from artnet.rdf.encoded import DERIVED, INFERRED
from artnet.rdf.ntriples import Quad, Triple
from artnet.rdf.vocabulary import PREFIXES
from artnet.store import Store


class Dataset:
    """Each stream is sorted, has no duplicates, and is not disturbed by a running crawl."""

    def __init__(self, store: Store, at: int | None = None) -> None:
        self.store = store
        self.revision = store.graph.revision() if at is None else at

    def triples(self, *, inferred: bool = False) -> Iterator[Triple]:
        """Yield the asserted triples (stated or derived), and on request the inferred ones."""
        if not inferred:
            return self._asserted(())
        return chain.from_iterable(sorted([*n.asserted, *_inferred(n)]) for n in self.nodes())

    def quads(self, *, inferred: bool = False) -> Iterator[Quad]:
        """Yield the same statements, each with its page, its file, or how it came about."""
        nodes = self.nodes() if inferred else ()
        return union(
            self.store.graph.quads(self.revision),
            self.loaded,
            (Quad(*triple, DERIVED) for triple in self.derived),
            (Quad(*triple, INFERRED) for node in nodes for triple in _inferred(node)),
        )

    def nodes(self) -> Iterator[Node]:
        """Yield each subject with what is asserted and what is inferred of it."""
        return self.reasoner.infer(self._asserted)

    @cached_property
    def loaded(self) -> Sorted[Quad]:
        """The statements of the network's own RDF files."""
        return Sorted(ontologies.loaded(self.store, self.revision))

    @cached_property
    def reasoner(self) -> Reasoner:
        """Its axioms come from ontologies and never from pages, which could turn any result."""
        own = (Triple(*quad[:3]) for quad in self.loaded)
        return Reasoner(Axioms(chain(ontologies.built_in(), own)))

    @cached_property
    def derived(self) -> Sorted[Triple]:
        """The joins and the folksonomy."""
        # It brings the HTML parser along, which a query on a current index has no use for.
        from artnet.graph import folksonomy

        links = joins.joins(self._stated(joins.PREDICATES), self.reasoner.axioms)
        return Sorted(chain(links, folksonomy.derive(self.store, self.revision)))

    def _stated(self, predicates: Sequence[str]) -> Iterator[Triple]:
        wanted = set(predicates)
        return union(
            self.store.graph.triples(self.revision, predicates=predicates),
            (Triple(*quad[:3]) for quad in self.loaded if not wanted or quad.predicate in wanted),
        )

    def _asserted(self, predicates: Sequence[str]) -> Iterator[Triple]:
        wanted = set(predicates)
        derived = (triple for triple in self.derived if not wanted or triple.predicate in wanted)
        return union(self._stated(predicates), derived)


def prefixes(store: Store) -> dict[str, str]:
    """Return the built-in prefixes and those of the store's network."""
    return {**PREFIXES, **store.state.get("prefixes", {})}


def _inferred(node: Node) -> list[Triple]:
    return [Triple(node.term, *pair) for pair in node.inferred]

"""An index brought from one revision to a later one, at a cost that follows the change."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from pathlib import Path

import pyoxigraph
from pyoxigraph import BlankNode, NamedNode, Quad

from artnet.graph.dataset import Dataset
from artnet.graph.inference import Passed, stated_types
from artnet.graph.sparql.building import read_derived, write_derived
from artnet.graph.sparql.catalogue import Catalogue
from artnet.graph.sparql.layout import (
    ASSERTED,
    INFERRED,
    as_indexed,
    sources,
    to_node,
    to_quads,
    to_triple,
)
from artnet.graph.sparql.snapshots import CATALOGUE, GRAPH
from artnet.graph.streams import difference
from artnet.rdf.encoded import DERIVED, TYPE, is_literal
from artnet.rdf.ntriples import Triple
from artnet.rdf.vocabulary import PREFIXES
from artnet.store.provisional import Provisional

_PAGES_AT_ONCE = 200


class Update:
    """Changes a draft: the named graphs first, then the default graph, then what is inferred."""

    def __init__(self, draft: Path, dataset: Dataset) -> None:
        self._draft = draft
        self._dataset = dataset
        self._reasoner = dataset.reasoner
        self._graph = pyoxigraph.Store(draft / GRAPH)
        self._catalogue = Catalogue(draft / CATALOGUE, writable=True)
        self._affected: set[str] = set()
        self._retyped: set[str] = set()
        self._about_classes = self._class_statements()

    @property
    def changed(self) -> bool:
        """Whether a triple has come or gone so far."""
        return bool(self._affected)

    def read_pages(self, urls: Collection[str], since: int) -> None:
        """Take in the pages that changed, and those that read differently because of them."""
        store = self._dataset.store
        others: set[str] = set()
        for address, entity in store.graph.changed_aliases(since):
            others |= self._pages_naming(address)
            if store.graph.entity(address[1:-1]) != entity[1:-1]:
                others |= self._pages_naming(entity)
        # Other pages may have named a page's entity for the time being. Such a name gives way to
        # the entity's own, and comes back when that is withdrawn.
        withdrawn: set[tuple[str, str]] = set()
        for url, quads, lost in self._replace(urls):
            own = NamedNode(store.graph.entity(url))
            for predicate in {quad.predicate for quad in quads if quad.subject == own}:
                others |= _pages(self._graph.quads_for_pattern(own, predicate, None))
            withdrawn.update((str(quad.subject), str(quad.predicate)) for quad in lost)
        others |= Provisional(store.db).pages(withdrawn)
        for _ in self._replace(others.difference(urls)):
            pass

    def derive(self) -> None:
        """Take in the joins and the folksonomy as they are now."""
        for added, triple in difference(read_derived(self._draft), self._dataset.derived):
            quads = list(to_quads([(*triple, DERIVED)]))
            self._change(removed=[] if added else quads, added=quads if added else [])
        write_derived(self._draft, self._dataset.derived)

    def finish(self) -> None:
        """Infer again wherever something changed, and write everything down."""
        self._infer(self._affected | self._credited_by(self._retyped))
        before, self._about_classes = self._about_classes, self._class_statements()
        kinds = before.keys() | self._about_classes.keys()
        self._infer({kind for kind in kinds if before.get(kind) != self._about_classes.get(kind)})
        self._catalogue.save(self._reasoner.axioms)
        self._graph.flush()

    def close(self) -> None:
        """Oxigraph lets go of its files, and stops writing to them, only when it is dropped."""
        del self._graph, self._catalogue

    def _replace(self, urls: Iterable[str]) -> Iterator[tuple[str, set[Quad], set[Quad]]]:
        """Yield each page's URL with its quads and those that it has lost."""
        urls = sorted(urls)
        for start in range(0, len(urls), _PAGES_AT_ONCE):
            said: dict[str, set[Quad]] = {
                url: set() for url in urls[start : start + _PAGES_AT_ONCE]
            }
            stated = self._dataset.store.graph.said_by(list(said), self._dataset.revision)
            for quad in as_indexed(to_quads(stated)):
                said[str(quad.graph_name)[1:-1]].add(quad)
            for url, quads in said.items():
                before = set(self._graph.quads_for_pattern(None, None, None, NamedNode(url)))
                self._change(removed=before - quads, added=quads - before)
                if before and not quads:
                    self._graph.remove_graph(NamedNode(url))
                yield url, quads, before - quads

    def _change(self, *, removed: Collection[Quad], added: Collection[Quad]) -> None:
        """Change a named graph, and the default graph to match."""
        for quad in removed:
            self._graph.remove(quad)
        fresh = [quad for quad in map(_asserted, added) if quad not in self._graph]
        self._graph.extend([*added, *fresh])
        gone = [_asserted(quad) for quad in removed if not any(sources(self._graph, quad))]
        for quad in gone:
            self._graph.remove(quad)
        for subject, predicate, value in map(to_triple, fresh + gone):
            self._affected.add(subject)
            if predicate == TYPE:
                self._retyped.add(subject)
            if predicate in self._reasoner.outward and not is_literal(value):
                self._affected.add(value)

    def _infer(self, terms: set[str]) -> None:
        outward = [NamedNode(p[1:-1]) for p in self._in_use(self._reasoner.outward)]
        for term in terms:
            subject = to_node(term)
            passed = list(self._about_classes.get(term, ()))
            for predicate in outward:
                passed += self._passed(predicate, subject)
            node = self._reasoner.node(term, self._statements(term), passed)
            wanted = set(to_quads((term, *pair, str(INFERRED)) for pair in node.inferred))
            present = set(self._graph.quads_for_pattern(subject, None, None, INFERRED))
            for quad in present - wanted:
                self._graph.remove(quad)
            self._graph.extend(wanted - present)
            self._catalogue.remove(term)
            self._catalogue.add(node)

    def _passed(self, predicate: NamedNode, node: NamedNode | BlankNode) -> Iterator[Passed]:
        """Yield what the links to a node with one predicate say of it."""
        rule = self._reasoner.outward[str(predicate)]
        links = map(to_triple, self._graph.quads_for_pattern(None, predicate, node, ASSERTED))
        # A range follows from one link as from thousands.
        for link in links if rule.back or rule.local_ranges else islice(links, 1):
            types = self._statements(link.subject, TYPE) if rule.local_ranges else []
            yield from self._reasoner.passes(link, stated_types(types))

    def _credited_by(self, terms: set[str]) -> set[str]:
        """Return the nodes whose types depend on the types of these."""
        local = self._in_use(p for p, rule in self._reasoner.outward.items() if rule.local_ranges)
        found = (each for term in terms for p in local for each in self._statements(term, p))
        return {triple.object for triple in found if not is_literal(triple.object)}

    def _class_statements(self) -> dict[str, set[Passed]]:
        predicates = self._in_use(self._reasoner.axioms.rules)
        by_class = defaultdict(set)
        for statement in self._reasoner.about_classes(self._catalogue.stated_types(), predicates):
            by_class[statement[0]].add(statement)
        return by_class

    def _statements(self, subject: str, predicate: str | None = None) -> list[Triple]:
        only = NamedNode(predicate[1:-1]) if predicate else None
        quads = self._graph.quads_for_pattern(to_node(subject), only, None, ASSERTED)
        return list(map(to_triple, quads))

    def _in_use(self, predicates: Iterable[str]) -> list[str]:
        find = self._graph.quads_for_pattern
        return [p for p in predicates if any(find(None, NamedNode(p[1:-1]), None, ASSERTED))]

    def _pages_naming(self, term: str) -> set[str]:
        find, node = self._graph.quads_for_pattern, to_node(term)
        return _pages(find(node, None, None)) | _pages(find(None, None, node))


def _pages(quads: Iterable[Quad]) -> set[str]:
    names = (quad.graph_name for quad in quads)
    iris = {name.value for name in names if isinstance(name, NamedNode)}
    return {iri for iri in iris if not iri.startswith(PREFIXES["artnet"])}


def _asserted(quad: Quad) -> Quad:
    return Quad(quad.subject, quad.predicate, quad.object, ASSERTED)

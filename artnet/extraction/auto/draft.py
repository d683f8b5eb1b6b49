"""The graph of one page while it is being put together."""

from collections.abc import Iterable, Iterator

from artnet.extraction.auto.dialect.schema import is_class, lineage, local
from artnet.extraction.auto.methods import Method
from artnet.rdf.terms import Blank, Fact, Iri, Literal, Node, Term, blank
from artnet.rdf.vocabulary import RDF, SCHEMA

Values = dict[Term, Method]


class Draft:
    """A small graph that can be edited. It keeps the order of values, and how each was found."""

    def __init__(self, subject: Iri) -> None:
        self.subject = subject
        self.nodes: dict[Node, dict[Iri, Values]] = {subject: {}}
        self._made = 0

    def add(self, node: Node, predicate: Iri, value: Term, method: Method) -> None:
        self.nodes.setdefault(node, {}).setdefault(predicate, {}).setdefault(value, method)

    def put(self, node: Node, predicate: Iri, values: Values) -> None:
        """Replace all values of a property."""
        if values:
            self.nodes.setdefault(node, {})[predicate] = values
        else:
            self.take(node, predicate)

    def take(self, node: Term, predicate: Iri) -> Values:
        """Remove a property, and return its values."""
        return self.properties(node).pop(predicate, {})

    def properties(self, node: Term) -> dict[Iri, Values]:
        return {} if isinstance(node, Literal) else self.nodes.get(node, {})

    def values(self, node: Term, predicate: Iri) -> Values:
        return self.properties(node).get(predicate, {})

    def linked(self, node: Term, predicate: Iri) -> list[Node]:
        """Return the values that are nodes."""
        return [value for value in self.values(node, predicate) if not isinstance(value, Literal)]

    def text(self, node: Term, *predicates: Iri) -> str:
        """Return the first literal that any of the properties has, or an empty string."""
        values = (value for predicate in predicates for value in self.values(node, predicate))
        return next((value.text for value in values if isinstance(value, Literal)), "")

    def classes(self, node: Term) -> frozenset[str]:
        """Return the names of a node's schema.org classes, and of all classes above them."""
        return frozenset().union(
            *map(lineage, filter(is_class, map(local, self.linked(node, RDF.type))))
        )

    def new_node(self, kind: str | None, method: Method) -> Blank:
        """Return a new blank node, of a schema.org class if one is named."""
        self._made += 1
        node = blank(self.subject, f"auto {self._made}")
        self.nodes[node] = {RDF.type: {SCHEMA[kind]: method}} if kind else {}
        return node

    def rename(self, names: dict[Node, Node]) -> None:
        """Give nodes other names. Where two become one, the first keeps its own values."""
        if not names:
            return
        for old, new in names.items():
            if old != new:
                properties = self.nodes.setdefault(new, {})
                for predicate, values in self.nodes.pop(old, {}).items():
                    properties.setdefault(predicate, values)
        for properties in self.nodes.values():
            for predicate, values in properties.items():
                if not names.keys().isdisjoint(values):
                    properties[predicate] = {
                        value if isinstance(value, Literal) else names.get(value, value): method
                        for value, method in values.items()
                    }

    def roots(self) -> set[Node]:
        """Return the subject, and the nodes that it would be wrong to drop as unused parts."""
        reached = self._reachable([self.subject])
        used = {value for each in self.nodes.values() for vs in each.values() for value in vs}
        unused = [node for node in self.nodes if node not in used]
        reached |= self._reachable(unused)
        return {self.subject, *unused, *(node for node in self.nodes if node not in reached)}

    def facts(self, roots: Iterable[Node]) -> Iterator[tuple[Fact, Method]]:
        """Yield the facts that can be reached from the roots, so that no orphan is left."""
        reached = self._reachable(roots)
        for node, properties in self.nodes.items():
            if node in reached:
                for predicate, values in properties.items():
                    for value, method in values.items():
                        yield Fact(node, predicate, value), method

    def _reachable(self, roots: Iterable[Node]) -> set[Term]:
        waiting: list[Term] = list(roots)
        reached = set(waiting)
        while waiting:
            for values in self.properties(waiting.pop()).values():
                fresh = [value for value in values if value in self.nodes and value not in reached]
                reached.update(fresh)
                waiting += fresh
        return reached

"""``artnet.match``: the matcher on two rdflib graphs."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import rdflib
from rdflib.term import Node

from artnet.errors import InputError
from artnet.graph import ontologies
from artnet.graph.axioms import Axioms
from artnet.graph.matching.likeness.matcher import Matcher
from artnet.graph.matching.likeness.memo import Memo
from artnet.graph.matching.likeness.profiles import Profile, Statements, has_name, profile
from artnet.graph.matching.likeness.table import Table
from artnet.graph.matching.pairs import LIKELY
from artnet.rdf.ntriples import encode
from artnet.rdf.terms import Literal
from artnet.rdf.vocabulary import fold_schema


class Match(NamedTuple):
    """An entity of the left graph, and the entity of the right graph that is the same thing."""

    left: Node
    right: Node
    score: float
    """An estimate of the chance that this is so."""
    reason: str
    """Which fields are the same, similar and different."""


def match(left: rdflib.Graph, right: rdflib.Graph) -> list[Match]:
    """Return the entities that two graphs have in common, the surest first.

    An entity is a subject that nothing links to, or an IRI with a name. Each is in one match at
    most, and only matches that are likelier than not are given.
    """
    for graph in (left, right):
        if not isinstance(graph, rdflib.Graph):
            raise InputError(
                f"artnet.match takes two rdflib graphs, not {type(graph).__name__}. "
                "Read a file with rdflib.Graph().parse(path)."
            )
    nodes: list[Node] = []

    def entities() -> Iterator[tuple[str, str, Profile]]:
        for source, graph in (("left", left), ("right", right)):
            for node, term, described in _Reader(graph).entities():
                nodes.append(node)
                yield term, source, described

    found = Matcher(Table(entities()), Axioms(ontologies.built_in()), Memo()).run({})
    matches = (Match(nodes[a], nodes[b], score, why) for a, b, score, why in found)
    return sorted((each for each in matches if each.score >= LIKELY), key=lambda each: -each.score)


class _Reader:
    """Gives an rdflib graph's statements in the store's encoding."""

    def __init__(self, graph: rdflib.Graph) -> None:
        # A Dataset's own methods see only its default graph.
        self._store = graph.store
        self._context = None if graph.context_aware else graph
        self._read = lru_cache(maxsize=20_000)(self._statements)

    def entities(self) -> Iterator[tuple[Node, str, Profile]]:
        subjects = {triple[0] for triple in self._triples(None, None)}
        for term, node in sorted((_encoded(node), node) for node in subjects):
            named = isinstance(node, rdflib.URIRef) and has_name(self._read(term))
            if named or not any(self._triples(None, node)):
                yield node, term, profile(term, self._read)

    def _statements(self, term: str) -> Statements:
        node = rdflib.URIRef(term[1:-1]) if term[0] == "<" else rdflib.BNode(term[2:])
        return [(_term(p), _term(value)) for _, p, value in self._triples(node, None)]

    def _triples(self, subject: Node | None, value: Node | None) -> Iterator[tuple[Node, ...]]:
        return (each for each, _ in self._store.triples((subject, None, value), self._context))


def _encoded(node: Node) -> str:
    return f"_:{node}" if isinstance(node, rdflib.BNode) else f"<{node}>"


def _term(node: Node) -> str:
    if isinstance(node, rdflib.Literal):
        datatype = node.datatype if node.datatype and node.datatype in rdflib.XSD else None
        return encode(Literal(str(node), datatype and str(datatype), node.language))
    return f"<{fold_schema(str(node))}>" if isinstance(node, rdflib.URIRef) else _encoded(node)

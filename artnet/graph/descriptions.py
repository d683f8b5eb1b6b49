"""All that the graph says of one entity, with the page that said each thing."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from pyoxigraph import BlankNode, NamedNode, Quad

from artnet.errors import RefusedError
from artnet.graph.matching.joins import REASON, SAME_AS, link_node
from artnet.graph.sparql.catalogue import Class
from artnet.graph.sparql.layout import (
    ASSERTED,
    INFERRED,
    as_indexed,
    sources,
    to_node,
    to_quads,
    to_triple,
)
from artnet.graph.sparql.snapshots import Snapshot
from artnet.rdf.encoded import DERIVED, TYPE, WORDNET_CLASS, is_literal, text_of
from artnet.rdf.ntriples import Triple, encode
from artnet.rdf.terms import Iri
from artnet.rdf.vocabulary import OWL, RDF, expand
from artnet.store import Store
from artnet.web.urls import normalise_url

COUNTED = 2_000
"""Statements in one direction are counted up to this many."""
_TYPE = NamedNode(TYPE[1:-1])
_OF_JOINS = {OWL.sameAs, RDF.subject, RDF.object}
_SOURCES = 5
_NESTED = 500


@dataclass(frozen=True)
class Said:
    """A statement, encoded, and where it comes from."""

    triple: Triple
    sources: tuple[str, ...]
    """The first few of its graphs, as IRIs: pages, files, artnet:derived or artnet:inferred."""
    reasons: tuple[str, ...] = ()
    """For a join, why it was made."""


@dataclass(frozen=True)
class Description:
    """Terms are encoded. Each list of statements is one page of them."""

    term: str
    direct_types: tuple[str, ...]
    """Those of its types that are above none of the others."""
    types: Mapping[str, Class]
    """All its types, asserted and inferred, each with its parents."""
    outgoing: list[Said]
    incoming: list[Said]
    nested: list[Said]
    """The statements of the blank nodes that ``outgoing`` leads to."""
    outgoing_counts: Mapping[str, int]
    incoming_counts: Mapping[str, int]
    """By predicate. If they add up to ``COUNTED``, there may be more."""
    labels: Mapping[str, str]
    """The names of the entity and of the terms in these statements, where they have any."""


def find(store: Store, snapshot: Snapshot, text: str, prefixes: Mapping[str, str]) -> str | None:
    """Return the node in the graph that a URL, prefixed name or blank node label stands for."""
    terms = [text] if text.startswith("_:") and text[2:].isascii() and text[2:].isalnum() else []
    if iri := expand(text, prefixes):
        try:
            terms.append(encode(iri))
            terms.append(encode(Iri(store.graph.entity(normalise_url(iri)))))
        except RefusedError:
            pass
    quads = snapshot.graph.quads_for_pattern
    for term in terms:
        if any(quads(to_node(term), None, None)) or any(quads(None, None, to_node(term))):
            return term
    return None


def describe(
    store: Store, snapshot: Snapshot, term: str, offset: int = 0, limit: int = 200
) -> Description:
    """Describe the node that :func:`find` or the catalogue gave."""
    node, quads = to_node(term), snapshot.graph.quads_for_pattern
    classes = snapshot.catalogue.classes
    kinds = (q.object for g in (ASSERTED, INFERRED) for q in quads(node, _TYPE, None, g))
    types = {kind: classes[kind] for kind in sorted(map(str, kinds)) if kind in classes}
    above = {parent for kind in types.values() for parent in kind.parents}
    own, outgoing_counts = _page(_outgoing(snapshot, node), offset, limit)
    others, incoming_counts = _page(_incoming(snapshot, node), offset, limit)
    outgoing, nested = (
        _as_recorded(store, snapshot, [_said(snapshot, quad) for quad in part])
        for part in (own, _nested(snapshot, own, node))
    )
    incoming = [_said(snapshot, quad) for quad in others]
    mentioned = (t for said in chain(outgoing, incoming, nested) for t in said.triple)
    return Description(
        term=term,
        direct_types=tuple(kind for kind in types if kind not in above),
        types=types,
        outgoing=outgoing,
        incoming=incoming,
        nested=nested,
        outgoing_counts=outgoing_counts,
        incoming_counts=incoming_counts,
        labels=snapshot.catalogue.labels(t for t in chain([term], mentioned) if not is_literal(t)),
    )


def _outgoing(snapshot: Snapshot, node: NamedNode | BlankNode) -> Iterator[Quad]:
    yield from snapshot.graph.quads_for_pattern(node, None, None, ASSERTED)
    for quad in snapshot.graph.quads_for_pattern(node, None, None, INFERRED):
        if str(quad.predicate) not in (TYPE, WORDNET_CLASS):  # Those are given as types.
            yield quad


def _incoming(snapshot: Snapshot, node: NamedNode | BlankNode) -> Iterator[Quad]:
    """Leave out what only repeats the node's own statements: inferred links, and its joins."""
    for quad in snapshot.graph.quads_for_pattern(None, None, node, ASSERTED):
        if quad.predicate.value not in _OF_JOINS or DERIVED not in sources(snapshot.graph, quad):
            yield quad


def _page(quads: Iterator[Quad], offset: int, limit: int) -> tuple[list[Quad], Counter[str]]:
    """Count and sort a node's first statements. Any further ones keep the index's order."""
    first = sorted(islice(quads, COUNTED), key=lambda quad: (str(quad.predicate), str(quad)))
    counts = Counter(str(quad.predicate) for quad in first)
    return list(islice(chain(first, quads), offset, offset + limit)), counts


def _nested(snapshot: Snapshot, own: Sequence[Quad], node: object) -> list[Quad]:
    found, seen = list(own), {node}
    for quad in found:
        if isinstance(quad.object, BlankNode) and quad.object not in seen:
            seen.add(quad.object)
            inner = snapshot.graph.quads_for_pattern(quad.object, None, None, ASSERTED)
            found += _page(inner, 0, len(own) + _NESTED - len(found))[0]
    return found[len(own) :]


def _said(snapshot: Snapshot, quad: Quad) -> Said:
    triple = to_triple(quad)
    graphs = sorted(islice(sources(snapshot.graph, quad), _SOURCES)) or [str(INFERRED)]
    reasons: Iterable[str] = ()
    if triple.predicate == SAME_AS:
        link = to_node(link_node(triple.subject, triple.object))
        about = map(to_triple, snapshot.graph.quads_for_pattern(link, None, None, ASSERTED))
        reasons = (text_of(each.object) for each in about if each.predicate == REASON)
    return Said(triple, tuple(graph[1:-1] for graph in graphs), tuple(sorted(reasons)))


def _as_recorded(store: Store, snapshot: Snapshot, statements: list[Said]) -> list[Said]:
    """Give typed values the spelling that their page has, which the index does not keep."""
    typed = [said for said in statements if _is_typed(said.triple.object)]
    wanted = {said.triple[:2] for said in typed}
    spellings = {}
    for quad in store.graph.said_by(list({s.sources[0] for s in typed}), snapshot.stamp.revision):
        if quad[:2] in wanted and _is_typed(quad.object):
            (indexed,) = as_indexed(to_quads([quad]))
            spellings[to_triple(indexed)] = Triple(*quad[:3])
    return [Said(spellings.get(s.triple, s.triple), s.sources, s.reasons) for s in statements]


def _is_typed(term: str) -> bool:
    return is_literal(term) and term[-1] == ">"

"""One thing on two sites: ``owl:sameAs`` between entities, each link with its reason."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from artnet.graph.axioms import Axioms
from artnet.graph.inference import stated_types
from artnet.graph.matching.identifiers import Identifier, isbns, linked
from artnet.graph.streams import Sorted
from artnet.rdf.encoded import TYPE, is_iri, is_literal, text_of
from artnet.rdf.ntriples import Triple, encode
from artnet.rdf.terms import Iri, Literal, blank
from artnet.rdf.vocabulary import ARTNET, FOAF, OWL, RDF, SCHEMA
from artnet.text import fold

SAME_AS = encode(OWL.sameAs)
REASON = encode(ARTNET.reason)
CROWD = 12
"""More entities than this with one identifier have it from a template, and are not joined."""

_ISBNS = {encode(SCHEMA.isbn), encode(Iri("http://purl.org/ontology/bibo/isbn"))}
_LINKS = {encode(SCHEMA.sameAs), SAME_AS}
_NAMES = set(map(encode, (SCHEMA.name, SCHEMA.alternateName, FOAF.name)))
_BORN = encode(SCHEMA.birthDate)
PREDICATES = (TYPE, _BORN, *_ISBNS, *_LINKS, *_NAMES)
"""Joins depend on statements with these predicates alone."""

_PERSON = frozenset([encode(SCHEMA.Person)])
_BEARERS = {
    "ISBN": frozenset([encode(SCHEMA.Book)]),
    "IMDb title": frozenset([encode(SCHEMA.Movie)]),
    "IMDb name": _PERSON,
    "Wikidata": frozenset(),
}
"""What has an identifier of each scheme. On a thing that cannot be that, it is only a mention."""
_DAY = re.compile(r'"(\d{4}-\d\d-\d\d)(?!\d)')


class _Claim(NamedTuple):
    """A node's claim to be the thing that a reason names."""

    reason: str
    node: str
    types: tuple[str, ...]
    links: tuple[Identifier, ...]


def joins(triples: Iterable[Triple], axioms: Axioms) -> Iterator[Triple]:
    """Yield the links that follow from sorted triples. They come in no order, and may repeat."""
    subjects = groupby(triples, itemgetter(0))
    claims = Sorted(c for node, group in subjects for c in _claims(node, list(group), axioms))
    for _, rivals in groupby(claims, itemgetter(0)):
        for first, second in _pairs(rivals):
            if _compatible(first, second, axioms):
                yield from _link(first.node, second.node, first.reason)
                yield from _link(second.node, first.node, first.reason)


def _claims(node: str, statements: list[Triple], axioms: Axioms) -> Iterator[_Claim]:
    found: set[Identifier | None] = {linked(node[1:-1], exactly=True)}
    days = set()
    for _, predicate, value in statements:
        if predicate in _ISBNS:
            found |= isbns(text_of(value))
        elif predicate in _LINKS:
            found.add(linked(text_of(value)))
        elif predicate == _BORN and (day := _DAY.match(value)):
            days.add(day[1])
    if found == {None} and not days:
        return
    types = stated_types(statements)
    own = [each for each in found if each and not axioms.clash(types, _BEARERS[each.scheme])]
    # A book has an ISBN for each edition, but a page with two IMDb titles is neither of them.
    counts = Counter(each.scheme for each in own)
    links = sorted(each for each in own if each.scheme != "ISBN" and counts[each.scheme] == 1)
    reasons = {f"same {s} {v}" for s, v in own if s == "ISBN" or counts[s] == 1}
    if len(days) == 1 and not axioms.clash(types, _PERSON):
        names = {_name(value) for _, p, value in statements if p in _NAMES and is_literal(value)}
        reasons |= {f"same name ({name}) and birth date {min(days)}" for name in names if name}
    for reason in reasons:
        yield _Claim(reason, node, tuple(sorted(types)), tuple(links))


def _name(literal: str) -> str:
    """Without case, accents and word order, since catalogues put the surname first."""
    return " ".join(sorted(re.findall(r"\w+", fold(text_of(literal)))))


def _pairs(rivals: Iterable[_Claim]) -> Iterator[tuple[_Claim, _Claim]]:
    """Pair entities with each other, and blank nodes, which sort after them, with entities only."""
    entities: list[_Claim] = []
    for named, claims in groupby(rivals, lambda claim: is_iri(claim.node)):
        if named:
            for claim in claims:
                if len(entities) == CROWD:
                    return
                entities.append(claim)
            yield from ((a, b) for i, a in enumerate(entities) for b in entities[:i])
        else:
            yield from ((claim, entity) for claim in claims for entity in entities)


def _compatible(first: _Claim, second: _Claim, axioms: Axioms) -> bool:
    known = dict(first.links)
    if any(known.get(scheme, value) != value for scheme, value in second.links):
        return False
    return not axioms.clash(frozenset(first.types), frozenset(second.types))


def link_node(subject: str, other: str) -> str:
    """Return the blank node that holds the reasons for one link."""
    return encode(blank(subject, f"same as {other}"))


def _link(subject: str, other: str, reason: str) -> Iterator[Triple]:
    node = link_node(subject, other)
    yield Triple(subject, SAME_AS, other)
    yield Triple(node, encode(RDF.subject), subject)
    yield Triple(node, encode(RDF.predicate), SAME_AS)
    yield Triple(node, encode(RDF.object), other)
    yield Triple(node, REASON, encode(Literal(reason)))

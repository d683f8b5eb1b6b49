"""Tags as RDF."""

import re
from collections.abc import Iterable, Iterator

from artnet.extraction.tags.tag import MachineTag, Tag
from artnet.rdf.terms import Fact, Iri, Literal, Node, blank
from artnet.rdf.vocabulary import ARTNET, DCTERMS, RDF, SCHEMA, XSD

_WGS84 = "http://www.w3.org/2003/01/geo/wgs84_pos#"
_COORDINATES = {"lat": "lat", "lon": "long", "long": "long", "lng": "long", "alt": "alt"}
_DUBLIN_CORE = re.compile(
    "title|creator|subject|description|publisher|contributor|date|type|format|identifier"
    "|source|language|relation|coverage|rights"
)
_DECIMAL = re.compile(r"[+-]?[0-9]+(\.[0-9]+)?")


def tag_facts(subject: Node, tags: Iterable[Tag]) -> Iterator[Fact]:
    """State each tag, how many people gave it, and what it says if it is a machine tag."""
    for tag in tags:
        label = Literal(tag.label)
        yield Fact(subject, SCHEMA.keywords, label)
        if tag.count is not None:
            tagging = blank(subject, f"tag {tag.label}")
            yield Fact(subject, ARTNET.tagging, tagging)
            yield Fact(tagging, RDF.value, label)
            yield Fact(tagging, ARTNET.taggers, Literal(str(tag.count), XSD.integer))
        if machine := tag.machine:
            yield Fact(subject, *_meaning(machine))


def _meaning(tag: MachineTag) -> tuple[Iri, Literal]:
    if tag.namespace == "geo" and tag.predicate in _COORDINATES and _DECIMAL.fullmatch(tag.value):
        return Iri(_WGS84 + _COORDINATES[tag.predicate]), Literal(tag.value, XSD.decimal)
    if tag.namespace in ("dc", "dcterms") and _DUBLIN_CORE.fullmatch(tag.predicate):
        return DCTERMS[tag.predicate], Literal(tag.value)
    return ARTNET[f"machine:{tag.namespace}:{tag.predicate}"], Literal(tag.value)

"""The records of a listing: many entities on one page."""

from collections.abc import Sequence

from artnet.drops import Drop
from artnet.errors import RefusedError
from artnet.extraction.identity import Identifier
from artnet.extraction.reading import Reading
from artnet.extraction.rule_reader import NO_MATCH, Place, RuleReader
from artnet.extraction.selecting import Context, elements, quickest
from artnet.extraction.tags import clean_tags, tag_facts
from artnet.extraction.tags.tag import Tag
from artnet.network.rules import Record
from artnet.rdf.terms import Blank, Fact, Iri, Literal, Node
from artnet.rdf.vocabulary import RDF, SCHEMA
from artnet.web.page import Page

UNNAMED = Blank("record")
"""Stands for a record while its fields are read, since its IRI may depend on their values."""


def read_records(reading: Reading, reader: RuleReader) -> None:
    """Add each record that the kind's rules find, and its facts, to the reading."""
    for record in reading.kind.records:
        known, why = len(reading.drops), NO_MATCH
        try:
            contexts = _contexts(reading.page, record)
        except RefusedError as error:
            reading.drops.append(Drop(error.reason, error.detail))
            contexts, why = [], str(error)
        if len(contexts) > (most := reading.page.limits.elements):
            raise RefusedError("too many records", f"over {most:,}")
        reading.listed = max(reading.listed, len(contexts))
        found = sum(_read(reading, reader, record, context) for context in contexts)
        if contexts:
            why = reading.drops[known].reason if reading.drops[known:] else "no values"
        reader.count(record.name, "", "" if found else why)


def add_record(
    reading: Reading, identifier: Identifier, kind: str, iri: Iri | None, facts: list[Fact]
) -> None:
    """Add a record whose facts are about ``UNNAMED``. Without an IRI, its values give it one."""
    iri = iri or identifier.derived(UNNAMED, facts, kind)
    if iri != reading.url or reading.kind.role == "source":  # An entity's own values win.
        reading.records.setdefault(str(iri), kind)
        reading.facts += dict.fromkeys(identifier.settled(facts, UNNAMED, iri))


def tag_records(reading: Reading, stop_tags: Sequence[str]) -> None:
    """Clean the records' keywords into tags, as is done for a page's."""
    labels: dict[Node, list[Tag]] = {}
    others = []
    for fact in reading.facts:
        subject, predicate, value, provisional = fact
        is_tag = predicate == SCHEMA.keywords and subject in reading.records and not provisional
        if is_tag and isinstance(value, Literal):
            labels.setdefault(subject, []).append(Tag(value.text, "rule"))
        else:
            others.append(fact)
    for record, tags in labels.items():
        others += tag_facts(record, clean_tags(tags, stop_tags))
    reading.facts = others


def _contexts(page: Page, record: Record) -> list[Context]:
    for rule in record.each:
        if found := elements(quickest(page, rule) if record.runs_on_view else page, [rule]):
            return found
    return []


def _read(reading: Reading, reader: RuleReader, record: Record, context: Context) -> bool:
    place = Place(record=record.name)
    iri = reader.id(record.id, context, record.name, place) if record.id else None
    facts = reader.described(UNNAMED, record.fields, context, place)
    if facts is None or (iri is None and any(rule.required for rule in record.id)):
        reading.drops.append(Drop("record without a required field", iri or record.name))
        return False
    if not (iri or facts):
        reading.drops.append(Drop("record without values", record.name))
        return False
    if record.id and iri is None:
        reading.drops.append(Drop("record without an id", record.name))
    types = [Fact(UNNAMED, RDF.type, each) for each in record.types]
    add_record(reading, reader.identifier, record.name, iri, types + facts)
    return True

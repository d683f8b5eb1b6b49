"""The items of other Scrapy projects: dicts, dataclasses and ``scrapy.Item`` alike."""

import logging
from collections.abc import Iterator
from datetime import date, datetime
from decimal import Decimal
from functools import cache
from math import isfinite
from urllib.parse import quote

from itemadapter import ItemAdapter
from scrapy.settings import BaseSettings

from artnet.drops import Drop
from artnet.errors import InputError, RefusedError, nearest
from artnet.extraction.statements import Statement, to_statements
from artnet.rdf.terms import Fact, Iri, Literal, Node, Term, blank
from artnet.rdf.vocabulary import ARTNET, PREFIXES, RDF, SCHEMA, XSD, expand
from artnet.web.page import Page
from artnet.web.urls import normalise

logger = logging.getLogger(__name__)

_PREDICATES = {
    "@type": RDF.type,
    "type": RDF.type,
    "tags": SCHEMA.keywords,
    "title": SCHEMA.name,
    "relevance": ARTNET.relevance,
    "links": SCHEMA.relatedLink,
}
_NO_FACTS = ("url", "html")


class ItemTerms:
    """Reads an item's fields as facts, by the ``ARTNET_`` settings."""

    def __init__(self, settings: BaseSettings) -> None:
        self._prefixes = {**PREFIXES, **settings.getdict("ARTNET_PREFIXES")}
        self._predicates = {
            field: name and self._expand(name, "ARTNET_FIELDS")
            for field, name in settings.getdict("ARTNET_FIELDS").items()
        }
        self._links = link_fields(settings)

    def statements(self, item: object, drops: list[Drop]) -> tuple[Node, list[Statement]]:
        """Return the node that an item describes, and its triples."""
        adapter = ItemAdapter(item)
        url = url_of(adapter)
        subject = Iri(url) if url else blank("", repr(adapter.asdict()))
        return subject, to_statements(self._facts(subject, adapter, url), subject, drops)

    def _facts(self, subject: Node, item: ItemAdapter, base: str | None) -> Iterator[Fact]:
        for field, given in item.items():
            predicate = self._predicate(str(field))
            for place, value in enumerate(values_of(given) if predicate else ()):
                assert predicate
                if ItemAdapter.is_item(value):
                    nested = ItemAdapter(value)
                    url = url_of(nested, base)
                    node = Iri(url) if url else blank(subject, f"{field} {place} {value!r}")
                    yield Fact(subject, predicate, node)
                    yield from self._facts(node, nested, base)
                else:
                    yield Fact(subject, predicate, self._term(field, predicate, value, base))

    def _predicate(self, field: str) -> Iri | None:
        if field in self._predicates or field in _NO_FACTS:
            return self._predicates.get(field) or None
        known = _PREDICATES.get(field) or expand(field, self._prefixes)
        from artnet.extraction.learning.predicates import predicates

        if known is None and (guess := predicates([field])[field]).startswith("schema:"):
            known = expand(guess)
        self._predicates[field] = known = known or ARTNET[f"field:{quote(field)}"]
        return known

    def _term(self, field: str, predicate: Iri, value: object, base: str | None) -> Term:
        if isinstance(value, str) and predicate == RDF.type:
            return expand(value, self._prefixes) or SCHEMA[quote(value)]
        if isinstance(value, str) and field in self._links:
            try:
                return Iri(normalise(value, base))
            except RefusedError:
                return Literal(value)
        return _literal(value)

    def _expand(self, name: str, setting: str) -> Iri:
        if iri := expand(name, self._prefixes):
            return iri
        advice = nearest(name.partition(":")[0], self._prefixes)
        raise InputError(f"{setting}: '{name}' has no known prefix. {advice}")


def link_fields(settings: BaseSettings) -> list[str]:
    """Return the fields that hold URLs, besides ``url``."""
    return ["links", *settings.getlist("ARTNET_LINK_FIELDS")]


def url_of(item: ItemAdapter, base: str | None = None) -> str | None:
    """Return an item's normalised ``url``, if it has one."""
    try:
        return normalise(str(values_of(item.get("url"))[0]), base)
    except (IndexError, RefusedError):
        return None


def page_of(item: ItemAdapter) -> Page | None:
    """Return the page in an item's ``html``, if it has one."""
    html = next(iter(values_of(item.get("html"))), None)
    return (
        Page(html, url_of(item) or "http://unknown.invalid/")
        if isinstance(html, str | bytes)
        else None
    )


def values_of(given: object) -> list[object]:
    """Return a field's values, be they one or a collection, without the empty ones."""
    if isinstance(given, set | frozenset):
        given = sorted(given, key=repr)
    if isinstance(given, list | tuple):
        return [value for inner in given for value in values_of(inner)]
    return [] if given is None or given == "" else [given]


def put(item: ItemAdapter, field: str, value: object) -> None:
    """Set a field, or say once that this class of item has none of that name."""
    try:
        item[field] = value
    except (KeyError, AttributeError):
        _warn(type(item.item).__name__, field)


@cache
def _warn(item_class: str, field: str) -> None:
    logger.warning(
        "%s has no '%s' field that can be set, so that result is not kept.", item_class, field
    )


def _literal(value: object) -> Literal:
    match value:
        case bool():
            return Literal(str(value).lower(), XSD.boolean)
        case int():
            return Literal(str(int(value)), XSD.integer)
        case float() if isfinite(value):
            return Literal(repr(float(value)), XSD.double)
        case Decimal() if value.is_finite():
            return Literal(f"{value:f}", XSD.decimal)
        case date():
            return Literal(
                value.isoformat(), XSD.dateTime if isinstance(value, datetime) else XSD.date
            )
        case bytes():
            return Literal(value.decode(errors="replace"))
    return Literal(str(value))

"""The fields of dicts, dataclasses and ``scrapy.Item``s, read as URLs and facts."""

import logging
from collections.abc import Iterator
from functools import cache
from urllib.parse import quote

from itemadapter import ItemAdapter
from scrapy.settings import BaseSettings

from artnet.errors import InputError, RefusedError, nearest
from artnet.extraction.python_values import python_term
from artnet.rdf.terms import Fact, Iri, Literal, Node, Term, blank
from artnet.rdf.vocabulary import ARTNET, PREFIXES, RDF, SCHEMA, expand
from artnet.web.urls import normalise, resolve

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
_REMEMBERED = 10_000
_IN_FRAGMENTS = "%!$&'()*+,;=:@/?"


class ItemFields:
    """Reads an item's fields by the ``ARTNET_`` settings."""

    def __init__(self, settings: BaseSettings) -> None:
        self._prefixes = {**PREFIXES, **settings.getdict("ARTNET_PREFIXES")}
        self._predicates = {
            field: name and self._expand(name, "ARTNET_FIELDS")
            for field, name in settings.getdict("ARTNET_FIELDS").items()
        }
        self.links = ["links", *settings.getlist("ARTNET_LINK_FIELDS")]
        """The fields that hold URLs, besides ``url``."""
        self._keeps_fragments = settings.getbool("ARTNET_KEEP_FRAGMENTS")
        self._fragments: dict[str, str] | None = None if self._keeps_fragments else {}

    def normalise(self, url: str, base: str | None = None) -> str:
        """Return a URL's one spelling. Raise RefusedError if it is none."""
        normal = normalise(url, base)
        fragment = resolve(url, base).partition("#")[2] if self._keeps_fragments else ""
        return f"{normal}#{quote(fragment, safe=_IN_FRAGMENTS)}" if fragment else normal

    def url_of(self, item: ItemAdapter, base: str | None = None) -> Iri | None:
        """Return an item's normalised ``url``, if it has one."""
        try:
            given = str(values_of(item.get("url"))[0])
            url = self.normalise(given, base)
        except (IndexError, RefusedError):
            return None
        self._notice_fragment(url, given.partition("#")[2])
        return Iri(url)

    def facts(self, subject: Node, item: ItemAdapter, base: str | None) -> Iterator[Fact]:
        """Yield what an item says of its subject. A nested item is a node of its own."""
        for field, given in item.items():
            if predicate := self.predicate(str(field)):
                for place, value in enumerate(values_of(given)):
                    if ItemAdapter.is_item(value):
                        nested = ItemAdapter(value)
                        url = self.url_of(nested, base)
                        node = url or blank(subject, f"{field} {place} {value!r}")
                        yield Fact(subject, predicate, node)
                        yield from self.facts(node, nested, base)
                    else:
                        yield Fact(subject, predicate, self._term(field, predicate, value, base))

    def predicate(self, field: str) -> Iri | None:
        """Return a field's predicate, or None if the field is left out."""
        if field in self._predicates or field in _NO_FACTS:
            return self._predicates.get(field) or None
        known = _PREDICATES.get(field) or expand(field, self._prefixes)
        from artnet.extraction.learning.predicates import predicates

        if known is None and (guess := predicates([field])[field]).startswith("schema:"):
            known = expand(guess)
        self._predicates[field] = known = known or ARTNET[f"field:{quote(field)}"]
        return known

    def _term(self, field: str, predicate: Iri, value: object, base: str | None) -> Term:
        if (term := python_term(value, canonical=False)) is not None:
            return term
        if isinstance(value, str) and predicate == RDF.type:
            return expand(value, self._prefixes) or SCHEMA[quote(value)]
        if isinstance(value, str) and field in self.links:
            try:
                return Iri(self.normalise(value, base))
            except RefusedError:
                return Literal(value)
        return Literal(value.decode(errors="replace") if isinstance(value, bytes) else str(value))

    def _notice_fragment(self, url: str, fragment: str) -> None:
        """Warn once if two items became one subject because their fragments were dropped."""
        if self._fragments is None or not fragment:
            return
        if len(self._fragments) > _REMEMBERED:
            self._fragments.clear()
        if (first := self._fragments.setdefault(url, fragment)) != fragment:
            self._fragments = None
            logger.warning(
                "The items at #%s and #%s of %s become one subject, as fragments are dropped. "
                "Set ARTNET_KEEP_FRAGMENTS = True to keep them apart.",
                *(first, fragment, url),
            )

    def _expand(self, name: str, setting: str) -> Iri:
        if iri := expand(name, self._prefixes):
            return iri
        advice = nearest(name.partition(":")[0], self._prefixes)
        raise InputError(f"{setting}: '{name}' has no known prefix. {advice}")


def values_of(given: object) -> list[object]:
    """Return a field's values, be they one or a collection, without the empty ones."""
    if isinstance(given, set | frozenset):
        given = sorted(given, key=repr)
    if isinstance(given, list | tuple) and not isinstance(given, Literal):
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

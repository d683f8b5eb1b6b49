"""Microformats, both ``h-entry`` and the older ``hentry`` kind, in schema.org's terms."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import count

from lxml.html import HtmlElement

from artnet.drops import Drop
from artnet.extraction.embedded.markup import Allowance, language_of, source_of
from artnet.rdf.terms import Blank, Fact, Iri, Literal, Term, blank
from artnet.rdf.vocabulary import RDF, SCHEMA
from artnet.text import squeeze
from artnet.web.page import Page


@dataclass(frozen=True)
class _Format:
    type: Iri
    properties: Mapping[str, Iri]


def _format(name: str, properties: str) -> _Format:
    """Read ``class=property`` pairs, in which one word stands for both."""
    pairs = (p.partition("=") for p in f"name url photo=image {properties}".split())
    return _Format(SCHEMA[name], {word: SCHEMA[term or word] for word, _, term in pairs})


_PLACE = (
    "street-address=streetAddress locality=addressLocality region=addressRegion"
    " postal-code=postalCode country-name=addressCountry"
)
_ENTRY = _format(
    "Article",
    "entry-title=name summary=description entry-summary=description published=datePublished"
    " updated=dateModified author category=keywords syndication=sameAs featured=image",
)
_CARD = _format(
    "Person",
    "fn=name given-name=givenName family-name=familyName nickname=alternateName email"
    f" tel=telephone bday=birthDate note=description org=affiliation job-title=jobTitle logo"
    f" {_PLACE} adr=address geo",
)
_EVENT = _format(
    "Event",
    "summary=name description start=startDate dtstart=startDate end=endDate dtend=endDate"
    " duration location organizer category=keywords",
)
_RECIPE = _format(
    "Recipe",
    "fn=name ingredient=recipeIngredient yield=recipeYield instructions=recipeInstructions"
    " duration=totalTime summary=description author published=datePublished category=keywords",
)
_REVIEW = _format(
    "Review",
    "summary=name item=itemReviewed author reviewer=author published=datePublished"
    " dtreviewed=datePublished rating=reviewRating content=reviewBody description=reviewBody",
)
_PRODUCT = _format("Product", "fn=name brand category description identifier price review")
_ADDRESS = _format("PostalAddress", _PLACE)
_GEO = _format("GeoCoordinates", "latitude longitude altitude=elevation")
_MODERN = {
    "h-adr": _ADDRESS,
    "h-card": _CARD,
    "h-cite": _Format(SCHEMA.CreativeWork, _ENTRY.properties),
    "h-entry": _ENTRY,
    "h-event": _EVENT,
    "h-geo": _GEO,
    "h-product": _PRODUCT,
    "h-recipe": _RECIPE,
    "h-review": _REVIEW,
}
_CLASSIC = {
    "hentry": _ENTRY,
    "hproduct": _PRODUCT,
    "hrecipe": _RECIPE,
    "hreview": _REVIEW,
    "vcard": _CARD,
    "vevent": _EVENT,
}
# Style sheets use these two words as well, so they count only as parts of a card.
_CLASSIC_PARTS = {"adr": _ADDRESS, "geo": _GEO}
_LINKS = {SCHEMA.url, SCHEMA.image, SCHEMA.logo, SCHEMA.sameAs}
_DATES = {SCHEMA[name] for name in ("datePublished", "dateModified", "startDate", "endDate")}
_PERSONAL = {
    SCHEMA[name] for name in ("birthDate", "givenName", "familyName", "email", "telephone")
}
_PERSONAL_CLASSES = ("author", "biography", "reviewer")
_ROOTS = ", ".join(f"[class~={name}]" for name in (*_MODERN, *_CLASSIC))


def read_microformats(page: Page, subject: Iri, drops: list[Drop]) -> Iterator[Fact]:
    """Yield the statements of every item that has any; a bare class is only there for style."""
    return _Items(page, subject).facts()


class _Items:
    def __init__(self, page: Page, subject: Iri) -> None:
        self._page = page
        self._allowance = Allowance(page)
        self._blanks = (blank(subject, f"microformats {place}") for place in count())
        self._roots: dict[HtmlElement, tuple[_Format, bool]] = {}
        for root in (page.view, *page.select(_ROOTS)):
            words = root.get("class", "").split()
            for formats in (_MODERN, _CLASSIC):
                if not formats.keys().isdisjoint(words):
                    name = next(word for word in words if word in formats)
                    self._roots.setdefault(root, (formats[name], formats is _MODERN))
        self._nodes: dict[HtmlElement, Blank] = {}

    def facts(self) -> Iterator[Fact]:
        # Inner items go first, so that an outer one knows which of them came to anything.
        for root, (form, is_modern) in reversed(self._roots.items()):
            yield from self._item(root, form, is_modern)

    def _item(self, root: HtmlElement, form: _Format, is_modern: bool) -> Iterator[Fact]:
        values: list[tuple[Iri, Term]] = []
        for element, name in self._properties(root, is_modern):
            if (predicate := form.properties.get(name)) is None:
                continue
            if form is _CARD and name in _CLASSIC_PARTS and element not in self._nodes:
                yield from self._item(element, _CLASSIC_PARTS[name], is_modern)
            if value := self._value(element, predicate):
                values.append((predicate, value))
        if is_modern and form is _CARD and SCHEMA.name not in dict(values):
            values += self._implied(root)
        said = dict(reversed(values))
        if not said:
            return
        kind = form.type
        if form is _CARD and said.get(SCHEMA.name, "") == said.get(SCHEMA.affiliation):
            kind = SCHEMA.Organization  # That is how a card says that it is an organisation's.
            values = [pair for pair in values if pair[0] != SCHEMA.affiliation]
        elif not is_modern and _is_doubtful(root, form, said):
            kind = SCHEMA.Thing
            values = [(SCHEMA.name, said[SCHEMA.name])] if SCHEMA.name in said else []
            if not values or "infobox" not in root.get("class", "").split():
                return
        self._nodes[root] = node = next(self._blanks)
        yield Fact(node, RDF.type, kind)
        yield from (Fact(node, p, v) for p, v in values if p != SCHEMA.name or v == said[p])

    def _properties(self, root: HtmlElement, is_modern: bool) -> Iterator[tuple[HtmlElement, str]]:
        waiting = list(root.iterchildren(reversed=True))
        while waiting:
            element = waiting.pop()
            self._allowance.spend()
            for word in element.get("class", "").split():
                prefix, _, name = word.partition("-")
                if is_modern and prefix in ("p", "u", "dt", "e"):
                    yield element, name
                elif not is_modern and word not in ("name", "category"):
                    yield element, word
            if not is_modern and "bookmark" in element.get("rel", "").split():
                yield element, "url"
            if element not in self._roots and element not in self._nodes:
                waiting += element.iterchildren(reversed=True)

    def _value(self, element: HtmlElement, predicate: Iri) -> Term | None:
        if predicate in _LINKS:
            href = element.get("href") or source_of(element) or element.get("data")
            return Iri(url) if href and (url := self._page.resolve(href)) else None
        if element in self._nodes and predicate != SCHEMA.name:
            return self._nodes[element]
        parts = [
            self._text(part) for part in element if part.get("class") in ("value", "value-title")
        ]
        text = ("T" if predicate in _DATES else "").join(parts) or self._text(element)
        return Literal(text, language=language_of(element)) if text else None

    def _text(self, element: HtmlElement) -> str:
        is_titled = element.tag == "abbr" or element.get("class") == "value-title"
        written = (
            element.get("datetime")
            or element.get("title" if is_titled else "alt")
            or element.get("value" if element.tag in ("data", "input") else "content")
        )
        return squeeze(written or self._allowance.text(element))

    def _implied(self, card: HtmlElement) -> Iterator[tuple[Iri, Term]]:
        """``<a class="h-card" href="/ann">Ann</a>`` gives a name and an address unasked."""
        for predicate in (SCHEMA.name, SCHEMA.url) if card.tag == "a" else (SCHEMA.name,):
            if value := self._value(card, predicate):
                yield predicate, value


def _is_doubtful(root: HtmlElement, form: _Format, said: Mapping[Iri, Term]) -> bool:
    """Wikis mark films as events and table rows as cards, so the old classes need more to go on."""
    if form is _EVENT:
        return "infobox" in root.get("class", "").split() or SCHEMA.startDate not in said
    if form is not _CARD or any(word in root.get("class", "") for word in _PERSONAL_CLASSES):
        return False
    return root.tag in ("table", "tr") and _PERSONAL.isdisjoint(said)

"""Microdata, by the W3C's Microdata to RDF, second edition."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property

from lxml.html import HtmlElement

from artnet.drops import Drop
from artnet.extraction.embedded.markup import (
    EMPTY_IDENTIFIERS,
    Allowance,
    address,
    language_of,
    source_of,
)
from artnet.extraction.embedded.schemaorg import NAMESPACE, folded, timed
from artnet.rdf.terms import Fact, Iri, Literal, Node, Term, blank
from artnet.rdf.vocabulary import RDF, SCHEMA, XSD
from artnet.web.page import Page

IMPLIED: Mapping[str, Iri] = {SCHEMA.additionalType: RDF.type}
"""From the W3C's registry of vocabularies: properties that imply another."""
_HCARD = "http://microformats.org/profile/hcard"
_ABSOLUTE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:")
_INTEGER = re.compile(r"[+-]?[0-9]+")
_DOUBLE = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")
_URL_ATTRIBUTES = {
    **dict.fromkeys(("a", "area", "link"), "href"),
    **dict.fromkeys(("audio", "embed", "iframe", "img", "source", "track", "video"), "src"),
    "object": "data",
}


def read_microdata(page: Page, subject: Iri, drops: list[Drop]) -> Iterator[Fact]:
    """Yield the statements of every item. Each item is read once, so ``itemref`` cannot loop."""
    return _Items(page, subject, drops).facts()


class _Items:
    def __init__(self, page: Page, subject: Iri, drops: list[Drop]) -> None:
        self._page = page
        self._drops = drops
        self._allowance = Allowance(page)
        self._is_page_claimed = False
        self._nodes: dict[HtmlElement, Node] = {
            item: self._identifier(item) or blank(subject, f"microdata {place}")
            for place, item in enumerate(page.view.xpath("descendant-or-self::*[@itemscope]"))
        }

    def facts(self) -> Iterator[Fact]:
        read: set[HtmlElement] = set()
        # Pages often give a top-level item an itemprop that belongs to nothing; those come last.
        for top in sorted(self._nodes, key=lambda item: bool(_names(item))):
            waiting: list[tuple[HtmlElement, str | None]] = [(top, None)]
            while waiting:
                item, vocabulary = waiting.pop()
                if item in read:
                    continue
                read.add(item)
                types = _types(item)
                vocabulary = _vocabulary(types[0]) if types else vocabulary
                yield from (Fact(self._nodes[item], RDF.type, name) for name in types)
                elements = list(self._properties(item))
                for element in elements:
                    yield from self._statements(self._nodes[item], element, vocabulary)
                waiting += [(e, vocabulary) for e in reversed(elements) if e in self._nodes]

    def _properties(self, item: HtmlElement) -> Iterator[HtmlElement]:
        waiting = [*item, *self._referred(item)][::-1]
        seen = set()
        while waiting:
            element = waiting.pop()
            self._allowance.spend()
            if element not in seen and isinstance(element.tag, str):
                seen.add(element)
                if _names(element):
                    yield element
                if element not in self._nodes:
                    waiting += reversed(list(element))

    def _referred(self, item: HtmlElement) -> Iterator[HtmlElement]:
        names = item.get("itemref", "").split()
        around = {item, *item.iterancestors()} if names else set()
        self._allowance.spend(len(names), len(around))
        for name in names:
            if (element := self._by_id.get(name)) in around:
                self._drops.append(Drop("itemref cycle", name))
            elif element is not None:
                yield element

    def _statements(
        self, node: Node, element: HtmlElement, vocabulary: str | None
    ) -> Iterator[Fact]:
        if (value := self._value(element)) is None:
            return
        for name in element.get("itemprop", "").split():
            predicate = self._predicate(name, vocabulary)
            text = value.text if isinstance(value, Literal) else ""
            self._allowance.spend(characters=len(text) + len(predicate))
            yield Fact(node, predicate, value)
            if predicate in IMPLIED and isinstance(value, Iri):
                yield Fact(node, IMPLIED[predicate], value)
        if not isinstance(value, Literal):
            for name in element.get("itemprop-reverse", "").split():
                yield Fact(value, self._predicate(name, vocabulary), node)

    def _predicate(self, name: str, vocabulary: str | None) -> Iri:
        if _ABSOLUTE.match(name):
            return Iri(name)
        return Iri((vocabulary or f"{self._page.base_url.partition('#')[0]}#") + name)

    def _value(self, element: HtmlElement) -> Term | None:
        if element in self._nodes:
            return self._nodes[element]
        tag, content = str(element.tag), element.get("content")
        if content is not None or tag == "meta":
            return Literal(content or "", language=language_of(element))
        if tag in _URL_ATTRIBUTES:
            return self._link(element, _URL_ATTRIBUTES[tag])
        if tag in ("data", "meter"):
            text = element.get("value", "")
            if _INTEGER.fullmatch(text):
                return Literal(text, XSD.integer)
            return Literal(text, XSD.double if _DOUBLE.fullmatch(text) else None)
        if tag == "time" or element.get("datetime"):
            text = element.get("datetime") or self._allowance.text(element)
            return timed(text, language_of(element))
        return Literal(self._allowance.text(element), language=language_of(element))

    def _link(self, element: HtmlElement, attribute: str) -> Term | None:
        href = source_of(element) if attribute == "src" else element.get(attribute)
        # A name is never an address, though the standard makes one of <a itemprop="name">.
        if href is None or (element.tag == "a" and element.get("itemprop") == "name"):
            return Literal(self._allowance.text(element), language=language_of(element))
        if (iri := address(self._page, href)) is None:
            self._drops.append(Drop("not a URL", href))
        return iri

    def _identifier(self, item: HtmlElement) -> Iri | None:
        name = item.get("itemid")
        if name is not None and name.strip() in EMPTY_IDENTIFIERS:
            # A template has left it blank. Only one item can be the page itself.
            if self._is_page_claimed or _names(item):
                return None
            self._is_page_claimed = True
        return None if name is None else address(self._page, name)

    @cached_property
    def _by_id(self) -> dict[str | None, HtmlElement]:
        return {e.get("id"): e for e in reversed(self._page.view.xpath("//*[@id]"))}


def _names(element: HtmlElement) -> str | None:
    return element.get("itemprop") or element.get("itemprop-reverse")


def _types(item: HtmlElement) -> list[Iri]:
    names = (
        re.sub(r"^(//)?(?=schema\.org/)", "http://", n) for n in item.get("itemtype", "").split()
    )
    return [folded(name) for name in names if _ABSOLUTE.match(name)]


def _vocabulary(item_type: str) -> str:
    if item_type.startswith(NAMESPACE):
        return NAMESPACE
    cut = item_type.find("#") + 1 or item_type.rfind("/") + 1
    return item_type[:cut] if cut and item_type != _HCARD else f"{item_type}#"

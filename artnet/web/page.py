"""A page, decoded and parsed once for everything that reads it."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, cast

from lxml.html import HtmlElement
from turbohtml import Element, Node
from turbohtml.etree import ElementView

from artnet.drops import Drop
from artnet.errors import RefusedError
from artnet.rdf.ntriples import language_tag
from artnet.text import squeeze
from artnet.web.decoding import find_codec
from artnet.web.limits import DEFAULT_LIMITS, Limits
from artnet.web.lxml_tree import to_lxml
from artnet.web.parsing import as_utf8, parse
from artnet.web.prose import main_text, whole_text
from artnet.web.scanning import Scan
from artnet.web.settling import Settled
from artnet.web.urls import resolve

if TYPE_CHECKING:
    from parsel import Selector, SelectorList

LINKING_TAGS = ("a", "area", "frame", "iframe", "link")
_LANDMARKS = ("base", "title", "meta", "link", "h1", "h2")

view_of = cast(Callable[[Element], HtmlElement], ElementView)
"""Return the element of ``Page.view`` that stands for one of ``Page.dom``."""


class Page:
    """A fetched or saved page. Treat it, and its tree, as read-only.

    ``headers`` has lower-case names, and a repeated header's values on separate lines.
    ``charset`` serves for bytes that declare none.
    """

    def __init__(
        self,
        body: str | bytes,
        url: str,
        headers: Mapping[str, str] | None = None,
        *,
        charset: str | None = None,
        limits: Limits = DEFAULT_LIMITS,
    ) -> None:
        self.body = body
        self.url = url
        self.headers = headers or {}
        self.limits = limits
        self._charset = charset

    def __getstate__(self) -> dict[str, object]:
        """Leave the trees out of a copy, which can build its own."""
        own = type(self)
        return {
            name: value
            for name, value in vars(self).items()
            if not isinstance(getattr(own, name, None), cached_property)
        }

    @cached_property
    def html(self) -> str:
        """The decoded source. Bytes that do not fit the encoding become U+FFFD."""
        body = self.body
        text = body if isinstance(body, str) else body.decode(self.encoding, "replace")
        return text.removeprefix("\ufeff")

    @cached_property
    def encoding(self) -> str:
        """The name of the Python codec that decodes the source."""
        if isinstance(self.body, str):
            return "utf-8"
        return find_codec(self.body, self.headers.get("content-type", ""), self._charset)

    @cached_property
    def utf8(self) -> bytes:
        """The source as the parser gets it. Bytes that are not UTF-8 may remain in it."""
        return as_utf8(self.body if self.encoding == "utf-8" else self.html)

    @cached_property
    def tree(self) -> HtmlElement:
        """The ``<html>`` element, in lxml. Raises RefusedError if the page is past a limit."""
        with self._parsed.with_comments() as root:
            return to_lxml(root, self.templates)

    @cached_property
    def view(self) -> HtmlElement:
        """The same tree straight from the parser, which costs a quarter as much as ``tree``.

        Its elements have lxml's methods for walking a tree, and are typed as lxml's so that one
        function can read either. They have no comments, and lxml's own functions, such as
        ``etree.XPath``, do not take them.
        """
        return view_of(self._parsed.root)

    @property
    def dom(self) -> Node:
        """The parser's own document, which has the fastest searches: it indexes tag names."""
        return self._parsed.document

    @cached_property
    def signs(self) -> Scan:
        """The registered signs that are in the source."""
        return Scan(self.utf8)

    @property
    def templates(self) -> list[Element]:
        """The content of each ``<template>``, which is no part of the tree."""
        return self._parsed.templates

    @property
    def drops(self) -> list[Drop]:
        """What was left out of the tree, if the page has been parsed."""
        return self._parsed.drops if "_parsed" in vars(self) else []

    def select(self, css: str, most: int | None = None) -> list[HtmlElement]:
        """Return the elements of ``view`` that match, or the first ``most`` of them."""
        if most is not None and css.isalnum():
            return list(map(view_of, self.dom.find_all(css, limit=most)))
        return list(map(view_of, self.dom.select(css)[:most]))

    @cached_property
    def landmarks(self) -> Mapping[str, list[HtmlElement]]:
        """The elements of ``view`` that every page is searched for, by tag."""
        return {tag: self.select(tag) for tag in _LANDMARKS}

    @cached_property
    def base_url(self) -> str:
        """What relative links are resolved against."""
        for base in self.landmarks["base"]:
            if (href := base.get("href")) is not None:
                try:
                    url = resolve(href, self.url, self.encoding)
                except RefusedError:
                    break
                return self.url if url.startswith(("data:", "javascript:")) else url
        return self.url

    @cached_property
    def language(self) -> str | None:
        """The language tag that the page declares."""
        if declared := self.view.get("lang") or self.view.get("xml:lang"):
            return language_tag(declared)
        for meta in self.landmarks["meta"]:
            if meta.get("http-equiv", "").lower() == "content-language":
                return language_tag(meta.get("content", ""))
        header = self.headers.get("content-language")
        return language_tag(header) if header else None

    @cached_property
    def title(self) -> str:
        """The text of ``<title>``."""
        for title in self.landmarks["title"]:
            if next(title.iterancestors("svg"), None) is None:
                return squeeze(whole_text(title))
        return ""

    @cached_property
    def text(self) -> str:
        """What a reader sees of the page's own content, one block a line, without its menus."""
        return main_text(self.view)

    def css(self, query: str) -> "SelectorList[Selector]":
        """Select by CSS, as on a Scrapy response."""
        return self._selector.css(query)

    def xpath(self, query: str) -> "SelectorList[Selector]":
        """Select by XPath, as on a Scrapy response."""
        return self._selector.xpath(query)

    def resolve(self, href: str) -> str | None:
        """Return an href as an absolute URL, or None if it is not one."""
        base = self.base_url
        try:
            return resolve(href, base, self.encoding)
        except RefusedError:
            return None

    def element_of_link(self, node: Element) -> HtmlElement | None:
        """Return the element of ``tree`` that stands for a linking element of ``dom``."""
        return self._linking_elements.get(node)

    @cached_property
    def _linking_elements(self) -> dict[Element, HtmlElement]:
        nodes = self.dom.iter_elements(LINKING_TAGS)
        return dict(zip(nodes, self.tree.iter(LINKING_TAGS), strict=False))

    @cached_property
    def _parsed(self) -> Settled:
        source, media_type = self.utf8, self.headers.get("content-type")
        # Served as XHTML, <script/> is a whole element. A saved file can only tell by its start.
        is_xhtml = "xml" in media_type if media_type else source.startswith(b"<?xml")
        return Settled(parse(source, self.limits, xhtml=is_xhtml), source, self.signs)

    @cached_property
    def _selector(self) -> "Selector":
        from artnet.web.selector import PageSelector

        return PageSelector(root=self.tree, type="html")

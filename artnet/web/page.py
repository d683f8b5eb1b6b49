"""A page, decoded and parsed once for everything that reads it."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from lxml.html import HtmlElement

from artnet.errors import RefusedError
from artnet.rdf.ntriples import language_tag
from artnet.text import squeeze
from artnet.web.decoding import find_codec
from artnet.web.limits import DEFAULT_LIMITS, Limits
from artnet.web.parsing import parse
from artnet.web.prose import main_text, whole_text
from artnet.web.urls import resolve

if TYPE_CHECKING:
    from parsel import Selector, SelectorList

_LANDMARKS = ("base", "title", "meta", "link", "h1", "h2")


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
    def tree(self) -> HtmlElement:
        """The ``<html>`` element. Raises RefusedError if the page nests past its limit."""
        return parse(self.body if self.encoding == "utf-8" else self.html, self.limits.nesting)

    @cached_property
    def landmarks(self) -> Mapping[str, list[HtmlElement]]:
        """The elements that every page is searched for, by tag, found in one walk of the tree."""
        found: dict[str, list[HtmlElement]] = {tag: [] for tag in _LANDMARKS}
        for element in self.tree.iter(_LANDMARKS):
            found[str(element.tag)].append(element)
        return found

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
        if declared := self.tree.get("lang") or self.tree.get("xml:lang"):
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
        return main_text(self.tree)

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

    @cached_property
    def _selector(self) -> "Selector":
        from parsel import Selector

        return Selector(root=self.tree, type="html")

"""A page, decoded and parsed once for everything that reads it."""

from collections.abc import Mapping
from functools import cached_property

import lxml.html
from lxml.html import HtmlElement
from parsel import Selector, SelectorList
from w3lib.encoding import html_to_unicode

from artnet.errors import RefusedError
from artnet.rdf.ntriples import language_tag
from artnet.text import squeeze
from artnet.web.limits import Limits
from artnet.web.urls import resolve

_PARSER = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True)
_DEFAULT_LIMITS = Limits()


class Page:
    """A fetched or saved page. Treat it, and its tree, as read-only.

    ``headers`` has lower-case names. ``charset`` serves for bytes that declare none.
    """

    def __init__(
        self,
        body: str | bytes,
        url: str,
        headers: Mapping[str, str] | None = None,
        *,
        charset: str | None = None,
        limits: Limits = _DEFAULT_LIMITS,
    ) -> None:
        self.body = body
        self.url = url
        self.headers = headers or {}
        self.limits = limits
        self._charset = charset

    @cached_property
    def html(self) -> str:
        """The decoded source."""
        if isinstance(self.body, str):
            return self.body.removeprefix("\ufeff")
        content_type = self.headers.get("content-type")
        return html_to_unicode(content_type, self.body, self._charset or "utf-8")[1]

    @cached_property
    def tree(self) -> HtmlElement:
        """The ``<html>`` element."""
        tree = lxml.etree.fromstring(self.html.encode(errors="replace") or b"<html>", _PARSER)
        return _PARSER.makeelement("html") if tree is None else tree

    @cached_property
    def base_url(self) -> str:
        """What relative links are resolved against."""
        for base in self.tree.iter("base"):
            if (href := base.get("href")) is not None:
                try:
                    return resolve(href, self.url)
                except RefusedError:
                    break
        return self.url

    @cached_property
    def language(self) -> str | None:
        """The language tag that the page declares."""
        return language_tag(self.tree.get("lang") or self.headers.get("content-language", ""))

    @cached_property
    def title(self) -> str:
        """The text of ``<title>``."""
        return squeeze(next((t.text_content() for t in self.tree.iter("title")), ""))

    @cached_property
    def text(self) -> str:
        """What a reader sees of the page's own content, one block a line, without its menus."""
        return "\n".join(squeeze(e.text_content()) for e in self.tree.iter("h1", "h2", "p", "li"))

    def css(self, query: str) -> SelectorList[Selector]:
        """Select by CSS, as on a Scrapy response."""
        return self._selector.css(query)

    def xpath(self, query: str) -> SelectorList[Selector]:
        """Select by XPath, as on a Scrapy response."""
        return self._selector.xpath(query)

    def resolve(self, href: str) -> str | None:
        """Return an href as an absolute URL, or None if it is not one."""
        try:
            return resolve(href, self.base_url)
        except RefusedError:
            return None

    @cached_property
    def _selector(self) -> Selector:
        return Selector(root=self.tree, type="html")

"""Pages that are not HTML: JSON, JSON Lines, XML and CSV."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any

from lxml.html import HtmlElement

from artnet.drops import Drop
from artnet.rdf.ntriples import language_tag
from artnet.web.documents.csv_rows import read_csv
from artnet.web.documents.formats import Format
from artnet.web.documents.json_text import read_json, read_json_lines
from artnet.web.documents.xml_tree import XmlElement, read_xml
from artnet.web.page import Page

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_LETTER = re.compile(r"[^\W\d_]")


class Document(Page):
    """A page of data, parsed by its format. Raises RefusedError if it is broken or cut off.

    ``root`` is the root element of XML, and otherwise a JSON value: JSON Lines are a list, and
    CSV is a list of rows by heading.
    """

    def __init__(self, page: Page, format: Format, charset: str | None = None) -> None:
        super().__init__(page.body, page.url, page.headers, charset=charset, limits=page.limits)
        self.format = format
        self._drops: list[Drop] = []
        self.root: Any
        if format is Format.XML:
            self.root = read_xml(self.html, self.limits.nesting, self._drops)
        else:
            readers = {Format.JSON: read_json, Format.JSON_LINES: read_json_lines}
            self.root = readers.get(format, read_csv)(self.html, self._drops)

    @cached_property
    def encoding(self) -> str:
        """UTF-8 if the bytes are that, since data is often labelled with a server's default."""
        if isinstance(self.body, bytes) and b"\0" not in self.body[:4]:
            with suppress(UnicodeDecodeError):
                self.body.decode()
                return "utf-8"
        return super().encoding

    @property
    def drops(self) -> list[Drop]:
        """The damage that cost only a row or a line."""
        return self._drops

    @cached_property
    def landmarks(self) -> Mapping[str, list[HtmlElement]]:
        """None: markup inside a value is text, and gives the document no base or directives."""
        return {tag: [] for tag in ("base", "title", "meta", "link", "h1", "h2")}

    @cached_property
    def base_url(self) -> str:
        """What relative links are resolved against."""
        return self.url

    @cached_property
    def language(self) -> str | None:
        """The language tag that the XML or its headers declare."""
        declared = self.root.get(_XML_LANG) if self.format is Format.XML else None
        declared = declared or self.headers.get("content-language")
        return language_tag(declared) if declared else None

    @cached_property
    def title(self) -> str:
        """Empty, as data has no title."""
        return ""

    @cached_property
    def text(self) -> str:
        """Its texts, one a line."""
        return "\n".join(filter(_LETTER.search, self.strings()))

    def strings(self) -> Iterator[str]:
        """Yield each text in the document's order, without names and attributes."""
        if isinstance(self.root, XmlElement):
            yield from (str(text).strip() for text in self.root.itertext())
            return
        pending = [self.root]
        while pending:
            value = pending.pop()
            if isinstance(value, str):
                yield value.strip()
            elif isinstance(value, dict | list):
                pending += reversed(value.values() if isinstance(value, dict) else value)

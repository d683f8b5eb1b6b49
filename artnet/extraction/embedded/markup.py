"""What the syntaxes that live in attributes share: an element's text, language and links."""

import re

from lxml import etree
from lxml.html import HtmlElement

from artnet.errors import RefusedError
from artnet.rdf.terms import Iri
from artnet.web.page import Page

_LANGUAGE = ("xml:lang", "lang")
_UNSEEN = ("script", "style", "template")
_SEEN_TEXT = etree.XPath(
    "descendant::text()[not(parent::script or parent::style or ancestor::template)]",
    smart_strings=False,
)
_STEP = 20
_PLAIN_IRI = re.compile(r'https?://[\w.-]+(?:[/#][^\s<>"]*)?')


class Allowance:
    """The work that one syntax may cause on one page, in proportion to the page's size.

    Nested properties and references repeat text, so a small page could otherwise ask for gigabytes.
    """

    def __init__(self, page: Page) -> None:
        self._left = 2_000_000 + 10 * len(page.body)

    def spend(self, steps: int = 1, characters: int = 0) -> None:
        """Raise RefusedError once the allowance is used up."""
        self._left -= steps * _STEP + characters
        if self._left < 0:
            raise RefusedError("too much embedded data")

    def text(self, element: HtmlElement) -> str:
        """Return an element's text, without that of its scripts and styles."""
        if len(element) and next(element.iter(*_UNSEEN), None) is not None:
            text = "".join(_SEEN_TEXT(element))
        else:
            text = str(element.text_content())
        self.spend(characters=len(text))
        return text


def address(page: Page, href: str) -> Iri | None:
    """Return an href as an IRI. An absolute one is a name, so it stays as it is written."""
    url = href if _PLAIN_IRI.fullmatch(href) else page.resolve(href)
    return Iri(url) if url else None


def own_language(element: HtmlElement) -> str | None:
    """Return the language that an element itself declares: empty if it unsets it, else None."""
    return next((tag for name in _LANGUAGE if (tag := element.get(name)) is not None), None)


def language_of(element: HtmlElement) -> str | None:
    """Return the language in force at an element."""
    current: HtmlElement | None = element
    while current is not None:
        if (language := own_language(current)) is not None:
            return language or None
        current = current.getparent()
    return None

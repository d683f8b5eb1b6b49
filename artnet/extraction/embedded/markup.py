"""What the syntaxes that live in attributes share: an element's text, language and links."""

import re
from collections.abc import Callable

from lxml.html import HtmlElement

from artnet.errors import RefusedError
from artnet.rdf.terms import Iri
from artnet.web.images import image_address
from artnet.web.page import Page
from artnet.web.visibility import is_hidden, raw_lines

EMPTY_IDENTIFIERS = ("", "#", "null", "undefined")
"""What a template writes for an identifier that it does not have."""
TOO_MUCH = "too much embedded data"
_LANGUAGE = ("xml:lang", "lang")
_DECLARING = "ancestor-or-self::*[@lang or @*[name() = 'xml:lang']][1]"
_CODE = ("script", "style")
_STEP = 20
_STEPS_A_VALUE = 5
_PLAIN_IRI = re.compile(r'https?://[\w.-]+(?:[/#][^\s<>"]*)?')


class Allowance:
    """The work that one syntax may cause on one page, in proportion to the page's size.

    Nested properties and references repeat text, so a small page could otherwise ask for gigabytes.
    """

    def __init__(self, page: Page) -> None:
        most = page.limits.embedded_values * _STEPS_A_VALUE * _STEP
        self._left = min(2_000_000 + 10 * len(page.body), most)

    def spend(self, steps: int = 1, characters: int = 0) -> None:
        """Raise RefusedError once the allowance is used up."""
        self._left -= steps * _STEP + characters
        if self._left < 0:
            raise RefusedError(TOO_MUCH)

    def text(self, element: HtmlElement) -> str:
        """Return an element's visible text, with the white space that the page wrote.

        If all of it is hidden, it was put there for machines, and only scripts are left out.
        """
        text = self._text(element, is_hidden)
        if len(element) and not text.strip():
            text = self._text(element, lambda each: each.tag in _CODE or callable(each.tag))
        return text

    def _text(self, element: HtmlElement, skip: Callable[[HtmlElement], bool]) -> str:
        def counted(each: HtmlElement) -> bool:
            self._left -= _STEP // 4
            return skip(each)

        pieces: list[str] = []
        for line in filter(None, raw_lines(element, counted)):
            if pieces and not pieces[-1][-1].isspace() and not line[0].isspace():
                pieces.append("\n")
            pieces.append(line)
        text = "".join(pieces)
        self.spend(characters=len(text))
        return text


def address(page: Page, href: str) -> Iri | None:
    """Return an href as an IRI. An absolute one is a name, so it stays as it is written."""
    url = href if _PLAIN_IRI.fullmatch(href) else page.resolve(href)
    return Iri(url) if url else None


def source_of(element: HtmlElement) -> str | None:
    """Return an element's ``src``, or the address that a script will put in its place."""
    source = element.get("src")
    return (image_address(element) or source) if element.tag in ("img", "iframe") else source


def own_language(element: HtmlElement) -> str | None:
    """Return the language that an element itself declares: empty if it unsets it, else None."""
    return next((tag for name in _LANGUAGE if (tag := element.get(name)) is not None), None)


def language_of(element: HtmlElement) -> str | None:
    """Return the language in force at an element."""
    nearest = element.xpath(_DECLARING)
    return own_language(nearest[0]) or None if nearest else None

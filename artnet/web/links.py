"""The links that leave a page."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from lxml.html import HtmlElement

from artnet.drops import Drop
from artnet.errors import RefusedError
from artnet.text import squeeze, without_passwords
from artnet.web.page import Page
from artnet.web.prose import whole_text, words_around
from artnet.web.urls import WEB_SCHEMES, resolve

_LONGEST_ANCHOR = 1000
_LONGEST_CACHED = 300
_AROUND_HREF = "".join(map(chr, range(0x21)))
_NEIGHBOURS = frozenset({"next", "prev", "previous"})
_CREDENTIALS = re.compile(r"^(https?://)[^/@]*@")
_BASE = re.compile(r"((https?://[^/]*/)(?:[^?#]*/)?)")
_PLAIN_PATH = re.compile(r"(?:/(?![./])[A-Za-z0-9\-._~:@!$&'()*+,;=]*+)++")


@dataclass(frozen=True, slots=True)
class Link:
    """A link to an absolute http or https URL, with no fragment."""

    url: str
    anchor: str = ""
    """The link's text; for an image, what stands in for it."""
    element: HtmlElement | None = field(default=None, compare=False, repr=False)

    @property
    def context(self) -> str:
        """The words before and after the anchor, in the same paragraph, item or cell."""
        return "" if self.element is None else words_around(self.element)


def find_links(page: Page, drops: list[Drop]) -> list[Link]:
    """Return one link to each URL, in the page's order, and add the unusable to ``drops``.

    Of several links to a URL, the first that has an anchor text is kept. ``rel="nofollow"`` on a
    link withholds the author's endorsement and forbids nothing, so such links are kept too.
    Raise RefusedError if the page has more links than its limit.
    """
    base = _Base(page)
    limits = page.limits
    links: dict[str, Link] = {}
    settled = {""}
    for element in page.tree.iter("a", "area", "frame", "iframe", "link"):
        href = element.get("href")
        if href is None:
            if element.tag not in ("frame", "iframe"):
                continue
            href = element.get("src", "")
        # A space before "#" belongs to the URL, so the mark stays until the href is resolved.
        address = href.partition("#")[0]
        if address in settled:
            continue
        if element.tag == "link" and _NEIGHBOURS.isdisjoint(element.get("rel", "").lower().split()):
            continue
        try:
            url = base.resolve(address if address == href else f"{address}#")
            if len(url) > limits.url_length:
                raise RefusedError("URL too long", url[:200])
        except RefusedError as refusal:
            drops.append(Drop(refusal.reason, refusal.detail[:200]))
            settled.add(address)
        else:
            anchor = _anchor(element)
            if url and (url not in links or (anchor and not links[url].anchor)):
                links[url] = Link(url, anchor, element)
            if anchor:
                settled.add(address)
        if len(links) > limits.links:
            raise RefusedError("too many links", f"over {limits.links:,}")
    return list(links.values())


class _Base:
    """Resolves each href against as little of the base as it needs, so that pages share a cache."""

    def __init__(self, page: Page) -> None:
        self._whole = page.base_url
        self._encoding = page.encoding
        parts = _BASE.match(self._whole)
        self._folder, self._root = parts.groups() if parts else (self._whole, self._whole)
        self._origin = self._root[:-1] if parts and "@" not in self._root else None

    def resolve(self, href: str) -> str:
        """Return the URL, or nothing for a link to the page itself."""
        if self._origin and _PLAIN_PATH.fullmatch(href):
            return self._origin + href
        href = href.strip(_AROUND_HREF)
        if href in ("", "#"):
            return ""
        if href.startswith(("/", *WEB_SCHEMES)):
            base = self._root
        else:
            base = self._whole if href.startswith("?") or ":" in href else self._folder
        small = len(href) + len(base) <= _LONGEST_CACHED
        return (_cached_target if small else _target)(href, base, self._encoding)


def _target(href: str, base: str, encoding: str) -> str:
    url = resolve(href, base, encoding)
    if not url.startswith(WEB_SCHEMES):
        raise RefusedError("not http or https", without_passwords(href))
    return (_CREDENTIALS.sub(r"\1", url) if "@" in url else url).removesuffix("#")


_cached_target = lru_cache(maxsize=8192)(_target)


def _anchor(element: HtmlElement) -> str:
    if element.tag != "iframe" and (text := squeeze(whole_text(element)[:_LONGEST_ANCHOR])):
        return text
    for part in element.iter("a", "area", "img", "link", "frame", "iframe"):
        if text := part.get("alt") or part.get("aria-label") or part.get("title") or "":
            return squeeze(text[:_LONGEST_ANCHOR])
    return ""

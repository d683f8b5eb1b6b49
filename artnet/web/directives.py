"""What a page tells crawlers about itself, in its markup and in its headers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from lxml.html import HtmlElement

from artnet.errors import RefusedError
from artnet.web.page import Page
from artnet.web.urls import WEB_SCHEMES, resolve

_LONGEST_REDIRECT_WAIT = 10
"""Seconds. A page that stays longer is there to be read: a slide show, a session's time-out."""
_PRODUCT = re.compile(r"^[\w-]+|(?<=compatible; )[\w-]+|(?<![\w/.-])[\w-]+(?=/\d)")
_BROWSERS = frozenset({"mozilla", "applewebkit", "chrome", "safari", "gecko", "firefox", "version"})
_RULES_WITH_VALUES = ("unavailable_after", "max-snippet", "max-image-preview", "max-video-preview")
_ADDRESSEE = re.compile(r"\s*([a-z][\w-]*)\s*:(.*)", re.DOTALL)
_WORD = re.compile(r"[\w-]+(?::\s*[\w-]+)?")
_REFRESH = re.compile(r"\s*([0-9.]+)(?:\s*[;,]|\s)\s*(?:url\s*=\s*)?(.+)", re.I | re.DOTALL)
_HEADER_LINK = re.compile(r'<([^<>]*)>((?:"[^"]*"|[^,"<])*)')
_HEADER_REL = re.compile(r';\s*rel\s*=\s*(?:"([^"]*)"|([^\s;]+))', re.IGNORECASE)


@dataclass(frozen=True)
class Directives:
    """A page's own instructions. The URLs are absolute, http or https, and not yet normalised."""

    noindex: bool = False
    nofollow: bool = False
    canonical: str | None = None
    refresh: str | None = None
    """Where the page sends its reader, if it is only a redirect."""


def read_directives(page: Page, user_agent: str = "") -> Directives:
    """Read robots rules, the canonical link and a refresh from a page and its headers.

    Rules count if they are for every crawler, for ArtNet, or for the product in ``user_agent``.
    """
    names = crawler_names(user_agent) | {"robots"}
    rules = set(_header_rules(page.headers.get("x-robots-tag", ""), names))
    refresh = _redirect(page, page.headers.get("refresh", ""))
    canonicals = [
        _web_url(page.resolve(href))
        for link in page.landmarks["link"]
        if "canonical" in link.get("rel", "").lower().split()
        if _speaks(link) and (href := link.get("href", "").strip())
    ]
    for element in page.landmarks["meta"]:
        equivalent = element.get("http-equiv", "").strip().lower()
        if equivalent == "refresh":
            if refresh is None and _speaks(element):
                refresh = _redirect(page, element.get("content", ""))
        elif equivalent in ("x-robots-tag", "robots") or (
            element.get("name", "").strip().lower() in names
        ):
            rules.update(_WORD.findall(element.get("content", "").lower()))
    # Two canonical links that disagree come from a broken template, so neither is believed.
    named = set(filter(None, canonicals)) or set(_header_canonicals(page))
    return Directives(
        noindex=not rules.isdisjoint(("noindex", "none")),
        nofollow=not rules.isdisjoint(("nofollow", "none")),
        canonical=named.pop() if len(named) == 1 else None,
        refresh=refresh,
    )


@lru_cache(maxsize=16)
def crawler_names(user_agent: str) -> frozenset[str]:
    """Return the names, in lower case, by which a site may address a crawl."""
    return frozenset({"artnet", *_PRODUCT.findall(user_agent.lower())} - _BROWSERS)


def _speaks(element: HtmlElement) -> bool:
    """Tell whether a browser that runs scripts would heed the element."""
    return next(element.iterancestors("noscript", "template"), None) is None


def _header_rules(header: str, names: frozenset[str]) -> Iterator[str]:
    """Yield the rules for us. ``otherbot: noindex, nofollow`` holds to the end of its line."""
    for line in header.lower().splitlines():
        ours = True
        for rule in line.split(","):
            if (named := _ADDRESSEE.match(rule)) and named[1] not in _RULES_WITH_VALUES:
                ours, rule = named[1] in names, named[2]
            if ours and ":" not in rule:
                yield from rule.split()


def _header_canonicals(page: Page) -> Iterator[str]:
    for target, parameters in _HEADER_LINK.findall(page.headers.get("link", "")):
        rel = _HEADER_REL.search(parameters)
        if rel and "canonical" in (rel[1] or rel[2] or "").lower().split():
            try:
                url = resolve(target, page.url)
            except RefusedError:
                continue
            if url.startswith(WEB_SCHEMES):
                yield url


def _redirect(page: Page, content: str) -> str | None:
    found = _REFRESH.match(content)
    if not found or float(found[1].partition(".")[0] or 0) > _LONGEST_REDIRECT_WAIT:
        return None
    href = found[2].strip()
    if href.startswith(("'", '"')):
        href = href[1:].partition(href[0])[0]
    if href.lower().rstrip("= ") in ("", "url"):
        return None
    target = _web_url(page.resolve(href))
    return None if target == _web_url(page.resolve(page.url)) else target


def _web_url(url: str | None) -> str | None:
    return url.partition("#")[0] if url and url.startswith(WEB_SCHEMES) else None

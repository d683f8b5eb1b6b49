"""The links in a page of data: a feed's items, or else whatever looks like an address."""

import re
from collections.abc import Iterator
from urllib.parse import urljoin

from artnet.drops import Drop
from artnet.errors import RefusedError
from artnet.text import squeeze
from artnet.web.documents import Document
from artnet.web.documents.formats import Format
from artnet.web.documents.xml_tree import XmlElement, xml_attribute, xml_text
from artnet.web.links import Link
from artnet.web.urls import WEB_SCHEMES

_ADDRESS = re.compile(r"(?:https?:/)?/\S+")
_LINK_ATTRIBUTES = ("href", "resource", "url", "src")
_LONGEST_TITLE = 1000


def is_feed(document: Document) -> bool:
    """Tell whether a document is an RSS, Atom or JSON feed."""
    root = document.root
    if isinstance(root, XmlElement):
        return _name(root) in ("rss", "feed") or root.find("{*}channel") is not None
    return isinstance(root, dict) and "jsonfeed.org" in str(root.get("version"))


def feed_links(feed: Document, drops: list[Drop]) -> list[Link]:
    """Return a link to each item, with its title, and to the feed's older pages."""
    links: dict[str, Link] = {}
    for href, title in (
        _xml_items(feed.root) if feed.format is Format.XML else _json_items(feed.root)
    ):
        url = (feed.resolve(href) or "").partition("#")[0] if href else ""
        if url.startswith(WEB_SCHEMES):
            links.setdefault(url, Link(url, squeeze(title[:_LONGEST_TITLE])))
        else:
            drops.append(Drop("feed item without a link", href or title))
    if len(links) > feed.limits.links:
        raise RefusedError("too many links", f"over {feed.limits.links:,}")
    return list(links.values())


def addresses(document: Document) -> Iterator[str]:
    """Yield each value that is a web address or a path, as an absolute URL."""
    texts = list(document.strings())
    if isinstance(document.root, XmlElement):
        texts += document.root.xpath("//@*")
    for text in dict.fromkeys(filter(_ADDRESS.fullmatch, texts)):
        if url := document.resolve(text):
            yield url.partition("#")[0]


def xml_link(element: XmlElement) -> str:
    """Return the address that an element holds in an attribute, or else as its text."""
    given = (xml_attribute(element, name) for name in _LINK_ATTRIBUTES) if element.attrib else ()
    href = (next(filter(None, given), "") or xml_text(element)).strip()
    try:
        return urljoin(element.base, href) if href and element.base else href
    except ValueError:
        return href


def _xml_items(root: XmlElement) -> Iterator[tuple[str, str]]:
    for item in root.iter("{*}item", "{*}entry"):
        pages = [
            link
            for link in item.iterchildren("{*}link")
            if link.get("rel", "alternate").endswith("alternate")
        ]
        pages.sort(key=lambda link: "html" not in link.get("type", "html"))
        names = (
            xml_text(name).strip()
            for name in item.iterchildren("{*}guid", "{*}id")
            if name.get("isPermaLink", "").lower() != "false"
        )
        permanent = (name for name in names if name.startswith(WEB_SCHEMES))
        href = next(filter(None, map(xml_link, pages)), "") or next(permanent, "")
        yield href, next(map(xml_text, item.iterchildren("{*}title")), "")
    for link in (*root.iterfind("{*}link"), *root.iterfind("{*}channel/{*}link")):
        if link.get("rel") in ("next", "prev-archive"):
            yield xml_link(link), ""


def _json_items(root: dict[str, object]) -> Iterator[tuple[str, str]]:
    items = root.get("items")
    for item in items if isinstance(items, list) else ():
        if isinstance(item, dict):
            name = str(item.get("id")) if str(item.get("id")).startswith(WEB_SCHEMES) else ""
            href = item.get("url") or item.get("external_url") or name
            yield str(href), str(item.get("title") or "")
    if older := root.get("next_url"):
        yield str(older), ""


def _name(element: XmlElement) -> str:
    return str(element.tag).rpartition("}")[2]

"""Keywords that a page declares for machines and does not show."""

import json
import re
from collections.abc import Iterator
from html import unescape
from urllib.parse import urlsplit

from artnet.extraction.tags.tag import Tag, spelling_key
from artnet.web.page import Page
from artnet.web.visibility import visible_text

_TAG_NAMES = {"article:tag", "video:tag", "book:tag", "og:article:tag", "og:video:tag"}
_KEYWORD_NAMES = (
    "citation_keywords",
    "parsely-tags",
    "sailthru.tags",
    "news_keywords",
    "keywords",
    "dc.subject",
    "dcterms.subject",
)
_JSON_KEYWORDS = re.compile(r'"keywords"\s*:\s*(?=["\[])')
_COMMAS = re.compile(r"[,;|،؛、，；]|\s[·•]\s|\s(?=#[^\W\d])")
# Brazilian papers end each keyword with a full stop.
_FULL_STOPS = re.compile(r"(?<=\w{3})\.\s+(?=[A-ZÀ-Þ])")
# Publishing systems file their own notes among the keywords, as in `Lite:true`.
_BOOKKEEPING = re.compile(r"\w+:[^\s=][^=]*")


def split_keywords(text: str) -> list[str]:
    """Split a list that is written as one text."""
    parts = _COMMAS.split(text)
    if len(parts) == 1 and len(sentences := _FULL_STOPS.split(text)) > 2:
        parts = sentences
    return [part.strip() for part in parts if part.strip()]


def host_of(url: str) -> str:
    """Return a URL's host name, or ``""`` if it has none."""
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""


class Keywords:
    """What a page's ``<meta>`` elements and JSON-LD call its tags and keywords."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._meta: dict[str, list[str]] = {}
        for meta in page.landmarks["meta"]:
            if name := meta.get("property") or meta.get("name") or meta.get("itemprop"):
                self._meta.setdefault(name.lower(), []).append(meta.get("content", ""))
        self.title = " ".join(self._meta.get("og:title", ()))

    def tags(self) -> list[Tag]:
        """Return those that are declared as the item's tags, as by ``article:tag``."""
        return [tag for name in self._meta if name in _TAG_NAMES for tag in self._named(name)]

    def loose(self) -> list[Tag]:
        """Return the best list of mere keywords, unless it describes the whole site."""
        for tags in (list(self._in_json()), *map(self._named, _KEYWORD_NAMES)):
            if tags := self._about_the_item(tags):
                return tags
        return []

    def _named(self, name: str) -> list[Tag]:
        texts = self._meta.get(name, ())
        return [Tag(label, "meta") for text in texts for label in split_keywords(text)]

    def _in_json(self) -> Iterator[Tag]:
        for script in self._page.dom.select("script"):
            if "ld+json" not in (script.attr("type") or ""):
                continue
            text = script.text
            found = list(_JSON_KEYWORDS.finditer(text))
            if len(found) != 1:  # Several lists belong to several items.
                continue
            try:
                value = json.JSONDecoder(strict=False).raw_decode(text, found[0].end())[0]
            except (ValueError, RecursionError):
                continue
            for entry in value if isinstance(value, list) else [value]:
                if isinstance(entry, str):
                    for label in split_keywords(unescape(entry)):
                        yield Tag(re.sub("(?i)^tag:", "", label), "embedded")
            return

    def _about_the_item(self, tags: list[Tag]) -> list[Tag]:
        if not tags:
            return []
        host = host_of(self._page.url).removeprefix("www.")
        names = (host, *host.split(".")[:-1], *self._meta.get("og:site_name", ()))
        site = {spelling_key(name) for name in names}
        others = [tag for tag in tags if spelling_key(tag.label) not in site]
        if len(others) < len(tags):
            headline = next(map(visible_text, self._page.landmarks["h1"]), "").casefold()
            if not any(tag.label.casefold() in headline for tag in others):
                return []
        return [tag for tag in others if not _BOOKKEEPING.fullmatch(tag.label)]

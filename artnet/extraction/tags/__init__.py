"""The tags of a page's own main item, found with no template or by a host's rules."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from artnet.extraction.tags.choosing import shown_tags
from artnet.extraction.tags.keywords import Keywords
from artnet.extraction.tags.statements import tag_facts
from artnet.extraction.tags.tag import Tag, clean_tags
from artnet.web.page import Page

if TYPE_CHECKING:
    from artnet.extraction.reading import Reading

__all__ = ["clean_tags", "find_tags", "read_tags", "tag_facts"]


def find_tags(html: str | bytes, url: str) -> list[Tag]:
    """Return the tags of the page's main item, without clouds, menus and other items' tags."""
    return clean_tags(_find(Page(html, url)))


def read_tags(reading: Reading, stop_tags: Iterable[str] = ()) -> None:
    """Fill in the reading's tags."""
    if reading.host.tags and reading.kind.role != "source":
        reading.tags = clean_tags(_find(reading.page), stop_tags)


def _find(page: Page) -> list[Tag]:
    keywords = Keywords(page)
    return [*shown_tags(page, keywords), *keywords.tags()] or keywords.loose()

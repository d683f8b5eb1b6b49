"""The tags of a page's own main item, found with no template or by a host's rules."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from artnet.drops import Drop
from artnet.errors import RefusedError
from artnet.extraction.tags.choosing import shown_tags
from artnet.extraction.tags.keywords import Keywords, split_keywords
from artnet.extraction.tags.ruled import bookmark_facts, ruled_tags
from artnet.extraction.tags.statements import tag_facts
from artnet.extraction.tags.tag import LONGEST, Tag, clean_tags
from artnet.rdf.terms import Literal
from artnet.rdf.vocabulary import SCHEMA
from artnet.web.page import Page
from artnet.web.urls import normalise

if TYPE_CHECKING:
    from artnet.extraction.reading import Reading

__all__ = ["clean_tags", "find_tags", "read_tags", "tag_facts"]


def find_tags(html: str | bytes, url: str) -> list[Tag]:
    """Return the tags of the page's main item, without clouds, menus and other items' tags."""
    return clean_tags(_unaided(Page(html, url)))


def read_tags(
    reading: Reading, stop_tags: Sequence[str] = (), address: Callable[[str], str] = normalise
) -> None:
    """Fill in the reading's tags, and add the facts of its bookmarks.

    Keywords that fields or embedded data gave the entity move from its facts to its tags.
    ``address`` gives a bookmarked URL its one spelling, as the step for URLs is past by now.
    """
    page, kind, rules = reading.page, reading.kind, reading.host.tags
    by_field = any(field.predicate == SCHEMA.keywords for field in kind.fields)
    stated = _take_keywords(reading, by_field)
    found: list[Tag] = []
    try:
        if kind.bookmarks:
            reading.facts += bookmark_facts(page, kind.bookmarks, stop_tags, address, reading.drops)
        if isinstance(rules, tuple) and kind.role != "source":
            found = ruled_tags(page.tree, rules, page.url)
        elif rules and kind.role == "entity" and not (by_field or kind.bookmarks):
            found = _unaided(page)
    except RefusedError as error:
        reading.drops.append(Drop(error.reason, error.detail))
    # Whoever wrote a rule, or turned tags off, does not want the page's own idea of them.
    tags = [*reading.tags, *found, *(stated if by_field or kind.scrapers or rules is True else ())]
    reading.drops += [Drop("tag too long", t.label) for t in tags if len(t.label) > LONGEST]
    reading.tags = clean_tags(tags, stop_tags)


def _unaided(page: Page) -> list[Tag]:
    keywords = Keywords(page)
    return [*shown_tags(page, keywords), *keywords.tags()] or keywords.loose()


def _take_keywords(reading: Reading, by_field: bool) -> list[Tag]:
    tags, others = [], []
    keywords = SCHEMA.keywords
    for fact in reading.facts:
        value = fact.value
        if (
            fact.predicate != keywords
            or fact.subject != reading.url
            or not isinstance(value, Literal)
        ):
            others.append(fact)
        elif by_field:
            tags.append(Tag(value.text, "rule"))
        else:
            tags += [Tag(label, "embedded") for label in split_keywords(value.text)]
    reading.facts = others
    return tags

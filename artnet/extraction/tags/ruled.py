"""Tags that a network file's own rules find: the page's, and those of the links that it lists."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from lxml.html import HtmlElement

from artnet.drops import Drop
from artnet.errors import RefusedError
from artnet.extraction.selecting import elements, find_all, texts
from artnet.extraction.tags.labels import counted, read_label, text_of
from artnet.extraction.tags.statements import tag_facts
from artnet.extraction.tags.tag import Tag, clean_tags, spelling_key
from artnet.network.rules import Bookmarks, Rule
from artnet.rdf.terms import Fact, Iri
from artnet.web.page import Page


def ruled_tags(root: HtmlElement, rules: Sequence[Rule], url: str) -> list[Tag]:
    """Return the tags of the first rule that finds any under an element, with their counts."""
    return [_tag(found.text, found.element) for found in find_all(root, rules, url)]


def bookmark_facts(
    page: Page,
    rules: Bookmarks,
    stop_tags: Sequence[str],
    address: Callable[[str], str],
    drops: list[Drop],
) -> Iterator[Fact]:
    """Give each listed link its tags. Where a link is listed again, the givers add up."""
    entries: dict[str, list[Tag]] = {}
    for entry in elements(page, rules.each):
        href = next(iter(texts(entry, rules.link)), None)
        try:
            url = address((href and page.resolve(href)) or "")
        except RefusedError:
            drops.append(Drop("bookmark without a link", href or text_of(entry)))
            continue
        tags = clean_tags(ruled_tags(entry, rules.tags, page.url), stop_tags)
        entries.setdefault(url, []).extend(tags)
    for url, tags in entries.items():
        yield from tag_facts(Iri(url), _added_up(tags))


def _tag(text: str, element: HtmlElement | None) -> Tag:
    whole = element is not None and text.replace(" ", "") == text_of(element).replace(" ", "")
    if element is not None and whole and (tag := read_label(element, "rule")).count is not None:
        return tag
    return counted(text, "rule")


def _added_up(tags: list[Tag]) -> Iterator[Tag]:
    givers = Counter(spelling_key(tag.label) for tag in tags)
    for tag in clean_tags(tags):
        # A count that the site shows already covers every entry.
        times = givers[spelling_key(tag.label)]
        yield Tag(tag.label, tag.origin, times) if tag.count is None and times > 1 else tag

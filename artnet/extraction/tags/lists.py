"""The lists on a page that look like tags, whoever's tags they may be."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from lxml.html import HtmlElement

from artnet.extraction.tags.keywords import split_keywords
from artnet.extraction.tags.labels import is_filler, read_label, text_of
from artnet.extraction.tags.signs import (
    STRONG,
    address_sign,
    is_category,
    label_sign,
    name_sign,
)
from artnet.extraction.tags.tag import LONGEST, Tag
from artnet.web.page import Page

_MOST = 500
_NAMING = ("class", "id", "itemprop", "aria-label", "data-testid", "data-component", "data-test")
_NO_TAGS = {"html", "body", "head", "meta", "link", "script", "style", "title", "svg", "form"}
_NO_TAGS |= {"input", "select", "option", "button", "textarea", "label", "code", "pre"}
_ACTION = re.compile(r"mailto:|tel:|whatsapp:|.*(?:#comments?$|#respond$|[/=]shar(?:e|er)\b)")
_COLON = re.compile("[:：]")

Signs = dict[str, int]
"""For each origin (rel, label, class, url), its weight."""


@dataclass
class TagList:
    """Neighbouring labels, and the signs that they are tags."""

    holder: HtmlElement
    items: list[HtmlElement] = field(default_factory=list)
    """The links or other elements, one for each tag; none where the list is one text."""
    signs: Signs = field(default_factory=dict)
    text: str = ""

    def tags(self) -> list[Tag]:
        """Read the labels."""
        origin = max(self.signs, key=self.signs.__getitem__)
        if self.items:
            return [read_label(item, origin) for item in self.items]
        return [Tag(label, origin) for label in split_keywords(self.text.rstrip(". \n"))]


def find_lists(page: Page) -> list[TagList]:
    """Return every list with a sign, in one walk over the page."""
    marked: dict[HtmlElement, Signs] = defaultdict(dict)
    written: list[TagList] = []
    for element in page.tree.iter("*"):
        if element.tag == "a":
            if signs := _link_signs(element):
                marked[element].update(signs)
        for name, value in element.items():
            if name in _NAMING and (weight := name_sign(value)) and element.tag not in _NO_TAGS:
                _mark(_named(element), "class", weight, marked, written)
        if (text := element.text) and (weight := _introduces(text)):
            _mark(_labelled(element, text, inside=True), "label", weight + 1, marked, written)
        if (text := element.tail) and (weight := _introduces(text)):
            _mark(_labelled(element, text, inside=False), "label", weight + 1, marked, written)
    return [*_grouped(marked), *written]


def _link_signs(link: HtmlElement) -> Signs:
    href = link.get("href", "")
    signs = {}
    if (rel := link.get("rel")) and "tag" in rel.lower().split():
        if "category" not in rel and not is_category(href):
            signs["rel"] = STRONG + 1
    if weight := address_sign(href):
        signs["url"] = weight
    return signs


def _introduces(text: str) -> int:
    if len(text) > 400 or text.isspace():
        return 0
    label = _COLON.split(text, 1)[0] if ":" in text or "：" in text else text
    return label_sign(label) if len(label.strip()) < 50 else 0


def _mark(
    found: TagList | None,
    origin: str,
    weight: int,
    marked: dict[HtmlElement, Signs],
    written: list[TagList],
) -> None:
    if found is None:
        return
    for item in found.items:
        marked[item][origin] = max(weight, marked[item].get(origin, 0))
    if found.text and weight >= STRONG:
        found.signs[origin] = weight
        written.append(found)


def _named(element: HtmlElement) -> TagList | None:
    """Return what an element with a telling name holds, unless it is mostly something else."""
    if element.tag == "a":
        return TagList(element, [element])
    if len(list(islice(element.iter(), 4 * _MOST))) == 4 * _MOST:
        return None
    text = text_of(element)
    if links := list(element.iter("a")):
        other = len(text) - sum(len(text_of(link)) for link in links)
        return TagList(element, links) if other <= 50 + 8 * len(links) else None
    if next(element.iterancestors("a", "pre", "code", "button"), None) is not None:
        return None
    if items := _plain_items(element):
        return TagList(element, items)
    if "," in text and not len(element) and not _COLON.search(text):
        return _written(element, text)
    return None


def _plain_items(holder: HtmlElement) -> list[HtmlElement]:
    """Return the children of a list of tags that are not links."""
    items = [child for child in holder.iterchildren("li", "span") if not label_sign(text_of(child))]
    if len(items) < 2 or len({(item.tag, item.get("class")) for item in items}) > 1:
        return []
    return items if all(is_filler(item.tail) for item in items) else []


def _written(holder: HtmlElement, text: str) -> TagList | None:
    labels = split_keywords(text)
    short = labels and all(len(label.split()) <= 6 for label in labels)
    return TagList(holder, text=text) if short else None


def _labelled(element: HtmlElement, label: str, *, inside: bool) -> TagList | None:
    """Return the links or the words that follow a label such as "Tags:"."""
    holder = element if inside else element.getparent()
    if holder is None or holder.tag in _NO_TAGS or holder.tag == "a":
        return None
    if next(holder.iterancestors("a", "pre", "code", "button", "label"), None) is not None:
        return None
    _, *rest = _COLON.split(label, 1)
    if rest and not is_filler(rest[0]):
        return _written(holder, rest[0]) if "," in rest[0] or ";" in rest[0] else None
    links: list[HtmlElement] = []
    for place, text in islice(_following(element, inside), 4 * _MOST):
        if text is None:
            if links and _shape(place) != _shape(links[0]):
                break
            if text_of(place):
                links.append(place)
        elif not is_filler(text):
            if links:
                break
            if (parent := place.getparent()) is not None and (items := _plain_items(parent)):
                return TagList(parent, items)
            return _written(holder, text) if "," in text or ";" in text else None
    return TagList(holder, links)


def _following(element: HtmlElement, inside: bool) -> Iterator[tuple[HtmlElement, str | None]]:
    """Yield what comes next, within a few levels: links, and texts with their elements."""
    if inside:
        for child in element:
            yield from _contents(child)
    for _ in range(4):
        parent = element.getparent()
        if parent is None:
            return
        if inside and element.tail:
            yield parent, element.tail
        for sibling in element.itersiblings():
            yield from _contents(sibling)
        element, inside = parent, True


def _contents(root: HtmlElement) -> Iterator[tuple[HtmlElement, str | None]]:
    waiting: list[HtmlElement | tuple[HtmlElement, str]] = [root]
    while waiting:
        element = waiting.pop()
        if isinstance(element, tuple):
            yield element
            continue
        if element.tail and (parent := element.getparent()) is not None:
            waiting.append((parent, element.tail))
        if element.tag == "a":
            yield element, None
        elif isinstance(element.tag, str) and element.tag not in ("script", "style", "svg"):
            waiting.extend(reversed(element))
            if element.text:
                yield element, element.text


def _shape(item: HtmlElement) -> tuple[object, ...]:
    return _holder(item), getattr(item.getparent(), "tag", None)


def _holder(item: HtmlElement) -> HtmlElement:
    """Return the nearest element that holds more than this one item and its count."""
    holder = item
    for holder in islice(item.iterancestors(), 4):
        if holder.tag in ("ul", "ol", "p", "body") or not is_filler(holder.text):
            break
        others = (child for child in holder if child is not item)
        if not is_filler(item.tail) or any(not is_filler(text_of(child)) for child in others):
            break
        item = holder
    return holder


def _grouped(marked: dict[HtmlElement, Signs]) -> Iterator[TagList]:
    groups: dict[HtmlElement, list[HtmlElement]] = defaultdict(list)
    for item in marked:
        if 0 < len(text_of(item)) <= LONGEST and not _ACTION.match(item.get("href", "")):
            groups[_holder(item)].append(item)
    for holder, items in groups.items():
        # Authors, sections and buttons often share a line with the tags, and only their name.
        sure = [item for item in items if marked[item].keys() - {"class"}]
        classes = {item.get("class") for item in sure}
        items = [
            item
            for item in items
            if not sure
            or marked[item].keys() - {"class"}
            or (item.get("class") in classes and not is_category(item.get("href", "")))
        ]
        signs = {}
        for origin in ("rel", "label", "class", "url"):
            weights = sorted(marked[item].get(origin, 0) for item in items)
            if weight := weights[len(weights) // 2]:
                signs[origin] = weight
        if signs:
            yield TagList(holder, items, signs)

"""A page's main run of like elements that each link to a page of their own."""

import re
from collections import Counter, defaultdict
from itertools import takewhile
from typing import NamedTuple

from artnet.extraction.auto.evidence import hints as h
from artnet.extraction.auto.evidence.layout import HEADINGS, Box, Layout

_FEWEST = 3
_NOT_RECORDS = h.FURNITURE | h.PAGER | h.WIDGET
_PARTS = frozenset({"p", "td", "span", "b", "strong", "em"})
_READ_ON = re.compile(
    r"(?:read|view|see|learn|show)? ?(?:more|details?)\W*|weiter\w*\W*|mehr\W*|\W*\d{0,3}\W*", re.I
)


class Record(NamedTuple):
    """One entry of a listing."""

    box: Box
    name: str
    link: Box


def find_records(layout: Layout) -> list[Record]:
    """Return the entries of the page's main run of like elements."""
    groups: dict[tuple[object, ...], list[Box]] = defaultdict(list)
    paths: dict[Box, int] = {}
    for box in layout.boxes:
        # A grid breaks its run into rows, so elements are alike if their paths from the root are.
        path = paths[box] = hash((paths[box.parent] if box.parent else 0, box.tag))
        if box.last > box.first and not box.zone & _NOT_RECORDS and box.tag not in _PARTS:
            names = re.sub(r"\d+", "", box.element.get("class", "")).split()
            is_named = names and box.tag not in ("tr", "li", "article")
            groups[path, names[0] if is_named else box.parent].append(box)
    best: list[Record] = []
    most = 0.0
    runs = [boxes for boxes in groups.values() if len(boxes) >= _FEWEST]
    for boxes in sorted(runs, key=lambda run: -_worth(layout, run))[:12]:
        if _worth(layout, boxes) <= most:
            break
        records = _records(layout, boxes)
        worth = _worth(layout, [record.box for record in records]) * len(records) / len(boxes)
        if len(records) >= _FEWEST and worth > most and _are_alike(records):
            best, most = records, worth
    return best


def _are_alike(records: list[Record]) -> bool:
    """Tell entries from one template apart from the sections of a page, which only share a tag."""

    def form(record: Record) -> tuple[str, ...]:
        path = takewhile(lambda box: box is not record.box, record.link.ancestors())
        return tuple(box.tag for box in path)

    return Counter(map(form, records)).most_common(1)[0][1] > 0.6 * len(records)


def _worth(layout: Layout, boxes: list[Box]) -> float:
    """Favour many entries with some text each over a few large ones, and over bare links."""
    return float(sum(max(0, min(layout.length(box), 400) - 12) ** 0.7 for box in boxes))


def _records(layout: Layout, boxes: list[Box]) -> list[Record]:
    links = {box: layout.links(box.start, box.end)[:30] for box in boxes}
    texts = {link: layout.text(link) for each in links.values() for link in each}
    by_href = Counter(href for each in links.values() for href in set(map(_href, each)))
    by_text = Counter(text for each in links.values() for text in {texts[x] for x in each})
    records = []
    for box, each in links.items():
        # A link that several entries have leads to a category, an author or the basket.
        own = [x for x in each if _href(x) and by_href[_href(x)] <= 1 + len(boxes) // 10]
        named = [x for x in own if by_text[texts[x]] * 2 <= len(boxes) + 1]
        named = [x for x in named if not _READ_ON.fullmatch(texts[x])]
        if 0 < len(set(map(_href, own))) <= 12 and (record := _record(layout, box, own, named)):
            records.append(record)
    return records


def _record(layout: Layout, box: Box, own: list[Box], named: list[Box]) -> Record | None:
    """Return an entry with its name and link. ``named`` has the links whose text could name it."""
    lines = layout.lines[box.first : min(box.last, box.first + 12)]
    titles = [x for x in lines if x.block.tag in HEADINGS or x.block.hints & h.TITLE]
    if len(titles) > 3:
        return None
    for title in titles:
        for link in layout.links(title.start, title.end):
            if link in own:
                return Record(
                    box, layout.text(link) if link.last - link.first < 2 else title.text, link
                )
    link = max(named or own, key=lambda each: min(layout.length(each), 25))
    if titles:
        return Record(box, titles[0].text, link)
    line = layout.lines[min(link.first, len(layout.lines) - 1)]
    name = line.text if link.last - link.first > 2 else layout.text(link)
    # A link in the middle of a paragraph does not make that an entry.
    is_entry = named and (line.linked > 0.3 or line.text.startswith(name))
    return Record(box, name, link) if is_entry else None


def _href(link: Box) -> str:
    href = link.element.get("href", "").strip().partition("#")[0]
    return "" if href.lower().startswith(("javascript:", "mailto:", "tel:")) else href

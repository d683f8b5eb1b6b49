"""The lists on a page that look like tags, whoever's tags they may be."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from lxml.html import HtmlElement

from artnet.extraction.tags.keywords import split_keywords
from artnet.extraction.tags.labels import holder_of, read_label, text_of
from artnet.extraction.tags.runs import TagRun, labelled_run, named_run
from artnet.extraction.tags.signs import (
    NAMING,
    STRONG,
    address_signs,
    is_category,
    label_sign,
    label_signs,
    name_sign,
    name_signs,
)
from artnet.extraction.tags.tag import LONGEST, Tag
from artnet.web.page import Page, view_of

_ACTION = re.compile(r"^(?:mailto|tel|whatsapp):|#comments?$|#respond$|[/=]sharer?\b|/intent/")
_BUTTON = re.compile(
    r"(?i)\+ ?\d+(?: \w+)?|\d+ more|(?:show|see|view) (?:all|more|less)(?: tags)?\W*"
    r"|\W*(?:add|edit|all|more|suggest|manage)(?: an?| new)? (?:tags?|keywords?)\W*"
)
_PLACEHOLDER = re.compile(r"\{\{.*\}\}|\$\{.*\}|<%.*%>")
_MOST_LISTS = 400
_MOST_LABELS = 20

Signs = dict[str, int]
"""For each origin (rel, label, class, url), its weight."""


@dataclass(frozen=True)
class TagList:
    """Neighbouring labels, and the signs that they are tags."""

    holder: HtmlElement
    signs: Signs
    items: tuple[HtmlElement, ...] = ()
    """The links or other elements, one for each tag; none where the list is one text."""
    text: str = ""

    def tags(self) -> list[Tag]:
        """Read the labels."""
        origin = max(self.signs, key=self.signs.__getitem__)
        if self.items:
            return [read_label(item, origin) for item in self.items]
        return [Tag(label, origin) for label in split_keywords(self.text.rstrip(". \n"))]


def find_lists(page: Page, places: set[str]) -> Iterator[list[TagList]]:
    """Yield the lists of ``rel="tag"`` links, if any, and then every list that has any sign.

    The first are far cheaper to find, and often settle the matter. Only the ``places`` where the
    source has a sign are looked at.
    """
    marked: dict[HtmlElement, Signs] = defaultdict(dict)
    if places & {"rel", "href"}:
        marked.update(_marked_links(page, "href" in places))
    if stated := {link: signs for link, signs in marked.items() if "rel" in signs}:
        yield list(islice(_grouped(stated), _MOST_LISTS))
    written = []
    named = _named(page, [attribute for attribute in NAMING if attribute in places])
    labelled = _labelled(page) if "text" in places else ()
    for origin, runs in (("class", named), ("label", labelled)):
        for run, weight in islice(runs, 10 * _MOST_LISTS):
            for item in run.items:
                marked[item][origin] = max(weight, marked[item].get(origin, 0))
            if run.text and weight >= STRONG:
                written.append(TagList(run.holder, {origin: weight}, text=run.text))
    yield [*islice(_grouped(marked), _MOST_LISTS), *written[:_MOST_LISTS]]


def _marked_links(page: Page, by_address: bool) -> dict[HtmlElement, Signs]:
    marked: dict[HtmlElement, Signs] = defaultdict(dict)
    links = page.dom.select("a")
    hrefs = [link.attr("href") or "" for link in links]
    addresses = address_signs(hrefs) if by_address else {}
    for link, href in zip(links, hrefs, strict=True):
        if len(marked) >= 10 * _MOST_LISTS:
            break
        if href in addresses:
            marked[view_of(link)]["url"] = addresses[href]
        rel = link.attr("rel")
        if rel and "tag" in rel.lower().split() and "category" not in rel and not is_category(href):
            marked[view_of(link)]["rel"] = STRONG + 1
    return marked


def _named(page: Page, attributes: list[str]) -> Iterator[tuple[TagRun, int]]:
    for attribute in attributes:
        names = page.view.xpath(f"descendant-or-self::*/@{attribute}")
        if signs := name_signs(names):
            elements = page.dom.select(f"[{attribute}]")
            named = (pair for pair in zip(names, elements, strict=False) if pair[0] in signs)
            for name, element in islice(named, 10 * _MOST_LISTS):
                if run := named_run(view_of(element)):
                    yield run, signs[name]


def _labelled(page: Page) -> Iterator[tuple[TagRun, int]]:
    # The parents of all texts cost five times as much as the texts, so only a few are fetched.
    signs = list(label_signs(page.view.xpath("descendant::text()")))[:_MOST_LABELS]
    holders = (h for s in signs for h in page.view.xpath("descendant::text()[. = $s]/..", s=s))
    for holder in dict.fromkeys(islice(holders, _MOST_LISTS)):
        places = [(holder, holder.text or ""), *((child, child.tail or "") for child in holder)]
        weights = label_signs(text for _, text in places)
        for element, text in islice((p for p in places if p[1] in weights), _MOST_LABELS):
            if run := labelled_run(element, text, inside=element is holder):
                yield run, weights[text] + 1


def _grouped(marked: dict[HtmlElement, Signs]) -> Iterator[TagList]:
    groups: dict[HtmlElement, set[HtmlElement]] = defaultdict(set)
    for item in marked:
        if 0 < len(text := text_of(item)) <= LONGEST and not _PLACEHOLDER.search(text):
            groups[holder_of(item)].add(item)
    for holder, members in groups.items():
        in_order = holder.iter(*{str(member.tag) for member in members})
        items = _without_strays([item for item in in_order if item in members], marked)
        signs = {}
        for origin in ("rel", "label", "class", "url") if items else ():
            weights = sorted(marked[item].get(origin, 0) for item in items)
            if weight := weights[len(weights) // 2]:
                signs[origin] = weight
        if signs.get("class") == STRONG and len(items) > 1 and _named_twice(holder, items[0]):
            signs["class"] += 1
        if signs:
            yield TagList(holder, signs, tuple(items))


def _without_strays(
    items: list[HtmlElement], marked: dict[HtmlElement, Signs]
) -> list[HtmlElement]:
    """Leave out the author, the section and the buttons that share a line with the tags."""
    sure = {item for item in items if marked[item].keys() & {"rel", "url"}}
    classes = {item.get("class") for item in sure}

    def belongs(item: HtmlElement) -> bool:
        href = item.get("href", "")
        if _ACTION.search(href) or item.get("rel") in ("author", "bookmark"):
            return False
        if _BUTTON.fullmatch(text_of(item)):
            return False
        if item is items[0] and label_sign(text_of(item)) == STRONG:
            return False
        if not sure or "label" in marked[item] or name_sign(item.get("class", "")):
            return True
        return item.get("class") in classes and not is_category(href)

    return [item for item in items if item in sure or belongs(item)]


def _named_twice(holder: HtmlElement, item: HtmlElement) -> bool:
    """Tell whether both the list and its items are called tags."""
    around = (holder, *islice(holder.iterancestors(), 2))
    return name_sign(item.get("class", "")) > 0 and any(
        name_sign(element.get("class", "")) for element in around
    )

"""Which elements are records like the examples, and the ``each`` rule that selects just those."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from lxml.etree import XPathError
from lxml.html import HtmlElement

from artnet.extraction.learning.listings.selectors import guards, selectors
from artnet.extraction.learning.listings.structure import (
    Markup,
    features,
    lineage,
    name_of,
    signature,
)
from artnet.extraction.learning.paths import Step, is_aside, position, quoted, tag_of
from artnet.extraction.selecting import element_text
from artnet.network.rules import compile_xpath

_HEADING = re.compile("head|caption|foot|total|pagin|pager|sponsor|(^|[-_])ads?($|[-_])", re.I)
_EXTRAS = re.compile("viewed|related|recommend|popular|may (also )?like|trending|sponsored", re.I)
_COST_IN_RECORDS = 0.2
"""What one unit of a selector's cost is worth, where a record won or lost is 1."""
_SAME_TAGS, _SAME_PLACE = 1, 2


class Evidence(NamedTuple):
    """What the fields' rules find in an element."""

    like: int
    """The fields that give a value like the examples'."""
    unlike: int
    like_numbers: int
    """Those of ``like`` that are numbers, dates or the like, and so hard to match by chance."""
    headings: int
    """The fields that give their own name."""
    fields: int
    texts: tuple[tuple[str, ...], ...]


class Each(NamedTuple):
    """A selector for the records."""

    selector: Step
    test: str
    """An XPath test that tells a record's head from its other siblings."""
    records: list[HtmlElement]
    """What it selects on the first example's page."""


def each_of(records: list[HtmlElement]) -> Each:
    """Return some elements as the records of a selector that is known only by them."""
    classes = set.intersection(*(set(signature(record)[1]) for record in records))
    tests = [f"[has-class({quoted(name)})]" for name in sorted(classes)[:1]]
    return Each(Step(), f"self::{tag_of(records[0])}{''.join(tests)}", records)


class Members:
    """Weighs the elements that have the examples' tag: above 0 for a record, below for others.

    ``tails`` are the further siblings that belong to the examples, where a record is a run.
    """

    def __init__(self, heads: Sequence[HtmlElement], tails: Sequence[HtmlElement]) -> None:
        self._heads = heads
        self._roots = list(dict.fromkeys(lineage(head)[-1] for head in heads))
        self._tag = tag_of(heads[0])
        self._tails = [tail for tail in tails if tail.tag == heads[0].tag]
        pool = [element for root in self._roots for element in root.iter(self._tag)]
        self._order = {element: number for number, element in enumerate(pool)}
        self._first = min(self._order.get(head, 0) for head in heads)
        self._classes = set.intersection(*(set(signature(head)[1]) for head in heads))
        self._around_heads = {
            outer
            for head in heads
            for outer in head.iterancestors()
            if signature(outer) != signature(head)  # A comment may hold the replies to it.
        }
        self._place = cache(self._place_of)
        self._period = self._period_of_run()
        self._markup = Markup(heads)
        self._tail_markup = [Markup([tail]) for tail in self._tails]
        self._likeness = {element: self._markup_likeness(element) for element in pool}

    def _markup_likeness(self, element: HtmlElement) -> float:
        parent = element.getparent()
        if parent is None or not (self._place(parent) or self._shares_class(element)):
            return 0.0
        found = features(element)
        likeness = self._markup.likeness(found)
        rival = max((markup.likeness(found) for markup in self._tail_markup), default=0.0)
        if self._period and abs(rival - likeness) < 0.05:
            return likeness * (position(element)[0] % self._period[0] == self._period[1])
        return likeness if likeness > rival else 0.0

    def weights(
        self, evidence: Callable[[HtmlElement], Evidence] | None = None
    ) -> dict[HtmlElement, float]:
        """Weigh the elements by their markup and, once the fields have rules, by their values."""
        weights, headers = {}, set()
        seen: dict[object, HtmlElement] = {}
        for element, likeness in self._likeness.items():
            found = evidence(element) if evidence and likeness >= 0.15 else None
            if element in self._heads:
                weight = 1.0
            elif found is None:
                weight = 1.0 if likeness >= 0.5 and not _is_header_row(element) else -1.0
            elif not found.like + found.unlike:
                weight = -0.1
            elif found.texts in headers or self._is_header(element, found):
                weight = -1.0
                headers.add(found.texts)
            else:
                weight = 1.0 if self._is_record(element, likeness, found) else -1.0
            twin = seen.get(found.texts) if found else None
            if weight > 0 and element not in self._heads:
                is_nested = twin in lineage(element) or element in self._around_heads
                weight = -1.0 if is_nested else self._for_its_place(element, twin is not None)
            if weight > 0 and found:
                seen[found.texts] = element
            weights[element] = weight
        return weights

    def each(self, weights: Mapping[HtmlElement, float], paths: Sequence[str] = ()) -> Each | None:
        """Return the selector that best tells the records from the rest, if any finds the heads.

        ``paths`` lead from a record to its values. Having one of them may be what marks it.
        """
        selected = [(s, last, self._select(s.xpath)) for s, last in selectors(self._heads[0])]
        selected = [each for each in selected if each[2].issuperset(self._heads)]
        if not selected:
            return None
        near = [e for e, weight in weights.items() if weight < 0 and self._likeness[e] > 0]
        tests = [(Step(), None)] + [
            (guard, passed)
            for guard in guards(self._heads[0], near, paths, self._period)
            if (passed := self._select(f"//{self._tag}{guard.xpath}")).issuperset(self._heads)
        ]

        def worth(elements: set[HtmlElement], cost: float) -> float:
            return sum(weights.get(element, -1.0) for element in elements) - _COST_IN_RECORDS * cost

        cheapest: dict[frozenset[HtmlElement], tuple[Step, Step, set[HtmlElement]]] = {}
        for each in sorted(selected, key=lambda each: each[0].cost):
            cheapest.setdefault(frozenset(each[2]), each)
        options = []
        for selector, last, found in cheapest.values():
            for _ in range(3):
                options.append((worth(found, selector.cost), selector, last, found))
                # A position counts among those that passed the tests before it, so it goes first.
                usable = [
                    g for g in tests[1:] if "position" not in g[0].xpath or "[" not in last.xpath
                ]
                scored = [(worth(found & p, selector.cost + g.cost), g, p) for g, p in usable if p]
                best = max(scored, key=lambda each: each[0], default=None)
                if best is None or best[0] <= options[-1][0]:
                    break
                selector, last, found = selector + best[1], last + best[1], found & best[2]
        _, selector, last, found = max(options, key=lambda option: option[0])
        records = sorted(found & set(self._roots[0].iter(self._tag)), key=self._order.__getitem__)
        test = "false()" if " mod " in last.xpath else f"self::{last.xpath}"
        return Each(selector, re.sub(r"\[position\(\)[^]]*\]", "", test), records)

    def _is_record(self, element: HtmlElement, likeness: float, found: Evidence) -> bool:
        is_built_alike = likeness >= 0.8 or (likeness >= 0.25 and self._shares_class(element))
        if is_built_alike:
            return found.like >= max(found.unlike, 1) or bool(found.like and likeness == 1)
        if found.like < min(2, found.fields):
            is_whole = bool(found.texts[0]) and not found.unlike and not _spans_columns(element)
            return is_whole and likeness >= 0.45
        enough = likeness >= 0.3 or found.like_numbers > 0
        return enough and found.like > 2 * found.unlike and 2 * found.like >= found.fields

    def _is_header(self, element: HtmlElement, found: Evidence) -> bool:
        """Whether an element that is built much like a record heads or closes the list instead."""
        if _is_header_row(element) and not any(map(_is_header_row, self._heads)):
            return True
        if 2 * found.headings >= found.fields and found.headings > (found.fields > 1):
            return True
        own = {name for head in self._heads for name in signature(head)[1]}
        if any(_HEADING.search(name) for name in set(signature(element)[1]) - own):
            return not found.like_numbers or element.tag == "tr"
        if self._order[element] > self._first or found.like_numbers:
            return False
        # Before the examples, the first row that differs from them in any way heads the columns.
        differs = found.unlike > 0 or (element.tag == "tr" and self._likeness[element] < 0.9)
        if element.getnext() is self._heads[0] and position(element)[0] == 1:
            # A table mostly has a head, and people mostly start at the first record.
            is_plain = element.find(".//a") is None and not element.xpath("../../thead")
            is_named = bool(set(signature(element)[1]) - own)
            differs = differs or is_named or (element.tag == "tr" and is_plain)
        return differs and position(element)[0] <= 2

    def _for_its_place(self, element: HtmlElement, is_repeat: bool) -> float:
        """Weigh what looks like a record by whether it is in the examples' list, or one like it."""
        parent = element.getparent()
        assert parent is not None
        place = self._place(parent)
        if place == _SAME_PLACE:
            return 1.0
        headings = parent.xpath("(*[1] | preceding-sibling::*[1])[self::h2 or self::h3]")
        is_elsewhere = is_aside(element) and not is_aside(self._heads[0])
        is_elsewhere = is_elsewhere or any(_EXTRAS.search(element_text(h)[:60]) for h in headings)
        if is_repeat or is_elsewhere or self._order[element] < self._first:
            return -1.0
        return 0.5 if self._likeness[element] >= (0.6 if place else 0.75) else -1.0

    def _place_of(self, parent: HtmlElement) -> int:
        """Tell whether a parent has the same tags above it as an example's, and their names."""
        best, theirs = 0, lineage(parent)
        for head in self._heads:
            ours = lineage(head)[1:]
            if [e.tag for e in ours] == [e.tag for e in theirs]:
                same = all(
                    name_of(a) == name_of(b)
                    for a, b in zip(ours, theirs, strict=True)
                    if a is not b
                )
                best = max(best, _SAME_PLACE if same else _SAME_TAGS)
        return best

    def _shares_class(self, element: HtmlElement) -> bool:
        return not self._classes.isdisjoint(signature(element)[1])

    def _period_of_run(self) -> tuple[int, int] | None:
        """Return every how many siblings a record starts, and where, for runs of one tag."""
        heads = self._heads
        if not self._tails or len(heads) < 2 or heads[0].getparent() is not heads[1].getparent():
            return None
        first, second = position(heads[0])[0], position(heads[1])[0]
        return (
            (abs(second - first), first % abs(second - first)) if abs(second - first) > 1 else None
        )

    def _select(self, xpath: str) -> set[HtmlElement]:
        try:
            selector = compile_xpath(xpath)
            return {element for root in self._roots for element in selector(root)}
        except (XPathError, ValueError):
            return set()


def _is_header_row(element: HtmlElement) -> bool:
    parent = element.getparent()
    if element.tag != "tr" or parent is None:
        return False
    return parent.tag in ("thead", "tfoot") or element.find("td") is None


def _spans_columns(element: HtmlElement) -> bool:
    return element.tag == "tr" and len(element.findall("*")) == 1

"""Every rule that might give a field's values, with what it gives on each example page."""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from dataclasses import field as slot
from functools import lru_cache
from itertools import islice
from typing import Any

from lxml.etree import XPath, XPathError
from lxml.html import Element, HtmlElement

from artnet.extraction.learning.cuts import Cut, cuts
from artnet.extraction.learning.labels import Route, labelled
from artnet.extraction.learning.paths import (
    Step,
    anywhere,
    descents,
    is_aside,
    is_prose,
    names,
    quoted,
    resembles,
    tag_of,
)
from artnet.extraction.learning.places import Place, Sample, endings, key
from artnet.extraction.selecting import find
from artnet.network.rules import Rule

Wanted = Sequence[str] | None
"""A field's values on one page; None where the example does not mention the field."""

_PLACES_A_VALUE = 12
_PLACES_TO_CUT = 5
_VALUES_A_PAGE = 6
_MOST_MATCHES = 2000
_MOST_TO_CUT = 12
_FIRST_ONLY = 1.0
_INLINE = ("a", "b", "code", "em", "i", "strong", "tt")
_NOT_XML = re.compile("[\x00-\x1f\ufffe\uffff]")


@dataclass
class Draft:
    """A route to a value that is yet to be tried on all the pages, with the cuts to try on it."""

    start: str
    way: str
    attribute: str | None
    css: str | None
    cost: float = math.inf
    cuts: dict[Cut, None] = slot(default_factory=dict)


@dataclass(frozen=True, eq=False)
class CandidateRule:
    """One rule, and what it gives on each example page."""

    xpath: str
    css: str | None
    attribute: str | None
    cut: Cut
    first: bool
    cost: float
    start: str
    """The part of the XPath that finds the label or named element."""
    texts: tuple[tuple[str, ...], ...]
    linked: bool
    """Whether all that it finds are links."""

    def rank(self) -> tuple[float, float]:
        """Order by cost, then short CSS first; what is still level keeps the page's order."""
        return round(self.cost, 3), len(self.css) if self.css else math.inf

    @property
    def is_own_name(self) -> bool:
        """Whether it selects the value's element by a tag, class or id that no other has."""
        named = self.css is not None and self.xpath == self.start and not self.first
        return named and self.cost < 2.0

    def is_named_like(self, field: str) -> bool:
        """Whether its label or class says that it selects this field."""
        quoted_texts = re.findall(r'"([^"]*)"', self.xpath)
        return any(resembles(text, field) for text in quoted_texts[-1:]) or (
            self.css == "h1" and resembles("title", field)
        )

    def shares_start(self, other: CandidateRule) -> bool:
        """Whether the two hang on the same name or label, so that they would fail together."""
        ours, theirs = (re.findall(r'"([^"]*\w[^"]*)"', c.xpath) for c in (self, other))
        alike = any(key(a) in key(b) or key(b) in key(a) for a in ours for b in theirs)
        return alike or self.start == other.start


class Search:
    """Finds candidates on the example pages. It remembers where each selector's start leads."""

    def __init__(self, samples: Sequence[Sample], values: Iterable[str]) -> None:
        self._samples = samples
        self._values = set(map(key, values))
        self._starts: dict[str, list[list[Any]]] = {}
        self._pieces: dict[tuple[Any, str | None, str | None], list[str]] = {}

    def drafts(self, field: str, wanted: Sequence[Wanted], *, cut: bool) -> list[Draft]:
        """Return routes to the values where they stand alone or, with ``cut``, among other text."""
        places: dict[Place, tuple[Sample, list[Cut]]] = {}
        for sample, values in zip(self._samples, wanted, strict=True):
            for value in [*values[: _VALUES_A_PAGE - 1], values[-1]] if values else []:
                found = sample.within(value) if cut else sample.whole(value)
                found = sample.meant(field, value, found)[: 20 if cut else None]
                most = (_PLACES_TO_CUT if cut else _PLACES_A_VALUE) // min(len(values or ()), 2)
                for place in sorted(found, key=_place_cost)[:most]:
                    places[place] = sample, list(cuts(place.text, values or ())) if cut else [Cut()]
        drafts: dict[tuple[str, str, str | None], Draft] = {}
        constants = _constant_words(wanted)
        for place, (sample, place_cuts) in places.items():
            extra = _place_cost(place)
            routes = [*_named(place, field), *labelled(sample, place, field, self._values)]
            for start, way in (*routes, *_worded(place, field, constants)):
                route, whole = (start.xpath, way.xpath, place.attribute), start + way
                draft = drafts.setdefault(route, Draft(*route, whole.css))
                draft.cost = min(draft.cost, whole.cost + extra)
                draft.cuts |= dict.fromkeys(place_cuts)
        return list(drafts.values())

    def tried(self, draft: Draft, wanted: Sequence[Wanted]) -> Iterator[CandidateRule]:
        """Yield the candidates of a draft that give any wanted value."""
        start, way, attribute, cost = draft.start, draft.way, draft.attribute, draft.cost
        try:
            if start not in self._starts:
                self._starts[start] = [s.page.tree.xpath(start) for s in self._samples]
            follow = XPath(f"$start{way}{f'/@{attribute}' if attribute else ''}")
            pages = zip(self._samples, self._starts[start], strict=True)
            matches: list[list[Any]] = [
                follow(s.page.tree, start=nodes) if nodes else [] for s, nodes in pages
            ]
        except (XPathError, ValueError):
            return  # A page's own names and texts are not all ones that XPath can spell.
        most = max(map(len, matches))
        if most > _MOST_MATCHES or (most > _MOST_TO_CUT and Cut() not in draft.cuts):
            return
        if way and not way.startswith("/text()"):
            cost += 0.25 * math.log2(max(*map(len, self._starts[start]), 1))
        keys = [set(map(key, values or ())) for values in wanted]
        for cut in draft.cuts:
            pieces = [[p for node in nodes for p in self._read(node, cut)] for nodes in matches]
            if all(map(set.isdisjoint, keys, (map(key, found) for found in pieces))):
                continue
            texts = tuple(tuple(dict.fromkeys(found)) for found in pieces)
            # A match that is empty or a repeat here may hold something else on another page.
            idle = any(len(nodes) > len(found) for nodes, found in zip(matches, texts, strict=True))
            linked = cut == Cut() and all(_is_link(node) for nodes in matches for node in nodes)
            price = cost + cut.cost
            candidate = CandidateRule(
                start + way, draft.css, attribute, cut, False, price, start, texts, linked
            )
            yield replace(candidate, cost=price + 1.1 * idle)
            if most > 1 or max(map(len, texts)) > 1:
                firsts = tuple(found[:1] for found in texts)
                yield replace(candidate, first=True, cost=price + _FIRST_ONLY, texts=firsts)

    def _read(self, node: HtmlElement | str, cut: Cut) -> list[str]:
        """Return what a rule with this cut reads from one of its matches."""
        if (known := (node, cut.regex, cut.split)) not in self._pieces:
            if isinstance(node, str):
                text, node = node, Element("p")
                node.text = _NOT_XML.sub(" ", text)
            self._pieces[known] = [found.text for found in find(node, _rule(*cut[:2]), "")]
        return self._pieces[known]


@lru_cache(maxsize=1024)
def _rule(regex: str | None, split: str | None) -> Rule:
    return Rule(regex=regex, split=(split,) if split else ())


def _named(place: Place, field: str) -> Iterator[Route]:
    """Yield routes from the element itself, and from each named one around it."""
    lineage = (place.element, *place.element.iterancestors())
    named = ((outer, names(outer, field)) for outer in lineage)
    starts = [
        (outer, name) for outer, ways in islice((n for n in named if n[1]), 6) for name in ways
    ]
    starts += [(outer, Step("body", "body", 4.0)) for outer in lineage if outer.tag == "body"]
    starts += [(o, Step(tag_of(o), tag_of(o), 3.4)) for o in lineage[:2] if o.tag != "body"]
    for outer, name in starts:
        for way in descents(outer, place.element, field):
            for end in endings(place):
                yield anywhere(name), way + end


def _worded(place: Place, field: str, constants: Collection[str]) -> Iterator[Route]:
    """Yield routes to the text that has a word or sign which every example's value has."""
    for word in [word for word in constants if word in place.text][:3]:
        test = f"[contains(., {quoted(word)})]"
        for outer in islice((place.element, *place.element.iterancestors()), 5):
            for name in names(outer, field)[:1]:
                way = "" if outer is place.element else f"//{tag_of(place.element)}"
                way += "/text()" if place.node else ""
                yield anywhere(name), Step(way + test, None, 1.8)


def _constant_words(wanted: Sequence[Wanted]) -> list[str]:
    """Return the units and signs, such as "mpg" or "$", that all of several numbers come with."""
    values = list(dict.fromkeys(value for values in wanted for value in values or ()))
    if not values or not all(re.search(r"\d", value) for value in values):
        return []
    word = r"[^\W\d]{2,}" if len(values) > 1 else r"\b[a-z]{2,4}\b"
    tokens = dict.fromkeys(re.findall(f"{word}|[$€£¥%]", values[0]))
    return [token for token in tokens if all(token in value for value in values)]


def _place_cost(place: Place) -> float:
    """A value is better read where a person sees it, and from the element closest around it."""
    element = place.element
    if place.attribute:
        return 0.2 if element.get("itemprop") or place.attribute in ("href", "src") else 1.5
    wrapped = place.node is None and len(element) and not (element.text or "").strip()
    parent = element.getparent()
    mentioned = element.tag in _INLINE and parent is not None and is_prose(parent)
    return 1.5 * (is_aside(element) or mentioned) + 0.9 * bool(
        wrapped and element.find(".//a") is not None
    )


def _is_link(node: Any) -> bool:
    return not isinstance(node, str) and node.tag == "a" and node.get("href") is not None

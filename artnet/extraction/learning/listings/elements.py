"""The rules for a listing whose records are elements of the page."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice, takewhile
from typing import NamedTuple

from lxml.html import HtmlElement

from artnet.extraction.learning.candidates import CandidateRule
from artnet.extraction.learning.choosing import MISSED, Plan, best_plan, faults
from artnet.extraction.learning.evaluating import Evaluator
from artnet.extraction.learning.likeness import UNLIKE
from artnet.extraction.learning.listings.fields import RecordSearch, is_struck, part_of
from artnet.extraction.learning.listings.locating import ExampleRecord, possible_heads
from artnet.extraction.learning.listings.members import Each, Evidence, Members
from artnet.extraction.learning.listings.structure import (
    features,
    lineage,
    name_of,
    path_likeness,
    signature,
)
from artnet.extraction.learning.paths import is_aside, resembles
from artnet.extraction.learning.places import key
from artnet.web.visibility import is_shown

_MOST_HYPOTHESES = 4
_CHECKED_RECORDS = 30
_ODD_RECORDS = 8
_MOST_SPARES = 30
_CLOSE_RANK = 8.0


@dataclass(frozen=True)
class Listing:
    """One way to read the records: their selector, and each field's plan with its search."""

    each: Each
    heads: tuple[HtmlElement, ...]
    plans: dict[str, tuple[Plan, RecordSearch]]

    @property
    def faults(self) -> float:
        """The price of what the plans get wrong on the examples."""
        return sum(faults(plan, search.wanted) for plan, search in self.plans.values())

    @property
    def price(self) -> float:
        """What decides between two ways. A shorter list that repeats some records loses."""
        costs = [sum(c.price for rule in plan[:1] for c in rule) for plan, _ in self.plans.values()]
        apart = 3.0 * (not is_shown(self.heads[0])) + 1.5 * any(map(is_aside, self.heads))
        apart += 8 * (1 - min(path_likeness(self.heads[0], head) for head in self.heads))
        homes = {name_of(lineage(head)[1]) for head in self.heads}
        count = sum(name_of(lineage(record)[1]) in homes for record in self.each.records[:1000])
        size = 1.5 * math.log2(max(count, 1)) - 1.5 * (len(homes) > 1)
        return self.faults + sum(costs) / len(costs) + apart - size


class _Job(NamedTuple):
    many: Collection[str]
    links: Collection[str]
    evaluator: Evaluator


def learn_listing(
    examples: Sequence[ExampleRecord], many: Collection[str], links: Collection[str] = ()
) -> Listing | None:
    """Return the best way to read records like the examples, if their values are on the page.

    ``many`` are the fields that may have several values in one record, and ``links`` those that
    the user wants as links.
    """
    job = _Job(many, links, Evaluator())
    found: list[tuple[float, Listing]] = []
    for rank, heads in islice(possible_heads(examples), _MOST_HYPOTHESES):
        if any(listing.faults < MISSED and rank > known + _CLOSE_RANK for known, listing in found):
            break
        # Other records of a list that already fits would only give the same rules again.
        if any(each.faults < MISSED and set(heads) <= set(each.each.records) for _, each in found):
            continue
        if listing := _listing(examples, heads, job):
            found.append((rank, listing))
    return min((listing for _, listing in found), key=lambda listing: listing.price, default=None)


def _listing(
    examples: Sequence[ExampleRecord],
    heads: tuple[HtmlElement, ...],
    job: _Job,
) -> Listing | None:
    """Guess the records by their markup, learn the fields, and let the values mend the guess."""
    members = Members(heads, _tails(examples[0], heads))
    if (each := members.each(members.weights())) is None:
        return None
    listing = Listing(each, heads, _plans(examples, heads, each, job))
    paths = [c.xpath for plan, _ in listing.plans.values() for rule in plan[:1] for c in rule[:1]]
    weights = members.weights(cache(lambda element: _evidence(listing, element)))
    better = members.each(weights, [path for path in paths if path != "."]) or each
    if (better.records, better.test) == (each.records, each.test):
        return replace(listing, each=better)
    return Listing(better, heads, _plans(examples, heads, better, job))


def _tails(example: ExampleRecord, heads: Sequence[HtmlElement]) -> list[HtmlElement]:
    """Return the siblings after the first head that are part of its record."""
    if example.coverage(heads[0]) == len(example.places):
        return []
    after = list(takewhile(lambda e: e not in heads, islice(heads[0].itersiblings("*"), 8)))
    holding = [n for n, sibling in enumerate(after) if example.adds(sibling, heads[0])]
    return after[: holding[0] + 1] if holding and len(after) > 4 else after if holding else []


def _plans(
    examples: Sequence[ExampleRecord],
    heads: Sequence[HtmlElement],
    each: Each,
    job: _Job,
) -> dict[str, tuple[Plan, RecordSearch]]:
    others = _to_check([record for record in each.records if record not in heads])
    pairs = list(zip(examples, heads, strict=True))
    plans: dict[str, tuple[Plan, RecordSearch]] = {}
    for field in dict.fromkeys(field for example in examples for field in example.values):
        given = [
            (part_of(e.sample, head, each, field, e.values[field]), e.values[field])
            for e, head in pairs
            if field in e.values
        ]
        # Someone who clicks picks only what needs mending. Someone who types gives whole records.
        lacking = [h for e, h in pairs if field not in e.values and not e.is_clicked]
        search = RecordSearch(
            field, given, others, job.evaluator, each=each, many=field in job.many, lacking=lacking
        )
        search.wants_link = field in job.links
        plans[field] = _plan(search, plans), search
    for _ in range(3):
        for field in _mark_taken(plans, others):
            search = plans[field][1]
            plans[field] = (
                _plan(search, {f: each for f, each in plans.items() if f != field}),
                search,
            )
    return plans


def _plan(search: RecordSearch, plans: Mapping[str, tuple[Plan, RecordSearch]]) -> Plan:
    twins = [plan for plan, other in plans.values() if other.wanted == search.wanted]
    plan, candidates = best_plan(search, twins)
    if len(plan) != 1 or len(plan[0]) != 1 or plan[0][0].cut.regex:
        return plan
    first = plan[0][0]
    gaps = [root for root in search.others if not search.run(first, root)[1]]
    alike = (
        c for c in candidates if (c.texts, c.cut) == (first.texts, first.cut) and not c.attribute
    )
    for spare in sorted(alike, key=lambda candidate: candidate.cost)[:_MOST_SPARES]:
        if _unlinks(spare, first, search, gaps) or _fills_gaps(spare, first, search, gaps):
            return (*plan, (spare,))
    return plan


def _mark_taken(
    plans: Mapping[str, tuple[Plan, RecordSearch]], records: Sequence[HtmlElement]
) -> list[str]:
    """Find the elements that two fields read, and return the fields that have to give them up."""
    losers: dict[str, None] = {}
    for record in records:
        claims: dict[tuple[HtmlElement | None, str], list[tuple[float, str]]] = {}
        for field, (plan, search) in plans.items():
            found = ((c, search.run(c, record)[1]) for rule in plan for c in rule)
            for candidate, texts in islice((each for each in found if each[1]), 1):
                rank = 10 * search.likeness.distance(texts[0]) + candidate.cost
                claims.setdefault((search.source(candidate, record), texts[0]), []).append(
                    (rank, field)
                )
        for (_, text), rivals in claims.items():
            winner, *rest = (plans[field][1] for _, field in sorted(rivals))
            for search in rest:
                if search.wanted != winner.wanted and text not in search.taken.get(record, ()):
                    search.taken.setdefault(record, set()).add(text)
                    losers[search.field] = None
    return list(losers)


def _to_check(records: Sequence[HtmlElement]) -> list[HtmlElement]:
    """Return records from all over the list, and a few whose markup is unlike theirs."""
    chosen = list(records[:: max(len(records) // _CHECKED_RECORDS, 1)])
    seen = set(map(features, chosen))
    odd = {features(record): record for record in records[:1000]}
    return chosen + [record for found, record in odd.items() if found not in seen][:_ODD_RECORDS]


def _unlinks(
    spare: CandidateRule, first: CandidateRule, search: RecordSearch, gaps: Sequence[HtmlElement]
) -> bool:
    """Whether a rule reads the element around a link, for records whose value is not linked."""
    if not first.linked or spare.linked or spare.xpath == "." or spare.cost > first.cost + 1.5:
        return False
    for root in (*(sample.root for sample in search.samples), *search.others):
        link = search.source(first, root)
        if link is not None and search.source(spare, root) is not link.getparent():
            return False
    texts = [text for root in gaps for text in search.run(spare, root)[1]]
    return all(search.likeness.distance(text) < UNLIKE for text in texts)


def _fills_gaps(
    spare: CandidateRule, first: CandidateRule, search: RecordSearch, gaps: Sequence[HtmlElement]
) -> bool:
    """Whether a rule finds a number in markup that the examples lack, as a reduced price is."""
    if not search.likeness.is_numeric:
        return False
    examples = (search.source(first, sample.root) for sample in search.samples)
    homes = {signature(lineage(element)[1]) for element in examples if element is not None}
    found = [(root, e) for root in gaps if (e := search.source(spare, root)) is not None]
    return bool(found) and all(
        search.likeness.distance(search.run(spare, root)[1][0]) < 0.2
        and any(map(search.is_new, lineage(element)[:2]))
        and not homes.isdisjoint(map(signature, lineage(element)[1:3]))
        and not is_struck(element, root)
        for root, element in found
    )


def _evidence(listing: Listing, element: HtmlElement) -> Evidence:
    like = unlike = numbers = headings = 0
    results = []
    own = {f: each for f, each in listing.plans.items() if each[0] and not _is_shared(each[0])}
    for field, (plan, search) in own.items():
        found = (search.run(candidate, element)[1] for rule in plan for candidate in rule)
        texts = next(filter(None, found), ())
        results.append(texts)
        if texts:
            is_like = search.likeness.distance(texts[0]) < UNLIKE
            like, unlike = like + is_like, unlike + (not is_like)
            numbers += is_like and search.likeness.is_numeric
            is_short = len(texts[0].split()) <= 2 and key(texts[0]) not in search.keys
            headings += is_short and resembles(texts[0], field)
    return Evidence(like, unlike, numbers, headings, len(own), tuple(results))


def _is_shared(plan: Plan) -> bool:
    """Whether a field is read from a heading, which is there for any element after it."""
    return any("preceding-sibling::" in c.xpath[:40] and "[not(" not in c.xpath for c in plan[-1])

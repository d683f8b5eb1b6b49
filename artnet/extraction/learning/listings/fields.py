"""Candidates for a field of a record, checked on the listing's other records."""

import math
import re
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import islice, pairwise, takewhile
from typing import Any, cast

from lxml.html import HtmlElement

from artnet.extraction.learning.candidates import CandidateRule, Search, Wanted
from artnet.extraction.learning.cuts import Cut, by_shape
from artnet.extraction.learning.evaluating import Evaluator
from artnet.extraction.learning.labels import Route
from artnet.extraction.learning.listings.members import Each
from artnet.extraction.learning.listings.routes import LONGEST_RUN, Routes
from artnet.extraction.learning.listings.structure import Signature, lineage, signature
from artnet.extraction.learning.places import Place, Sample

# What a candidate pays if it does this in every record whose values are not known.
_OTHER_KIND = 4.0
_SEVERAL = 0.9
_NOTHING = 5.0
# One record is proof of these, so they grow with the root of the share of records.
_OTHER_FIELD = 20.0
_STRUCK = 12.0
_MISCOUNTED = 2.0
_EXTRA_TEXT = 3.0
_STRUCK_CLASS = re.compile(r"(^|[-_ ])(old|was|strike\w*|crossed|before)($|[-_ ])|oldprice", re.I)
_BOUND = re.compile(r"(?<=\(\.\+\?\)\(\?:)(\\s\*\\?[(\[|•·]| [-–—] )(?=\|\$\)$)")
_LABELLED = re.compile(r"\w[:：]\\s\*\(\.\+\)$")
_ANY_BOUND = r"\s*[(\[|•·]| [-–—] "
_COUNTING = re.compile(r"(?<!\bt[dh])(?<!/\*)\[(\d+|last\(\)[^]]*)\]")


class RecordSearch(Search):
    """Finds the candidates for one field of a listing. A sample's root is a record's head.

    ``many`` says that the field may have several values in a record. ``lacking`` are the heads
    of examples that were given without the field, and so probably do not have it.
    """

    def __init__(
        self,
        field: str,
        examples: Sequence[tuple[Sample, Wanted]],
        others: Sequence[HtmlElement],
        evaluator: Evaluator,
        *,
        each: Each,
        many: bool,
        lacking: Sequence[HtmlElement],
    ) -> None:
        super().__init__(field, examples, others, evaluator)
        self.many = many
        self.taken: dict[HtmlElement, set[str]] = {}
        """For some of the other records, the texts that belong to other fields."""
        self._routes = Routes(field, self.keys, each)
        self._lacking = lacking

    def cuts(self, place: Place, values: Wanted, *, cut: bool) -> list[Cut]:
        found = super().cuts(place, values, cut=cut)
        # Where nothing names the element, the value's shape can tell it from its neighbours.
        if not cut and self.likeness.is_numeric:
            shapes = by_shape(place.text, 0, len(place.text))
            found += [shape._replace(cost=shape.cost + 0.6) for shape in islice(shapes, 1)]
        elif not cut and self.taken and not re.search(r"\d", place.text):
            found.append(Cut(r"^\D+$", (), 2.0))
        elif cut:
            # All that follows a label is its value, though it be "sold out" for a price.
            found = [
                c._replace(cost=c.cost - 0.6 * bool(_LABELLED.search(c.regex or ""))) for c in found
            ]
            # In a line of several fields, the one after this may be missing.
            bounded = ((c, _BOUND.sub(lambda _: _ANY_BOUND, c.regex or "")) for c in found)
            found += [
                Cut(new, c.split, c.cost - 0.05) for c, new in bounded if c.regex and new != c.regex
            ]
        return found

    def place_cost(self, place: Place) -> float:
        if place.attribute:
            return super().place_cost(place) + 1.0
        # One piece of an element's text loses what another record sets in bold, or as a link.
        return 0.3 * (place.node is not None)

    def routes(self, sample: Sample, place: Place) -> Iterator[Route]:
        return self._routes.to(sample, place)

    def run(self, candidate: CandidateRule, root: HtmlElement) -> tuple[list[Any], tuple[str, ...]]:
        nodes, texts = super().run(candidate, root)
        return nodes, texts if self.many else texts[:1]

    def source(self, candidate: CandidateRule, root: HtmlElement) -> HtmlElement | None:
        """Return the element that a candidate's first text in a record is, or is a piece of."""
        nodes = self.run(candidate, root)[0]
        node: Any = next((n for n in nodes if self.evaluator.read([n], candidate.cut)), None)
        # lxml gives a text after a child that child as its parent.
        for _ in range(1 + node.is_tail if hasattr(node, "is_tail") else 0):
            node = node.getparent()
        return cast("HtmlElement | None", node)

    def doubt(self, candidate: CandidateRule) -> float:
        sources = ((sample.root, self.source(candidate, sample.root)) for sample in self.samples)
        examples = {
            element: _company(element, root) for root, element in sources if element is not None
        }
        is_counted = "sibling::" not in candidate.xpath and bool(_COUNTING.search(candidate.xpath))
        total, proofs = 0.0, dict.fromkeys((_OTHER_FIELD, _STRUCK, _MISCOUNTED, _EXTRA_TEXT), 0)
        for root in self.others:
            nodes, texts = self.run(candidate, root)
            if not texts or (element := self.source(candidate, root)) is None:
                # If a sound selector finds nothing, the record probably lacks the field.
                failed_cut = self.evaluator.read(nodes[:1], Cut()) and root not in self.taken
                total += min(0.7 + candidate.cost, _NOTHING) + 1.5 * bool(failed_cut)
                proofs[_MISCOUNTED] += is_counted
                continue
            distance = self.likeness.distance(texts[0])
            total += _OTHER_KIND * distance
            if not self.many and len(self.evaluator.read(nodes[:9], candidate.cut)) > 1:
                total += _SEVERAL
            is_moved = _company(element, root) not in examples.values()
            is_other = signature(element) in self._other_signatures and not isinstance(
                nodes[0], str
            )
            is_shifted = is_moved and distance > 0.4 and not candidate.cut.regex
            proofs[_OTHER_FIELD] += is_other or is_shifted or texts[0] in self.taken.get(root, ())
            proofs[_STRUCK] += is_struck(element, root) and not self._values_are_struck
            proofs[_MISCOUNTED] += is_counted and is_moved
            proofs[_EXTRA_TEXT] += not candidate.cut.regex and _has_extra_text(element, examples)
        count = max(len(self.others), 1)
        found = any(self.run(candidate, root)[1] for root in self._lacking)
        proved = sum(price * math.sqrt(times / count) for price, times in proofs.items())
        return total / count + proved + 1.5 * found

    def is_new(self, element: HtmlElement) -> bool:
        """Whether no example has an element with this tag and these classes."""
        return signature(element) not in self._signatures

    @cached_property
    def _value_elements(self) -> list[tuple[Sample, HtmlElement]]:
        return [
            (sample, place.element)
            for sample, values in zip(self.samples, self.wanted, strict=True)
            for value in values
            for place in (*sample.whole(value), *sample.within(value))
        ]

    @cached_property
    def _signatures(self) -> set[Signature]:
        return {signature(element) for sample in self.samples for element in sample.elements}

    @cached_property
    def _other_signatures(self) -> set[Signature]:
        """The tags and classes that hold something other than this field in the examples."""
        ours = {signature(e) for _, element in self._value_elements for e in lineage(element)}
        return self._signatures - ours - {("td", ())}

    @cached_property
    def _values_are_struck(self) -> bool:
        return any(is_struck(element, sample.root) for sample, element in self._value_elements)


def part_of(sample: Sample, head: HtmlElement, each: Each, field: str, values: Wanted) -> Sample:
    """Return the part of a page in which a record's values for a field are looked for.

    That is the record's run or, failing that, what precedes it.
    """
    heads = set(each.records)
    following = takewhile(lambda e: e not in heads, islice(head.itersiblings("*"), LONGEST_RUN))
    run = sample.part(head, [head, *following])
    places = ((v, [*run.whole(v), *run.within(v)]) for v in values)
    if not values or any(run.meant(field, value, found) for value, found in places):
        return run
    return sample.before(head)


def is_struck(element: HtmlElement, head: HtmlElement) -> bool:
    """Whether an element is or holds a price that no longer applies."""
    around = takewhile(lambda outer: outer is not head, islice(lineage(element), 3))
    return any(
        e.tag in ("del", "s", "strike") or _STRUCK_CLASS.search(e.get("class", ""))
        for e in (*around, *islice(element.iterdescendants("*"), 10))
    )


def _company(element: HtmlElement, head: HtmlElement) -> list[int]:
    """Count the siblings just like an element, and like its parent, inside a record."""
    around = lineage(element)
    inside = around[: around.index(head) + 1] if head in around else ()
    return [
        sum(signature(other) == signature(inner) for other in outer)
        for inner, outer in islice(pairwise(inside), 2)
    ]


def _has_extra_text(element: HtmlElement, examples: Collection[HtmlElement]) -> bool:
    """Whether an element that only wraps the value in the examples has a badge or a note here."""
    if not examples or any((e.text or "").strip() or not len(e) for e in examples):
        return False
    known = {signature(child) for example in examples for child in example}
    held = [signature(c) in known for c in element.iterchildren("*") if c.text_content().strip()]
    return any(held) and not all(held)

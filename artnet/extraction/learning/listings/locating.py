"""Which elements of a page the example records are.

A record that is a run of siblings, such as a ``dt`` and its ``dd``, is known by one of them. The
element that stands for a record is called its head.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product

from lxml.html import HtmlElement

from artnet.extraction.learning.listings.structure import lineage, path_likeness, signature
from artnet.extraction.learning.paths import is_aside, names
from artnet.extraction.learning.places import Place, Sample

Heads = tuple[HtmlElement, ...]
"""An element for each example."""
_FAR = 60
"""Pieces of text beyond which two values are no closer than any others on the page."""
_MOST_PLACES = 4
_RECORD_TAGS = ("li", "tr", "article")


class ExampleRecord:
    """One record's values, and everywhere that each of them stands on its page."""

    def __init__(self, sample: Sample, values: Mapping[str, Sequence[str]]) -> None:
        self.sample = sample
        self.values = {field: list(map(sample.as_written, each)) for field, each in values.items()}
        self.is_clicked = any(map(sample.is_pointed, values))
        found = {field: self._places(field, each[0]) for field, each in self.values.items() if each}
        self.places = {field: places for field, places in found.items() if places}
        self._positions = {f: [sample.position(p) for p in ps] for f, ps in self.places.items()}
        self._holders = [
            {outer for place in places for outer in lineage(place.element)}
            for places in self.places.values()
        ]

    def coverage(self, element: HtmlElement) -> int:
        """Count the fields whose value is somewhere in an element."""
        return sum(element in holders for holders in self._holders)

    def cover(self, element: HtmlElement) -> HtmlElement:
        """Return the smallest element around one that holds all the values."""
        return next(e for e in lineage(element) if self.coverage(e) == len(self.places))

    def adds(self, element: HtmlElement, head: HtmlElement) -> bool:
        """Whether an element has a value that the record's head lacks."""
        return any(element in holders and head not in holders for holders in self._holders)

    def spread(self, place: Place) -> int:
        """Return how far the record's other values are from a place, in pieces of text."""
        here = self.sample.position(place)
        return sum(min(_FAR, *(abs(n - here) for n in each)) for each in self._positions.values())

    def anchors(self, field: str) -> list[Place]:
        """Return the likeliest places of a field's value: those nearest to the other values."""
        places = self.places.get(field) or next(iter(self.places.values()))
        ranked = sorted(places, key=lambda p: self.spread(p) + 3 * bool(p.attribute))
        distinct: dict[int, Place] = {}
        for place in ranked:
            distinct.setdefault(self.sample.position(place), place)
        return list(distinct.values())

    def _places(self, field: str, value: str) -> list[Place]:
        whole = self.sample.whole(value)
        # A longer text that happens to hold a long value, such as a summary, is not its place.
        within = [
            p for p in self.sample.within(value) if not whole or len(p.text) < len(value) + 60
        ]
        return self.sample.meant(field, value, [*whole, *within])


def possible_heads(examples: Sequence[ExampleRecord]) -> Iterator[tuple[float, Heads]]:
    """Yield the elements that the examples may be, with a rank: the lower, the likelier."""
    ranked = sorted(_anchorings(examples), key=lambda found: found[0])
    seen = set()
    for rank, anchors in ranked:
        for heads in _heads(examples, anchors) if rank < ranked[0][0] + _FAR else ():
            if heads not in seen and len(set(heads)) == len(heads):
                seen.add(heads)
                yield rank, heads


def _anchorings(examples: Sequence[ExampleRecord]) -> Iterator[tuple[float, list[HtmlElement]]]:
    """Yield an element for the same field in each example, with its rank."""
    for field in examples[0].places:
        options = [example.anchors(field) for example in examples]
        for pair in product(*(places[:_MOST_PLACES] for places in options[:2])):
            chosen = list(pair)
            for places in options[2:]:
                free = [p for p in places if all(p.element is not c.element for c in chosen)]
                chosen += sorted(free, key=lambda p: -path_likeness(p.element, pair[0].element))[:1]
            elements = [place.element for place in chosen]
            if len(set(elements)) < len(examples):
                continue
            positions = [e.sample.position(p) for e, p in zip(examples, chosen, strict=True)]
            rank = sum(e.spread(p) for e, p in zip(examples, chosen, strict=True)) / len(examples)
            rank += 40 * (1 - min(path_likeness(elements[0], other) for other in elements))
            rank += 3 * is_aside(elements[0]) + 5 * (positions != sorted(positions))
            yield rank + (max(positions) - min(positions)) / 1000 + positions[0] / 10_000, elements


def _heads(examples: Sequence[ExampleRecord], anchors: Sequence[HtmlElement]) -> Iterator[Heads]:
    """Yield the heads that go with an element of each example."""
    chains = [_chain(e, a, anchors) for e, a in zip(examples, anchors, strict=True)]
    if not all(chains):
        return
    pairs = list(zip(examples, chains, strict=True))
    covers = [
        next(n for n, outer in enumerate(chain) if e.coverage(outer) == e.coverage(chain[-1]))
        for e, chain in pairs
    ]
    is_run = any(e.coverage(chain[-1]) < len(e.places) for e, chain in pairs)
    if not is_run and (inner := _inner_level(pairs, covers)) is not None:
        yield tuple(chain[min(inner, len(chain) - 1)] for chain in chains)
        return
    levels = _levels(chains, covers)
    if is_run:
        # One example may be inside the other, as a reply is inside a comment.
        whole = tuple(e.cover(anchor) for e, anchor in zip(examples, anchors, strict=True))
        if len(set(map(signature, whole))) == 1:
            yield whole
    if is_run and len({chain[-1].tag for chain in chains}) == 1:
        yield tuple(chain[-1] for chain in chains)
    if levels:
        yield min(reversed(levels), key=_name_cost)


def _chain(
    example: ExampleRecord, anchor: HtmlElement, anchors: Sequence[HtmlElement]
) -> list[HtmlElement]:
    """Return an anchor and the elements around it, as far as they may be one record."""
    shared = {outer for other in anchors if other is not anchor for outer in lineage(other)}
    around = [outer for outer in lineage(anchor) if outer.tag not in ("html", "body")]
    if anchor.getroottree().getroot() in shared:
        return [outer for outer in around if outer not in shared]
    # With one example on a page, the record is an element that has siblings built like it.
    repeated = [n for n, outer in enumerate(around) if _is_repeated(outer, around[:n])]
    whole = [n for n in repeated if example.coverage(around[n]) == len(example.places)]
    runs = [n for n in repeated if whole and _repeats_in(example, around[whole[0]], around[n])]
    covers = [n for n, e in enumerate(around) if example.coverage(e) == len(example.places)]
    level = next(iter(runs[-1:] or whole or repeated or covers), len(around) - 1)
    return around[: level + 1]


def _is_repeated(element: HtmlElement, below: Sequence[HtmlElement]) -> bool:
    """Whether a sibling of an element has the same tags on the way down to the anchor."""
    if element.tag in ("td", "th") or not (len(element) or element.tag in ("a", "li", "dt")):
        return False
    way = "/".join([".", *(str(inner.tag) for inner in reversed(below))])
    siblings = (
        *islice(element.itersiblings(), 8),
        *islice(element.itersiblings(preceding=True), 8),
    )
    classes = set(signature(element)[1])
    return all(str(inner.tag).isalnum() for inner in below) and any(
        other.tag == element.tag and other.find(way) is not None
        for other in siblings
        if not classes or not classes.isdisjoint(signature(other)[1]) or element.tag in _RECORD_TAGS
    )


def _inner_level(
    pairs: Sequence[tuple[ExampleRecord, list[HtmlElement]]], covers: Sequence[int]
) -> int | None:
    """Return the level of the heads if what holds an example's values holds further records too.

    That is so when the examples come from different groups, each with a heading or its own list.
    """
    for (example, chain), cover in zip(pairs, covers, strict=True):
        for level in reversed(range(cover)):
            if _repeats_in(example, chain[cover], chain[level]):
                return level
    return None


def _repeats_in(example: ExampleRecord, outer: HtmlElement, head: HtmlElement) -> bool:
    """Whether two of an example's fields stand in an element more than once, taking turns."""
    if head is outer or head.tag in ("td", "th") or outer not in lineage(head):
        return False
    parent = head.getparent()
    assert parent is not None
    kinds = [signature(child) for child in parent if isinstance(child.tag, str)]
    if example.coverage(head) > 1:
        return kinds.count(signature(head)) > 1 and head.tag in _RECORD_TAGS
    others = {
        signature(child) for child in parent if child is not head and example.coverage(child)
    } - {signature(head)}
    for other in others:
        turns = "".join("ab"[kind == other] for kind in kinds if kind in (other, signature(head)))
        if "abab" in turns or "baba" in turns:
            return example.coverage(parent) > 1 and len(kinds) > 3
    return False


def _levels(chains: Sequence[Sequence[HtmlElement]], covers: Sequence[int]) -> list[Heads]:
    """Return the tuples of like elements that each hold one whole example, from the inside out."""
    tails = [chain[cover:] for chain, cover in zip(chains, covers, strict=True)]
    levels: list[Heads] = []
    for head in tails[0]:
        alike = [[outer for outer in tail if outer.tag == head.tag] for tail in tails[1:]]
        if not all(alike):
            continue
        heads = (head, *(max(each, key=lambda e: path_likeness(e, head)) for each in alike))
        if levels and any(map(_holds_another, heads, levels[-1])):
            break
        if not levels or all(
            new in lineage(old)[1:] for new, old in zip(heads, levels[-1], strict=True)
        ):
            levels.append(heads)
    return levels or [tuple(tail[0] for tail in tails)]


def _holds_another(outer: HtmlElement, record: HtmlElement) -> bool:
    """Whether an element holds a second one like a record, as a row of a grid does."""
    if record.tag in ("td", "th") and outer.tag == "tr" and len(record) < 2:
        return False
    depth = len(lineage(record))
    inside = {signature(child) for child in record if isinstance(child.tag, str)}
    return any(
        other is not record
        and len(lineage(other)) == depth
        and (other.tag in _RECORD_TAGS or path_likeness(other, record) > 0.9)
        and (not inside or any(signature(child) in inside for child in other.iterchildren("*")))
        for other in outer.iterdescendants(str(record.tag))
    )


def _name_cost(heads: Sequence[HtmlElement]) -> float:
    """Return the cost of the best name that the heads share, which says that they are records."""
    shared = set.intersection(*(set(names(head, "product item result card")) for head in heads))
    plain = 1.8 if heads[0].tag in _RECORD_TAGS else 2.8
    return min([plain, *(max(name.cost, 1.8) for name in shared if "href" not in name.xpath)])

"""How alike two elements are in their markup and in where they stand."""

import re
from collections.abc import Sequence
from itertools import islice

from lxml.html import HtmlElement

from artnet.extraction.learning.paths import is_lasting

Signature = tuple[str, tuple[str, ...]]
_MOST_DESCENDANTS = 150


def lineage(element: HtmlElement) -> tuple[HtmlElement, ...]:
    """Return an element and its ancestors, from the inside out."""
    return (element, *element.iterancestors())


def signature(element: HtmlElement) -> Signature:
    """Return an element's tag, and those of its classes that do not differ from one to the next."""
    classes = element.get("class", "").split() if isinstance(element.tag, str) else []
    return str(element.tag), tuple(sorted(filter(is_lasting, classes)))


def name_of(element: HtmlElement) -> tuple[Signature, str]:
    """Return an element's signature with its id, less any number in that."""
    return signature(element), re.sub(r"\d+", "", element.get("id", ""))


def path_likeness(one: HtmlElement, other: HtmlElement) -> float:
    """Return 1 for elements with the same tags and classes up to the root, and less for others."""
    ours, theirs = lineage(one), lineage(other)
    total = 0.0
    for a, b in islice(zip(ours, theirs, strict=False), 8):
        total += 1.0 if signature(a) == signature(b) else 0.7 if a.tag == b.tag else 0.0
    return total / min(max(len(ours), len(theirs)), 8) - 0.1 * (len(ours) != len(theirs))


def features(element: HtmlElement) -> frozenset[str]:
    """Return the tags and classes in an element, each tag with its parent's."""
    found = {f"own.{name}" for name in signature(element)[1]}
    for inner in islice(element.iterdescendants("*"), _MOST_DESCENDANTS):
        parent = inner.getparent()
        assert parent is not None
        tag, classes = signature(inner)
        found.add(f"{parent.tag!s}>{tag}")
        found.update(f".{name}" for name in classes)
    if element.tag == "tr":
        found.update(f"cell {n}" for n in range(1, len(element.findall("*")), 2))
    return frozenset(found)


class Markup:
    """The markup that some elements share."""

    def __init__(self, elements: Sequence[HtmlElement]) -> None:
        each = list(map(features, elements))
        self._shared = frozenset.intersection(*each)
        self._seen = frozenset.union(*each)

    def likeness(self, found: frozenset[str]) -> float:
        """Return 1 for an element with these features that is built like them, down to 0."""
        has = (len(found & self._shared) + 0.5) / (len(self._shared) + 0.5)
        known = (len(found & self._seen) + 1) / (len(found) + 1)
        return has * float(known**0.4)

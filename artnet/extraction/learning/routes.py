"""Ways to a value on a page from named elements around it, and by the words that it comes with."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import islice

from artnet.extraction.learning.labels import Route
from artnet.extraction.learning.paths import (
    Step,
    anywhere,
    descents,
    names,
    quoted,
    tag_of,
)
from artnet.extraction.learning.places import Place, endings


def named(place: Place, field: str) -> Iterator[Route]:
    """Yield routes from the element itself, and from each named one around it."""
    lineage = (place.element, *place.element.iterancestors())
    outers = ((outer, names(outer, field)) for outer in lineage)
    starts = [
        (outer, name) for outer, ways in islice((n for n in outers if n[1]), 6) for name in ways
    ]
    starts += [(outer, Step("body", "body", 4.0)) for outer in lineage if outer.tag == "body"]
    starts += [(o, Step(tag_of(o), tag_of(o), 3.4)) for o in lineage[:2] if o.tag != "body"]
    for outer, name in starts:
        for way in descents(outer, place.element, field):
            for end in endings(place):
                yield anywhere(name), way + end


def worded(place: Place, field: str, constants: Collection[str]) -> Iterator[Route]:
    """Yield routes to the text that has a word or sign which every example's value has."""
    for word in [word for word in constants if word in place.text][:3]:
        test = f"[contains(., {quoted(word)})]"
        for outer in islice((place.element, *place.element.iterancestors()), 5):
            for name in names(outer, field)[:1]:
                way = "" if outer is place.element else f"//{tag_of(place.element)}"
                way += "/text()" if place.node else ""
                yield anywhere(name), Step(way + test, None, 1.8)


def constant_words(wanted: Sequence[Sequence[str]]) -> list[str]:
    """Return the units and signs, such as "mpg" or "$", that all of several numbers come with."""
    values = list(dict.fromkeys(value for values in wanted for value in values))
    if not values or not all(re.search(r"\d", value) for value in values):
        return []
    word = r"[^\W\d]{2,}" if len(values) > 1 else r"\b[a-z]{2,4}\b"
    tokens = dict.fromkeys(re.findall(f"{word}|[$€£¥%]", values[0]))
    # A capitalised word is a month or a model, which a few examples share only by chance.
    units = (token for token in tokens if not token.istitle())
    return [token for token in units if all(token in value for value in values)]

"""Rules learnt from a listing and a few of its records."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from artnet.errors import InputError
from artnet.extraction.learning.entries import entries
from artnet.extraction.learning.listings.elements import Listing, learn_listing
from artnet.extraction.learning.listings.locating import ExampleRecord
from artnet.extraction.learning.paths import readable
from artnet.extraction.learning.places import Sample, key
from artnet.extraction.learning.template import Miss, Values, as_page, cleaned
from artnet.extraction.learning.writing import Entry, as_rules
from artnet.extraction.selecting import elements, texts
from artnet.network.rules import Rule
from artnet.web.page import Page


@dataclass(frozen=True)
class RecordTemplate:
    """Rules for the records of a listing. Make one with :func:`learn_records`."""

    each: Sequence[Entry]
    """The rule that selects the records, as a network file spells it; empty if none was found."""
    rules: Mapping[str, Sequence[Entry]]
    """For each field, the rules to try in order inside a record."""
    lists: frozenset[str] = frozenset()
    """The fields whose examples were lists."""
    misses: tuple[Miss, ...] = ()

    def apply(self, html: str | bytes | Page) -> list[dict[str, Any]]:
        """Return a page's records, each a dict of texts by field, without the fields it lacks.

        A field that was given as a list gives a list.
        """
        return [
            {
                field: found if field in self.lists else found[0]
                for field, found in record.items()
                if found
            }
            for record in self.texts(as_page(html))
        ]

    def texts(self, page: Page) -> list[dict[str, list[str]]]:
        """Return a page's records, each with all its fields' texts."""
        each, fields = self._loaded
        records = (
            {field: texts(context, rules) for field, rules in fields.items()}
            for context in elements(page, each)
        )
        return [record for record in records if any(record.values())]

    @cached_property
    def _loaded(self) -> tuple[list[Rule], dict[str, list[Rule]]]:
        return as_rules(self.each), {field: as_rules(each) for field, each in self.rules.items()}


def learn_records(html: str | bytes | Page, examples: Iterable[Values]) -> RecordTemplate:
    """Learn rules for the records of a listing, from the page and two or more of its records.

    Each example is a dict of texts by field. The page may be HTML or JSON.
    """
    if isinstance(examples, Mapping):
        raise InputError("the examples are a list of records, each a dict of texts by field.")
    sample = Sample(as_page(html))
    return learn_records_from([(sample, values) for values in examples])


def learn_records_from(examples: Sequence[tuple[Sample, Values]]) -> RecordTemplate:
    """Like :func:`learn_records`, for records that may be clicked ones, or on several pages."""
    given = [(sample, cleaned(values)) for sample, values in examples]
    if not any(any(values.values()) for _, values in given):
        raise InputError("there is nothing to learn from. Give two of the page's records.")
    lists = frozenset(
        field
        for _, values in examples
        for field, value in values.items()
        if isinstance(value, Iterable) and not isinstance(value, str) and value
    )
    fields = list(dict.fromkeys(field for _, values in given for field in values))
    located = [e for sample, values in given if (e := ExampleRecord(sample, values)).places]
    listing = learn_listing(located, lists) if located else None
    template = _of_listing(listing, fields, lists)
    return replace(template, misses=tuple(_misses(template, given)))


def _of_listing(
    listing: Listing | None, fields: Sequence[str], lists: frozenset[str]
) -> RecordTemplate:
    rules: dict[str, list[Entry]] = {field: [] for field in fields}
    if listing is None:
        return RecordTemplate((), rules, lists)
    for field, (plan, search) in listing.plans.items():
        rules[field] = entries(plan, search)
        for entry in rules[field] if field not in lists else ():
            if "all" not in entry:
                entry["first"] = True
    selector = listing.each.selector
    each: Entry = {"css": selector.css} if selector.css else {"xpath": readable(selector.xpath)}
    return RecordTemplate([each], rules, lists)


def _misses(
    template: RecordTemplate, given: Sequence[tuple[Sample, dict[str, list[str]]]]
) -> Iterator[Miss]:
    """Yield the values that the record most like each example does not have."""
    records = {page: template.texts(page) for page in {sample.page for sample, _ in given}}
    for number, (sample, values) in enumerate(given):
        wanted = [(f, v, key(sample.as_written(v))) for f, each in values.items() for v in each]
        lacks = (
            [
                (field, value)
                for field, value, k in wanted
                if k not in map(key, record.get(field, ()))
            ]
            for record in (*records[sample.page], {})
        )
        for field, value in min(lacks, key=len):
            yield Miss(number, field, value, sample.nearest(value))

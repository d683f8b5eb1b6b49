"""Mending the selector of a listing's records, or of a field's nested nodes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

from artnet.errors import RefusedError
from artnet.extraction.learning.listings.template import learn_records_from
from artnet.extraction.learning.places import Sample
from artnet.extraction.selecting import Context, elements
from artnet.network.rules import Field, Rule
from artnet.rdf.terms import Iri
from artnet.repairing.cases import Slot, Visit
from artnet.repairing.fields import Draft, Verdict, as_items
from artnet.repairing.history import Thing
from artnet.repairing.outcomes import Outcome
from artnet.repairing.pairing import MOST_RECORDS, Pair, pair
from artnet.repairing.renaming import possible_renames, renamed_rules, renamed_value
from artnet.web.page import Page

_SELECTING = ("css", "xpath", "json", "attr", "regex", "rewrite")


class OldList(NamedTuple):
    """The records or nested nodes that a page, or a record on it, used to have."""

    visit: Visit
    context: Context
    things: Sequence[Thing]

    def select(self, rules: Sequence[Rule]) -> list[Any]:
        try:
            return elements(self.context, [replace(rule, fields=()) for rule in rules])
        except RefusedError:
            return []

    def pairs(self, rules: Sequence[Rule], fields: Sequence[Field]) -> list[Pair]:
        return pair(self.visit, self.select(rules), self.things, fields)


def mend_list(
    draft: Draft, slot: Slot, fields: Sequence[Field], lists: Sequence[OldList]
) -> Verdict | None:
    """Return the file with a new selector for the things. Return None if the old one finds them."""
    rules, lists = slot.rules(draft.network), [each for each in lists if each.things]
    broken = [each for each in lists if not each.select(rules)]
    if not broken:
        return None

    def rank(candidate: Sequence[Rule], among: Sequence[OldList] = lists) -> tuple[int, int]:
        """The more old values its matches hold, and the fewer matches it needs, the better."""
        shared = sum(p.shared for each in among for p in each.pairs(candidate, fields))
        return shared, -sum(abs(len(each.select(candidate)) - len(each.things)) for each in among)

    value, first = draft.yaml.value(slot.path), broken[0]
    renames = [
        each
        for each in possible_renames(rules, first.visit.page)
        if len(first.things)
        <= 2 * len(first.select(renamed_rules(rules, each)))
        <= 4 * len(first.things)
    ]
    renames = sorted(
        renames[:40], key=lambda r: rank(renamed_rules(rules, r), [first]), reverse=True
    )
    proposals = [
        *(renamed_value(value, each) for each in renames[:2]),
        *_learnt(value, fields, broken),
    ]
    is_partial = len(broken) < len(lists)
    drafts = [draft, *filter(None, (_placed(draft, slot, new, is_partial) for new in proposals))]
    best = max(drafts, key=lambda each: rank(slot.rules(each.network)))
    new = slot.rules(best.network)
    right = sum(len(each.pairs(new, fields)) for each in lists)
    total = sum(min(len(each.things), MOST_RECORDS) for each in lists)
    if best is draft or 3 * right < total:
        old = sum(len(each.pairs(rules, fields)) for each in lists)
        outcome = Outcome.GONE if is_partial else Outcome.FAILED
        return Verdict(draft, outcome, old, total, f"No selector finds them on {first.visit.url}.")
    more = sum(min(len(each.select(new)), MOST_RECORDS) for each in lists) - right
    is_sure = right >= max(0.7 * total, 3) and more <= 1.2 * (total - right) + 0.15 * total
    note = f"It also finds {more} that the store does not have." if more else ""
    return Verdict(best, Outcome.MENDED if is_sure else Outcome.DOUBTFUL, right, total, note)


def _placed(draft: Draft, slot: Slot, new: Any, keep_old: bool) -> Draft | None:
    is_own_key = isinstance(slot.path[-1], str)
    keep_old = keep_old or draft.yaml.is_shared(slot.path)
    if not (keep_old and is_own_key) and (
        replaced := draft.edited(draft.yaml.update(slot.path, new))
    ):
        return replaced
    return draft.edited(draft.yaml.insert(slot.path, as_items(new))) if is_own_key else None


def _learnt(old: Any, fields: Sequence[Field], lists: Sequence[OldList]) -> Iterator[object]:
    """Yield a selector that is learnt from two old records, with the old rule's other keys."""
    examples = (
        (each.visit.sample, values)
        for each in sorted(lists, key=lambda each: len(each.things) < 2)
        if isinstance(each.context, Page)
        for thing in each.things[:20]
        if (values := _on_page(each.visit, thing, fields))
    )
    found = list(islice(examples, 12))
    most = sorted(map(len, (values for _, values in found)))[-2:][:1]
    chosen = [each for each in found if len(each[1]) >= most[0]][:2]
    if chosen and (template := learn_records_from(chosen)).each:
        others = (
            {k: v for k, v in old.items() if k not in _SELECTING} if isinstance(old, dict) else {}
        )
        yield template.each[0] | others


def _on_page(visit: Visit, thing: Thing, fields: Sequence[Field]) -> dict[str, str]:
    """Return those of an old record's values that today's page spells as the store does."""
    sample: Sample = visit.sample
    found = {}
    for field in fields:
        terms = thing.values(field.predicate)
        for text in visit.plain(terms[:1], thing.said):
            written = sample.as_written(text) if isinstance(terms[0], Iri) else text
            if sample.whole(written) or sample.within(written) or written in visit.page.html:
                found[field.name] = text
    return found

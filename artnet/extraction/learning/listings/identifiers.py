"""The ``id`` rule for records that are elements: the link to each one's own page, or its key."""

import re
from collections.abc import Iterator

from lxml.html import HtmlElement

from artnet.extraction.learning.listings.elements import Listing
from artnet.extraction.learning.paths import readable
from artnet.extraction.learning.predicates import is_name, names_a_thing
from artnet.extraction.learning.writing import Entry, as_rules
from artnet.extraction.selecting import texts
from artnet.network.rules import IDENTIFIER

_KEY = re.compile(r"data-([a-z]+[-_]?)?(id|sku|key|isbn|asin|code|slug)")
_NO_PAGE = ("#", "javascript:", "mailto:", "tel:")
_MOST_RECORDS = 500


def id_entries(listing: Listing) -> list[Entry]:
    """Return a rule that gives nearly every record an id of its own, if there is one."""
    records = listing.each.records[:_MOST_RECORDS]
    for entry, expected in _drafts(listing):
        rules = as_rules([entry], IDENTIFIER)
        ids = [found[0] for record in records if (found := texts(record, rules))]
        is_right = texts(listing.heads[0], rules)[:1] == [expected.strip()]
        is_right = is_right and not any(each.startswith(_NO_PAGE) for each in ids)
        if is_right and len(set(ids)) == len(ids) >= 0.7 * len(records):
            return [entry]
    return []


def _drafts(listing: Listing) -> Iterator[tuple[Entry, str]]:
    """Yield rules, each with the id that it should give the first example."""
    head = listing.heads[0]
    # The link on a record's name leads to its page. The link on its author does not.
    fields = [f for f, (plan, _) in listing.plans.items() if plan and not names_a_thing(f)]
    for field in sorted(fields, key=lambda field: not is_name(field))[:1]:
        plan, search = listing.plans[field]
        candidate = plan[0][0]
        element = search.source(candidate, head)
        if element is not None and (link := _link_of(element, head)) is not None:
            href, path = link.get("href", ""), readable(candidate.xpath)
            if link is head:
                yield {"attr": "href"}, href
            if candidate.css and (link is element or element in link.iterancestors()):
                yield (
                    {"css": candidate.css + ("" if link is element else " a"), "attr": "href"},
                    href,
                )
            yield {"xpath": f"{path}/ancestor-or-self::a/@href"}, href
            yield {"xpath": f"{path}//a/@href"}, href
    for element in (head, *head.xpath("*[position() < 3]")):
        for name, value in element.items():
            if _KEY.fullmatch(name):
                yield ({} if element is head else {"css": f"[{name}]"}) | {"attr": name}, value


def _link_of(element: HtmlElement, head: HtmlElement) -> HtmlElement | None:
    around = element.xpath("ancestor-or-self::a[@href]")
    inside = element.xpath(".//a[@href]") if element is not head or len(element) < 3 else []
    return next(iter(around or inside), None)

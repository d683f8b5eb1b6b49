"""A listing as a list of entities, each with what its entry shows."""

from contextlib import suppress

from artnet.errors import RefusedError
from artnet.extraction.auto.context import Context
from artnet.extraction.auto.dialect.literals import to_date
from artnet.extraction.auto.evidence import hints as h
from artnet.extraction.auto.evidence.layout import Box
from artnet.extraction.auto.evidence.prices import prices_in
from artnet.extraction.auto.evidence.records import Record
from artnet.extraction.auto.methods import Method
from artnet.rdf.terms import Blank, Iri, Literal
from artnet.rdf.vocabulary import SCHEMA, XSD
from artnet.web.images import image_address


def has_stated_list(context: Context) -> bool:
    """Return whether the markup's main item is a list of things, and not a breadcrumb trail."""
    is_trail = "BreadcrumbList" in context.draft.classes(context.subject)
    return bool(context.own(SCHEMA.itemListElement)) and not is_trail


def _stated_records(context: Context) -> list[Iri]:
    """Name each member of the markup's list by its page, and return those names."""
    draft, names = context.draft, {}
    for entry, method in context.own(SCHEMA.itemListElement).items():
        item = next(iter(draft.linked(entry, SCHEMA.item)), entry)
        urls = (*draft.linked(item, SCHEMA.url), *draft.linked(entry, SCHEMA.url), item)
        url = next((each for each in urls if isinstance(each, Iri)), None)
        if url is None or url.partition("#")[0] == context.subject or isinstance(entry, Literal):
            continue
        if item != entry:
            names[item] = url
            continue
        names[url] = url
        draft.add(entry, SCHEMA.item, url, method)
        for predicate, values in draft.properties(entry).items():
            is_entrys = predicate in (SCHEMA.position, SCHEMA.item, SCHEMA.url)
            if not is_entrys and SCHEMA.ListItem not in values:
                draft.put(url, predicate, dict(values))
    draft.rename({old: new for old, new in names.items() if not isinstance(old, Literal)})
    return list(dict.fromkeys(names.values()))


def read_listing(context: Context, records: list[Record]) -> list[Iri]:
    """Make the subject a list of the records, and return their IRIs."""
    if has_stated_list(context):
        return _stated_records(context)
    draft, method = context.draft, Method.LISTING
    draft.take(context.subject, SCHEMA.itemListElement)
    found: dict[Iri, Record] = {}
    for record in records:
        if url := context.target(record.link):
            found.setdefault(url, record)
    # What the markup says of an entry belongs to the same entity.
    marked = ((node, url) for node in draft.nodes for url in draft.linked(node, SCHEMA.url))
    draft.rename({node: url for node, url in marked if url in found and isinstance(node, Blank)})
    for position, (url, record) in enumerate(found.items(), 1):
        entry = draft.new_node("ListItem", method)
        draft.add(context.subject, SCHEMA.itemListElement, entry, method)
        draft.add(entry, SCHEMA.position, Literal(str(position), XSD.integer), method)
        draft.add(entry, SCHEMA.item, url, method)
        draft.add(entry, SCHEMA.name, context.dialect.text(record.name), method)
        if not draft.values(url, SCHEMA.name):
            draft.add(url, SCHEMA.name, context.dialect.text(record.name), method)
            _describe(context, url, record.box)
    return list(found)


def _describe(context: Context, url: Iri, box: Box) -> None:
    draft, layout, method = context.draft, context.layout, Method.LISTING
    lines = layout.lines[box.first : box.last]
    image = next(filter(None, map(image_address, box.element.iter("img"))), "")
    if image and (address := layout.page.resolve(image)):
        draft.add(url, SCHEMA.image, Iri(address), method)
    prices = [
        price for price in prices_in(layout, lines, context.language) if not price.is_doubtful
    ]
    if len({price.amount for price in prices}) == 1 and (
        prices[0].zone & h.PRICE or prices[0].line.size < 25
    ):
        offer = draft.new_node("Offer", method)
        draft.add(url, SCHEMA.offers, offer, method)
        draft.add(offer, SCHEMA.price, Literal(prices[0].amount, XSD.decimal), method)
        if prices[0].currency:
            draft.add(offer, SCHEMA.priceCurrency, Literal(prices[0].currency), method)
    for time in list(box.element.iter("time"))[:1]:
        with suppress(RefusedError):
            # In a list of events it is the start, so only a time that is named so counts.
            if (
                h.hints_in(f"{time.get('class', '')} {time.get('itemprop', '')}") & h.PUBLISHED
                or box.tag == "article"
            ):
                draft.add(
                    url, SCHEMA.datePublished, to_date(time.get("datetime", ""), None), method
                )
    for line in [x for x in lines if x.size > 80 and x.block.tag == "p" and x.linked < 0.5][:1]:
        draft.add(url, SCHEMA.description, context.dialect.text(line.text), method)

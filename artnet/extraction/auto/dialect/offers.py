"""Each price directly on an offer of its product, wherever the markup has put it."""

from artnet.extraction.auto.draft import Draft
from artnet.rdf.terms import Node
from artnet.rdf.vocabulary import SCHEMA


def lift_prices(draft: Draft) -> None:
    """Make ``schema:offers/schema:price`` reach every price."""
    for node in list(draft.nodes):
        prices = draft.values(node, SCHEMA.price)
        if prices and "Product" in draft.classes(node) and not draft.values(node, SCHEMA.offers):
            method = next(iter(prices.values()))
            offer = draft.new_node("Offer", method)
            draft.add(node, SCHEMA.offers, offer, method)
            for predicate in (SCHEMA.price, SCHEMA.priceCurrency, SCHEMA.availability):
                draft.put(offer, predicate, draft.take(node, predicate))
        for each in draft.linked(node, SCHEMA.offers):
            _lift_specification(draft, each)
    subject = draft.subject
    # An aggregate offer holds the single ones, and a group of products leaves them to its variants.
    for part in draft.linked(subject, SCHEMA.offers) or draft.linked(subject, SCHEMA.hasVariant):
        for inner, method in list(draft.values(part, SCHEMA.offers).items()):
            draft.add(subject, SCHEMA.offers, inner, method)


def _lift_specification(draft: Draft, offer: Node) -> None:
    details = draft.linked(offer, SCHEMA.priceSpecification)
    # One with a type is a list price or the like.
    plain = next((each for each in details if not draft.values(each, SCHEMA.priceType)), None)
    for predicate in (SCHEMA.price, SCHEMA.priceCurrency):
        if plain and not draft.values(offer, predicate):
            draft.put(offer, predicate, dict(draft.values(plain, predicate)))

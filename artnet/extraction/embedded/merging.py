"""A page's main item merged into the page's entity."""

from collections.abc import Sequence

from artnet.extraction.embedded.main_item import NAMES, PAGE, POINTS_AT_PAGE, Chooser, Item
from artnet.extraction.embedded.schemaorg import NAMESPACE
from artnet.rdf.terms import Blank, Fact, Iri, Node, Term, blank
from artnet.rdf.vocabulary import RDF, SCHEMA
from artnet.web.page import Page

_DEEPEST_PART = 4
_ADDS_UP = (RDF.type, SCHEMA.sameAs, SCHEMA.review, SCHEMA.offers)


def merge_main_item(facts: Sequence[Fact], page: Page, subject: Iri) -> list[Fact]:
    """Return the facts with the page's main item, if it has one, renamed to ``subject``."""
    if all(fact.subject == subject and fact.predicate != RDF.type for fact in facts):
        return list(facts)
    chooser = Chooser(facts, page, subject)
    main = chooser.main_items()
    renamed: dict[Term, Node] = {item.node: subject for item in main or chooser.pages}
    renamed |= {node: subject for node in chooser.items if chooser.is_page_address(node)}
    # A film is no WebPage: where the page describes both, the page's own node steps aside.
    aside = {item.node for item in chooser.pages if main and chooser.is_page_address(item.node)}
    web_page = blank(subject, "web page")

    merged = []
    for node, predicate, value, _ in _without_repeats(facts, main):
        is_page_type = predicate == RDF.type and PAGE.fullmatch(str(value).removeprefix(NAMESPACE))
        if (node in aside and predicate.startswith(NAMESPACE)) or (
            main and is_page_type and renamed.get(node) == subject
        ):
            node = web_page
        if value in aside and predicate in POINTS_AT_PAGE:
            value = web_page
        merged.append(Fact(renamed.get(node, node), predicate, renamed.get(value, value)))
    # Other pages may know the item by the identifier that it had.
    known_as = [i.node for i in main if isinstance(i.node, Iri)]
    merged += [Fact(subject, SCHEMA.sameAs, n) for n in known_as if not chooser.is_page_address(n)]
    return merged


def _without_repeats(facts: Sequence[Fact], twins: list[Item]) -> Sequence[Fact]:
    """Let each twin add only what the earlier ones lack, so that a recipe has its steps once."""
    if len(twins) < 2:
        return facts
    givers: dict[str, Node] = {}
    for twin in twins:
        for predicate in twin.values:
            givers.setdefault(SCHEMA.name if predicate in NAMES else predicate, twin.node)
    nodes = {twin.node for twin in twins}
    kept = [
        fact
        for fact in facts
        if fact.subject not in nodes
        or fact.predicate in _ADDS_UP
        or givers[SCHEMA.name if fact.predicate in NAMES else fact.predicate] == fact.subject
    ]
    parts = {fact.value for fact in facts if isinstance(fact.value, Blank)} - nodes
    for _ in range(_DEEPEST_PART):
        orphans = parts - {fact.value for fact in kept}
        kept = [fact for fact in kept if fact.subject not in orphans]
    return kept

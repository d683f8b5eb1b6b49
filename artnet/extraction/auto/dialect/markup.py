"""A page's embedded data as a draft, with the item that the page is about as its subject."""

from collections.abc import Collection

from artnet.drops import Drop
from artnet.extraction.auto.dialect.schema import local, present_term
from artnet.extraction.auto.dialect.sequences import append
from artnet.extraction.auto.draft import Draft
from artnet.extraction.auto.methods import Method
from artnet.extraction.auto.wording import key, likeness, plain_text
from artnet.extraction.embedded import read_citations, read_syntaxes
from artnet.extraction.embedded.merging import merge_main_item
from artnet.extraction.embedded.summary import summarise
from artnet.rdf.terms import Iri, Literal, Node, Term
from artnet.rdf.vocabulary import RDF, SCHEMA
from artnet.web.page import Page

ARTICLES = frozenset({"Article", "Review"})
_ITEMS = ("Recipe", "Product", "JobPosting", "Event", "Movie", "Book", "Article")
_LISTED = (SCHEMA.itemListElement, SCHEMA.item, SCHEMA.isRelatedTo, SCHEMA.isSimilarTo)
_OF_THE_PAGE = (SCHEMA.datePublished, SCHEMA.dateModified, SCHEMA.author)


def read_markup(page: Page, subject: Iri, syntaxes: Collection[str], drops: list[Drop]) -> Draft:
    """Return all that the page embeds, in schema.org's present terms."""
    by_syntax = read_syntaxes(page, subject, syntaxes, drops)
    # Merging renames nodes, so a fact's syntax is found again by what stays of it.
    methods: dict[object, Method] = {}
    for name, found in by_syntax.items():
        method = Method(name)
        for fact in found:
            for sign in (fact[:3], fact[1:3], fact.predicate):
                methods.setdefault(sign, method)
    facts = merge_main_item([fact for each in by_syntax.values() for fact in each], page, subject)
    draft, usual = Draft(subject), Method(next(iter(by_syntax), Method.META))
    for fact in facts:
        node, predicate, value, _ = fact
        origin = methods.get(fact[:3]) or methods.get(fact[1:3]) or methods.get(predicate, usual)
        term = present_term(value) if isinstance(value, Iri) else value
        if predicate == RDF.type and isinstance(term, Iri) and local(term).islower():
            term = SCHEMA[local(term).capitalize()]  # Both "recipe" and "Recipe" are terms.
        if term != RDF.nil or predicate == RDF.rest:  # An empty list says nothing.
            append(draft, node, present_term(predicate), term, origin)
    if "citations" in syntaxes:
        for node, predicate, value, _ in read_citations(page, subject, facts, drops):
            draft.add(node, predicate, value, Method.CITATIONS)
    return draft


def adopt_main_item(draft: Draft, titles: list[str]) -> None:
    """Make the subject of an item that bears the page's title but names another address.

    Sites misstate their own URLs, or wrap a recipe in an article, and then no item was chosen.
    """
    subject, classes = draft.subject, draft.classes(draft.subject)
    listed = {v for node in draft.nodes for each in _LISTED for v in draft.values(node, each)}
    for kind in _ITEMS:
        if kind in classes:
            break
        if classes & ARTICLES and kind != "Recipe":
            continue
        items = [node for node in draft.nodes if kind in draft.classes(node) and node not in listed]
        scores = {node: _likeness(draft, node, titles) for node in items}
        best = max(items, key=lambda n: (scores[n], len(draft.nodes[n])), default=None)
        if best is None:
            continue
        names = {key(draft.text(node, SCHEMA.name, SCHEMA.headline)) for node in items} - {""}
        is_whole = any(draft.values(best, p) for p in (SCHEMA.recipeIngredient, SCHEMA.offers))
        is_only = len(names) <= 1 and is_whole and kind in ("Recipe", "Product")
        if scores[best] >= 0.6 or is_only:
            _merge(draft, best)
            break
    for node in list(draft.nodes):
        is_page = "WebPage" in draft.classes(node) and node != subject
        if is_page and draft.classes(subject) & ARTICLES and _likeness(draft, node, titles) > 0.5:
            for predicate in _OF_THE_PAGE:
                if not draft.values(subject, predicate):
                    draft.put(subject, predicate, dict(draft.values(node, predicate)))


def add_summary(draft: Draft) -> None:
    """Add what the subject lacks in schema.org's terms and has in OpenGraph or Dublin Core."""
    own = dict(draft.facts([draft.subject]))
    origins: dict[Term, Method] = {fact.value: method for fact, method in own.items()}
    for node, predicate, value, _ in summarise(list(own), draft.subject):
        # Sites call listings articles too, and the name and date have readers of their own.
        if predicate not in (SCHEMA.name, SCHEMA.datePublished) and value != SCHEMA.Article:
            draft.add(node, predicate, value, origins.get(value, Method.OPENGRAPH))


def set_aside(draft: Draft, link: Iri) -> None:
    """Move what the markup says to a node of its own, where it took another thing for the main."""
    own = draft.nodes[draft.subject]
    method = next(iter(own[RDF.type].values()))
    kept = (SCHEMA.image, SCHEMA.sameAs, SCHEMA.url) if link == SCHEMA.subjectOf else ()
    article = draft.new_node(None, method)
    for predicate in [p for p in own if p == RDF.type or local(p)]:
        if predicate not in kept:
            draft.put(article, predicate, own.pop(predicate))
    draft.add(draft.subject, link, article, method)


def _likeness(draft: Draft, node: Node, titles: list[str]) -> float:
    values = (*draft.values(node, SCHEMA.name), *draft.values(node, SCHEMA.headline))
    names = [plain_text(value.text[:500]) for value in values if isinstance(value, Literal)]
    return max((likeness(name, title) for name in names for title in titles), default=0)


def _merge(draft: Draft, item: Node) -> None:
    subject = draft.subject
    kept = {
        kind: method
        for kind, method in draft.take(subject, RDF.type).items()
        if isinstance(kind, Iri) and not local(kind).endswith("Page")
    }
    for predicate, values in draft.nodes[item].items():
        draft.put(subject, predicate, values | kept if predicate == RDF.type else values)
    draft.rename({item: subject})

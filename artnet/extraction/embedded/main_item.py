"""Which of a page's items the page is about."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from artnet.errors import RefusedError
from artnet.extraction.embedded.metas import OG
from artnet.extraction.embedded.schemaorg import NAMESPACE
from artnet.rdf.terms import Blank, Fact, Iri, Literal, Node, Term
from artnet.rdf.vocabulary import DCTERMS, FOAF, RDF, SCHEMA
from artnet.text import fold
from artnet.web.page import Page
from artnet.web.urls import normalise
from artnet.web.visibility import visible_text

_FURNITURE = re.compile(
    r"Breadcrumb|SiteNavigationElement|WP[A-Z]\w+|WebPageElement|ListItem|\w*Action"
    r"|EntryPoint|PostalAddress|ContactPoint|GeoCoordinates|(Aggregate)?(Rating|Offer)|Comment"
    r"|UserComments|InteractionCounter|PropertyValue\w*|\w+Specification|Table"
)
PAGE = re.compile(r"\w*Page|Webpage|(Image|Media|Video)Gallery|Document|URL|BreadcrumbList")
# These stand on every page of a site, so they are the main item only if they bear its title.
_SITE_WIDE = re.compile(
    r"WebSite|Blog|\w*Organization|\w*Business|Corporation|\w*Store|Person|Brand|Place|NGO"
    r"|ImageObject|VideoObject|ItemList|(Web|Mobile)Application|Periodical|Newspaper"
)
_ARTICLE = re.compile(r"\w*Article|\w*Posting|CreativeWork|Thing")
NAMES = (SCHEMA.name, SCHEMA.headline, DCTERMS.title, FOAF.name)
_POINTS_AT_MAIN = (SCHEMA.mainEntity, FOAF.primaryTopic)
POINTS_AT_PAGE = (SCHEMA.mainEntityOfPage, SCHEMA.isPartOf, FOAF.isPrimaryTopicOf)


@dataclass(eq=False)
class Item:
    """A node, what is said of it, and the statements that point at it."""

    node: Node
    values: dict[str, list[Term]] = field(default_factory=lambda: defaultdict(list))
    referrers: list[Fact] = field(default_factory=list)

    def all(self, *predicates: str) -> list[Term]:
        return [value for predicate in predicates for value in self.values.get(predicate, ())]

    @cached_property
    def types(self) -> set[str]:
        return {re.split("[/#]", t)[-1] for t in self.all(RDF.type) if isinstance(t, Iri)}

    @cached_property
    def names(self) -> set[str]:
        return {_words(name.text) for name in self.all(*NAMES) if isinstance(name, Literal)} - {""}

    @cached_property
    def hosts(self) -> set[str]:
        urls = (url for url in (self.node, *self.all(SCHEMA.url)) if isinstance(url, Iri))
        return {_address(url).partition("/")[0] for url in urls if url.startswith("http")}

    @cached_property
    def main_entities(self) -> set[Term]:
        return set(self.all(*_POINTS_AT_MAIN))

    @cached_property
    def referring_nodes(self) -> set[Node]:
        return {fact.subject for fact in self.referrers}

    def is_only(self, kind: re.Pattern[str]) -> bool:
        return kind in self._kinds

    @cached_property
    def _kinds(self) -> list[re.Pattern[str]]:
        kinds = (PAGE, _FURNITURE, _SITE_WIDE, _ARTICLE) if self.types else ()
        return [kind for kind in kinds if all(map(kind.fullmatch, self.types))]


class Chooser:
    """Weighs a page's items against its address, its title and one another."""

    def __init__(self, facts: Sequence[Fact], page: Page, subject: Iri) -> None:
        self.items: dict[Node, Item] = {}
        for fact in facts:
            if fact.subject not in self.items:
                self.items[fact.subject] = Item(fact.subject)
            self.items[fact.subject].values[fact.predicate].append(fact.value)
        for fact in facts:
            if not isinstance(fact.value, Literal) and fact.value in self.items:
                self.items[fact.value].referrers.append(fact)
        own = self.items.get(subject) or Item(subject)
        self._addresses = {_address(url) for url in (subject, page.url)}
        self._declared = {_address(url) for url in own.all(f"{OG}url") if isinstance(url, Iri)}
        self._hosts = {address.partition("/")[0] for address in self._addresses | self._declared}
        self._is_home = any("/" not in address for address in self._addresses)
        titles = [page.title, *(t.text for t in own.all(f"{OG}title") if isinstance(t, Literal))]
        self._titles = [_words(title) for title in titles]
        self._headings = {_words(visible_text(h1)) for h1 in page.landmarks["h1"][:20]}
        self._sites = {_words(t.text) for t in own.all(f"{OG}site_name") if isinstance(t, Literal)}
        for item in self.items.values():
            if "WebSite" in item.types:
                self._sites |= item.names
        self.pages = [
            item
            for item in self.items.values()
            if item.is_only(PAGE)
            and ("BreadcrumbList" not in item.types or self.is_page_address(item.node))
            and not self._is_elsewhere(item)
            and all(fact.predicate in POINTS_AT_PAGE for fact in item.referrers if _is_blank(item))
        ]

    def is_page_address(self, node: Term) -> bool:
        return isinstance(node, Iri) and "#" not in node and _address(node) in self._addresses

    def main_items(self) -> list[Item]:
        """Return the main item, and its twins in other blocks or syntaxes."""
        candidates = [item for item in self.items.values() if self._may_be_main(item)]
        kinds = Counter((frozenset(item.types), frozenset(item.names)) for item in candidates)
        rivals = Counter(types for types, names in kinds if names)
        scores = {i: self._score(i, rivals[frozenset(i.types)] > 1) for i in candidates}
        best = max(scores, key=lambda item: (scores[item], len(item.values)), default=None)
        if best is None or scores[best] <= 0:
            return []
        return [item for item in candidates if item is best or self._are_twins(item, best, rivals)]

    def _may_be_main(self, item: Item) -> bool:
        if not item.types or item.is_only(PAGE) or item.is_only(_FURNITURE):
            return False
        # Outside schema.org, an author who gives a thing an IRI means it to keep that IRI.
        in_schema = any(str(name).startswith(NAMESPACE) for name in item.all(RDF.type))
        is_ours = _is_blank(item) or self.is_page_address(item.node)
        if not in_schema and not (is_ours and len(item.values) > 1):
            return False
        return (
            self._is_declared_main(item)
            or self.is_page_address(item.node)
            or (self._is_titled(item) and self._is_here(item))
            or all(fact.predicate == SCHEMA.about for fact in self._holders(item))
        )

    def _holders(self, item: Item) -> Iterator[Fact]:
        """Yield the statements that make the item a mere part of another."""
        for fact in item.referrers:
            holder = self.items[fact.subject]
            is_wrapper = holder.is_only(PAGE) or holder.types == {"Blog"} or not holder.types
            points_back = item.node in holder.referring_nodes
            if not (points_back or (is_wrapper and self._is_titled(item))):
                yield fact

    def _score(self, item: Item, is_one_of_many: bool) -> float:
        """Return 0 for an item that cannot be the main one, and more the more speaks for it."""
        declared, titled = self._is_declared_main(item), self._is_titled(item)
        here = self._is_here(item)
        is_unclaimed = not (declared or titled or here)
        if is_unclaimed and (
            is_one_of_many or self._has_own_page(item) or any(self._holders(item))
        ):
            return 0
        if item.is_only(_SITE_WIDE) and not declared:
            if not self._is_home and (item.names & self._sites or self._has_own_page(item)):
                return 0
            # Each page of a site may call its owner "#organization", so a fragment proves little.
            addresses = [item.node, *item.all(SCHEMA.url)]
            owns_page = any(map(self.is_page_address, addresses)) or (here and self._is_home)
            return 0.5 + titled + here if titled or owns_page or self._stands_out(item) else 0
        # A recipe or a product says more than the article that wraps it.
        is_specific = not item.is_only(_ARTICLE) and not item.is_only(_SITE_WIDE)
        is_headline = bool(item.names & {*self._headings, *self._titles})
        bonus = 3.5 if declared or is_headline else 1.5 * (titled or here)
        return 3 + 2 * declared + 2 * titled + here + bonus * is_specific

    def _stands_out(self, item: Item) -> bool:
        """Tell the person or firm that a page is about from the one whose site it is."""
        if SCHEMA.birthDate in item.values or not (self._titles[0] or self.pages):
            return True
        # A title ends in the site's name, so a name counts only before that.
        texts = [f" {title}" for title in self._titles] + [f" {h} " for h in self._headings]
        return any(f" {name} " in text for name in item.names for text in texts)

    def _are_twins(self, item: Item, best: Item, rivals: Counter[frozenset[str]]) -> bool:
        alike = item.types & best.types or (item.is_only(_ARTICLE) and best.is_only(_ARTICLE))
        if not alike or self._is_elsewhere(item):
            return False
        if item.names and best.names:
            return bool(item.names & best.names) or (
                self._is_titled(item) and self._is_titled(best)
            )
        return not item.referrers and rivals[frozenset(item.types)] <= 1

    def _is_declared_main(self, item: Item) -> bool:
        for fact in item.referrers:
            holder = self.items[fact.subject]
            is_page = holder.is_only(PAGE) or self.is_page_address(holder.node)
            # The questions of an FAQ are all its main entity, and so none is.
            if fact.predicate in _POINTS_AT_MAIN and is_page and "FAQPage" not in holder.types:
                return len(holder.main_entities) == 1
        return any(map(self._is_local, item.all(SCHEMA.mainEntityOfPage, FOAF.isPrimaryTopicOf)))

    def _is_titled(self, item: Item) -> bool:
        return any(
            name in self._headings
            or any(f"{title} ".startswith(f"{name} ") for title in self._titles)
            for name in item.names
        )

    def _is_here(self, item: Item) -> bool:
        return any(map(self._is_local, [item.node, *item.all(SCHEMA.url)]))

    def _is_elsewhere(self, item: Item) -> bool:
        return bool(item.hosts) and not self._is_here(item)

    def _has_own_page(self, item: Item) -> bool:
        """On another site, such as a firm's own, an address does not speak against this page."""
        return not item.hosts.isdisjoint(self._hosts) and not self._is_here(item)

    def _is_local(self, term: Term) -> bool:
        if not isinstance(term, Iri):
            return False
        address = _address(term)
        return address in self._addresses or ("/" in address and address in self._declared)


def _is_blank(item: Item) -> bool:
    return isinstance(item.node, Blank)


def _words(text: str) -> str:
    return " ".join(re.findall(r"\w+", fold(text[:500])))


def _address(url: str) -> str:
    """Return a URL without what sites are careless about: scheme, www and a closing slash."""
    try:
        return normalise(url).partition("://")[2].removeprefix("www.").rstrip("/")
    except RefusedError:
        return url

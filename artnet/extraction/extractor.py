"""From a page to its triples, in the steps that a spider and the four pipelines take."""

from __future__ import annotations

import re
from functools import lru_cache
from hashlib import blake2b
from typing import TYPE_CHECKING, TypeVar
from weakref import WeakKeyDictionary

from artnet.drops import Drop
from artnet.errors import OutageError, RefusedError
from artnet.extraction.embedded import read_embedded
from artnet.extraction.embedded.pdf import is_pdf
from artnet.extraction.fields import followed, read_fields
from artnet.extraction.reading import Reading
from artnet.extraction.statements import to_statements
from artnet.extraction.tags import read_tags, tag_facts
from artnet.network.model import Host, Kind, Network
from artnet.network.router import Route, Router
from artnet.rdf.terms import Blank, Fact, Iri, Literal, Term
from artnet.rdf.vocabulary import ARTNET, RDF, XSD
from artnet.web.directives import Directives, read_directives
from artnet.web.links import Link, find_links
from artnet.web.page import Page
from artnet.web.urls import WEB_SCHEMES, split_origin
from artnet.web.walls import refuse_wall

if TYPE_CHECKING:
    from artnet.semantics.topic import Topic

EMPTY = "empty page"
_T = TypeVar("_T", bound=Term)
_HOME = re.compile(r"/(?:(?:index|default|home)(?:\.\w+)?/?)?(?:\?.*)?", re.IGNORECASE)


class MovedError(RefusedError):
    """The page does nothing but send its reader to the URL in ``detail``."""


class Extractor:
    """Reads pages by one network. ``topic`` stands in for the network's own."""

    def __init__(self, network: Network, topic: Topic | None = None) -> None:
        self.network = network
        self.router = Router(network)
        if topic is None and network.topic:
            from artnet.semantics.topic import load_topic

            topic = load_topic(network.topic)
        self.topic = topic
        rewrites = [
            (host.base_url, pattern.regex.pattern, pattern.rewrite)
            for host in network.hosts
            for kind in (*host.entities, *host.sources)
            for pattern in kind.patterns
            if pattern.rewrite
        ]
        self._shared = digest(network.topic, network.keep_text, rewrites)
        self._screened: WeakKeyDictionary[Page, Directives] = WeakKeyDictionary()

    def fingerprint(self, host: Host, kind: Kind) -> str:
        """Return what changes whenever a page of this kind has to be read again."""
        return f"{kind.fingerprint}.{self._shared}.{_digest_once(host.ignore_parameters)}"

    def read_whole(
        self, page: Page, host: Host, kind: Kind, address: str, about: str | None = None
    ) -> Reading:
        """Take every step, as a crawl does."""
        reading = self.read(page, host, kind, address, about)
        for step in (self.normalise, self.tag, self.score_relevance, self.to_triples):
            step(reading)
        return reading

    def screen(self, page: Page, host: Host, kind: Kind) -> None:
        """Raise RefusedError for a wall or an empty page, and MovedError for a meta refresh."""
        if page in self._screened or is_pdf(page):
            return
        refuse_wall(page)
        directives = read_directives(page)
        if directives.refresh:
            raise MovedError("meta refresh", directives.refresh)
        if not page.body or page.body.isspace():
            # The server's script has died, so keep what the page said before.
            raise OutageError(EMPTY)
        self._screened[page] = directives

    def read(
        self, page: Page, host: Host, kind: Kind, address: str, about: str | None = None
    ) -> Reading:
        """Find the facts and links of the page known by the normalised URL ``address``.

        Raise RefusedError past a limit. A page that has not been screened yet is screened first.
        """
        reading = Reading(about or address, page, host, kind, address)
        if is_pdf(page):
            reading.facts += read_embedded(page, Iri(reading.url), kind.embedded, reading.drops)
            return reading
        self.screen(page, host, kind)
        directives = self._screened.pop(page)
        if directives.canonical and kind.role == "entity":
            reading.url = self._canonical(directives.canonical, Route(address, host, kind))
        if directives.nofollow:
            reading.drops.append(Drop("links of a nofollow page"))
        else:
            reading.links = followed(reading, find_links(page, reading.drops))
        if directives.noindex:
            reading.indexed, reading.noindex = False, True
            reading.drops.append(Drop("facts of a noindex page"))
        else:
            self._describe(reading)
        return reading

    def normalise(self, reading: Reading) -> None:
        """Give each URL in the links and the facts its one spelling."""
        links: dict[str, Link] = {}
        for link in reading.links:
            try:
                url = self.router.locate(link.url).url
            except RefusedError as error:
                reading.drops.append(Drop(error.reason, error.detail))
                continue
            if url not in links:
                links[url] = link if url == link.url else Link(url, link.anchor, link.element)
        reading.links = list(links.values())
        reading.facts = [
            Fact(
                subject if subject == reading.url else self._normal(subject),
                predicate,
                value if predicate == RDF.type else self._normal(value),
                provisional,
            )
            for subject, predicate, value, provisional in reading.facts
        ]

    def tag(self, reading: Reading) -> None:
        """Find the page's tags."""
        if reading.indexed and not is_pdf(reading.page):
            read_tags(reading, self.network.stop_tags, lambda url: self.router.locate(url).url)

    def score_relevance(self, reading: Reading) -> None:
        """Score the page's relevance, if there is a topic."""
        if self.topic is not None:
            from artnet.semantics.relevance import judge

            if reading.kind.role != "part":
                judgement = judge(reading.page, reading.facts, Iri(reading.url), self.topic)
                reading.relevance = judgement.relevance
                reading.facts += judgement.facts

    def to_triples(self, reading: Reading) -> None:
        """Turn the facts, tags and relevance into triples, with the mapping applied."""
        if not reading.indexed:
            return
        subject = Iri(reading.url)
        facts = [*reading.facts, *tag_facts(subject, reading.tags)]
        if reading.relevance is not None:
            facts.append(relevance_fact(subject, reading.relevance))
        mapped = self.network.mapping.apply(facts)
        reading.statements = to_statements(mapped, reading.url, reading.drops)

    def _describe(self, reading: Reading) -> None:
        subject, kind = Iri(reading.url), reading.kind
        read_fields(reading)
        # What the network file finds wins over what the page embeds.
        taken = {fact.predicate for fact in reading.facts if fact.subject == subject} - {RDF.type}
        reading.facts[:0] = [Fact(subject, RDF.type, iri) for iri in kind.types]
        if kind.embedded and reading.indexed:
            embedded = read_embedded(reading.page, subject, kind.embedded, reading.drops)
            if taken:
                kept = [f for f in embedded if f.subject != subject or f.predicate not in taken]
                embedded = _without_orphans(kept, embedded)
            reading.facts += embedded

    def _canonical(self, url: str, own: Route) -> str:
        try:
            route = self.router.locate(url)
        except RefusedError:
            return own.url
        same = route.host == own.host and route.kind == own.kind
        return route.url if same and not leads_home(own.url, route.url) else own.url

    def _normal(self, term: _T) -> _T | Iri:
        if not isinstance(term, Iri) or not term[:8].lower().startswith(WEB_SCHEMES):
            return term
        # A link rule has dropped its fragment by now. Any other one names a thing of its own.
        address, mark, fragment = term.partition("#")
        try:
            return Iri(self.router.locate(address).url + (mark + fragment if fragment else ""))
        except RefusedError:
            return term


def leads_home(url: str, target: str) -> bool:
    """Return whether a page that is not a site's home page points to it as its own address."""
    return split_origin(target)[1] == "/" and not _HOME.fullmatch(split_origin(url)[1])


def relevance_fact(subject: Iri, relevance: float) -> Fact:
    """Return the statement of a page's relevance."""
    return Fact(subject, ARTNET.relevance, Literal(repr(float(relevance)), XSD.double))


def digest(*values: object) -> str:
    """Return a short fingerprint of plain values."""
    return blake2b(ascii(values).encode(), digest_size=6).hexdigest()


_digest_once = lru_cache(maxsize=64)(digest)


def _without_orphans(kept: list[Fact], all_facts: list[Fact]) -> list[Fact]:
    """Leave out the blank nodes that only the overruled facts pointed to."""
    nested = {fact.value for fact in all_facts if isinstance(fact.value, Blank)}
    while orphans := (nested & {f.subject for f in kept}) - {f.value for f in kept}:
        kept = [fact for fact in kept if fact.subject not in orphans]
    return kept

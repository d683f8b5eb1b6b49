"""From a page to its triples, in the steps that a spider and the four pipelines take."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from hashlib import blake2b
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from artnet.drops import Drop
from artnet.errors import RefusedError
from artnet.extraction import screening
from artnet.extraction.embedded import read_embedded
from artnet.extraction.embedded.pdf import is_pdf
from artnet.extraction.fields import followed, read_fields
from artnet.extraction.identity import normal
from artnet.extraction.linking import described_links, page_links
from artnet.extraction.next_pages import find_next
from artnet.extraction.reading import Reading
from artnet.extraction.records import tag_records
from artnet.extraction.screening import MovedError as MovedError
from artnet.extraction.statements import ABOUT_PAGE, to_statements
from artnet.extraction.tags import read_tags, tag_facts
from artnet.extraction.unaided import add_unaided
from artnet.extraction.version import EXTRACTION_VERSION
from artnet.network.model import Host, Kind, Network
from artnet.network.router import SEED, Route, Router
from artnet.rdf.terms import Fact, Iri, Literal
from artnet.rdf.vocabulary import ARTNET, RDF, XSD
from artnet.web.documents import Document
from artnet.web.links import Link
from artnet.web.page import Page
from artnet.web.shells import find_shell
from artnet.web.urls import split_origin

if TYPE_CHECKING:
    from artnet.semantics.topic import Topic

_HOME = re.compile(r"/(?:(?:index|default|home)(?:\.\w+)?/?)?(?:\?.*)?", re.IGNORECASE)


class Extractor:
    """Turns pages into readings by one network's rules. ``topic`` replaces the network's own."""

    def __init__(self, network: Network, topic: Topic | None = None) -> None:
        self.network = network
        self.router = Router(network)
        self.user_agent = network.user_agent or ""
        """A page's robots rules for the product named here are obeyed too."""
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
        self._screened: WeakKeyDictionary[Page, screening.Screened] = WeakKeyDictionary()

    def fingerprint(self, host: Host, kind: Kind) -> str:
        """Return what changes whenever a page of this kind has to be read again.

        A change after the ``@`` makes no page due, but its next request is unconditional.
        """
        rules = f"{kind.fingerprint}.{self._shared}.{_digest_once(host.ignore_parameters)}"
        if kind.auto:
            from artnet.extraction.auto import VERSION

            rules += f".auto{VERSION}"
        if kind is SEED and host.render:  # A seed has no kind of its own to say so.
            rules += f".{digest(repr(replace(host.render, timeout=0)))}"
        if _overrules_pages(host):
            rules += ".private"
        return f"{rules}@{EXTRACTION_VERSION}"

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
        if page not in self._screened and not is_pdf(page):
            self._screened[page] = screening.screen(page, host, kind, self.user_agent)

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
        document, directives = self._screened.pop(page)
        if _overrules_pages(host):
            directives = replace(directives, noindex=False, nofollow=False)
        reading.page = document or page
        reading.drops += reading.page.drops
        if directives.canonical and kind.role == "entity":
            reading.url = self._canonical(directives.canonical, Route(address, host, kind))
        if directives.nofollow:
            reading.drops.append(Drop("links of a nofollow page"))
        else:
            reading.links = followed(reading, page_links(reading, self.router))
        if directives.noindex:
            self._withhold(reading)
            return reading
        asked = self._describe(reading)
        if not directives.nofollow:
            reading.links += [*asked, *described_links(reading, self.router)]
        if document and not (reading.records or reading.links or any(reading.filled.values())):
            screening.refuse_error(document)
        if not (document or kind.render or reading.records or any(reading.filled.values())):
            reading.drops += filter(None, [find_shell(page)])
        if kind.next:
            reading.next_page = find_next(reading, self.router)
        return reading

    def normalise(self, reading: Reading) -> None:
        """Give each URL in the links and the facts its one spelling."""
        links: dict[str, Link] = {}
        following = reading.next_page and reading.next_page.url
        for link in reading.links:
            try:
                url, host, _ = self.router.locate(link.url)
            except RefusedError as error:
                reading.drops.append(Drop(error.reason, error.detail))
                continue
            if url not in links and url != following:
                ignored = host.ignore_parameters if host else ()
                links[url] = link if url == link.url else link.normalised(url, ignored)
        reading.links = list(links.values())
        router, own = self.router, reading.url
        before = reading.facts
        reading.facts = [
            Fact(
                subject if subject == own else normal(subject, router),
                predicate,
                value if predicate == RDF.type else normal(value, router),
                provisional,
            )
            for subject, predicate, value, provisional in before
        ]
        if methods := reading.methods:
            pairs = zip(before, reading.facts, strict=True)
            reading.methods = {new: methods[old] for old, new in pairs if old in methods}

    def tag(self, reading: Reading) -> None:
        """Find the tags of the page and of its records."""
        if not reading.indexed or is_pdf(reading.page):
            return
        stop_tags, tagged = self.network.stop_tags, reading
        if isinstance(reading.page, Document) and reading.host.tags is True:
            tagged = replace(reading, host=replace(reading.host, tags=False))  # It has no layout.
        read_tags(tagged, stop_tags, lambda url: self.router.locate(url).url)
        reading.facts, reading.tags = tagged.facts, tagged.tags
        if reading.records:
            tag_records(reading, stop_tags)

    def score_relevance(self, reading: Reading) -> None:
        """Score the page's relevance, if there is a topic."""
        if self.topic is not None:
            from artnet.semantics.relevance import judge

            if reading.kind.role != "part":
                judgement = judge(reading.page, reading.facts, Iri(reading.url), self.topic)
                reading.relevance = judgement.relevance
                reading.facts += _about_page(reading, judgement.facts)

    def to_triples(self, reading: Reading) -> None:
        """Turn the facts, tags and relevance into triples, with the mapping applied."""
        if not reading.indexed:
            return
        subject = Iri(reading.url)
        facts = [*reading.facts, *tag_facts(subject, reading.tags)]
        if reading.relevance is not None:
            facts += _about_page(reading, [relevance_fact(subject, reading.relevance)])
        mapping, methods = self.network.mapping, reading.methods
        if reading.kind.auto:
            from artnet.extraction.auto.tagging import tag_methods

            methods = tag_methods(subject, reading.tags, methods) | methods
        if mapping.targets:
            methods = {form: how for fact, how in methods.items() for form in mapping.apply([fact])}
        reading.statements = to_statements(
            mapping.apply(facts), reading.url, reading.drops, reading.records, methods
        )

    def _describe(self, reading: Reading) -> list[Link]:
        """Find the page's facts, and return the links that its scrapers ask for."""
        asked = read_fields(reading, self.router)
        reading.facts[:0] = [Fact(Iri(reading.url), RDF.type, iri) for iri in reading.kind.types]
        if reading.indexed and not isinstance(reading.page, Document):
            add_unaided(reading, self.router)
        return asked

    def _withhold(self, reading: Reading) -> None:
        """Leave out the facts of a noindex page. Those of the pages after it may be wanted."""
        if reading.kind.next:
            copy = Reading(reading.url, reading.page, reading.host, reading.kind, reading.address)
            copy.links = reading.links
            read_fields(copy, self.router)
            reading.next_page = find_next(copy, self.router)
        reading.indexed, reading.noindex = False, True
        reading.drops.append(Drop("facts of a noindex page"))

    def _canonical(self, url: str, own: Route) -> str:
        try:
            route = self.router.locate(url)
        except RefusedError:
            return own.url
        same = route.host == own.host and route.kind == own.kind
        return route.url if same and not leads_home(own.url, route.url) else own.url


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


def _about_page(reading: Reading, facts: Iterable[Fact]) -> Iterable[Fact]:
    """Keep what is said of the page on its URL, where ``id`` has given its entity another IRI."""
    if reading.canonical is None:
        return facts
    moved = [fact._replace(subject=Iri(reading.canonical)) for fact in facts]
    reading.methods |= dict.fromkeys(moved, ABOUT_PAGE)
    return moved


def _overrules_pages(host: Host) -> bool:
    """Pages behind a login often say noindex, which their own user may choose not to obey."""
    return not host.obey_robots and bool(host.login or host.cookies or host.headers)

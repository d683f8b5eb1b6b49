"""What a network file says, checked and ready to use."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import blake2b
from pathlib import Path
from typing import Literal

from artnet.network.access import Login, Pairs, Render, Template
from artnet.network.matching import Matching
from artnet.network.regexes import Regex
from artnet.network.rules import Body, Bookmarks, Field, Next, Record, Rule, Scraper
from artnet.rdf.mapping import TermMapping
from artnet.rdf.terms import Iri
from artnet.rdf.vocabulary import PREFIXES
from artnet.web.limits import Limits
from artnet.web.urls import TRACKING_PARAMETERS

DAY = 86_400.0
SOURCE_REVISIT = 30 * DAY
ENTITY_REVISIT = 365 * DAY
SYNTAXES = ("json-ld", "microdata", "rdfa", "opengraph", "dublin-core", "microformats")
OPTIONAL_SYNTAXES = ("citations",)
"""Those that are read only where a file names them."""

Role = Literal["source", "entity", "part"]


@dataclass(frozen=True)
class Pattern:
    """A regular expression for a whole path and query."""

    regex: Regex
    rewrite: str | None = None
    """The one address for all that match, as a template for ``re.Match.expand``."""


@dataclass(frozen=True)
class Kind:
    """One kind of page on a host: a source, an entity, or a part of an entity.

    A part is a second request. Its ``link`` finds its address on the entity's page, and its
    fields describe that entity.
    """

    name: str
    """An entity's key; ``entity.part`` for a part; ``source`` for every source."""
    role: Role
    patterns: tuple[Pattern, ...]
    revisit: float
    """Seconds."""
    weight: float = 1.0
    types: tuple[Iri, ...] = ()
    fields: tuple[Field, ...] = ()
    scrapers: tuple[Scraper, ...] = ()
    parts: tuple[Kind, ...] = ()
    link: tuple[Rule, ...] = ()
    bookmarks: Bookmarks | None = None
    follow: tuple[Rule, ...] | None = None
    """Rules for the only links to follow; None to follow them all."""
    embedded: tuple[str, ...] = ()
    """The syntaxes to read, with the host's choice already applied."""
    fingerprint: str = ""
    """Changes when anything does that decides what a page of this kind gives."""
    id: tuple[Rule, ...] = ()
    """Rules for the entity's IRI, which is otherwise the page's URL."""
    records: tuple[Record, ...] = ()
    next: tuple[Next, ...] = ()
    post: Body | None = None
    auto: bool = False
    """Read the page automatically, with the host's choice already applied."""
    at_least: int | None = None
    """How many entities of this kind the host is expected to have."""
    render: Render | None = None
    """With the host's choice already applied."""
    first_pages: str | None = None
    """In a kind of following pages, the name of the kind that they follow."""

    @cached_property
    def has_rules(self) -> bool:
        """Whether the file says how to read anything on these pages, besides their links."""
        return any((self.fields, self.scrapers, self.parts, self.records, self.id, self.next))

    @cached_property
    def uses_json(self) -> bool:
        """Whether any rule that runs on the whole page has ``json``."""
        return any(rule.json for rule in self._page_rules)

    @cached_property
    def reads_json(self) -> bool:
        """Whether its rules can find nothing in HTML, as they have ``json`` and no selector."""
        rules = self._page_rules
        selects = any(rule.css or rule.xpath not in (None, "$url") for rule in rules)
        return not (selects or self.scrapers) and any(r.json and not r.regex for r in rules)

    @property
    def accept(self) -> str | None:
        """The Accept header, where one that prefers HTML would get an API's page for browsers."""
        return "application/json, */*;q=0.5" if self.reads_json else None

    @cached_property
    def _page_rules(self) -> list[Rule]:
        rules = [
            *self.id,
            *(self.follow or ()),
            *(rule for field in self.fields for rule in field.rules),
            *(rule for record in self.records for rule in record.each),
            *(each.rule for each in self.next if each.rule and not each.header),
        ]
        for rule in rules:  # The list grows as it is walked.
            rules += rule.all
        return rules

    @cached_property
    def following(self) -> Kind:
        """The kind of the pages that ``next`` leads to. Those of an entity are parts of it.

        It has a name of its own, by which a page is known though no pattern matches it.
        """
        if self.first_pages is not None:
            return self
        if self.role != "source":
            return replace(
                self, name=f"{self.name}.next", role="part", patterns=(), types=(), parts=(), id=(),
                embedded=(), auto=False, first_pages=self.name,
            )  # fmt: skip
        spelling = " ".join(pattern.regex.pattern for pattern in self.patterns)
        name = f"source.next-{blake2b(ascii(spelling).encode(), digest_size=3).hexdigest()}"
        return replace(self, name=name, patterns=(), first_pages=self.name)


@dataclass(frozen=True)
class Host:
    """One site, and how to treat it."""

    base_url: str
    """Normalised."""
    seeds: tuple[str, ...]
    """Absolute."""
    entities: tuple[Kind, ...] = ()
    sources: tuple[Kind, ...] = ()
    delay: float = 1.0
    concurrency: int | None = None
    """Requests in flight; unless given, one where there is a delay and eight where there is not."""
    language: str | None = None
    charset: str | None = None
    sources_first: bool = True
    obey_robots: bool = True
    sitemaps: bool | tuple[str, ...] = False
    """True for those that robots.txt names, or their absolute URLs."""
    ignore_parameters: tuple[str, ...] = TRACKING_PARAMETERS
    tags: bool | tuple[Rule, ...] = True
    """True to find tags unaided, False for none, or the host's own rules."""
    credentials: tuple[str, str] | None = field(default=None, repr=False)
    """The user and password that were written in ``base_url``."""
    headers: Pairs = ()
    cookies: Template | Pairs = ()
    """A file's name, or the cookies themselves."""
    proxy: Template | None = None
    login: Login | None = None
    render: Render | None = None

    @property
    def parts(self) -> list[Kind]:
        """The kinds of page that another page asks for: parts, and following pages."""
        parts = [part for entity in self.entities for part in entity.parts]
        paged = [kind for kind in (*self.entities, *self.sources, *parts) if kind.next]
        return parts + [kind.following for kind in paged]


@dataclass(frozen=True)
class Network:
    """The hosts to crawl, and what holds for all of them."""

    hosts: tuple[Host, ...]
    prefixes: Mapping[str, str] = field(default_factory=lambda: PREFIXES)
    mapping: TermMapping = field(default_factory=TermMapping)
    ontologies: tuple[Path, ...] = ()
    """RDF files to load beside the crawl."""
    topic: str | None = None
    min_delay: float = 0.0
    user_agent: str | None = None
    limits: Limits = field(default_factory=Limits)
    stop_tags: tuple[str, ...] = ()
    keep_text: bool = False
    scope: tuple[str, ...] = ()
    """Globs of further host names whose every page may be fetched. A focused crawl sets it."""
    auto: bool = False
    """Pages of hosts that it does not describe are read automatically too."""
    matching: Matching = field(default_factory=Matching)
    warnings: tuple[str, ...] = field(default=(), compare=False)
    """What is allowed but probably not meant, each with its file and line."""
    terms: Mapping[Iri, str] = field(default_factory=dict, compare=False)
    """The ``file:line`` where each term is first written."""


def first_kind(name: str) -> str:
    """Return a kind's name, or for following pages that of the kind which they follow."""
    return re.sub(r"\.next(?:-[0-9a-f]{6})?$", "", name)


def whole_site(base_url: str, seeds: tuple[str, ...] = (), *, auto: bool = False) -> Host:
    """Return a host on which every page is an entity, described by what it embeds."""
    every = (Pattern(Regex(".*")),)
    page = Kind(
        "page", "entity", every, ENTITY_REVISIT, embedded=SYNTAXES, fingerprint="page", auto=auto
    )
    return Host(base_url, seeds, entities=(page,))


def with_auto(network: Network) -> Network:
    """Return the network with every entity and source read automatically."""
    hosts = (
        replace(
            host,
            entities=tuple(replace(kind, auto=True) for kind in host.entities),
            sources=tuple(replace(kind, auto=True) for kind in host.sources),
        )
        for host in network.hosts
    )
    return replace(network, hosts=tuple(hosts), auto=True)

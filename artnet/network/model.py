"""What a network file says, checked and ready to use."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from artnet.network.rules import Bookmarks, Field, Rule, Scraper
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

    regex: re.Pattern[str]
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

    @property
    def parts(self) -> list[Kind]:
        """The parts of all its entities."""
        return [part for entity in self.entities for part in entity.parts]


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
    warnings: tuple[str, ...] = field(default=(), compare=False)
    """What is allowed but probably not meant, each with its file and line."""
    terms: Mapping[Iri, str] = field(default_factory=dict, compare=False)
    """The ``file:line`` where each term is first written."""


def whole_site(base_url: str, seeds: tuple[str, ...] = ()) -> Host:
    """Return a host on which every page is an entity, described by what it embeds."""
    every = (Pattern(re.compile(".*")),)
    page = Kind("page", "entity", every, ENTITY_REVISIT, embedded=SYNTAXES, fingerprint="page")
    return Host(base_url, seeds, entities=(page,))

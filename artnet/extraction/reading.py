"""What one page gave: the item that a spider yields."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from artnet.drops import Drop
from artnet.extraction.statements import Statement
from artnet.extraction.tags.tag import Tag
from artnet.network.model import Host, Kind
from artnet.rdf.terms import Fact
from artnet.web.links import Link
from artnet.web.page import Page


class Entity(NamedTuple):
    """A thing that a page describes."""

    iri: str
    kind: str
    """Its key under ``entities`` or ``records``."""
    main: bool = True
    """True if the page is about it, and False if it is one of the page's records."""


class Fill(NamedTuple):
    """How often one field found a value on one page."""

    record: str
    """The kind of record that has the field, or empty for the page's own entity."""
    field: str
    """As the file spells it. A nested one is ``schema:offers > schema:price``."""
    filled: int
    total: int
    """How many things had the field tried: the entity, the records, or the nested nodes."""
    why: str = ""
    """The reason for the first miss."""


class NextPage(NamedTuple):
    """The page that a ``next`` rule leads to."""

    url: str
    kind: Kind
    content: str
    """A digest of what the present page gave. A site that repeats itself has no more pages."""
    counted: bool
    """The URL comes from counting, so the site never said that it exists."""


@dataclass(eq=False, repr=False)
class Reading:
    """A page's facts and links, which the pipelines complete in turn.

    ``url``, ``page``, ``facts``, ``links``, ``tags`` and ``relevance`` are public. All state is
    in fields, so that a copy made with ``dataclasses.replace`` is complete.
    """

    url: str
    """The main entity's IRI: its ``id``, or else the page's canonical URL. For a part, that of
    the entity which it completes."""
    page: Page
    host: Host
    kind: Kind
    address: str = ""
    """The page's own URL in the frontier."""
    facts: list[Fact] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    parts: dict[str, Kind] = field(default_factory=dict)
    """The URLs of the second requests that complete this entity."""
    tags: list[Tag] = field(default_factory=list)
    relevance: float | None = None
    filled: dict[str, bool] = field(default_factory=dict)
    """For each of the main entity's fields and scrapers, whether it found a value."""
    drops: list[Drop] = field(default_factory=list)
    indexed: bool = True
    """False where the page gives no triples: it says ``noindex``, or lacks a required field."""
    noindex: bool = False
    statements: list[Statement] = field(default_factory=list)
    """Everything above as triples, once the triples pipeline has run."""
    records: dict[str, str] = field(default_factory=dict)
    """The IRI and kind of each further entity that the page describes, in the page's order."""
    listed: int = 0
    """How many records the page's longest list has, counting those that were left out."""
    fills: list[Fill] = field(default_factory=list)
    """``filled`` in full: with nested fields, records' fields and the reasons for misses."""
    methods: dict[Fact, str] = field(default_factory=dict)
    """How a fact was found, for those where it is known."""
    canonical: str | None = None
    """The page's canonical URL, where ``id`` has given its entity another IRI."""
    next_page: NextPage | None = None
    lease: Any = None
    """The crawl's hold on the page, which lets it commit this reading. None outside a crawl."""
    extra: dict[str, Any] = field(default_factory=dict)
    """Fields that a pipeline has set through ``ItemAdapter``."""
    stated: Any = None
    """What ``statements`` was made from, so that a later pipeline's changes are noticed."""

    @property
    def entities(self) -> list[Entity]:
        """Every entity that the page describes, the main one first."""
        if not self.indexed:
            return []
        role, name = self.kind.role, self.kind.name.partition(".")[0]
        main = [] if role == "source" else [Entity(self.url, name)]
        return main + [Entity(iri, kind, main=False) for iri, kind in self.records.items()]

    def __repr__(self) -> str:
        return f"<Reading of {self.url}: {len(self.facts)} facts, {len(self.links)} links>"

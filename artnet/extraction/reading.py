"""What one page gave: the item that a spider yields."""

from dataclasses import dataclass, field

from artnet.drops import Drop
from artnet.extraction.statements import Statement
from artnet.extraction.tags.tag import Tag
from artnet.network.model import Host, Kind
from artnet.rdf.terms import Fact
from artnet.web.links import Link
from artnet.web.page import Page


@dataclass(eq=False, repr=False)
class Reading:
    """A page's facts and links, which the pipelines complete in turn.

    ``url``, ``page``, ``facts``, ``links``, ``tags`` and ``relevance`` are public.
    """

    url: str
    """The entity's IRI: the page's URL, its canonical URL, or for a part its entity's."""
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
    """For each field's name, whether it found a value."""
    drops: list[Drop] = field(default_factory=list)
    indexed: bool = True
    """False where the page gives no triples: it says ``noindex``, or lacks a required field."""
    noindex: bool = False
    statements: list[Statement] = field(default_factory=list)
    """Everything above as triples, once the triples pipeline has run."""

    def __repr__(self) -> str:
        return f"<Reading of {self.url}: {len(self.facts)} facts, {len(self.links)} links>"

"""What goes into the store and what comes out."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from artnet.drops import Drop
from artnet.extraction.statements import Statement
from artnet.text import as_message

State = Literal["new", "done", "alias", "gone", "skipped", "failed", "removed"]
"""How a page's last visit ended. ``removed`` is all that stays of a page whose host was removed."""


class FrontierEntry(NamedTuple):
    """A URL that a pattern matched, on its way to the frontier."""

    url: str
    origin: str
    kind: str
    about: str | None = None
    """For a part, its entity."""
    linked_as: str | None = None
    """The URL as the site spelt it, where that differs from ``url``."""


class Lease(NamedTuple):
    """A page that one worker has taken from the frontier."""

    id: int
    url: str
    host: int
    kind: str
    about: str | None
    depth: int
    trail: str
    state: State
    etag: str | None
    last_modified: str | None
    fingerprint: str | None
    alias: str | None
    filled: str | None
    fills: str | None = None
    linked_as: str | None = None
    signature: str | None = None
    """That of the content which the store holds for it."""
    crashes: int = 0
    """How often a worker has died while it held the page, since the page was last read.

    Past two, only deaths while it was being read count. See ``Record.suspect``.
    """
    chain: int | None = None
    chain_pass: int | None = None


LEASE_COLUMNS = ", ".join(Lease._fields)


@dataclass
class Content:
    """What a page said. It replaces all that the page said before."""

    statements: Collection[Statement] | None = ()
    """None keeps the earlier ones."""
    adds: bool = field(default=False, kw_only=True)
    """The statements join the earlier ones."""
    links: Sequence[tuple[str, str]] = ()
    """URL and anchor."""
    alias: str | None = None
    title: str | None = None
    text: str | None = None
    relevance: float | None = None
    filled: Mapping[str, bool] = field(default_factory=dict)
    drops: Sequence[Drop] = ()
    etag: str | None = None
    last_modified: str | None = None
    entities: Sequence[tuple[str, str, bool]] = ()
    """The IRI and kind of each entity that it describes, and whether that is its main one."""
    fills: Sequence[tuple[str, str, int, int, str]] = ()
    """``filled`` in full, as :class:`artnet.extraction.reading.Fill`."""
    signature: str | None = None
    """A short summary, by which the next visit judges how much has changed."""
    heading: str | None = None
    """A digest of its main heading, if it has a canonical link and that decides its IRI."""
    wrong_canonical: str | None = None


class Hold(NamedTuple):
    """A change to a page that is not believed yet."""

    reason: str
    proposal: "Outcome"
    """What is recorded if the user accepts it."""
    signature: str = ""
    """Equal for two visits that propose the same."""


@dataclass(frozen=True)
class Outcome:
    """How a visit ended."""

    state: State
    cause: str | None = None
    """``reason`` or ``reason: detail``."""
    content: Content | None = None
    """None keeps what the page said before."""
    revisit: float = 0.0
    """Seconds until the page is due again."""
    fingerprint: str | None = None
    """Given if the visit settled what the page says. That also ends an earlier hold."""
    hold: Hold | None = None


class PageRecord(NamedTuple):
    """What the store knows of one page."""

    id: int
    url: str
    entity: str
    """What it describes: its own URL, its canonical URL, or for a part its entity's."""
    kind: str | None
    state: State
    cause: str | None
    title: str | None
    relevance: float | None
    depth: int
    parent: int | None
    priority: float
    notes: str | None
    run: int | None
    fetched_at: float | None
    revision: int | None


def short_message(text: str) -> str:
    """Return a cause or an example as the store keeps it: short, printable, with no password."""
    return as_message(text[:2000])[:300]


def is_source(kind: str | None) -> bool:
    """Return whether pages of a kind only lead to entities or list them."""
    return (kind or "").partition(".")[0] in ("source", "sitemap")


def first_kind(kind: str) -> str:
    """As in ``network.model``, which is too slow to load for reading a store."""
    return re.sub(r"\.next(?:-[0-9a-f]{6})?$", "", kind)

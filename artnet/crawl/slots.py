"""One host's side of a crawl: its pace, its robots.txt, and how it is bearing up."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

from artnet.crawl.shares import Shares
from artnet.network.model import Host, Kind
from artnet.network.router import origin_of
from artnet.store.values import Lease
from artnet.web.robots import Robots
from artnet.web.urls import split_origin

ErrorKind = Literal["silence", "error", "wall"]
TOLERATED: dict[ErrorKind, int] = {"silence": 5, "error": 50, "wall": 10}
"""How many pages in a row may meet each kind of trouble before their host is given up."""


@dataclass(eq=False)
class FetchTask:
    """The way to one page, over any redirects and retries. One request is under way at a time."""

    slot: HostSlot
    url: str
    """What to ask for next, spelt as the server gave it."""
    lease: Lease | None = None
    kind: Kind | None = None
    foreign: bool = False
    """A subclass of the spider made the request. Any other trip with no lease is for robots.txt."""
    passed: list[tuple[Lease, Host, Kind]] = field(default_factory=list)
    """The pages that redirected on the way."""
    hops: int = 0
    attempts: int = 0
    not_before: float = 0.0
    departed_at: float = 0.0

    @property
    def leases(self) -> list[Lease]:
        return [*(lease for lease, _, _ in self.passed), *filter(None, [self.lease])]

    @property
    def is_robots(self) -> bool:
        return self.lease is None and not self.foreign


class HostSlot:
    """Times are by the monotonic clock."""

    def __init__(
        self, host: Host, number: int, delay: float, concurrency: int | None, shares: Shares
    ) -> None:
        self.host = host
        self.number = number
        """The host's id in the store."""
        self.origin = self.served_from = origin_of(host)
        """``served_from`` follows a site to its https or www spelling, to save it the redirects."""
        self.shares = shares
        self._delay = delay
        self._concurrency = concurrency
        self.ready_at = 0.0
        self.due_at = 0.0
        """When to look for pages that have fallen due."""
        self.flying: set[FetchTask] = set()
        self.returning: list[FetchTask] = []
        """Trips that wait for their next request."""
        self.empty: set[str] = set()
        """Kinds with nothing to lease, until more links come in."""
        self.best: float | None = None
        """The priority of its first page, where a topic orders the frontier."""
        self.obeys = host.obey_robots
        self.robots: Robots | None = None
        self.robots_at = 0.0
        """When robots.txt has to be read again."""
        self.errors: Counter[ErrorKind] = Counter()
        """Pages in a row that met each kind of trouble."""
        self.failing_since = 0.0
        self.answered = False
        self.stopped: str | None = None
        self.counts: Counter[str] = Counter()
        """This worker's visits, by how they ended."""

    @property
    def delay(self) -> float:
        return max(self._delay, self._crawl_delay)

    @property
    def concurrency(self) -> int:
        if self._crawl_delay or self.errors["silence"] > 1 or self.errors["wall"] > 1:
            return 1
        return self._concurrency or (1 if self._delay else 8)

    def address(self, url: str) -> str:
        """Return where to ask for a page."""
        if self.served_from == self.origin or not url.startswith(f"{self.origin}/"):
            return url
        return self.served_from + split_origin(url)[1]

    def may_log_in(self, url: str) -> bool:
        """Return whether the host's password may go to a URL: its own, or that by https."""
        return split_origin(url)[0] in (self.origin, self.origin.replace("http:", "https:", 1))

    def allows(self, url: str) -> bool:
        """Return whether robots.txt lets a URL of this host be fetched."""
        return not self.obeys or self.robots is None or self.robots.allows(url)

    @property
    def _crawl_delay(self) -> float:
        return self.robots.delay if self.obeys and self.robots else 0.0

"""What a crawl knows of one host: its pace, its robots.txt, and its recent errors."""

from collections import Counter
from enum import Enum, auto

from artnet.crawl.results import SITEMAP
from artnet.network.model import Host
from artnet.network.router import origin_of
from artnet.web.robots import Robots
from artnet.web.urls import split_origin

SOURCE = "source"


class ErrorKind(Enum):
    """The ways in which a host can fail, each counted separately."""

    NO_RESPONSE = auto()
    BAD_RESPONSE = auto()
    WALL = auto()


TOLERATED = {ErrorKind.NO_RESPONSE: 5, ErrorKind.BAD_RESPONSE: 50, ErrorKind.WALL: 10}
"""How many pages in a row may meet each kind of error before their host is given up."""


class Shares:
    """Orders a host's kinds so that each entity gets its weight's share of the requests.

    This is weighted fair queueing. Each request advances its kind's virtual time by the inverse
    of the weight, and the earliest goes next. An idle kind builds up no credit.
    """

    def __init__(self, host: Host, *, budgeted: bool) -> None:
        self._sources_first = host.sources_first
        self._steps = {kind.name: 1 / max(kind.weight, 1e-9) for kind in host.entities}
        self._clocks = {name: step / 2 for name, step in self._steps.items()}
        self._now = 0.0
        parts = [part.name for part in host.parts]
        sitemaps = [SITEMAP.name] if host.sitemaps else []
        # A crawl of ten pages should not begin with a thousand sitemaps.
        self._first, self._last = (parts, sitemaps) if budgeted else (parts + sitemaps, [])
        self.kinds = [*parts, *sitemaps, SOURCE, *self._steps]

    def order(self, *, source_in_flight: bool) -> list[str]:
        """Return the kinds to try, in order.

        A source in flight may bring more of the kind that goes first, so the other kind waits.
        """
        entities = sorted(self._clocks, key=self._clocks.__getitem__)
        earlier, later = ([SOURCE], entities) if self._sources_first else (entities, [SOURCE])
        if source_in_flight:
            return self._first + earlier
        return self._first + earlier + later + self._last

    def took(self, kind: str) -> None:
        """Note a request for a kind."""
        if kind in self._clocks:
            self._now = max(self._now, self._clocks[kind])
            self._clocks[kind] = self._now + self._steps[kind]


class HostSlot:
    """One host's state during a run. Times are by the dispatcher's clock."""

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
        self.turn_at = 0.0
        """When a task last got its turn."""
        self.due_at = 0.0
        """When to look for pages that have fallen due."""
        self.empty: set[str] = set()
        """Kinds with nothing to lease, until more links come in."""
        self.best: float | None = None
        """The priority of its first page, where a topic orders the frontier."""
        self.obeys = host.obey_robots
        self.robots: Robots | None = None
        self.robots_at = 0.0
        """When robots.txt has to be read again."""
        self.errors: Counter[ErrorKind] = Counter()
        """Pages in a row that met each kind of error."""
        self.failing_since = 0.0
        self.answered = False
        """Whether the host has ever sent a response in this run."""
        self.stopped: str | None = None
        """Why it was given up."""
        self.counts: Counter[str] = Counter()
        """This worker's visits, by how they ended."""

    @property
    def delay(self) -> float:
        return max(self._delay, self._crawl_delay)

    @property
    def concurrency(self) -> int:
        errors = self.errors
        if self._crawl_delay or errors[ErrorKind.NO_RESPONSE] > 1 or errors[ErrorKind.WALL] > 1:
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

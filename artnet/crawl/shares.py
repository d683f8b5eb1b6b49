"""Which kind of page a host is asked for next."""

from artnet.crawl.results import SITEMAP
from artnet.network.model import Host

SOURCE = "source"


class Shares:
    """Orders a host's kinds so that each entity gets its weight's share of the requests.

    Each kind has a clock that a request moves on by the inverse of its weight, and the earliest
    goes next. A kind with nothing to fetch saves nothing up, so its share goes to the others.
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

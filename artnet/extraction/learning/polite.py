"""The few further pages that learning and repair ask for, fetched as politely as in a crawl."""

import time
from collections.abc import Callable

from artnet.errors import ArtNetError
from artnet.extraction.learning.json_paths import as_document
from artnet.network.model import Host, Network
from artnet.network.router import Router
from artnet.web.messages import USER_AGENT
from artnet.web.page import Page
from artnet.web.robots import Robots
from artnet.web.urls import split_origin

_LONGEST_DELAY = 30.0
_MOST_FAILURES = 3


class PoliteFetcher:
    """Obeys robots.txt and the host's delay, and gives up on a host that keeps failing."""

    def __init__(self, fetch: Callable[[str], Page], network: Network | None = None) -> None:
        self._fetch = fetch
        self._network = network or Network(())
        self._router = Router(self._network)
        self._robots: dict[str, Robots] = {}
        self._ready: dict[str, float] = {}
        self._failures: dict[str, int] = {}

    def page(self, url: str) -> Page:
        """Return a page, or raise ArtNetError with the reason why not."""
        origin, host = split_origin(url)[0], self._router.locate(url).host
        robots = self._robots_of(origin, host)
        if not robots.allows(url):
            raise ArtNetError(f"{url}: robots.txt forbids it.")
        if self._failures.get(origin, 0) >= _MOST_FAILURES:
            raise ArtNetError(f"{url}: not asked for, as {origin} keeps failing.")
        time.sleep(max(self._ready.get(origin, 0.0) - time.monotonic(), 0.0))
        try:
            page = self._fetch(url)
        except ArtNetError:
            self._failures[origin] = self._failures.get(origin, 0) + 1
            raise
        finally:
            delay = host.delay if host else Host.delay
            delay = max(delay, self._network.min_delay, min(robots.delay, _LONGEST_DELAY))
            self._ready[origin] = time.monotonic() + delay
        self._failures[origin] = 0
        return as_document(page)

    def _robots_of(self, origin: str, host: Host | None) -> Robots:
        if origin not in self._robots:
            try:
                is_obeyed = host is None or host.obey_robots
                body = self._fetch(f"{origin}/robots.txt").html if is_obeyed else ""
            except ArtNetError:
                body = ""
            self._robots[origin] = Robots(body.encode(), self._network.user_agent or USER_AGENT)
        return self._robots[origin]

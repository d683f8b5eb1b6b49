"""What each answer means for its page and its host: content, a redirect, a refusal or trouble."""

import math
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from artnet.crawl import results
from artnet.crawl.dispatch import LONGEST_REST, Dispatcher
from artnet.crawl.lane import TOLERATED, Lane, Trip, Trouble
from artnet.crawl.redirects import OUTAGE, Redirects, location
from artnet.crawl.results import SITEMAP, Result
from artnet.errors import RefusedError
from artnet.extraction.reader import EMPTY, MovedError
from artnet.extraction.reading import Reading
from artnet.network.model import DAY
from artnet.store.values import Content, State
from artnet.web.fetching import REDIRECTS
from artnet.web.page import Page
from artnet.web.robots import Robots, retry_after
from artnet.web.walls import WALLS

_PASSING = frozenset({408, 425, 429, *range(500, 600)})


@dataclass(frozen=True)
class Answer:
    """An HTTP response, decompressed."""

    status: int
    headers: Mapping[str, str]
    body: bytes


class Answers:
    def __init__(self, dispatcher: Dispatcher, user_agent: str) -> None:
        self._dispatcher = dispatcher
        self._ledger = dispatcher.ledger
        self._reader = dispatcher.ledger.reader
        self._options = dispatcher.options
        self._redirects = Redirects(dispatcher)
        self._user_agent = user_agent
        self._started = time.monotonic()

    def receive(self, trip: Trip, answer: Answer) -> Reading | None:
        """Deal with an answer. A page's reading is returned, to be passed to :meth:`finish`."""
        trip.lane.answered = True
        status = answer.status
        try:
            if status in REDIRECTS and answer.headers.get("location"):
                self._redirects.follow(trip, location(answer.headers["location"], trip.url))
            elif status in _PASSING:
                self._busy(trip, answer)
            elif trip.is_robots:
                self._obey(trip, answer.body if 200 <= status < 300 else b"")
            elif status in (404, 410):
                self._confirm(trip, "gone", Content(), f"HTTP {status}")
            elif status == 304 and trip.lease and (trip.lease.etag or trip.lease.last_modified):
                self._confirm(trip, "done")
            elif 200 <= status < 300:
                return self._read(trip, answer)
            else:
                self.give_up(trip, "failed", f"HTTP {status}")
                if status in (401, 403):
                    self._troubled(trip, "error", f"HTTP {status}")
        except RefusedError as error:
            self.refuse(trip, error)
        return None

    def finish(self, trip: Trip, reading: Reading) -> None:
        """Commit a reading that the pipelines are done with."""
        trip.lane.troubles.clear()
        self._settle(trip, results.of_reading(self._reader, reading), reading)

    def refuse(self, trip: Trip, error: RefusedError) -> None:
        """End a trip that met a wall, a limit or a guard."""
        if trip.is_robots:
            # RFC 9309: a robots.txt that cannot be followed to its end counts as absent.
            self._obey(trip, b"")
        elif error.reason == "not a page":
            self._confirm(trip, "skipped", Content(), str(error))
        elif error.reason in WALLS:
            self.give_up(trip, "failed", str(error))
            self._troubled(trip, "wall", f"a {error.reason}")
        elif error.reason in (EMPTY, OUTAGE):
            self.give_up(trip, "failed", str(error))
            self._troubled(trip, "error", str(error))
        else:
            self.give_up(trip, "skipped", str(error))

    def retry(self, trip: Trip, trouble: Trouble, cause: str, most: float = math.inf) -> None:
        """Try a trip again after a growing wait, or list its page as failed."""
        lane, wait = trip.lane, self._options.retry_delay * 2 ** min(trip.attempts, 8)
        if trip.attempts == 0 or trip.is_robots:
            self._troubled(trip, trouble, cause)
        trip.attempts += 1
        if not trip.is_robots and trip.attempts > min(self._options.retries, most):
            self.give_up(trip, "failed", cause)
        elif trip.is_robots and lane.robots is not None:
            lane.robots_at = time.monotonic() + LONGEST_REST
            self._dispatcher.landed(trip)
        else:
            waited = time.monotonic() - lane.troubled_since > self._patience(lane)
            if trip.is_robots and (waited or (not lane.answered and trip.attempts >= 3)):
                self._dispatcher.stop(lane, f"its robots.txt could not be read ({cause})")
            self._dispatcher.send_again(trip, lane, wait)

    def give_up(self, trip: Trip, state: State, cause: str) -> None:
        """End a trip with nothing read. Whatever its pages said before stays."""
        assert trip.kind
        self._settle(trip, Result(results.refused(trip.kind, state, cause)))

    def _read(self, trip: Trip, answer: Answer) -> Reading | None:
        assert trip.lease and trip.kind
        host = trip.lane.host
        if trip.kind is SITEMAP:
            self._settle(
                trip, results.of_sitemap(self._reader, host, trip.url, answer.body, answer.headers)
            )
            return None
        if trip.hops and trip.kind.role == "entity":
            end = self._reader.atlas.locate(trip.url)
            if end.kind is not None and end.kind.role == "source":
                self.give_up(trip, "failed", f"redirect to a source: {end.url}")
                return None
        return self._read_page(trip, answer)

    def _read_page(self, trip: Trip, answer: Answer) -> Reading | None:
        assert trip.lease and trip.kind
        host, limits = trip.lane.host, self._reader.network.limits
        url = trip.url if trip.hops else trip.lease.url
        page = Page(answer.body, url, answer.headers, charset=host.charset, limits=limits)
        try:
            return self._reader.read(page, host, trip.kind, trip.lease.url, trip.lease.about)
        except MovedError as moved:
            self._redirects.follow(trip, moved.detail)
            return None

    def _obey(self, trip: Trip, body: bytes) -> None:
        lane = trip.lane
        lane.robots = Robots(body, self._user_agent, self._reader.network.limits)
        lane.robots_at = time.monotonic() + DAY
        lane.troubles.clear()
        if lane.host.sitemaps is True:
            for url in lane.robots.sitemaps or ["/sitemap.xml"]:
                with suppress(RefusedError):
                    self._ledger.add_first([results.sitemap_of(lane.host, url, trip.url)])
            lane.empty.clear()
        self._dispatcher.answered(trip)
        self._dispatcher.landed(trip)

    def _busy(self, trip: Trip, answer: Answer) -> None:
        rest = retry_after(answer.headers.get("retry-after", ""), _server_time(answer))
        if rest is None and answer.status == 429:
            rest = self._options.retry_delay * 2**trip.attempts
        self._dispatcher.rest(trip.lane, rest or 0, "it said so with Retry-After")
        self.retry(trip, "error", f"HTTP {answer.status}")

    def _troubled(self, trip: Trip, trouble: Trouble, cause: str) -> None:
        """Slow down for a host whose pages keep failing, and in the end leave it alone."""
        lane, now = trip.lane, time.monotonic()
        if not lane.troubles:
            lane.troubled_since = now
        lane.troubles[trouble] += 1
        pages, patience = lane.troubles[trouble], self._patience(lane)
        if trip.is_robots:
            return
        if pages >= TOLERATED[trouble] and (
            trouble == "wall" or now - lane.troubled_since > patience
        ):
            self._dispatcher.stop(lane, f"{pages} pages in a row gave {cause}")
        elif pages > 3 and trouble != "wall":
            rest = self._options.retry_delay * 2 ** min(pages - 4, 20)
            self._dispatcher.rest(lane, min(rest, patience / 10), cause)

    def _patience(self, lane: Lane) -> float:
        """A crawl waits for a failing host as long as it had run before, within bounds."""
        ran = lane.troubled_since - self._started
        return max(10 * self._options.retry_delay, min(ran, LONGEST_REST))

    def _confirm(
        self, trip: Trip, state: State, content: Content | None = None, cause: str | None = None
    ) -> None:
        assert trip.kind
        trip.lane.troubles.clear()
        outcome = results.confirmed(self._reader, trip.lane.host, trip.kind, state, content, cause)
        self._settle(trip, Result(outcome))

    def _settle(self, trip: Trip, result: Result, reading: Reading | None = None) -> None:
        assert trip.lease
        self._dispatcher.commit(trip.lease, trip.lane, result, reading)
        self._dispatcher.settle_passed(trip, trip.lease.url, result.outcome.cause)
        self._dispatcher.landed(trip)


def _server_time(answer: Answer) -> float:
    """Return the time by the server's clock, against which it means a date in Retry-After."""
    return retry_after(answer.headers.get("date", ""), 0) or time.time()

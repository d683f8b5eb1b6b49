"""When each request may go. Hosts are served side by side, each at its own pace."""

import heapq
import logging
import math
from itertools import count
from time import monotonic

from artnet.crawl import results
from artnet.crawl.choosing import Chooser
from artnet.crawl.lane import Lane, Trip
from artnet.crawl.ledger import Ledger
from artnet.crawl.options import Options
from artnet.crawl.results import Result
from artnet.crawl.shares import Shares
from artnet.extraction.reading import Reading
from artnet.network.atlas import SEED, origin_of, site_of
from artnet.network.model import Host
from artnet.store.runs import Runs
from artnet.store.values import Content, Lease
from artnet.web.urls import split_origin
from artnet.web.walls import WALLS

logger = logging.getLogger(__name__)

LONGEST_REST = 3600.0
"""Seconds. A host that asks for more is left for a later run, unless the crawl keeps running."""
_POLL = 0.1
"""Seconds between looks at a host whose turn is another worker's, or whose links can wait."""
_STAGGER = 0.005
_WORTH_TELLING = 30.0


class Dispatcher:
    def __init__(self, ledger: Ledger, options: Options) -> None:
        self.ledger = ledger
        self.options = options
        self.lanes: dict[str, Lane] = {}
        self.held: dict[int, Lease] = {}
        """The leases of all trips, by their page's id."""
        self.flying = 0
        self._chooser = Chooser(ledger, options)
        self._store = ledger.store
        self._runs = Runs(ledger.store.db)
        self._awake: dict[Lane, None] = {}
        self._alarms: list[tuple[float, int, Lane]] = []
        self._alarm_of: dict[Lane, float] = {}
        self._order = count()
        self._last_host = 0

    def refresh(self) -> None:
        """Look afresh at the hosts and the frontier, which other workers may have changed."""
        self._chooser.check_budget()
        for number, host in self.ledger.hosts(self._last_host).items():
            self._last_host = number
            self.lane(host)
        for lane in self.lanes.values():
            lane.empty.clear()
            self.wake(lane)

    def lane(self, host: Host) -> Lane:
        """Return a host's lane, opening it if need be."""
        origin, options = origin_of(host), self.options
        if origin not in self.lanes:
            number = self._store.hosts.id(origin)
            delay = host.delay if options.delay is None else options.delay
            lane = self.lanes[origin] = Lane(
                host,
                number,
                max(delay, self.ledger.reader.network.min_delay),
                # Each page read sharpens a strategy's choice of the next.
                host.concurrency or options.concurrency or (1 if self.ledger.guide else None),
                Shares(host, budgeted=options.pages is not None),
            )
            # Hosts that start together stay in step, and each would wait for all the others' pages.
            lane.ready_at = monotonic() + min(len(self.lanes) * _STAGGER % 1.0, lane.delay)
            lane.obeys = host.obey_robots and options.obey_robots
            if not lane.obeys and host.sitemaps is not True:
                lane.robots_at = math.inf
            self._store.hosts.mark_stopped(number, None)
            self.rest(lane, self._store.hosts.wait(number), "an earlier run was asked to wait")
        return self.lanes[origin]

    def wake(self, lane: Lane) -> None:
        """Have a lane asked for a trip again."""
        self._awake[lane] = None

    def next_trip(self) -> Trip | None:
        """Return a trip whose request may be sent now."""
        now = monotonic()
        while self._alarms and self._alarms[0][0] <= now:
            at, _, lane = heapq.heappop(self._alarms)
            if self._alarm_of.get(lane) == at:
                del self._alarm_of[lane]
                self.wake(lane)
        while self._awake and self.flying < (self.options.concurrency or math.inf):
            lane = self._next_lane()
            del self._awake[lane]
            found = self._poll(lane, now)
            if isinstance(found, Trip):
                found.departed_at = now
                lane.flying.add(found)
                self.flying += 1
                self.wake(lane)
                return found
            if found is None:
                self._alarm_of.pop(lane, None)
            elif self._alarm_of.get(lane) != found:
                self._alarm_of[lane] = found
                heapq.heappush(self._alarms, (found, next(self._order), lane))
        return None

    def alarm(self) -> float | None:
        """Return when a trip may next be ready without anything else happening."""
        return self._alarms[0][0] if self._alarms else None

    def idle(self) -> bool:
        """Return whether nothing is in flight or waiting for its time."""
        return not (self.flying or self._awake or self._alarm_of)

    def has_work(self) -> bool:
        """Return whether the store now has a page for this worker."""
        self.refresh()
        return any(self._chooser.has_work(lane) for lane in self.lanes.values() if not lane.stopped)

    def holder(self, page: int) -> Trip | None:
        """Return the trip that holds the lease on a page, if this worker has it."""
        lanes = self.lanes.values() if page in self.held else ()
        trips = (trip for lane in lanes for trip in (*lane.flying, *lane.returning))
        return next((trip for trip in trips if self.held[page] in trip.leases), None)

    def answered(self, trip: Trip) -> None:
        """Note that a request has its answer. A host's delay counts from here.

        The host has seen the request by now, so the gap holds by its own clock too.
        """
        lane = trip.lane
        if lane.delay and lane.concurrency == 1:
            self.rest(lane, lane.delay, "robots.txt asks for that delay")
        elif lane.delay:
            self._store.hosts.rest(lane.number, self.ledger.worker.id, 0)

    def landed(self, trip: Trip) -> None:
        """Free the place that a trip took in its lane."""
        if trip in trip.lane.flying:
            trip.lane.flying.remove(trip)
            self.flying -= 1
        self.wake(trip.lane)

    def send_again(self, trip: Trip, lane: Lane, wait: float = 0.0) -> None:
        """Queue a trip's next request."""
        self.landed(trip)
        trip.lane, trip.not_before = lane, monotonic() + wait
        lane.returning.append(trip)
        self.wake(lane)

    def rest(self, lane: Lane, seconds: float, why: str) -> None:
        """Let no worker ask a host for so long."""
        if seconds > 0:
            lane.ready_at = max(lane.ready_at, monotonic() + seconds)
            self._store.hosts.rest(lane.number, self.ledger.worker.id, seconds)
        if seconds > max(LONGEST_REST, lane.host.delay, self.options.delay or 0):
            self.stop(lane, f"it may not be asked for {seconds / 3600:.1f} hours: {why}")
        elif seconds > max(_WORTH_TELLING, lane.delay):
            logger.warning("%s rests for %.0f seconds: %s.", lane.origin, seconds, why)

    def stop(self, lane: Lane, reason: str) -> None:
        """Give a host up for this run, or for an hour if the crawl keeps running."""
        if lane.stopped is None:
            logger.warning("Leaving %s alone: %s. Its pages stay due.", lane.origin, reason)
            lane.stopped = reason
            lane.ready_at = max(lane.ready_at, monotonic() + LONGEST_REST)
            self._store.hosts.mark_stopped(lane.number, reason)
        self.wake(lane)

    def commit(
        self, lease: Lease, lane: Lane, result: Result, reading: Reading | None = None
    ) -> None:
        """Record a result, and wake the hosts that it gave work to."""
        touched = self.ledger.commit(lease, result, reading)
        self.held.pop(lease.id, None)
        lane.counts[result.outcome.state] += 1
        lane.due_at = min(lane.due_at, monotonic() + result.outcome.revisit)
        for origin, kind in dict.fromkeys((c.origin, c.kind) for c in touched):
            if host := self.ledger.reader.atlas.host(origin):
                other = self.lane(host)
                other.empty.discard(kind)
                if self.ledger.guide:
                    self._chooser.rank(other)
                self.wake(other)

    def settle_passed(self, trip: Trip, target: str, cause: str | None) -> None:
        """Make the pages that redirected into aliases, unless they led nowhere."""
        nowhere = cause is not None and cause.startswith((*WALLS, "too many redirects"))
        for lease, host, kind in trip.passed:
            if cause and nowhere:
                outcome = results.refused(kind, "failed", cause)
            else:
                alias = Content(alias=target)
                outcome = results.confirmed(self.ledger.reader, host, kind, "alias", alias)
            self.commit(lease, self.lane(host), Result(outcome))

    def _next_lane(self) -> Lane:
        if self.ledger.guide and len(self._awake) > 1:
            return max(self._awake, key=lambda lane: math.inf if lane.best is None else lane.best)
        return next(iter(self._awake))

    def _poll(self, lane: Lane, now: float) -> Trip | float | None:
        """Return a lane's next trip, or when to ask again, or None if only news can give it one."""
        if lane.stopped is not None and not self._revive(lane, now):
            return lane.ready_at if self.options.watch else None
        if len(lane.flying) >= lane.concurrency or any(trip.is_robots for trip in lane.flying):
            return None
        if self.options.watch and now >= lane.due_at:
            self._queue_due(lane, now)
        later = [trip.not_before for trip in lane.returning]
        if self.options.watch and not self._chooser.spent:
            later.append(lane.due_at)
        robots = next((trip for trip in lane.returning if trip.is_robots), None)
        ready = [t for t in ([robots] if robots else lane.returning) if t.not_before <= now]
        if robots and not ready:
            return robots.not_before
        gated = now < lane.ready_at or now >= lane.robots_at
        if not ready and (gated or lane.delay) and not self._chooser.has_work(lane):
            return min(later, default=None)
        if now < lane.ready_at:
            return lane.ready_at
        if now >= lane.robots_at and not robots:
            ready = [Trip(lane, f"{lane.served_from}/robots.txt")]
            lane.returning += ready
        if not ready and self._chooser.outranked(lane, self.lanes.values(), now):
            return now + _POLL
        if not self._take_turn(lane, now):
            return now + (self._store.hosts.wait(lane.number) or _POLL)
        while trip := ready.pop(0) if ready else self._lease(lane):
            if trip in lane.returning:
                lane.returning.remove(trip)
            if self._permitted(trip):
                self._heed_budget()
                return trip
            if monotonic() - now > _POLL:
                later.append(now + _POLL)  # A long run of forbidden pages must not hold others up.
                break
        if lane.delay:
            self._store.hosts.rest(lane.number, self.ledger.worker.id, 0)
        return min(later, default=None)

    def _heed_budget(self) -> None:
        """Once the budget is spent, no host's delay or rest is worth waiting out."""
        if self.options.pages is not None and not self._chooser.spent:
            self._chooser.check_budget()
            if self._chooser.spent:
                self._awake.update(dict.fromkeys(self.lanes.values()))

    def _take_turn(self, lane: Lane, now: float) -> bool:
        hosts = self._store.hosts
        if not lane.delay:
            return not (self._store.db.shared and hosts.wait(lane.number))
        if not hosts.take_turn(
            lane.number, self.ledger.worker.id, lane.delay, alone=lane.concurrency == 1
        ):
            return False
        lane.ready_at = now + lane.delay
        return True

    def _lease(self, lane: Lane) -> Trip | None:
        while lease := self._chooser.lease(lane):
            self.held[lease.id] = lease
            if kind := self.ledger.kind_of(lease.url, lane.host, lease.kind):
                return Trip(lane, lane.address(lease.url), lease, kind)
            # Another worker queued it, under another network file.
            self._skip(Trip(lane, lease.url, lease, SEED), "no pattern")
        return None

    def _permitted(self, trip: Trip) -> bool:
        lane = trip.lane
        elsewhere = site_of(split_origin(trip.url)[0]) != site_of(lane.origin)
        if trip.is_robots or elsewhere or lane.allows(trip.url):
            return True
        self._skip(trip, "forbidden by robots.txt")
        return False

    def _skip(self, trip: Trip, cause: str) -> None:
        if trip.lease is None or trip.kind is None:
            logger.info("Not requesting %s: %s", trip.url, cause)
            return
        if not trip.hops and not trip.attempts:
            self._chooser.refund(trip.lease)
        self.commit(trip.lease, trip.lane, Result(results.refused(trip.kind, "skipped", cause)))
        self.settle_passed(trip, trip.lease.url, cause)

    def _revive(self, lane: Lane, now: float) -> bool:
        """Return a stopped host's pages to the frontier, and take it up again if it is time."""
        trips, lane.returning = lane.returning, []
        for trip in trips:
            self._abandon(trip, lane)
        if not self.options.watch or now < lane.ready_at:
            return False
        lane.stopped = None
        lane.troubles.clear()
        lane.empty.clear()
        self._store.hosts.mark_stopped(lane.number, None)
        return True

    def _abandon(self, trip: Trip, lane: Lane) -> None:
        """End a trip at a stopped host. Its page was requested, so the budget stays charged."""
        steps = [*trip.passed, *([(trip.lease, lane.host, trip.kind)] if trip.lease else [])]
        for lease, _, kind in steps:
            if lease.host == lane.number:
                self.held.pop(lease.id, None)
                self._runs.release(self.ledger.worker, [lease.id], requested=True)
            elif kind:
                # Back in the frontier, its own host would be asked for it again at once.
                cause = f"redirect to a host that was given up: {lane.origin}"
                own = next(other for other in self.lanes.values() if other.number == lease.host)
                self.commit(lease, own, Result(results.refused(kind, "failed", cause)))

    def _queue_due(self, lane: Lane, now: float) -> None:
        if self.ledger.frontier.queue_due(lane.number):
            lane.empty.clear()
        due = self.ledger.frontier.next_due(lane.number)
        wait = math.inf if due is None else due - self._store.db.now()
        # The monotonic clock stands still while the machine sleeps.
        lane.due_at = now + min(max(wait, _POLL), 60.0)

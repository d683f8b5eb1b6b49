"""When each request may go. Hosts are served side by side, each at its own pace."""

import heapq
import logging
import math
from itertools import count
from time import monotonic

from artnet.crawl import results
from artnet.crawl.choosing import Chooser
from artnet.crawl.options import Options
from artnet.crawl.recorder import Recorder
from artnet.crawl.results import Result
from artnet.crawl.shares import Shares
from artnet.crawl.slots import FetchTask, HostSlot
from artnet.extraction.reading import Reading
from artnet.network.model import Host
from artnet.network.router import SEED, origin_of, site_of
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
    def __init__(self, recorder: Recorder, options: Options) -> None:
        self.recorder = recorder
        self.options = options
        self.slots: dict[str, HostSlot] = {}
        self.held: dict[int, Lease] = {}
        """The leases of all trips, by their page's id."""
        self.flying = 0
        self._chooser = Chooser(recorder, options)
        self._store = recorder.store
        self._runs = Runs(recorder.store.db)
        self._awake: dict[HostSlot, None] = {}
        self._alarms: list[tuple[float, int, HostSlot]] = []
        self._alarm_of: dict[HostSlot, float] = {}
        self._order = count()
        self._last_host = 0

    def refresh(self) -> None:
        """Look afresh at the hosts and the frontier, which other workers may have changed."""
        self._chooser.check_budget()
        for number, host in self.recorder.hosts(self._last_host).items():
            self._last_host = number
            self.slot(host)
        for slot in self.slots.values():
            slot.empty.clear()
            self.wake(slot)

    def slot(self, host: Host) -> HostSlot:
        """Return a host's lane, opening it if need be."""
        origin, options = origin_of(host), self.options
        if origin not in self.slots:
            number = self._store.hosts.id(origin)
            delay = host.delay if options.delay is None else options.delay
            slot = self.slots[origin] = HostSlot(
                host,
                number,
                max(delay, self.recorder.extractor.network.min_delay),
                # Each page read sharpens a strategy's choice of the next.
                host.concurrency or options.concurrency or (1 if self.recorder.ranker else None),
                Shares(host, budgeted=options.pages is not None),
            )
            # Hosts that start together stay in step, and each would wait for all the others' pages.
            slot.ready_at = monotonic() + min(len(self.slots) * _STAGGER % 1.0, slot.delay)
            slot.obeys = host.obey_robots and options.obey_robots
            if not slot.obeys and host.sitemaps is not True:
                slot.robots_at = math.inf
            self._store.hosts.mark_stopped(number, None)
            self.rest(slot, self._store.hosts.wait(number), "an earlier run was asked to wait")
        return self.slots[origin]

    def wake(self, slot: HostSlot) -> None:
        """Have a lane asked for a trip again."""
        self._awake[slot] = None

    def next_task(self) -> FetchTask | None:
        """Return a trip whose request may be sent now."""
        now = monotonic()
        while self._alarms and self._alarms[0][0] <= now:
            at, _, slot = heapq.heappop(self._alarms)
            if self._alarm_of.get(slot) == at:
                del self._alarm_of[slot]
                self.wake(slot)
        while self._awake and self.flying < (self.options.concurrency or math.inf):
            slot = self._next_slot()
            del self._awake[slot]
            found = self._poll(slot, now)
            if isinstance(found, FetchTask):
                found.departed_at = now
                slot.flying.add(found)
                self.flying += 1
                self.wake(slot)
                return found
            if found is None:
                self._alarm_of.pop(slot, None)
            elif self._alarm_of.get(slot) != found:
                self._alarm_of[slot] = found
                heapq.heappush(self._alarms, (found, next(self._order), slot))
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
        return any(self._chooser.has_work(slot) for slot in self.slots.values() if not slot.stopped)

    def holder(self, page: int) -> FetchTask | None:
        """Return the trip that holds the lease on a page, if this worker has it."""
        slots = self.slots.values() if page in self.held else ()
        tasks = (task for slot in slots for task in (*slot.flying, *slot.returning))
        return next((task for task in tasks if self.held[page] in task.leases), None)

    def answered(self, task: FetchTask) -> None:
        """Note that a request has its answer. A host's delay counts from here.

        The host has seen the request by now, so the gap holds by its own clock too.
        """
        slot = task.slot
        if slot.delay and slot.concurrency == 1:
            self.rest(slot, slot.delay, "robots.txt asks for that delay")
        elif slot.delay:
            self._store.hosts.rest(slot.number, self.recorder.worker.id, 0)

    def landed(self, task: FetchTask) -> None:
        """Free the place that a trip took in its lane."""
        if task in task.slot.flying:
            task.slot.flying.remove(task)
            self.flying -= 1
        self.wake(task.slot)

    def send_again(self, task: FetchTask, slot: HostSlot, wait: float = 0.0) -> None:
        """Queue a trip's next request."""
        self.landed(task)
        task.slot, task.not_before = slot, monotonic() + wait
        slot.returning.append(task)
        self.wake(slot)

    def rest(self, slot: HostSlot, seconds: float, why: str) -> None:
        """Let no worker ask a host for so long."""
        if seconds > 0:
            slot.ready_at = max(slot.ready_at, monotonic() + seconds)
            self._store.hosts.rest(slot.number, self.recorder.worker.id, seconds)
        if seconds > max(LONGEST_REST, slot.host.delay, self.options.delay or 0):
            self.stop(slot, f"it may not be asked for {seconds / 3600:.1f} hours: {why}")
        elif seconds > max(_WORTH_TELLING, slot.delay):
            logger.warning("%s rests for %.0f seconds: %s.", slot.origin, seconds, why)

    def stop(self, slot: HostSlot, reason: str) -> None:
        """Give a host up for this run, or for an hour if the crawl keeps running."""
        if slot.stopped is None:
            logger.warning("Leaving %s alone: %s. Its pages stay due.", slot.origin, reason)
            slot.stopped = reason
            slot.ready_at = max(slot.ready_at, monotonic() + LONGEST_REST)
            self._store.hosts.mark_stopped(slot.number, reason)
        self.wake(slot)

    def commit(
        self, lease: Lease, slot: HostSlot, result: Result, reading: Reading | None = None
    ) -> None:
        """Record a result, and wake the hosts that it gave work to."""
        touched = self.recorder.commit(lease, result, reading)
        self.held.pop(lease.id, None)
        slot.counts[result.outcome.state] += 1
        slot.due_at = min(slot.due_at, monotonic() + result.outcome.revisit)
        for origin, kind in dict.fromkeys((c.origin, c.kind) for c in touched):
            if host := self.recorder.extractor.router.host(origin):
                other = self.slot(host)
                other.empty.discard(kind)
                if self.recorder.ranker:
                    self._chooser.rank(other)
                self.wake(other)

    def settle_passed(self, task: FetchTask, target: str, cause: str | None) -> None:
        """Make the pages that redirected into aliases, unless they led nowhere."""
        nowhere = cause is not None and cause.startswith((*WALLS, "too many redirects"))
        for lease, host, kind in task.passed:
            if cause and nowhere:
                outcome = results.refused(kind, "failed", cause)
            else:
                alias = Content(alias=target)
                outcome = results.confirmed(self.recorder.extractor, host, kind, "alias", alias)
            self.commit(lease, self.slot(host), Result(outcome))

    def _next_slot(self) -> HostSlot:
        if self.recorder.ranker and len(self._awake) > 1:
            return max(self._awake, key=lambda slot: math.inf if slot.best is None else slot.best)
        return next(iter(self._awake))

    def _poll(self, slot: HostSlot, now: float) -> FetchTask | float | None:
        """Return a lane's next trip, or when to ask again, or None if only news can give it one."""
        if slot.stopped is not None and not self._revive(slot, now):
            return slot.ready_at if self.options.watch else None
        if len(slot.flying) >= slot.concurrency or any(task.is_robots for task in slot.flying):
            return None
        if self.options.watch and now >= slot.due_at:
            self._queue_due(slot, now)
        later = [task.not_before for task in slot.returning]
        if self.options.watch and not self._chooser.spent:
            later.append(slot.due_at)
        robots = next((task for task in slot.returning if task.is_robots), None)
        ready = [t for t in ([robots] if robots else slot.returning) if t.not_before <= now]
        if robots and not ready:
            return robots.not_before
        gated = now < slot.ready_at or now >= slot.robots_at
        if not ready and (gated or slot.delay) and not self._chooser.has_work(slot):
            return min(later, default=None)
        if now < slot.ready_at:
            return slot.ready_at
        if now >= slot.robots_at and not robots:
            ready = [FetchTask(slot, f"{slot.served_from}/robots.txt")]
            slot.returning += ready
        if not ready and self._chooser.outranked(slot, self.slots.values(), now):
            return now + _POLL
        if not self._take_turn(slot, now):
            return now + (self._store.hosts.wait(slot.number) or _POLL)
        while task := ready.pop(0) if ready else self._lease(slot):
            if task in slot.returning:
                slot.returning.remove(task)
            if self._permitted(task):
                self._heed_budget()
                return task
            if monotonic() - now > _POLL:
                later.append(now + _POLL)  # A long run of forbidden pages must not hold others up.
                break
        if slot.delay:
            self._store.hosts.rest(slot.number, self.recorder.worker.id, 0)
        return min(later, default=None)

    def _heed_budget(self) -> None:
        """Once the budget is spent, no host's delay or rest is worth waiting out."""
        if self.options.pages is not None and not self._chooser.spent:
            self._chooser.check_budget()
            if self._chooser.spent:
                self._awake.update(dict.fromkeys(self.slots.values()))

    def _take_turn(self, slot: HostSlot, now: float) -> bool:
        hosts = self._store.hosts
        if not slot.delay:
            return not (self._store.db.shared and hosts.wait(slot.number))
        if not hosts.take_turn(
            slot.number, self.recorder.worker.id, slot.delay, alone=slot.concurrency == 1
        ):
            return False
        slot.ready_at = now + slot.delay
        return True

    def _lease(self, slot: HostSlot) -> FetchTask | None:
        while lease := self._chooser.lease(slot):
            self.held[lease.id] = lease
            if kind := self.recorder.kind_of(lease.url, slot.host, lease.kind):
                return FetchTask(slot, slot.address(lease.url), lease, kind)
            # Another worker queued it, under another network file.
            self._skip(FetchTask(slot, lease.url, lease, SEED), "no pattern")
        return None

    def _permitted(self, task: FetchTask) -> bool:
        slot = task.slot
        elsewhere = site_of(split_origin(task.url)[0]) != site_of(slot.origin)
        if task.is_robots or elsewhere or slot.allows(task.url):
            return True
        self._skip(task, "forbidden by robots.txt")
        return False

    def _skip(self, task: FetchTask, cause: str) -> None:
        if task.lease is None or task.kind is None:
            logger.info("Not requesting %s: %s", task.url, cause)
            return
        if not task.hops and not task.attempts:
            self._chooser.refund(task.lease)
        self.commit(task.lease, task.slot, Result(results.refused(task.kind, "skipped", cause)))
        self.settle_passed(task, task.lease.url, cause)

    def _revive(self, slot: HostSlot, now: float) -> bool:
        """Return a stopped host's pages to the frontier, and take it up again if it is time."""
        tasks, slot.returning = slot.returning, []
        for task in tasks:
            self._abandon(task, slot)
        if not self.options.watch or now < slot.ready_at:
            return False
        slot.stopped = None
        slot.errors.clear()
        slot.empty.clear()
        self._store.hosts.mark_stopped(slot.number, None)
        return True

    def _abandon(self, task: FetchTask, slot: HostSlot) -> None:
        """End a trip at a stopped host. Its page was requested, so the budget stays charged."""
        steps = [*task.passed, *([(task.lease, slot.host, task.kind)] if task.lease else [])]
        for lease, _, kind in steps:
            if lease.host == slot.number:
                self.held.pop(lease.id, None)
                self._runs.release(self.recorder.worker, [lease.id], requested=True)
            elif kind:
                # Back in the frontier, its own host would be asked for it again at once.
                cause = f"redirect to a host that was given up: {slot.origin}"
                own = next(other for other in self.slots.values() if other.number == lease.host)
                self.commit(lease, own, Result(results.refused(kind, "failed", cause)))

    def _queue_due(self, slot: HostSlot, now: float) -> None:
        if self.recorder.frontier.queue_due(slot.number):
            slot.empty.clear()
        due = self.recorder.frontier.next_due(slot.number)
        wait = math.inf if due is None else due - self._store.db.now()
        # The monotonic clock stands still while the machine sleeps.
        slot.due_at = now + min(max(wait, _POLL), 60.0)

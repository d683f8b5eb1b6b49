"""Which page a host is asked for next: by its kinds' shares, or by a topic's priorities."""

from collections.abc import Iterable

from artnet.crawl.options import Options
from artnet.crawl.recorder import Recorder
from artnet.crawl.results import SITEMAP
from artnet.crawl.slots import SOURCE, HostSlot
from artnet.crawl.tasks import OpenTasks, Stage
from artnet.store.values import Lease

_MOST_WAITING = 50
"""A host with this many pages waiting for a retry gets no new ones."""
_WORTH_WAITING = 5.0
"""Seconds. A host that is ready so soon competes for the budget."""
_GOOD_ENOUGH = 0.6
"""On a budget, a link is fetched if it scores this share of the best that any host has."""


class Chooser:
    """Takes pages from the frontier, within the run's budget."""

    def __init__(self, recorder: Recorder, options: Options, tasks: OpenTasks) -> None:
        self._tasks = tasks
        self._recorder = recorder
        self._options = options
        self.spent = False
        """The budget is used up."""

    def lease(self, slot: HostSlot) -> Lease | None:
        """Take a host's next page from the frontier."""
        recorder = self._recorder
        for kind in self._kinds(slot):
            charged = kind != SITEMAP.name
            if lease := recorder.frontier.lease(
                recorder.worker, slot.number, kind, charged=charged
            ):
                slot.shares.took(kind)
                return lease
            # A worker with no budget of its own may have joined a run that has one.
            if self._options.pages is not None or recorder.store.db.shared:
                self.check_budget()
                if self.spent:
                    break
            slot.empty.add(kind)
        self._ran_out(slot)
        return None

    def refund(self, lease: Lease) -> None:
        """Take a page that was not requested after all off the budget."""
        self._recorder.frontier.refund(self._recorder.worker, lease.id)
        self.spent = False

    def check_budget(self) -> None:
        self.spent = self._recorder.frontier.spent(self._recorder.worker)

    def has_work(self, slot: HostSlot) -> bool:
        """Return whether a host has a page that could be leased, or sitemaps yet to be named."""
        if slot.host.sitemaps is True and slot.robots is None and not self.spent:
            return True
        if any(self._first(slot, kind) is not None for kind in self._kinds(slot)):
            return True
        self._ran_out(slot)
        return False

    def rank(self, slot: HostSlot) -> list[str]:
        """Note a host's best priority, and return its kinds with the best page's first."""
        firsts = {
            kind: priority
            for kind in slot.shares.kinds
            if kind not in slot.empty and (priority := self._first(slot, kind)) is not None
        }
        slot.best = max(firsts.values(), default=None)
        return sorted(firsts, key=firsts.__getitem__, reverse=True)

    def outranked(self, slot: HostSlot, slots: Iterable[HostSlot], now: float) -> bool:
        """Return whether the budget is better kept for a host that will be ready soon."""
        if self.spent or not self._recorder.ranker or self._options.pages is None:
            return False
        rivals = [
            other.best
            for other in slots
            if other is not slot
            and other.best is not None
            and not (other.stopped or other.errors or self._tasks.at(other, Stage.WAITING))
            and other.ready_at - now < _WORTH_WAITING
            and all(now - task.sent_at < _WORTH_WAITING for task in self._tasks.active_at(other))
        ]
        if not rivals or not self.rank(slot) or slot.best is None:
            return False
        bar = 1.0 if self._options.concurrency == 1 else _GOOD_ENOUGH
        return slot.best < min(bar * max(rivals), max(rivals))

    def _ran_out(self, slot: HostSlot) -> None:
        if self._recorder.batch:
            self._recorder.batch.hurry(slot.origin)

    def _kinds(self, slot: HostSlot) -> list[str]:
        if self.spent or len(self._tasks.at(slot, Stage.WAITING)) >= _MOST_WAITING:
            return []
        if self._recorder.ranker:
            return self.rank(slot)
        leases = [task.lease for task in self._tasks.active_at(slot) if task.lease]
        source = any(lease.kind == SOURCE and lease.state != "failed" for lease in leases)
        order = [k for k in slot.shares.order(source_in_flight=source) if k not in slot.empty]
        if slot.errors or any(lease.state == "failed" for lease in leases):
            # Failed pages go last, so that they cannot stop the host or use up every run's budget.
            order.sort(key=lambda kind: (self._first(slot, kind) or 0) < 0)
        return order

    def _first(self, slot: HostSlot, kind: str) -> float | None:
        priority = self._recorder.frontier.first_priority(slot.number, kind)
        if priority is None:
            slot.empty.add(kind)
        return priority

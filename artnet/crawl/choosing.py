"""Which page a host is asked for next: by its kinds' shares, or by a topic's priorities."""

from collections.abc import Iterable

from artnet.crawl.lane import Lane
from artnet.crawl.ledger import Ledger
from artnet.crawl.options import Options
from artnet.crawl.results import SITEMAP
from artnet.crawl.shares import SOURCE
from artnet.store.runs import Runs
from artnet.store.values import Lease

_MOST_RETURNING = 50
"""A host with this many pages waiting for a retry gets no new ones."""
_WORTH_WAITING = 5.0
_GOOD_ENOUGH = 0.6
"""On a budget, a link is fetched if it scores this share of the best that any host has."""


class Chooser:
    def __init__(self, ledger: Ledger, options: Options) -> None:
        self._ledger = ledger
        self._options = options
        self._runs = Runs(ledger.store.db)
        self.spent = False
        """The budget is used up."""

    def lease(self, lane: Lane) -> Lease | None:
        """Take a host's next page from the frontier."""
        ledger = self._ledger
        for kind in self._kinds(lane):
            charged = kind != SITEMAP.name
            if lease := ledger.frontier.lease(ledger.worker, lane.number, kind, charged=charged):
                lane.shares.took(kind)
                return lease
            # A worker with no budget of its own may have joined a run that has one.
            if self._options.pages is not None or ledger.store.db.shared:
                self.check_budget()
                if self.spent:
                    break
            lane.empty.add(kind)
        return None

    def refund(self, lease: Lease) -> None:
        """Take a page that was not requested after all off the budget."""
        self._runs.refund(self._ledger.worker, [lease.id])
        self.spent = False

    def check_budget(self) -> None:
        self.spent = self._runs.spent(self._ledger.worker.run)

    def has_work(self, lane: Lane) -> bool:
        """Return whether a host has a page that could be leased, or sitemaps yet to be named."""
        if lane.host.sitemaps is True and lane.robots is None and not self.spent:
            return True
        return any(self._first(lane, kind) is not None for kind in self._kinds(lane))

    def rank(self, lane: Lane) -> list[str]:
        """Note a host's best priority, and return its kinds with the best page's first."""
        firsts = {
            kind: priority
            for kind in lane.shares.kinds
            if kind not in lane.empty and (priority := self._first(lane, kind)) is not None
        }
        lane.best = max(firsts.values(), default=None)
        return sorted(firsts, key=firsts.__getitem__, reverse=True)

    def outranked(self, lane: Lane, lanes: Iterable[Lane], now: float) -> bool:
        """Return whether the budget is better kept for a host that will be ready soon."""
        if not self._ledger.guide or self._options.pages is None:
            return False
        rivals = [
            other.best
            for other in lanes
            if other is not lane
            and other.best is not None
            and not (other.stopped or other.troubles or other.returning)
            and other.ready_at - now < _WORTH_WAITING
            and all(now - trip.departed_at < _WORTH_WAITING for trip in other.flying)
        ]
        if not rivals or not self.rank(lane) or lane.best is None:
            return False
        bar = 1.0 if self._options.concurrency == 1 else _GOOD_ENOUGH
        return lane.best < min(bar * max(rivals), max(rivals))

    def _kinds(self, lane: Lane) -> list[str]:
        if self.spent or len(lane.returning) >= _MOST_RETURNING:
            return []
        if self._ledger.guide:
            return self.rank(lane)
        leases = [trip.lease for trip in lane.flying if trip.lease]
        flying = any(lease.kind == SOURCE and lease.state != "failed" for lease in leases)
        order = [k for k in lane.shares.order(source_in_flight=flying) if k not in lane.empty]
        if lane.troubles or any(lease.state == "failed" for lease in leases):
            # Or one kind's failed pages would stop the host, or spend the budget, in every run.
            order.sort(key=lambda kind: (self._first(lane, kind) or 0) < 0)
        return order

    def _first(self, lane: Lane, kind: str) -> float | None:
        priority = self._ledger.frontier.first_priority(lane.number, kind)
        if priority is None:
            lane.empty.add(kind)
        return priority

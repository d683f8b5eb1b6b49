"""A frontier that spares a distant database most of its round trips."""

from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from time import monotonic

from artnet.store.database import Database
from artnet.store.frontier import Additions, Frontier
from artnet.store.ranking import WAITING
from artnet.store.runs import Runs, Worker
from artnet.store.values import FrontierEntry, Lease

_MOST_LEASES = 32
_QUICK = 1.0
"""Seconds. Leases that are used up within this are followed by twice as many."""
_STALE = 3.0
"""Seconds after which unused leases go back, for other workers to take."""
_OLDEST_NEWS = 0.25
"""Seconds for which a worker may miss that another was told to let a host rest."""


@dataclass
class _Queue:
    """This worker's unused leases on one host's pages of one kind."""

    leases: deque[tuple[Lease, float]] = field(default_factory=deque)
    """Each with its priority."""
    size: int = 1
    taken_at: float = float("-inf")


class PrefetchingFrontier(Frontier):
    """Leases several pages at a time, and answers questions from what it last saw.

    Call :meth:`look_again` often: only that shows what other workers have queued.
    """

    def __init__(
        self,
        db: Database,
        worker: Worker,
        depth: int | None = None,
        threshold: float | None = None,
        clock: Callable[[], float] = monotonic,
    ) -> None:
        super().__init__(db, depth, threshold)
        self._worker, self._clock = worker, clock
        self._queues: dict[tuple[int, str], _Queue] = {}
        self._waiting: dict[tuple[int, str], float] | None = None
        """The first priority of each host and kind that may have pages. None: not known."""
        self._rests: dict[int, float] = {}
        self._spent = False
        self._news_at = float("-inf")
        self._round_trips = deque[float](maxlen=8)

    @property
    def round_trip(self) -> float:
        """Seconds. The shortest of the latest few, since a busy machine makes others longer."""
        return min(self._round_trips, default=0.0)

    def lease(self, worker: Worker, host: int, kind: str, *, charged: bool = True) -> Lease | None:
        queue = self._queues.setdefault((host, kind), _Queue())
        if not queue.leases and (host, kind) in self._firsts() and not (charged and self._spent):
            now = self._clock()
            quick = now - queue.taken_at < _QUICK
            size = min(2 * queue.size, _MOST_LEASES) if quick else max(queue.size // 2, 1)
            queue.leases += self.lease_many(worker, host, kind, size, charged=charged)
            queue.size, queue.taken_at = size, now
            # A page that may kill the worker must not get others blamed, nor be blamed unasked.
            if len(queue.leases) > 1 and any(lease.crashes > 1 for lease, _ in queue.leases):
                first = queue.leases.popleft()
                self._give_back([queue])
                queue.leases.append(first)
                queue.taken_at = float("-inf")
            if not queue.leases:
                del self._firsts()[host, kind]
                self._news_at = float("-inf")  # The budget may be why.
        return queue.leases.popleft()[0] if queue.leases else None

    def first_priority(self, host: int, kind: str) -> float | None:
        if (queue := self._queues.get((host, kind))) and queue.leases:
            return queue.leases[0][1]
        return None if self._spent else self._firsts().get((host, kind))

    def spent(self, worker: Worker) -> bool:
        self._read_news()
        return self._spent and not self.unused()

    def wait(self, host: int) -> float:
        self._read_news()
        return max(0.0, self._rests.get(host, 0.0) - self.db.now())

    def unused(self) -> set[int]:
        return {lease.id for queue in self._queues.values() for lease, _ in queue.leases}

    def look_again(self, *, returning: bool = False) -> None:
        stale = self._clock() - _STALE
        self._give_back([q for q in self._queues.values() if returning or q.taken_at < stale])
        self._waiting = None
        if returning or self._spent:
            self._news_at = float("-inf")

    def refund(self, worker: Worker, page: int) -> None:
        super().refund(worker, page)
        if self._spent:
            self.look_again()

    def claim(self, worker: Worker, target: FrontierEntry, source: Lease) -> Lease | None:
        for queue in self._queues.values():
            for held in queue.leases:
                if held[0].url == target.url:
                    queue.leases.remove(held)
                    self.refund(worker, held[0].id)  # A redirect and its target count as one.
                    return held[0]
        return super().claim(worker, target, source)

    def update(self, plan: Additions) -> None:
        super().update(plan)
        if plan.closer and self._limited:
            self._waiting = None
        elif self._waiting is not None:
            for row in (*plan.new.values(), *plan.revived.values()):
                self._waiting.setdefault((row.host, row.kind), row.priority)

    def queue_due(self, host: int, *, afresh: bool = False) -> bool:
        if queued := super().queue_due(host, afresh=afresh):
            self._waiting = None
        return queued

    def queue_modified(self, modified: Mapping[str, float], run: int | None) -> None:
        super().queue_modified(modified, run)
        self._waiting = None

    def _give_back(self, queues: list[_Queue]) -> None:
        if pages := [lease.id for queue in queues for lease, _ in queue.leases]:
            Runs(self.db).release(self._worker, pages)
            for queue in queues:
                queue.leases.clear()

    def _firsts(self) -> dict[tuple[int, str], float]:
        if self._waiting is None:
            # One leap along the index for each host and kind.
            leap = f"SELECT host, kind FROM pages WHERE {WAITING} {{}} ORDER BY host, kind LIMIT 1"
            rows = self.db.rows(
                f"""WITH RECURSIVE queue AS (
                    ({leap.format("")}) UNION ALL
                    SELECT next.* FROM queue, LATERAL
                        ({leap.format("AND (host, kind) > (queue.host, queue.kind)")}) next)
                SELECT host, kind, priority FROM queue, LATERAL (
                    SELECT priority FROM pages WHERE {WAITING} AND host = queue.host
                    AND kind = queue.kind AND depth <= ? AND priority >= ?
                    ORDER BY priority DESC LIMIT 1) first""",
                self._bounds,
            )
            self._waiting = {(host, kind): priority for host, kind, priority in rows}
        return self._waiting

    def _read_news(self) -> None:
        """Ask which hosts rest and whether the budget is spent, in a twentieth of the time."""
        now = self._clock()
        if now - self._news_at >= min(20 * self.round_trip, _OLDEST_NEWS):
            rows = self.db.rows(
                "SELECT id, ready_at FROM hosts WHERE ready_at > ? UNION ALL "
                "SELECT NULL, 0 FROM runs WHERE id = ? AND requested >= budget",
                (self.db.now(), self._worker.run),
            )
            self._rests = {host: until for host, until in rows if host is not None}
            self._spent = len(rows) > len(self._rests)
            self._news_at = self._clock()
            self._round_trips.append(self._news_at - now)

"""Fetch tasks, and the one record of those that are in flight."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, NamedTuple

from artnet.crawl.slots import HostSlot
from artnet.errors import RefusedError
from artnet.network.model import Host, Kind
from artnet.store.values import Content, Lease


class Purpose(Enum):
    """Who wants a URL."""

    PAGE = auto()
    """The frontier: a page or a sitemap, held under a lease."""
    ROBOTS = auto()
    SPIDER = auto()
    """A subclass of the spider, with a request and callback of its own."""
    DIRECT = auto()
    """Code that awaits the download, such as the Files pipeline. It bypasses the scheduler."""


class Stage(Enum):
    """How far a task has come."""

    WAITING = auto()
    """For its host's turn: before its first request, a retry, or a redirect's next hop."""
    DISPATCHED = auto()
    """It has had its turn, and is passing through the downloader middlewares."""
    DOWNLOADING = auto()
    PROCESSING = auto()
    """Its response is with the spider and the pipelines."""
    PROBATION = auto()
    """Its page has changed suspiciously, and waits for the evidence of other pages."""


ACTIVE = (Stage.DISPATCHED, Stage.DOWNLOADING, Stage.PROCESSING)
"""The stages in which a task counts toward the limits on concurrency."""


class Hop(NamedTuple):
    """A page that redirected. It stays leased until it is known where the redirect leads."""

    lease: Lease
    host: Host
    kind: Kind


@dataclass(eq=False)
class FetchTask:
    """The fetching of one URL, over any redirects and retries, one request at a time."""

    slot: HostSlot
    url: str
    """What to ask for next, spelt as the server gave it."""
    lease: Lease | None = None
    kind: Kind | None = None
    purpose: Purpose = Purpose.PAGE
    request: Any = None
    """Scrapy's request for the present attempt."""
    resend: bool = False
    """A middleware has replaced ``request``, and the replacement is yet to be sent."""
    template: Any = None
    """The spider's request for this page, whose headers and meta are passed on."""
    stage: Stage | None = None
    """None until the task is opened, and after it is closed."""
    redirected: list[Hop] = field(default_factory=list)
    status: int = 0
    """That of its last response."""
    hops: int = 0
    attempts: int = 0
    not_before: float = 0.0
    sent_at: float = 0.0
    proposal: Content | None = None
    """On probation, what the page will say if its change is believed."""
    refusal: RefusedError | None = None
    """Why a spider's own request will fail without being sent."""
    cancel: Callable[[], object] | None = None
    """Aborts the download."""

    @property
    def leases(self) -> list[Lease]:
        return [*(hop.lease for hop in self.redirected), *filter(None, [self.lease])]

    @property
    def is_robots(self) -> bool:
        return self.purpose is Purpose.ROBOTS


class OpenTasks:
    """Every task that has begun and not ended, by host and stage, oldest first."""

    def __init__(self) -> None:
        self._tasks: dict[tuple[HostSlot, Stage], dict[FetchTask, None]] = {}
        self._counts: Counter[Stage] = Counter()

    def __iter__(self) -> Iterator[FetchTask]:
        return iter([task for tasks in self._tasks.values() for task in tasks])

    def move(self, task: FetchTask, stage: Stage, slot: HostSlot | None = None) -> None:
        """Put a task in a stage, and at another host if one is given."""
        self.close(task)
        task.stage, task.slot = stage, slot or task.slot
        self._tasks.setdefault((task.slot, stage), {})[task] = None
        self._counts[stage] += 1

    def close(self, task: FetchTask) -> None:
        """Forget a task. Closing it twice does no harm."""
        if task.stage is not None:
            tasks = self._tasks[task.slot, task.stage]
            del tasks[task]
            if not tasks:
                del self._tasks[task.slot, task.stage]
            self._counts[task.stage] -= 1
            task.stage = None

    def at(self, slot: HostSlot, stage: Stage) -> Collection[FetchTask]:
        """Return a host's tasks in one stage."""
        return self._tasks.get((slot, stage), ())

    def active_at(self, slot: HostSlot) -> list[FetchTask]:
        return [task for stage in ACTIVE for task in self.at(slot, stage)]

    def active(self) -> int:
        return sum(map(self._counts.__getitem__, ACTIVE))

    def leased(self) -> set[int]:
        """Return the ids of the pages that the tasks hold."""
        return {lease.id for task in self for lease in task.leases}

    def holder(self, page: int) -> FetchTask | None:
        """Return the task that holds the lease on a page."""
        return next((task for task in self if any(page == each.id for each in task.leases)), None)

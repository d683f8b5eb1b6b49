"""A crawl with an archive in place of the network.

Redirects, walls and commits take the crawl's own ways, which is why the two give the same graph.
Only the pace is gone, and the pages are read in other processes.
"""

from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from time import monotonic
from typing import TypeVar

from artnet.crawl import results
from artnet.crawl.answers import Answer, Answers
from artnet.crawl.dispatch import Dispatcher
from artnet.crawl.lane import Lane, Trip, Trouble
from artnet.crawl.replay_index import Index
from artnet.crawl.replay_workers import Job, Recipe, read_pages, reader_for, workers
from artnet.crawl.results import SITEMAP, Result
from artnet.crawl.run import Run
from artnet.errors import ArtNetError, RefusedError
from artnet.extraction.reader import MovedError
from artnet.extraction.reading import Reading
from artnet.store.replays import COMMIT_LAG, Replays
from artnet.store.runs import INTERRUPTED, LEASE_SECONDS
from artnet.store.values import Lease
from artnet.web.fetching import REDIRECTS
from artnet.web.warc import Record, read_response

_R = TypeVar("_R")

_BATCH = 32
_BATCH_BYTES = 1024 * 1024
_URLS_AT_ONCE = 2000
_UNREACHED = 1000
"""The depth of an archived page that no link leads to."""


@contextmanager
def replayed(
    recipe: Recipe, files: Sequence[Path], jobs: int, progress: Callable[[int], None]
) -> Iterator["Replay"]:
    """Replay files into the recipe's store, and yield the replay with that store still open.

    ``progress`` is told the number of pages that are done.
    """
    reader = reader_for(recipe)
    try:
        with workers(jobs) as pool:
            index = Index(reader.atlas, files, pool)
            if not any(index):
                raise ArtNetError(
                    f"None of the archive's {index.responses:,} whole responses is from "
                    f"{reader.network.hosts[0].base_url} or another host of the network."
                )
            run = Run(reader, recipe.options)
            try:
                replay = Replay(run, index)
                replay.play(pool, recipe, jobs, progress)
                run.finish("the archive is read to its end")
                if run.error:
                    raise run.error
                yield replay
            finally:
                run.finish(INTERRUPTED)
                run.close()
    except BrokenProcessPool as error:
        raise ArtNetError(
            "A worker process was killed, perhaps for want of memory. The store is unharmed. "
            "Run the same command again, with fewer --jobs."
        ) from error


class Replay:
    def __init__(self, run: Run, index: Index) -> None:
        self.run = run
        self.index = index
        self.missing = 0
        """Pages that the network wants and the archive lacks. They stay due."""
        self.newer = 0
        """Pages that the store has read since they were archived, and keeps."""
        self._store = run.store
        self._dispatcher = run.dispatcher = _Unpaced(run, index)
        self._answers = _Answers(self._dispatcher, run.user_agent)

    def play(
        self, pool: Executor, recipe: Recipe, jobs: int, progress: Callable[[int], None]
    ) -> None:
        """Read every archived page that the network matches."""
        replays, ledger = Replays(self._store.db), self.run.ledger
        if replays.has_visits():
            for some in self._archived():
                replays.queue_again(some)
        # From the seeds first, so that pages get the depths and the parts that a crawl gives them.
        self._drain(pool, recipe, jobs, progress)
        for some in self._archived():
            urls = [url for url, _ in some if not url.endswith("/robots.txt")]
            ledger.frontier.add(results.candidates_of(ledger.reader, urls, []), None, _UNREACHED)
        self._drain(pool, recipe, jobs, progress)

    def summary(self) -> str:
        """Return the lines on the archive that go above a crawl's report."""
        rows = [("Archive", f"{self.index.responses:,} responses")]
        if damage := self.index.drops:
            rows.append(("Damaged", f"{len(damage):,} × cut off or broken: {damage[0].detail}"))
        if self.missing:
            rows.append(
                ("Missing", f"{self.missing:,} not in the archive; a crawl will fetch them")
            )
        if self.newer:
            advice = "to read them too, replay into another --store"
            rows.append(("Kept", f"{self.newer:,} fetched since they were archived; {advice}"))
        return "\n".join(f"{title:<10}{text}" for title, text in rows)

    def _archived(self) -> Iterator[list[tuple[str, float]]]:
        archived = iter(self.index)
        return iter(lambda: list(islice(archived, _URLS_AT_ONCE)), [])

    def _drain(
        self, pool: Executor, recipe: Recipe, jobs: int, progress: Callable[[int], None]
    ) -> None:
        dispatcher, beaten = self._dispatcher, monotonic()
        under_way: deque[tuple[list[Trip], Future[list[Result | RefusedError | str]]]] = deque()
        dispatcher.refresh()
        while True:
            while len(under_way) < 3 * jobs and (batch := self._together(self._next_batch)):
                trips, tasks = map(list, zip(*batch, strict=True))
                under_way.append((trips, pool.submit(read_pages, recipe, tasks)))
            if not under_way:
                return
            trips, future = under_way.popleft()
            self._together(partial(self._answers.conclude, trips, future.result()))
            progress(sum(lane.counts.total() for lane in dispatcher.lanes.values()))
            if monotonic() - beaten > LEASE_SECONDS / 6:
                beaten = monotonic()
                self.run.beat()

    def _together(self, work: Callable[[], _R]) -> _R:
        """Make one transaction of many pages, where it will not be run a second time."""
        return work() if self._store.db.shared else self._store.db.write(work)

    def _next_batch(self) -> list[tuple[Trip, Job]]:
        batch: list[tuple[Trip, Job]] = []
        size = 0
        while (
            len(batch) < _BATCH and size < _BATCH_BYTES and (trip := self._dispatcher.next_trip())
        ):
            record = self._dispatcher.record_for(trip)
            if record is None:
                self.missing += 1
                if trip.lease:
                    self._dispatcher.settle_passed(trip, trip.lease.url, None)
            elif self._is_outdated(trip, record):
                self.newer += 1
            elif job := self._answers.play(trip, record):
                batch.append((trip, job))
                size += record.size
        return batch

    def _is_outdated(self, trip: Trip, record: Record) -> bool:
        if trip.lease is None or trip.lease.state == "new":
            return False
        page = self._store.pages.get(trip.lease.url)
        return page is not None and (page.fetched_at or 0) > record.time + COMMIT_LAG


class _Unpaced(Dispatcher):
    """Hands out every page at once, and goes back to an older copy where a newer one fails.

    A crawl keeps a page's facts through a passing failure or a wall, so a replay has to find them.
    """

    def __init__(self, run: Run, index: Index) -> None:
        super().__init__(run.ledger, run.options)
        self._index = index
        self._replays = Replays(run.store.db)
        self._again: deque[Trip] = deque()
        self._asked: dict[int, Counter[Record]] = {}
        """For each leased page, how often it has asked for each URL, known by its newest copy."""
        self._times: dict[int, float] = {}

    def next_trip(self) -> Trip | None:
        while not self._again and self._awake:
            lane = next(iter(self._awake))
            if trip := self._lease(lane):
                return trip
            del self._awake[lane]
        return self._again.popleft() if self._again else None

    def record_for(self, trip: Trip) -> Record | None:
        """Return a trip's answer. Asked for again, as in a redirect to itself, it is older."""
        assert trip.lease
        if not (copies := self._index.copies(trip.url)):
            return None
        asked = self._asked.setdefault(trip.lease.id, Counter())
        record = copies[min(asked[copies[0]], len(copies) - 1)]
        asked[copies[0]] += 1
        self._times[trip.lease.id] = record.time
        return record

    def send_again(self, trip: Trip, lane: Lane, wait: float = 0.0) -> None:
        trip.lane = lane
        self._again.append(trip)

    def rest(self, lane: Lane, seconds: float, why: str) -> None:
        pass

    def stop(self, lane: Lane, reason: str) -> None:
        pass

    def commit(
        self, lease: Lease, lane: Lane, result: Result, reading: Reading | None = None
    ) -> None:
        confirmed = result.outcome.fingerprint is not None
        if not confirmed and lease.id in self._asked:
            copies = self._index.copies(lease.url)
            if copies and 0 < self._asked[lease.id][copies[0]] < len(copies):
                kind = self.ledger.kind_of(lease.url, lane.host, lease.kind)
                self._again.append(Trip(lane, lease.url, lease, kind))
                return
        super().commit(lease, lane, result, reading)
        self._asked.pop(lease.id, None)
        if (time := self._times.pop(lease.id, None)) and confirmed:
            self._replays.backdate(lease.id, time)


class _Answers(Answers):
    """Leaves the reading of pages to the workers."""

    _record: Record
    _job: Job | None

    def play(self, trip: Trip, record: Record) -> Job | None:
        """Deal with an archived answer, or return the job of reading it."""
        self._record, self._job = record, None
        answer = Answer(record.status, {}, b"")
        try:
            if record.status in REDIRECTS or trip.kind is SITEMAP:
                response = read_response(record, self._reader.network.limits)
                answer = Answer(record.status, response.headers, response.body)
        except RefusedError as refusal:
            self.refuse(trip, refusal)
        else:
            self.receive(trip, answer)
        return self._job

    def conclude(self, trips: list[Trip], outcomes: list[Result | RefusedError | str]) -> None:
        """Commit what the workers made of some pages."""
        for trip, outcome in zip(trips, outcomes, strict=True):
            try:
                if isinstance(outcome, Result):
                    self._settle(trip, outcome)
                elif isinstance(outcome, MovedError):
                    self._redirects.follow(trip, outcome.detail)
                elif isinstance(outcome, RefusedError):
                    self.refuse(trip, outcome)
                else:
                    self.give_up(trip, "failed", f"error while reading: {outcome}")
            except RefusedError as refusal:
                self.refuse(trip, refusal)

    def retry(self, trip: Trip, trouble: Trouble, cause: str, most: float = 0) -> None:
        self.give_up(trip, "failed", cause)

    def _read_page(self, trip: Trip, answer: Answer) -> None:
        assert trip.lease and trip.kind
        lease = trip.lease
        url = trip.url if trip.hops else lease.url
        self._job = Job(
            self._record, url, lease.url, trip.lane.origin, trip.kind.name, lease.about, lease.depth
        )

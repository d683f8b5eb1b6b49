"""Scrapy's scheduler, fed from the store's frontier."""

import asyncio
import logging
from collections import deque
from time import monotonic
from typing import Self

from scrapy import Request, Spider
from scrapy.core.scheduler import BaseScheduler
from scrapy.crawler import Crawler
from scrapy.dupefilters import RFPDupeFilter
from scrapy.utils.httpobj import urlparse_cached

from artnet.crawl.tasks import FetchTask, Purpose, Stage
from artnet.errors import RefusedError
from artnet.network.router import SEED, origin_of
from artnet.scrapy_ext.meta import NAMED, PARENT, SCRAPE, TASK, run_of
from artnet.scrapy_ext.requests import RequestAdapter
from artnet.store.runs import INTERRUPTED, LEASE_SECONDS
from artnet.store.values import FrontierEntry

logger = logging.getLogger(__name__)

_FAILED = "store failed"
_TICK = 0.5
_BEAT = LEASE_SECONDS / 6
_LONGEST_BATCH = 0.05
_GRACE = 1.5
"""Seconds that downloads get to finish once the crawl is told to stop."""


class Scheduler(BaseScheduler):
    """Gives the engine the dispatcher's tasks as requests, and keeps the dispatcher's timers."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._run = run_of(crawler)
        self._dispatcher = self._run.dispatcher
        self._adapter = RequestAdapter(self._run)
        self._seen = RFPDupeFilter(fingerprinter=crawler.request_fingerprinter)
        self._local: deque[Request] = deque()
        """Requests for files and the like, which have no host whose turn to wait for."""
        # The engine looks at an idle scheduler every five seconds, or when it is given a request.
        self._nudge = Request("data:,", dont_filter=True)
        self._alarm: asyncio.TimerHandle | None = None
        self._alarm_at: float | None = None
        self._flushing: asyncio.TimerHandle | None = None
        self._over = False
        self._closing: asyncio.Task[None] | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def open(self, spider: Spider) -> None:
        self._run.use_batches()
        self._ticker = asyncio.ensure_future(self._keep_time())

    def close(self, reason: str) -> None:
        self._ticker.cancel()
        self._flush()
        self._set_alarm(None)
        with self._run.guarded():
            if reason == "finished":
                reason = self._run.why_over()
            self._run.finish(INTERRUPTED if reason in ("shutdown", _FAILED) else reason)

    def has_pending_requests(self) -> bool:
        return not self._over

    def enqueue_request(self, request: Request) -> bool:
        if request is self._nudge:
            return True
        self._over = False
        if SCRAPE in request.meta:  # The spider has passed its page's meta on.
            request = request.copy()
            del request.meta[SCRAPE], request.meta[TASK]
        with self._run.guarded():
            try:
                return self._send_copy(request) or self._accept(request)
            except RefusedError as error:
                logger.warning("Not requesting %s", error)
        return False

    def next_request(self) -> Request | None:
        if self._local:
            return self._local.popleft()
        # The engine asks until it is told None. One transaction serves that burst, and is
        # committed before any of its requests is sent.
        self.begin_batch()
        if self._run.error is None:
            with self._run.guarded():
                if task := self._dispatcher.next_task():
                    asyncio.get_running_loop().call_soon(self._flush)
                    return self._adapter.request(task)
                self._over = self._run.is_over()
                self._set_alarm(self._dispatcher.alarm())
        self._flush()
        return None

    def begin_batch(self) -> None:
        """Let the writes from now on share one transaction, until the engine has its requests."""
        if self._flushing is None:
            self._run.store.db.gather()
            self._flushing = asyncio.get_running_loop().call_later(_LONGEST_BATCH, self._flush)

    def _send_copy(self, request: Request) -> bool:
        """Deal with a request that a downloader middleware returned in place of another.

        Return whether it goes on as the same task, which it does for a page or robots.txt.
        """
        task: FetchTask | None = request.meta.pop(TASK, None)
        if task is None or task.stage is None:
            return False
        if task.purpose is Purpose.SPIDER:
            if task.stage is Stage.DISPATCHED:
                self._dispatcher.close(task)
            return False
        request.meta[TASK], task.request, task.resend = task, request, True
        self._dispatcher.queue(task, task.slot)
        return True

    def _accept(self, request: Request) -> bool:
        """Queue a request that the spider made: as a page of the network, or as its own."""
        run, spider, url = self._run, self._crawler.spider, urlparse_cached(request)
        assert spider
        if run.single_page:
            if PARENT not in request.meta:
                request.meta[NAMED] = url.netloc
            if url.scheme not in ("http", "https"):
                self._local.append(request)
                return True
        elif request.method == "GET" and request.callback in (None, spider.parse):
            route = run.extractor.router.locate(request.url)
            if route.host:
                entry = FrontierEntry(route.url, origin_of(route.host), (route.kind or SEED).name)
                self._dispatcher.ask_for(entry, request.meta.pop(PARENT, None), request)
                return True
            if request.callback is None and request.meta.keys() <= {PARENT, "link_text"}:
                self._crawler.stats.inc_value("artnet/dropped/link to another host")
                return False
        if not request.dont_filter and self._seen.request_seen(request):
            return False
        slot = run.slot_for(request.url)
        task = FetchTask(slot, request.url, purpose=Purpose.SPIDER, request=request)
        request.meta[TASK] = task
        self._dispatcher.queue(task, slot)
        return True

    def _flush(self) -> None:
        if self._flushing:
            self._flushing.cancel()
            self._flushing = None
            with self._run.guarded():
                self._run.store.db.flush()

    def _set_alarm(self, at: float | None) -> None:
        if at != self._alarm_at:
            if self._alarm:
                self._alarm.cancel()
            self._alarm_at = at
            if at is not None:
                self._alarm = asyncio.get_running_loop().call_later(at - monotonic(), self.wake)

    def wake(self) -> None:
        """Have the engine ask for requests."""
        self._alarm_at = None
        self._crawler.engine.crawl(self._nudge)

    async def _keep_time(self) -> None:
        engine, run, beaten = self._crawler.engine, self._run, monotonic()
        started = False
        while run.error is None and (engine.running or not started):
            await asyncio.sleep(_TICK)
            started = True
            with run.guarded():
                if monotonic() - beaten > _BEAT:
                    beaten = monotonic()
                    run.beat()
                if run.store.db.shared:
                    self._dispatcher.refresh()
                    self.wake()
        if run.error is not None:
            self._closing = asyncio.ensure_future(engine.close_spider_async(reason=_FAILED))
        await asyncio.sleep(_GRACE)
        while True:  # A pipeline may go on asking for downloads.
            for task in self._dispatcher.tasks:
                if task.cancel:
                    task.cancel()
            await asyncio.sleep(_LONGEST_BATCH)


def scheduler_of(crawler: Crawler) -> Scheduler:
    """Return the scheduler of a crawler whose spider is open."""
    scheduler = crawler.engine.scheduler
    assert isinstance(scheduler, Scheduler)
    return scheduler

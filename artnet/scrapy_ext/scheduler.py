"""Scrapy's scheduler, fed from the store's frontier."""

import asyncio
import logging
from time import monotonic
from typing import Self

from scrapy import Request, Spider
from scrapy.core.scheduler import BaseScheduler
from scrapy.crawler import Crawler
from scrapy.dupefilters import RFPDupeFilter
from scrapy.utils.misc import build_from_crawler

from artnet.crawl.run import Run
from artnet.crawl.slots import FetchTask
from artnet.errors import RefusedError
from artnet.network.model import whole_site
from artnet.scrapy_ext.requests import TRIP, Courier
from artnet.store.runs import INTERRUPTED, LEASE_SECONDS
from artnet.web.urls import normalise, split_origin

logger = logging.getLogger(__name__)

_FAILED = "store failed"
_TICK = 0.5
_BEAT = LEASE_SECONDS / 6
_GRACE = 1.5
"""Seconds that downloads get to finish once the crawl is told to stop."""


def run_of(crawler: Crawler) -> Run:
    """Return the run that a crawler's spider has opened."""
    run: Run = crawler.spider.artnet_run  # type: ignore[union-attr]
    return run


class Scheduler(BaseScheduler):
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._run = run_of(crawler)
        self._dispatcher = self._run.dispatcher
        assert crawler.spider
        self._courier = Courier(crawler, self._run, crawler.spider.parse)
        self.downloads: dict[Request, asyncio.Task[object]] = {}
        self._given: dict[FetchTask, Request] = {}
        """Requests that the spider or a middleware made, waiting for their host's turn."""
        self._seen = build_from_crawler(RFPDupeFilter, crawler)
        # The engine looks at an idle scheduler every five seconds, or when it is given a request.
        self._nudge = Request("data:,", dont_filter=True)
        self._alarm: asyncio.TimerHandle | None = None
        self._alarm_at: float | None = None
        self._flushing: asyncio.Handle | None = None
        self._over = False
        self._closing: asyncio.Task[None] | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def open(self, spider: Spider) -> None:
        self._ticker = asyncio.ensure_future(self._keep_time())

    def close(self, reason: str) -> None:
        self._ticker.cancel()
        self._flush()
        self._set_alarm(None)
        self._courier.collect(lambda _: False)
        with self._run.guarded():
            if reason == "finished":
                reason = self._run.why_over()
            self._run.finish(INTERRUPTED if reason in ("shutdown", _FAILED) else reason)

    def has_pending_requests(self) -> bool:
        return not self._over

    def enqueue_request(self, request: Request) -> bool:
        if request is self._nudge:
            return True
        task: FetchTask | None = request.meta.get(TRIP)
        if task is None or not self._courier.made(request):
            if task is not None and task.foreign:
                self._dispatcher.landed(task)
            task = self._foreign_trip(request)
        if task is not None:
            self._over = False
            self._given[task] = request
            self._dispatcher.send_again(task, task.slot)
        return task is not None

    def next_request(self) -> Request | None:
        # The engine asks until it is told None. One commit serves that burst, and comes before
        # any of its requests is sent.
        if self._flushing is None:
            self._run.store.db.gather()
            self._flushing = asyncio.get_running_loop().call_soon(self._flush)
        self._collect()
        if self._run.error is None:
            with self._run.guarded():
                if task := self._dispatcher.next_task():
                    return self._given.pop(task, None) or self._courier.request(task)
                self._over = self._run.is_over()
                self._set_alarm(self._dispatcher.alarm())
        self._flush()
        return None

    def answered(self, request: Request) -> None:
        """Note that a download has ended, well or badly."""
        self.downloads.pop(request, None)
        task: FetchTask | None = request.meta.get(TRIP)
        if task is not None:
            with self._run.guarded():
                self._dispatcher.answered(task)
            if task.foreign:
                self._dispatcher.landed(task)

    def _foreign_trip(self, request: Request) -> FetchTask | None:
        if not request.dont_filter and self._seen.request_seen(request):
            return None
        try:
            origin = split_origin(normalise(request.url))[0]
        except RefusedError as error:
            logger.warning("Not requesting %s", error)
            return None
        host = self._run.extractor.router.host(origin) or whole_site(f"{origin}/")
        task = request.meta[TRIP] = FetchTask(
            self._dispatcher.slot(host), request.url, foreign=True
        )
        return task

    def _flush(self) -> None:
        if self._flushing:
            self._flushing.cancel()
            self._flushing = None
            with self._run.guarded():
                self._run.store.db.flush()

    def _collect(self) -> None:
        slot = self._crawler.engine.scraper.slot
        assert slot
        self._courier.collect(slot.active.__contains__)

    def _set_alarm(self, at: float | None) -> None:
        if at != self._alarm_at:
            if self._alarm:
                self._alarm.cancel()
            self._alarm_at = at
            if at is not None:
                self._alarm = asyncio.get_running_loop().call_later(at - monotonic(), self._wake)

    def _wake(self) -> None:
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
                    self._wake()
        if run.error is not None:
            self._closing = asyncio.ensure_future(engine.close_spider_async(reason=_FAILED))
        await asyncio.sleep(_GRACE)
        for download in self.downloads.values():
            download.cancel()

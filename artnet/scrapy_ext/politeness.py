"""The last downloader middleware: no download starts against robots.txt or before its turn."""

import asyncio
import logging
from collections import defaultdict

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy.utils.httpobj import urlparse_cached

from artnet.crawl.results import SITEMAP
from artnet.crawl.slots import HostSlot
from artnet.crawl.tasks import FetchTask, Purpose, Stage
from artnet.errors import RefusedError
from artnet.scrapy_ext.meta import TASK, Component, task_of
from artnet.scrapy_ext.requests import STATUS, RequestAdapter
from artnet.scrapy_ext.scheduler import scheduler_of

logger = logging.getLogger(__name__)


class PolitenessMiddleware(Component):
    """Makes downloads that bypass the scheduler wait, and tells the dispatcher when each ends."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._queues: defaultdict[tuple[HostSlot, bool], asyncio.Lock] = defaultdict(asyncio.Lock)

    async def process_request(self, request: Request) -> None:
        if urlparse_cached(request).scheme not in ("http", "https"):
            return
        request.headers.setdefault(b"User-Agent", self._run.user_agent)
        task = task_of(request)
        if task is None and (other := request.meta.get(TASK)) and other.is_robots and other.stage:
            task, other.request = other, request  # A middleware's copy, within `_fetch_robots`.
        if task is None:
            slot = self._run.slot_for(request.url)
            task = FetchTask(slot, request.url, purpose=Purpose.DIRECT, request=request)
            request.meta[TASK] = task
        if download := asyncio.current_task():
            task.cancel = download.cancel
        slot = task.slot
        # A middleware may have made a download of its own since this request had its turn.
        overtaken = slot.turn_at > task.sent_at and (slot.delay or slot.concurrency == 1)
        try:
            if task.refusal:
                raise task.refusal
            if task.purpose is Purpose.DIRECT or overtaken:
                await self._wait_for_turn(task)
        except RefusedError as refusal:
            if task.purpose in (Purpose.PAGE, Purpose.ROBOTS):
                raise
            logger.info("Not requesting %s: %s", request.url, refusal.reason)
            raise IgnoreRequest(str(refusal)) from None
        self._run.dispatcher.tasks.move(task, Stage.DOWNLOADING)

    def process_response(self, request: Request, response: Response) -> Response:
        task = self._ended(request)
        request.meta[STATUS] = response.status
        if task and task.purpose in (Purpose.PAGE, Purpose.ROBOTS):
            # Scrapy has one limit for a body before and after decompression, which comes next.
            limits = self._run.extractor.network.limits
            size = limits.sitemap_size if task.kind is SITEMAP else limits.decompressed_size
            request.meta["download_maxsize"] = size
            if "download_stopped" in response.flags:
                response.headers.pop(b"Content-Encoding", None)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        self._ended(request)

    def _ended(self, request: Request) -> FetchTask | None:
        if task := task_of(request):
            task.cancel = None
            if task.stage is not Stage.WAITING:
                with self._run.guarded():
                    self._run.dispatcher.answered(task)
            if task.purpose in (Purpose.SPIDER, Purpose.DIRECT):
                self._run.dispatcher.close(task)
        return task

    async def _wait_for_turn(self, task: FetchTask) -> None:
        dispatcher, direct = self._run.dispatcher, task.purpose is Purpose.DIRECT
        obey = direct and not task.request.meta.get("dont_obey_robotstxt")
        if direct:
            dispatcher.queue(task, task.slot)
        try:
            async with self._queues[task.slot, obey]:
                while (turn := dispatcher.admit(task, obey_robots=obey)) is not task:
                    if isinstance(turn, FetchTask):
                        await self._fetch_robots(turn)
                    else:
                        await asyncio.sleep(turn - dispatcher.clock())
        except asyncio.CancelledError:
            if direct:
                dispatcher.close(task)
            raise
        scheduler_of(self._crawler).wake()

    async def _fetch_robots(self, task: FetchTask) -> None:
        adapter = RequestAdapter(self._run)
        try:
            await self._crawler.engine.download_async(adapter.request(task))
        except Exception as error:
            adapter.failed(task.request, error)

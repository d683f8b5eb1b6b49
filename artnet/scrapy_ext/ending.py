"""What happens as a crawl ends: its report, its checks, and the webhook."""

import asyncio
import logging
from time import monotonic

from scrapy import signals
from scrapy.crawler import Crawler

from artnet.crawl.report import report
from artnet.crawl.run import Run
from artnet.store.runs import INTERRUPTED

logger = logging.getLogger(__name__)

_CHECK_EVERY = 10.0
"""Seconds between checks under ``--watch``. A large store is checked less often."""


class Ending:
    """Concludes a run when the engine stops. Under ``--watch`` it also checks as time goes on."""

    def __init__(self, crawler: Crawler, run: Run) -> None:
        self._run = run
        self._watching: asyncio.Task[None] | None = None
        crawler.signals.connect(self._start, signals.engine_started)
        crawler.signals.connect(self._conclude, signals.engine_stopped)

    def _start(self) -> None:
        if self._run.options.watch and self._run.options.webhook:
            self._watching = asyncio.ensure_future(self._watch())

    async def _watch(self) -> None:
        pause = _CHECK_EVERY
        while True:
            await asyncio.sleep(pause)
            started = monotonic()
            with self._run.guarded():
                await self._check(finished=False)
            pause = max(_CHECK_EVERY, min(100 * (monotonic() - started), 3600))

    async def _conclude(self) -> None:
        run = self._run
        if self._watching:
            self._watching.cancel()
        if run.error is None and not run.single_page:
            with run.guarded():
                run.summary = report(run)
                run.check_success()
                if (run.options.check or run.options.webhook) and run.reason != INTERRUPTED:
                    await self._check(finished=True)
            logger.info("The crawl has ended.\n%s", run.summary)
        run.close()

    async def _check(self, *, finished: bool) -> None:
        from artnet.crawl.alerts import CheckFailedError, failures_of, notify
        from artnet.store.checks import Check

        run = self._run
        found = failures_of(run)
        if not finished and any(host.due for host in run.progress() if not host.stopped):
            # A count is bound to be short while pages are still coming.
            found = [failure for failure in found if failure.check is not Check.AT_LEAST]
        if run.options.webhook:
            await notify(run, run.options.webhook, found)
        if finished and found and run.options.check:
            raise CheckFailedError("\n".join(["The check failed.", *(f.message for f in found)]))

"""A crawl's browser, run by scrapy-playwright."""

import asyncio
import logging
from contextlib import suppress

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler

from artnet.access.browser import CLOSING_TIME, Chromium
from artnet.access.rendering import Renderer
from artnet.access.tab import Tab

# Its debug lines hold every URL that a script asks for, tokens and all.
logging.getLogger("scrapy-playwright").setLevel(logging.WARNING)


class PlaywrightRenderer(Renderer):
    """scrapy-playwright keeps the browser, opens the pages, and counts them in Scrapy's stats."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(Chromium())
        self._handler = ScrapyPlaywrightDownloadHandler.from_crawler(crawler)
        self._handler.browser_provider = self._chromium
        # The crawl retries a page itself, after its host's delay.
        self._handler.config.target_closed_max_retries = 0
        self._handler.config.restart_disconnected_browser = True

    async def close(self) -> None:
        with suppress(Exception):
            await asyncio.wait_for(self._handler.close(), CLOSING_TIME)
        await super().close()

    async def _open(self, tab: Tab) -> None:
        meta = {
            "playwright": True,
            "playwright_context": f"artnet-{id(tab)}",
            "playwright_context_kwargs": tab.options,
            "playwright_include_page": True,
            "playwright_page_init_callback": tab.traffic.attach,
            "playwright_page_goto_kwargs": {"wait_until": "commit"},
        }
        await self._handler.download_request(Request(tab.url, meta=meta))

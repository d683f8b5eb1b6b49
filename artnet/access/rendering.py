"""Running tabs in the browser, so that a crash or a hang costs one page at most."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING

from artnet.access.browser import CLOSING_TIME, Chromium
from artnet.errors import ArtNetError, OutageError
from artnet.web.messages import DownloadError, Failure, HttpResponse

if TYPE_CHECKING:
    from artnet.access.tab import Tab

_TABS = 4
_OPENING_TIME = 30.0
_GRACE = 5.0


class Renderer:
    """Each page has a context of its own that is closed after it, so memory stays level."""

    def __init__(self, chromium: Chromium) -> None:
        self._chromium = chromium
        self._tabs = asyncio.Semaphore(_TABS)
        self._launching = asyncio.Lock()

    async def render(
        self, tab: Tab, timeout: float, is_logged_out: Callable[[HttpResponse], bool]
    ) -> HttpResponse:
        """Raise OutageError if the page is at fault, and DownloadError if the browser is."""
        async with self._tabs:
            async with self._launching:
                browser = await self._chromium.launch_browser()
            try:
                try:
                    return await self._draw(tab, timeout, is_logged_out)
                finally:
                    await self._close(tab, browser is self._chromium.running)
            except TimeoutError:
                if browser.is_connected() and tab.traffic.page:
                    raise OutageError("hung in the browser", f"over {timeout:g} s") from None
                if browser is self._chromium.running:
                    await self._chromium.kill()
                raise DownloadError(Failure.BROWSER, "the browser hung") from None
            except ArtNetError:
                raise
            except Exception as error:  # Playwright's own errors, and a bare one for its driver.
                cause = str(error).partition("\n")[0][:200]
                raise DownloadError(Failure.BROWSER, f"the browser failed: {cause}") from None

    async def close(self) -> None:
        await self._chromium.close()

    async def _draw(
        self, tab: Tab, timeout: float, is_logged_out: Callable[[HttpResponse], bool]
    ) -> HttpResponse:
        loop = asyncio.get_running_loop()
        async with asyncio.timeout(min(_OPENING_TIME, timeout) + _GRACE) as deadline:

            def extend(seconds: float) -> None:
                deadline.reschedule(loop.time() + seconds + _GRACE)

            await self._open(tab)
            extend(timeout)
            try:
                return await tab.draw(extend)
            except OutageError:
                # What was waited for does not appear on the form that an expired session gets.
                if is_logged_out(shown := await tab.snapshot()):
                    return shown
                raise

    async def _close(self, tab: Tab, is_current: bool) -> None:
        tab.traffic.abandon()
        if tab.traffic.page and is_current:
            try:
                await asyncio.wait_for(tab.traffic.page.context.close(), CLOSING_TIME)
            except TimeoutError:
                if tab.traffic.page.context.browser is self._chromium.running:
                    await self._chromium.kill()
                tab.traffic.page = None
            except Exception:
                return  # The browser is gone, and the context with it.

    async def _open(self, tab: Tab) -> None:
        """Give a tab a page in a context of its own, and send that to the tab's URL."""
        browser = await self._chromium.launch_browser()
        page = await (await browser.new_context(**tab.options)).new_page()
        await tab.traffic.attach(page)
        await page.goto(tab.url, wait_until="commit")

"""One page in the browser: answering its requests, and waiting until it is drawn."""

from __future__ import annotations

import asyncio
import re
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from playwright.async_api import Error, Page, Route

from artnet.errors import OutageError, RefusedError
from artnet.network.access import Render
from artnet.web.cookies import Cookie
from artnet.web.messages import (
    DownloadError,
    HttpRequest,
    HttpResponse,
    Send,
    bare,
    is_same_origin,
)
from artnet.web.urls import WEB_SCHEMES
from artnet.web.walls import LOGIN_PATH, is_challenge_header

BLANK = "blank when rendered"
UNFINISHED = "not rendered in time"

_POLL = 0.05
_QUIET = 0.3
"""Seconds without a change or a request after which a page counts as drawn."""
_RESTLESS = 5.0
"""Seconds that are given to a page that is blank, or that never stops changing."""
_REACTION = 1.5
"""Seconds within which a scroll or a click must begin to load something."""
_MOST_REQUESTS = 2000
_NEEDED = ("script", "xhr", "fetch")
_FETCHED = (*_NEEDED, "stylesheet")
_NOT_PASSED_ON = ("content-length", "transfer-encoding", "connection", "set-cookie")
_SIZE = """() => [document.getElementsByTagName('*').length,
    document.body ? document.body.innerText.trim().length
        + [...document.body.querySelectorAll('*')].filter(e => e.shadowRoot).length : 0]"""
_SCROLL = """() => {
    for (const box of [document.scrollingElement, ...document.querySelectorAll('body, body *')])
        if (box && box.scrollHeight > box.clientHeight + 1) box.scrollTop = box.scrollHeight;
    window.dispatchEvent(new Event('scroll'));
}"""
# Web components keep their content in shadow trees, which are not serialised. So a copy is made of
# the tree as it is shown, in a document where no script runs.
_SOURCE = """() => {
    const root = document.documentElement;
    if (![...root.querySelectorAll('*')].some(e => e.shadowRoot)) return root.outerHTML;
    const inert = document.implementation.createHTMLDocument('');
    const copy = node => {
        const twin = inert.importNode(node, false);
        const slotted = node.assignedNodes ? node.assignedNodes() : [];
        for (const child of slotted.length ? slotted : (node.shadowRoot || node).childNodes)
            twin.appendChild(copy(child));
        return twin;
    };
    return copy(root).outerHTML;
}"""


class Tab:
    """Renders a page that has already been downloaded."""

    def __init__(
        self,
        document: HttpResponse,
        like: HttpRequest,
        render: Render,
        send: Send,
        cookies: Callable[[], list[Cookie]],
        logs_in: bool,
    ) -> None:
        self.url = document.url
        self.page: Page | None = None
        self.options: dict[str, Any] = {
            "user_agent": like.headers.get("user-agent"),
            "locale": re.split("[,;]", like.headers.get("accept-language", "en"))[0].strip("* ")
            or "en",
            "service_workers": "block",
            "accept_downloads": False,
        }
        """For the browser context that the page gets to itself."""
        self.refused: list[RefusedError] = []
        self._document = document
        self._like = like
        self._render = render
        self._send = send
        self._cookies = cookies
        self._logs_in = logs_in
        self._shared: list[Cookie] = []
        self._opened = False
        self._requests = 0
        self._waiting: set[asyncio.Task[Any]] = set()
        self._active = time.monotonic()
        self._missing: str | None = None
        """A script or data, from any site, that could not be had."""
        self._moved: HttpResponse | None = None
        self._failure: HttpResponse | DownloadError | None = None

    async def attach(self, page: Page, _request: object = None) -> None:
        """Take over a new page's network, before it goes to the address."""
        self.page = page
        await page.route("**/*", self._answer)
        await self._share_cookies()

    def abandon(self) -> None:
        """Stop the downloads that the page is still waiting for."""
        for task in self._waiting:
            task.cancel()

    async def draw(self, extend: Callable[[float], None]) -> HttpResponse:
        """Return the page as it is shown, or the redirect or error that takes its place.

        ``extend`` moves the caller's deadline, which is only for a browser that does not answer.
        """
        render, begun = self._render, time.monotonic()
        await self._settle(begun, wanted=render.wait_for)
        if render.wait_for and await self._has(render.wait_for):
            self._failure = None  # What failed was not needed.
        scrolls, clicks = render.scroll, render.clicks if render.click else 0
        while (scrolls or clicks) and not (self._moved or self._failure):
            extend(render.timeout)
            if clicks and await self._grows(self._click):
                clicks -= 1
            elif scrolls and await self._grows(self._scroll):
                scrolls -= 1
            else:
                break
        outcome = self._moved or self._failure
        if isinstance(outcome, DownloadError):
            raise outcome
        if outcome is None and self._missing and not (await self._size())[1]:
            raise OutageError(BLANK, f"{self._missing} could not be loaded")
        return outcome or await self.snapshot()

    async def snapshot(self) -> HttpResponse:
        assert self.page
        source = await self.page.evaluate(_SOURCE)
        # The byte order mark wins over any charset that the markup or the host names.
        body = f"\ufeff<!DOCTYPE html>{source}".encode("utf-8", "replace")
        if len(body) > (limit := self._like.limits.decompressed_size):
            raise RefusedError("too large", f"over {limit:,} bytes when rendered")
        # The shell may stay the same while its data changes, so its validators say nothing.
        stale = ("etag", "last-modified", "content-length")
        headers = {k: v for k, v in self._document.headers.items() if k not in stale}
        return replace(self._document, headers=headers, body=body)

    async def _settle(self, begun: float, wanted: str | None = None) -> None:
        size: list[int] = []
        ready = None
        while not self._moved:
            now, last, size = time.monotonic(), size, await self._size()
            if size != last or self._waiting:
                self._active = now
            quiet = now - self._active >= _QUIET
            found = await self._has(wanted) if wanted else size[1] > 0
            if self._failure and quiet and (found or now - self._active >= _REACTION):
                return
            if ready is None and (found if wanted else not self._waiting):
                ready = now
            if ready is not None and found and quiet:
                return
            if ready is not None and now - ready >= _RESTLESS and (wanted or not self._waiting):
                return
            if now - begun >= self._render.timeout:
                if wanted and found:
                    return
                what = f"'{wanted}' did not appear" if wanted else "its requests did not end"
                blocked = f"; a request was refused: {self.refused[0]}" if self.refused else ""
                raise OutageError(UNFINISHED, f"{what} in {self._render.timeout:g} s{blocked}")
            await asyncio.sleep(_POLL)

    async def _grows(self, act: Callable[[], Any]) -> bool:
        """Do something, wait for what it loads, and tell whether the page has changed."""
        before, requests, begun = await self._size(), self._requests, time.monotonic()
        if not await act():
            return False
        while self._requests == requests and await self._size() == before:
            if time.monotonic() - begun > _REACTION:
                return False
            await asyncio.sleep(_POLL)
        await self._settle(begun)
        return await self._size() != before

    async def _scroll(self) -> bool:
        assert self.page
        await self.page.evaluate(_SCROLL)
        return True

    async def _click(self) -> bool:
        assert self.page and self._render.click
        buttons = self.page.locator(_css(self._render.click)).locator("visible=true")
        if not await buttons.count() or not await buttons.last.is_enabled():
            return False
        await buttons.last.dispatch_event("click")  # A consent banner may lie over it.
        return True

    async def _has(self, selector: str) -> bool:
        assert self.page
        return await self.page.locator(_css(selector)).count() > 0

    async def _size(self) -> list[int]:
        assert self.page
        size: list[int] = await self.page.evaluate(_SIZE)
        return size

    async def _answer(self, route: Route) -> None:
        with suppress(Error):  # The page may have been closed meanwhile.
            if (response := await self._respond(route)) is None:
                await route.abort("aborted")
                return
            headers = {k: v for k, v in response.headers.items() if k not in _NOT_PASSED_ON}
            # Left without one, Playwright would add a header that lets any origin read this.
            headers.setdefault("access-control-allow-origin", "none")
            headers = {name: value.replace("\n", ", ") for name, value in headers.items()}
            await route.fulfill(status=response.status, headers=headers, body=response.body)

    async def _respond(self, route: Route) -> HttpResponse | None:
        asked = route.request
        assert self.page
        if asked.is_navigation_request() and asked.frame == self.page.main_frame:
            if not self._opened:
                self._opened = True
                return self._document
            # A script's redirect is the crawl's to follow, under its own rules.
            self._moved = self._moved or HttpResponse(self.url, 302, {"location": asked.url})
            return HttpResponse(self.url, 204, {})
        if asked.resource_type not in _FETCHED or not asked.url.startswith(WEB_SCHEMES):
            return None
        self._requests += 1
        if self._requests > _MOST_REQUESTS:
            return None
        task = asyncio.current_task()
        assert task
        self._waiting.add(task)
        try:
            response = await self._download(route)
            if asked.resource_type in _NEEDED and (response is None or response.status >= 400):
                self._missing = self._missing or bare(asked.url).partition("?")[0]
            return response
        except asyncio.CancelledError:
            return None
        finally:
            self._waiting.discard(task)
            self._active = time.monotonic()

    async def _download(self, route: Route) -> HttpResponse | None:
        asked, url = route.request, bare(route.request.url)
        own = is_same_origin(self.url, url)
        headers = {
            name: value
            for name, value in (await asked.all_headers()).items()
            if name != "accept-encoding" and not name.startswith("sec-ch-")
            if own or name != "cookie"  # A browser shares cookies between the ports of a host.
        }
        request = HttpRequest(
            url, headers, asked.method, asked.post_data_buffer or b"", self._like.limits
        )
        needed = own and asked.resource_type in _NEEDED
        try:
            response = await self._send(request)
        except RefusedError as refusal:
            self.refused.append(RefusedError(refusal.reason, url.partition("?")[0]))
            return None
        except DownloadError as error:
            if needed:
                cause = f"{error}, for a request of its script"
                self._failure = self._failure or DownloadError(error.failure, cause)
            return None
        if needed and (status := self._failing_status(response)):
            self._failure = self._failure or replace(
                response, url=self.url, status=status, body=b""
            )
        await self._share_cookies()
        return response

    def _failing_status(self, response: HttpResponse) -> int | None:
        """Return the status that the whole page has, if it lacks data because of this response."""
        status = response.status
        if response.is_passing or is_challenge_header(response.headers):
            return status
        sent_to_log_in = LOGIN_PATH.fullmatch("/" + response.url.split("/", 3)[3])
        return 401 if self._logs_in and (status in (401, 403) or sent_to_log_in) else None

    async def _share_cookies(self) -> None:
        """Let the page's scripts read the cookies that they could in any browser."""
        assert self.page
        cookies = [cookie for cookie in self._cookies() if not cookie.http_only]
        for cookie in [cookie for cookie in cookies if cookie not in self._shared]:
            with suppress(Error):  # Chromium is stricter about names and values.
                await self.page.context.add_cookies(
                    [{"name": cookie.name, "value": cookie.value, "url": self.url}]
                )
        self._shared = cookies


def _css(selector: str) -> str:
    return f"css={selector.replace(':contains(', ':has-text(')}"

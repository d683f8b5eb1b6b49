"""Noticing that a session has expired, and logging in again without losing the page."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import replace
from urllib.parse import urlsplit

from artnet.access.login import LoginSteps, Probe
from artnet.access.session import Session
from artnet.access.signs import MISSING, SessionSigns, Shown, leads_to
from artnet.errors import WallError
from artnet.web.messages import DownloadError, Failure, HttpRequest, HttpResponse, Send
from artnet.web.walls import LOGIN

logger = logging.getLogger(__name__)


class Authenticator:
    """Keeps one host's session logged in.

    A page that looks logged out may only be forbidden to this user. So before logging in again, a
    page that is known to need the login is asked for: if that one still works, the session does.
    """

    def __init__(
        self,
        session: Session,
        signs: SessionSigns,
        steps: LoginSteps,
        pause: Callable[[], Awaitable[None]],
    ) -> None:
        self._session = session
        self._signs = signs
        self._steps = steps
        self._pause = pause
        self._lock = asyncio.Lock()
        self._logged_in = False
        self._private: Probe | None = None
        """A page that is known to look different without the login."""
        self._last_good: Probe | None = None
        self._guessed_in_vain = False

    @property
    def is_needed(self) -> bool:
        return self._steps.is_needed

    async def fetch(self, load: Send, request: HttpRequest) -> HttpResponse:
        """Load a page within a live session. Raise LoginError if there can be none."""
        async with self._lock:
            await self._ensure(request)
        generation = self._session.generation
        response = await load(request)
        if not self.is_needed or urlsplit(request.url).path == "/robots.txt":
            return response
        if self._accepts(load, request, response):
            return response
        # The lock keeps others from using up the new session before this page has had its turn.
        async with self._lock:
            await self._ensure(request)
            if generation != self._session.generation:
                response = await self._again(load, request)
                if self._accepts(load, request, response):
                    return response
            if not await self._is_alive():
                response = await self._renew(load, request)
            await self._pause()
        if self._signs.login_url and leads_to(response.location or "", self._signs.login_url):
            raise WallError(LOGIN, "it is not shown to this user")
        return response

    def is_logged_out(self, response: HttpResponse) -> bool:
        return self.is_needed and self._signs.shown(response) is Shown.OUT

    async def _ensure(self, like: HttpRequest) -> None:
        if self._steps.refusal:
            raise self._steps.refusal.with_traceback(None)
        if not self._logged_in:
            await self._log_in(like)

    async def _log_in(self, like: HttpRequest) -> None:
        self._logged_in = False
        self._private = await self._steps.perform(like) or self._private
        self._logged_in = True

    async def _renew(self, load: Send, request: HttpRequest) -> HttpResponse:
        logger.info("The session on %s has expired", self._session.host.base_url)
        await self._pause()
        await self._log_in(request)
        response = await load(request)
        if self._accepts(load, request, response):
            self._private = self._last_good or self._private
        elif self._private is None:
            self._guessed_in_vain = True
        elif not await self._is_alive():
            raise self._steps.refuse("its pages look logged out even after a new login")
        return response

    async def _is_alive(self) -> bool:
        witness = self._private or (self._last_good if self._guessed_in_vain else None)
        if witness is None:
            return self._guessed_in_vain
        response = await self._again(*witness)
        if response.is_passing:
            raise DownloadError(Failure.BROKEN, f"HTTP {response.status}")
        if response.status in MISSING:
            self._private = self._last_good = None
            return False
        return not self.is_logged_out(response)

    async def _again(self, load: Send, request: HttpRequest) -> HttpResponse:
        await self._pause()
        return await load(request)

    def _accepts(self, load: Send, request: HttpRequest, response: HttpResponse) -> bool:
        shown = self._signs.shown(response)
        if shown is not Shown.OUT and 200 <= response.status < 300 and request.method == "GET":
            headers = {k: v for k, v in request.headers.items() if not k.startswith("if-")}
            self._last_good = load, replace(request, headers=headers, on_head=None, on_chunk=None)
            if shown is Shown.IN:
                self._private = self._last_good
        return shown is not Shown.OUT

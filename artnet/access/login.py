"""One login, by a form or by a spider's hook, with no risk of locking the account."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from urllib.parse import urlsplit

from artnet.access.forms import find_form
from artnet.access.session import Session
from artnet.access.signs import DENIED, MISSING, SessionSigns, Shown, leads_to, page_of
from artnet.errors import ArtNetError, RefusedError
from artnet.web.messages import (
    ACCEPT,
    DownloadError,
    Failure,
    HttpRequest,
    HttpResponse,
    Send,
    follow,
    is_same_origin,
)
from artnet.web.urls import split_origin
from artnet.web.walls import is_challenge

Hook = Callable[[Session, Send], Awaitable[None]]
"""Logs in where a form cannot, with a function that sends requests and follows redirects."""
Probe = tuple[Send, HttpRequest]
"""A page, and how to load it."""

_MOST_UNANSWERED = 2


class LoginError(ArtNetError):
    """A host cannot be logged in to. Trying again could lock the account."""


class LoginSteps:
    """Takes the steps of a host's login. ``show`` loads a page, and renders it if the host asks."""

    def __init__(
        self,
        session: Session,
        signs: SessionSigns,
        hook: Hook | None,
        *,
        pause: Callable[[], Awaitable[None]],
        show: Send,
        is_named: Callable[[str], bool],
    ) -> None:
        self.refusal: LoginError | None = None
        """Once this is set, the password is not sent again."""
        self.is_needed = True
        """False once a hook has had nothing to do for this host."""
        self._session = session
        self._signs = signs
        self._login = session.host.login
        self._url = signs.login_url
        self._hook = hook
        self._pause = pause
        self._show = show
        self._is_named = is_named
        self._unanswered = 0

    def refuse(self, cause: str) -> LoginError:
        """Give the host up, and return the error that says why."""
        origin = split_origin(self._session.host.base_url)[0]
        message = self._session.secrets.mask_text(f"the login to {origin} failed: {cause}")
        self.refusal = LoginError(message)
        return self.refusal

    async def perform(self, like: HttpRequest) -> Probe | None:
        """Log in anew, and return a page that shows it if there is one. Raise LoginError."""
        session = self._session
        kept = {k: v for k, v in like.headers.items() if k in ("user-agent", "accept-language")}
        first = HttpRequest(
            self._url or session.host.base_url,
            {**kept, "accept": ACCEPT},
            limits=like.limits,
            proxy=like.proxy,
        )
        session.usable.clear()
        session.reset()
        try:
            landing = await (self._submit_form(first) if self._login else self._call_hook(first))
            session.usable.set()
            probe = None if landing is None else await self._confirm(first, landing)
        except RefusedError as error:
            raise self.refuse(str(error)) from None
        finally:
            session.usable.set()
        self._unanswered = 0
        return probe

    async def _step(self, request: HttpRequest) -> HttpResponse:
        request = replace(request, public_only=not (self._hook or self._is_named(request.url)))
        response = await self._session.exchange(request, pinned=True)
        await self._pause()
        return response

    async def _submit_form(self, first: HttpRequest) -> HttpResponse:
        assert self._login and self._url
        response = await follow(self._step, first)
        page, values = (
            page_of(response, self._session.host),
            {n: t.expand() for n, t in self._login.form},
        )
        if is_challenge(page):
            raise self.refuse("its login page is a bot challenge")
        if response.is_passing:
            raise DownloadError(Failure.BROKEN, f"its login page gave HTTP {response.status}")
        if (form := find_form(page, set(values))) is None:
            raise self.refuse(
                f"{self._url} (HTTP {response.status}) has no login form. Check 'url'. "
                "For a form that a script draws, use 'cookies' or a spider's log_in"
            )
        if (unknown := values.keys() - form.names) and set(form.blanks) - values.keys():
            raise self.refuse(
                f"its form has no field '{min(unknown)}'. It has: {', '.join(form.blanks)}"
            )
        if not (is_same_origin(self._url, form.action) or self._session.owns(form.action)):
            raise self.refuse(
                f"its form would send the password to {urlsplit(form.action).netloc}. "
                "If you trust that site, name its login page as 'url'"
            )
        self._signs.password_names = form.passwords & values.keys()
        for name in self._signs.password_names:
            self._session.secrets.add_value(values[name], named=True)
        return await self._attempt(follow(self._step, form.submit(values, first)))

    async def _call_hook(self, first: HttpRequest) -> None:
        assert self._hook
        hook, session, statuses = self._hook, self._session, []

        async def send(request: HttpRequest) -> HttpResponse:
            headers = {**first.headers, **request.headers}
            given = replace(request, headers=headers, limits=first.limits, proxy=first.proxy)
            response = await follow(self._step, given)
            statuses.append(response.status)
            if response.is_passing:
                raise DownloadError(Failure.BROKEN, f"its login gave HTTP {response.status}")
            return response

        async def call() -> HttpResponse:
            try:
                await hook(session, send)
            except DownloadError:
                raise
            except Exception as error:
                answered = f"HTTP {statuses[-1]}, and then " if statuses else ""
                raise self.refuse(f"{answered}log_in raised {error!r}") from None
            return HttpResponse(first.url, statuses[-1] if statuses else 200, {})

        before = dict(session.headers)
        await self._attempt(call())
        session.headers = {name.lower(): value for name, value in session.headers.items()}
        for name, value in session.headers.items() - before.items():
            session.secrets.add_value(value, named=name != "referer" and len(value) >= 12)
        self.is_needed = bool(statuses) or session.headers != before

    async def _attempt(self, sending: Awaitable[HttpResponse]) -> HttpResponse:
        """Send the password. A server that does not answer may still have counted the try."""
        try:
            response = await sending
            if response.is_passing:
                raise DownloadError(Failure.BROKEN, f"its login gave HTTP {response.status}")
        except DownloadError as error:
            self._unanswered += 1
            if self._unanswered >= _MOST_UNANSWERED:
                raise self.refuse(f"two tries failed: {error}") from None
            raise
        if response.status in (400, 422, *DENIED):
            raise self.refuse(f"it was refused with HTTP {response.status}. Check the password")
        return response

    async def _confirm(self, first: HttpRequest, landing: HttpResponse) -> Probe | None:
        assert self._login
        shown = self._signs.shown(landing)
        if self._login.logged_in and shown is not Shown.IN:
            # The form's answer may be a bare "Welcome", or a shell that has yet to be drawn.
            home = replace(first, url=self._session.host.base_url)
            response = await follow(self._show, home)
            await self._pause()
            if self._signs.shown(response) is not Shown.IN:
                raise self.refuse("'logged_in' finds nothing after it. Check the password")
            return self._show, replace(home, url=response.url)
        if shown is Shown.OUT and landing.status not in MISSING:
            raise self.refuse("it was refused, as the form came back. Check the password")
        # The form's own answer, or an address with a one-time code, cannot be asked for again.
        lasting = "?" not in landing.url and not leads_to(landing.url, first.url)
        if shown is Shown.IN and lasting and self._session.owns(landing.url):
            return self._session.send, replace(first, url=landing.url)
        return None

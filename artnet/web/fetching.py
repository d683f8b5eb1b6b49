"""One page from a file or a URL, for the commands that do not crawl."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import TypeVar
from urllib.parse import unquote, urlsplit

from artnet.errors import ArtNetError, InputError, RefusedError
from artnet.files import read_bytes
from artnet.text import without_passwords
from artnet.web import compression
from artnet.web.cookies import CookieJar
from artnet.web.limits import DEFAULT_LIMITS, Limits
from artnet.web.messages import (
    ACCEPT,
    REDIRECTS,
    USER_AGENT,
    DownloadError,
    HttpRequest,
    HttpResponse,
    Send,
    bare,
    basic_auth,
    follow,
    join_headers,
)
from artnet.web.page import Page
from artnet.web.urls import normalise, resolve
from artnet.web.walls import CHALLENGE, is_challenge

__all__ = ["REDIRECTS", "USER_AGENT", "StatusError", "join_headers", "load_page"]

_T = TypeVar("_T")
Visit = Callable[[Send, HttpRequest], Awaitable[HttpResponse]]


class StatusError(ArtNetError):
    """A server answered, but not with success."""

    def __init__(self, message: str, response: HttpResponse) -> None:
        super().__init__(message)
        self.response = response


def load_page(
    file_or_url: str | Path,
    url: str | None = None,
    *,
    charset: str | None = None,
    user_agent: str = USER_AGENT,
    limits: Limits = DEFAULT_LIMITS,
    papers: bool = False,
    headers: Mapping[str, str] | None = None,
    visit: Visit | None = None,
) -> Page:
    """Read a saved page, or fetch one.

    The page's address is ``url`` if given; else where the redirects ended, or the file's URI.
    A PDF is downloaded only for a caller that reads ``papers``. ``visit`` takes the place of
    plainly following redirects, for a caller that logs in or renders.
    """
    source = str(file_or_url)
    address = _checked(url) if url else None
    if "://" in source and not isinstance(file_or_url, Path):
        _checked(source)
        sent = {"user-agent": user_agent, "accept": ACCEPT, **(headers or {})}
        answer = _fetch(resolve(source), sent, limits, papers, visit or _visit)
        address = address or normalise(answer.url)
        return Page(answer.body, address, answer.headers, charset=charset, limits=limits)
    path = Path(source).expanduser()
    if path.is_file() and path.stat().st_size > limits.decompressed_size:
        raise InputError(f"{source}: is larger than {limits.decompressed_size:,} bytes.")
    body = read_bytes(source)
    if body.startswith(b"\x1f\x8b"):  # As `curl` saves a compressed answer.
        try:
            body = compression.decompress(body, "gzip", limits.decompressed_size)
        except RefusedError as error:
            raise InputError(f"{source}: {error}.") from None
    return Page(body, address or path.resolve().as_uri(), charset=charset, limits=limits)


def environment_proxy(url: str) -> str | None:
    """Return the proxy that ``http_proxy``, ``https_proxy`` and ``no_proxy`` choose for a URL."""
    from urllib.request import getproxies, proxy_bypass

    parts = urlsplit(url)
    proxy = getproxies().get(parts.scheme)
    return proxy if proxy and not proxy_bypass(parts.hostname or "") else None


def _checked(url: str) -> str:
    try:
        return normalise(url)
    except RefusedError:
        raise InputError(
            f"'{without_passwords(url)}' is not an http or https URL, such as https://example.org/."
        ) from None


async def _visit(send: Send, first: HttpRequest) -> HttpResponse:
    """Follow redirects, with their cookies. Only the host that was named may be a private one."""
    jar, named = CookieJar(), urlsplit(first.url).hostname

    async def hop(request: HttpRequest) -> HttpResponse:
        guarded = replace(request, public_only=urlsplit(request.url).hostname != named)
        return await jar.exchange(send, guarded)

    return await follow(hop, first)


def _fetch(
    named: str,
    headers: dict[str, str],
    limits: Limits,
    papers: bool,
    visit: Visit,
) -> HttpResponse:
    from artnet.web.http import TOO_LARGE, Client

    parts, client = urlsplit(named), Client()
    if parts.username:
        headers["authorization"] = basic_auth(
            *(
                unquote(part or "", errors="surrogateescape")
                for part in (parts.username, parts.password)
            )
        )

    def unwanted(response: HttpResponse) -> bool:
        kind = response.media_type
        binary = kind.startswith(("image/", "audio/", "video/")) or kind.endswith("zip")
        return binary or (kind.endswith("pdf") and not papers)

    async def send(request: HttpRequest) -> HttpResponse:
        proxy = request.proxy or environment_proxy(request.url)
        return await client.send(replace(request, proxy=proxy))

    async def download() -> HttpResponse:
        try:
            first = HttpRequest(bare(named), headers, limits=limits, on_head=unwanted)
            return await visit(send, first)
        finally:
            await client.close()

    failed = f"{without_passwords(named)}: cannot be fetched:"
    try:
        response = _run(download)
    except (DownloadError, RefusedError) as error:
        large = isinstance(error, RefusedError) and error.reason == TOO_LARGE
        raise ArtNetError(f"{failed} {'page ' * large}{without_passwords(str(error))}") from error
    if not 200 <= response.status < 300:
        answered = f"the server answered {response.status} {response.reason}".strip()
        if is_challenge(Page(response.body, response.url, response.headers)):
            answered += f", a {CHALLENGE}"
        raise StatusError(f"{failed} {answered}", response)
    if response.stopped:
        raise ArtNetError(f"{failed} not a web page: {response.media_type}")
    return response


def _run(work: Callable[[], Awaitable[_T]]) -> _T:
    """Run to the end, also for a caller inside an event loop, such as a spider or a notebook."""

    async def main() -> _T:
        return await work()

    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(lambda: asyncio.run(main())).result()
    return asyncio.run(main())

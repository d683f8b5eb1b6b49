"""The one HTTP client, which serves both a crawl and the commands that fetch a single page.

It reads what curl and browsers read, and never returns a body that is known to be incomplete.
"""

import asyncio
import logging
import ssl
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from urllib.parse import quote, unquote_to_bytes, urlsplit

import httpcore

from artnet.errors import RefusedError
from artnet.web import compression
from artnet.web.connections import Connection, Connector, StaleConnectionError, tls_context
from artnet.web.messages import (
    DownloadError,
    Failure,
    HttpRequest,
    HttpResponse,
    is_partial,
)

TOO_LARGE = "too large"

_IDLE_CONNECTIONS = 512
_IDLE_TIME = 120.0
_PRINTABLE = "".join(map(chr, range(33, 127)))
_FRAMING = ("content-length", "transfer-encoding")

_Connection = httpcore.AsyncConnectionInterface
_Route = tuple[str, str, str | None, bool]
"""Scheme, host and port, proxy, and whether the address must be public."""

# Its debug lines hold every header, and so the session cookies.
logging.getLogger("httpcore").setLevel(logging.INFO)


class Client:
    """Sends single requests over kept-alive connections. It follows no redirects."""

    def __init__(
        self,
        tls: Callable[[], ssl.SSLContext] = tls_context,
        local_address: tuple[str, int] | None = None,
    ) -> None:
        self._make_tls = tls
        self._connectors = {
            guarded: Connector(public_only=guarded, local_address=local_address)
            for guarded in (False, True)
        }
        # httpcore's own pool is searched whole for every request, which is slow with many hosts.
        self._idle: OrderedDict[_Route, list[_Connection]] = OrderedDict()
        self._idle_count = 0

    async def send(self, request: HttpRequest) -> HttpResponse:
        """Raise DownloadError for a failure, and RefusedError for a limit or a private address."""
        seconds = request.limits.download_time
        try:
            async with asyncio.timeout(seconds):
                try:
                    return await self._exchange(request, reuse=request.method in ("GET", "HEAD"))
                except StaleConnectionError:
                    return await self._exchange(request, reuse=False)
        except TimeoutError:
            raise DownloadError(Failure.TIMED_OUT, f"timed out after {seconds:g} seconds") from None
        except httpcore.ProxyError as error:
            raise DownloadError(Failure.UNREACHABLE, f"the proxy answered {error}") from None
        except httpcore.RemoteProtocolError:
            raise DownloadError(Failure.BROKEN) from None
        except (httpcore.LocalProtocolError, httpcore.UnsupportedProtocol, ValueError):
            # Their messages would quote the header, which may be a secret.
            raise RefusedError("invalid request", "its URL or a header cannot be sent") from None

    async def close(self) -> None:
        while self._idle:
            for connection in self._idle.popitem()[1]:
                await connection.aclose()

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        return self._make_tls()

    async def _exchange(self, request: HttpRequest, reuse: bool) -> HttpResponse:
        parts = urlsplit(request.url)
        host, netloc = parts.hostname or "", parts.netloc.rpartition("@")[2]
        if request.proxy and request.public_only:
            with suppress(DownloadError):  # Behind a proxy, only the proxy may know the name.
                await self._connectors[True].addresses(host)
        target = request.url.partition("#")[0][len(parts.scheme) + 3 + len(parts.netloc) :]
        target = quote(target if target.startswith("/") else f"/{target}", _PRINTABLE)
        url = httpcore.URL(
            scheme=parts.scheme, host=host.encode("idna"), port=parts.port, target=target
        )
        route = parts.scheme, netloc, request.proxy, request.public_only and not request.proxy
        connection = self._take(route)
        # A form must not be sent twice, so it cannot risk a connection that has gone stale.
        if connection and (not reuse or connection.has_expired()):
            await connection.aclose()
            connection = None
        connection = connection or self._new_connection(route, url.origin)
        sent = httpcore.Request(
            request.method, url, headers=_header_lines(request, netloc), content=request.body
        )
        try:
            answer = await connection.handle_async_request(sent)
            response = await _read(request, answer)
            await answer.aclose()
        except BaseException:
            await connection.aclose()
            raise
        if not connection.is_closed():
            await self._keep(route, connection)
        return response

    def _new_connection(self, route: _Route, origin: httpcore.Origin) -> _Connection:
        scheme, _, proxy, guarded = route
        return httpcore.AsyncConnectionPool(
            ssl_context=self._tls if scheme == "https" else None,
            proxy=self._proxy(proxy) if proxy else None,
            keepalive_expiry=_IDLE_TIME,
            network_backend=self._connectors[guarded],
        ).create_connection(origin)

    def _proxy(self, url: str) -> httpcore.Proxy:
        parts = urlsplit(url if "://" in url else f"http://{url}")
        if parts.scheme not in ("http", "https"):
            raise RefusedError("unusable proxy", f"{parts.scheme} is not http or https")
        login = unquote_to_bytes(parts.username or ""), unquote_to_bytes(parts.password or "")
        return httpcore.Proxy(
            f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}",
            auth=login if any(login) else None,
            ssl_context=self._tls if parts.scheme == "https" else None,
        )

    def _take(self, route: _Route) -> _Connection | None:
        if not (idle := self._idle.get(route)):
            return None
        if len(idle) == 1:
            del self._idle[route]
        self._idle_count -= 1
        return idle.pop()

    async def _keep(self, route: _Route, connection: _Connection) -> None:
        self._idle.setdefault(route, []).append(connection)
        self._idle_count += 1
        if self._idle_count > _IDLE_CONNECTIONS and (oldest := self._take(next(iter(self._idle)))):
            await oldest.aclose()


def _header_lines(request: HttpRequest, netloc: str) -> list[tuple[bytes, bytes]]:
    headers = {"host": netloc, **{k: v for k, v in request.headers.items() if k not in _FRAMING}}
    if request.compressed:
        headers.setdefault("accept-encoding", compression.ACCEPTED)
    if request.body or request.method in ("POST", "PUT", "PATCH"):
        headers["content-length"] = str(len(request.body))
    return [
        (name.title().encode("ascii"), line.strip().encode("latin-1"))
        for name, value in headers.items()
        for line in value.split("\n")
    ]


async def _read(request: HttpRequest, answer: httpcore.Response) -> HttpResponse:
    socket: Connection = answer.extensions["network_stream"]
    headers = socket.headers
    response = HttpResponse(
        request.url,
        answer.status,
        headers,
        reason=answer.extensions["reason_phrase"].decode("latin-1"),
        version=answer.extensions["http_version"].decode("latin-1"),
        address=(socket.get_extra_info("server_addr") or [None])[0],
    )
    if request.on_head and request.on_head(response):
        headers.pop("content-encoding", None)
        return replace(response, stopped=True)
    if answer.status == 206 and "range" not in request.headers:
        if is_partial(answer.status, headers):
            raise DownloadError(Failure.BROKEN, "only a part was sent: HTTP 206")
        response = replace(response, status=200)
    body = _Body(request, response)
    try:
        stopped = await body.download(answer)
    except (httpcore.RemoteProtocolError, DownloadError):
        # A compressed stream marks its own end, so it can be whole although the framing is wrong.
        if (whole := body.whole()) is None:
            raise DownloadError(Failure.LOST) from None
        return replace(response, body=whole)
    return replace(response, body=body.decoded(socket.surplus, stopped), stopped=stopped)


class _Body:
    """A response's body while it arrives."""

    def __init__(self, request: HttpRequest, response: HttpResponse) -> None:
        assert isinstance(response.headers, dict)
        self._request = request
        self._coding = response.headers.pop("content-encoding", "")
        self._needed = 200 <= response.status < 300
        bodiless = request.method == "HEAD" or response.status in (204, 304)
        self._length = 0 if bodiless else int(response.headers.get("content-length", 0))
        self._data = bytearray()

    async def download(self, answer: httpcore.Response) -> bool:
        """Return whether a listener stopped it."""
        request, data, limit = self._request, self._data, self._request.limits.page_size
        too_large = RefusedError(TOO_LARGE, f"over {limit:,} bytes")
        if self._length > limit and not request.start_only:
            raise too_large
        # A gzip stream ends with its size before compression, which some servers declare as length.
        miscounted = (self._length % 2**32).to_bytes(4, "little") if self._coding else None
        async for chunk in answer.aiter_stream():
            data += chunk
            if request.on_chunk and request.on_chunk(chunk):
                return True
            if len(data) > limit:
                if not request.start_only:
                    raise too_large
                break
            if miscounted and self._length and data.endswith(miscounted) and self.whole():
                break
        return False

    def whole(self) -> bytes | None:
        """Return the body if it is a compressed stream that has come to its end."""
        data, limit = bytes(self._data), self._request.limits.decompressed_size
        try:
            body = compression.decompress(data, self._coding, limit)
        except RefusedError as refusal:
            if refusal.reason != compression.BROKEN:
                raise
            return None
        return None if body == data else body

    def decoded(self, surplus: bytes, stopped: bool) -> bytes:
        limits, start_only = self._request.limits, self._request.start_only
        if not compression.codings(self._coding):
            return bytes(self._data[: limits.page_size])
        if surplus and (body := self.whole()) is not None:
            return body
        # Compression makes a tiny page larger, so a miscounted length can also fall short.
        data = bytes(self._data + surplus)
        try:
            cut = stopped or len(self._data) > limits.page_size
            return compression.decompress(
                data, self._coding, limits.decompressed_size, start_only=cut
            )
        except RefusedError as refusal:
            if refusal.reason == compression.BROKEN:
                if stopped or not self._needed:
                    return b""  # The status of a redirect or an error is all that matters.
                raise DownloadError(Failure.BROKEN, str(refusal)) from None
            if not start_only:
                raise
        return compression.decompress(data, self._coding, limits.decompressed_size, start_only=True)

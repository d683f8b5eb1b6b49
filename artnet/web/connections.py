"""The sockets under the HTTP client: the address guard, and the reading of untidy response heads.

httpcore parses strictly, and browsers do not. So each response's head is read here, and httpcore is
given only what it needs to find the end of the body.
"""

import asyncio
import os
import re
import socket
import ssl
import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from ipaddress import ip_address
from typing import Any, NamedTuple, cast

import httpcore

from artnet.errors import RefusedError
from artnet.web.addresses import is_public
from artnet.web.messages import HEADERS_TOO_LARGE, PRIVATE, DownloadError, Failure, join_headers

HEAD_SIZE = 300 * 1024
"""Bytes of headers in one response. This is curl's limit, and a little over Chromium's."""

_BUFFERED_CHUNKS = 4
_CONNECT_TIME = 30.0
_NEXT_ADDRESS_TIME = 5.0
_DNS_TIME = 60.0
_DNS_NAMES = 10_000
_HEAD_END = re.compile(rb"\n\r?\n")
_STATUS = re.compile(rb"\s*HTTP(?:/(\d)(?:\.(\d))?)?[ \t]+([1-9]\d\d)\b[ \t]*([ -~]*)", re.I)
_FOLD = re.compile(r" *\n[ \t]+(?![\w-]+: )")
_FIELD = re.compile(r"\n[ \t]*([-!#$%&'*+.^_`|~0-9A-Za-z]+)[ \t]*:([^\n]*)")
_CONTROLS = bytes.maketrans(b"\0\v\f\r", b"    ")
_lookups = ThreadPoolExecutor(32, "dns")


class StaleConnectionError(Exception):
    """The server closed an idle connection just as it was used again."""


class Head(NamedTuple):
    """A response's head, as a browser would understand it."""

    status: int
    headers: dict[str, str]
    length: int | None
    framing: bytes
    """A valid head with only what tells where the body ends."""


def read_head(head: bytes) -> Head:
    """Parse a head. A line that is no header is left out, as browsers leave it out."""
    if not (line := _STATUS.match(head)):
        raise DownloadError(Failure.BROKEN, "the answer is not HTTP")
    text = _FOLD.sub(" ", head[line.end(3) :].translate(_CONTROLS).decode("latin-1"))
    headers = join_headers((name, value.strip(" \t")) for name, value in _FIELD.findall(text))
    version = b"1.0" if (line[1], line[2]) in ((b"1", b"0"), (None, None)) else b"1.1"
    framing = [b"HTTP/%s %s %s" % (version, line[3], line[4].strip())]
    if "close" in headers.get("connection", "").lower():
        framing.append(b"Connection: close")
    transfer = re.findall(r"[\w-]+", headers.pop("transfer-encoding", "").lower())
    if codings := [name for name in transfer if name not in ("chunked", "identity")]:
        headers["content-encoding"] = ", ".join([headers.get("content-encoding", ""), *codings])
    numbers = (number.strip() for number in re.split("[,\n]", headers.pop("content-length", "")))
    lengths = {int(number) for number in numbers if number.isdecimal() and len(number) < 19}
    length = None
    if "chunked" in transfer:
        framing.append(b"Transfer-Encoding: chunked")
    elif len(lengths) > 1:
        raise DownloadError(Failure.BROKEN, "two different Content-Length headers")
    elif lengths:
        length = lengths.pop()
        headers["content-length"] = str(length)
        framing.append(b"Content-Length: %d" % length)
    return Head(int(line[3]), headers, length, b"\r\n".join([*framing, b"", b""]))


class Connection(asyncio.Protocol, httpcore.AsyncNetworkStream):
    """One socket, as httpcore reads and writes it."""

    _transport: asyncio.Transport

    def __init__(self) -> None:
        self.headers: dict[str, str] = {}
        """Those of the last response."""
        self.surplus = b""
        """What came straight after the declared end of the last body."""
        self._chunks: deque[bytes] = deque()
        self._arrived = asyncio.Event()
        self._closed = False
        self._error: Exception | None = None
        self._expects_head = False
        self._responses = 0
        self._left: int | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        self._chunks.append(data)
        if len(self._chunks) == _BUFFERED_CHUNKS:
            self._transport.pause_reading()
        self._arrived.set()

    def connection_lost(self, exc: Exception | None) -> None:
        self._closed, self._error = True, exc
        self._arrived.set()

    async def write(self, buffer: bytes, timeout: float | None = None) -> None:
        self._expects_head = True
        if buffer and not self._transport.is_closing():
            self._transport.write(buffer)

    async def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        head, data = await self._head() if self._expects_head else (b"", await self._receive())
        if self._left is not None:
            data, self.surplus = data[: self._left], data[self._left :]
            self._left -= len(data)
        return head + data

    async def aclose(self) -> None:
        self._transport.abort()

    async def start_tls(
        self,
        ssl_context: ssl.SSLContext,
        server_hostname: str | None = None,
        timeout: float | None = None,
    ) -> httpcore.AsyncNetworkStream:
        try:
            secured = await asyncio.get_running_loop().start_tls(
                self._transport, self, ssl_context, server_hostname=server_hostname
            )
        except ssl.SSLCertVerificationError as error:
            cause = f"TLS certificate not trusted: {error.verify_message}"
            raise DownloadError(Failure.UNTRUSTED, cause) from error
        except OSError as error:
            cause = f"TLS handshake failed: {getattr(error, 'reason', None) or 'connection lost'}"
            raise DownloadError(Failure.UNREACHABLE, cause) from error
        self._transport, self._responses = cast(asyncio.Transport, secured), 0
        return self

    def get_extra_info(self, info: str) -> Any:
        if info == "is_readable":  # httpcore's test for an idle connection that is of no more use.
            return self._closed or bool(self._chunks or self.surplus)
        return self._transport.get_extra_info("peername" if info == "server_addr" else info)

    async def _head(self) -> tuple[bytes, bytes]:
        """Return the next final response's framing, and the bytes after it."""
        data, searched, spent = bytearray(), 0, 0
        while True:
            end = _HEAD_END.search(data, searched)
            if spent + (end.end() if end else len(data)) > HEAD_SIZE:
                raise RefusedError(HEADERS_TOO_LARGE, f"over {HEAD_SIZE:,} bytes")
            if end is None:
                searched = max(0, len(data) - 2)
                data += await self._more_head(begun=bool(data or spent))
                continue
            raw, data = bytes(data[: end.end()]), data[end.end() :]
            searched, spent = 0, spent + len(raw)
            if raw.strip():
                head = read_head(raw)
                if head.status >= 200:
                    self.headers, self._left = head.headers, head.length
                    self._expects_head = False
                    self._responses += 1
                    return head.framing, bytes(data)

    async def _more_head(self, begun: bool) -> bytes:
        try:
            if data := await self._receive():
                return data
        except DownloadError:
            pass
        if self._responses and not begun:
            raise StaleConnectionError
        raise DownloadError(Failure.LOST)

    async def _receive(self) -> bytes:
        """Return the next bytes, or none at a clean end. A reset is no clean end."""
        while not self._chunks and not self._closed:
            self._arrived.clear()
            await self._arrived.wait()
        if self._chunks:
            if len(self._chunks) == _BUFFERED_CHUNKS and not self._closed:
                self._transport.resume_reading()
            return self._chunks.popleft()
        if self._error:
            raise DownloadError(Failure.LOST) from self._error
        return b""


class Connector(httpcore.AsyncNetworkBackend):
    """Opens connections, to the very addresses that it has checked."""

    def __init__(self, *, public_only: bool, local_address: tuple[str, int] | None = None) -> None:
        self._public_only = public_only
        self._local_address = local_address
        self._known: dict[str, tuple[float, list[str]]] = {}

    async def addresses(self, host: str) -> list[str]:
        """Look a name up. Raise RefusedError if it must be public and is not."""
        expires, found = self._known.get(host, (0.0, []))
        if expires < time.monotonic():
            found = await _look_up(host)
            if len(self._known) >= _DNS_NAMES:
                self._known.clear()
            self._known[host] = time.monotonic() + _DNS_TIME, found
        for address in found:
            if self._public_only and not is_public(address):
                raise RefusedError(PRIVATE, f"{host} is at {address}")
        return found

    async def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: object = None,
    ) -> Connection:
        loop, addresses = asyncio.get_running_loop(), await self.addresses(host)
        for address in addresses:
            wait = _CONNECT_TIME if address == addresses[-1] else _NEXT_ADDRESS_TIME
            try:
                async with asyncio.timeout(wait):
                    opened = await loop.create_connection(
                        Connection, address, port, local_addr=self._local_address
                    )
                return opened[1]
            except OSError as error:
                last = error
        self._known.pop(host, None)  # The host may have moved.
        if isinstance(last, ConnectionRefusedError):
            raise DownloadError(Failure.REFUSED) from last
        reason = os.strerror(last.errno) if last.errno else "timed out"
        raise DownloadError(Failure.UNREACHABLE, f"connection failed: {reason}") from last


def tls_context(*, verify: bool = True) -> ssl.SSLContext:
    """Return a context that trusts the system's authorities, or those of ``SSL_CERT_FILE``."""
    context = ssl.create_default_context()
    paths = ssl.get_default_verify_paths()
    if not (paths.cafile or paths.capath or context.get_ca_certs()):
        context = httpcore.default_ssl_context()
    # Python asks more of servers than browsers and curl do.
    context.set_ciphers("DEFAULT")
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    context.options |= getattr(ssl, "OP_LEGACY_SERVER_CONNECT", 0x4)
    if not verify:
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context


async def _look_up(host: str) -> list[str]:
    try:
        return [str(ip_address(host))]
    except ValueError:
        pass
    try:
        found = await asyncio.get_running_loop().run_in_executor(
            _lookups, lambda: socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
        )
    except (OSError, UnicodeError) as error:
        raise DownloadError(Failure.NAME_NOT_FOUND) from error
    # IPv4 first: a broken IPv6 route is silent, and would cost seconds for each connection.
    return sorted(dict.fromkeys(str(info[4][0]) for info in found), key=lambda ip: ":" in ip)

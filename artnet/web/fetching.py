"""One page from a file or a URL, for the commands that do not crawl."""

import socket
import ssl
import string
import time
import zlib
from base64 import b64encode
from collections.abc import Iterable
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException, HTTPResponse, HTTPSConnection
from http.cookiejar import CookieJar
from pathlib import Path
from urllib.parse import SplitResult, quote, unquote_to_bytes, urlsplit
from urllib.request import Request, getproxies, proxy_bypass

from artnet import __version__
from artnet.errors import ArtNetError, InputError, RefusedError
from artnet.files import read_bytes
from artnet.text import without_passwords
from artnet.web.addresses import is_public
from artnet.web.limits import DEFAULT_LIMITS, Limits
from artnet.web.page import Page
from artnet.web.urls import WEB_SCHEMES, normalise, resolve, split_origin

USER_AGENT = f"ArtNet/{__version__} (knowledge graph crawler)"
REDIRECTS = (301, 302, 303, 307, 308)

_CHUNK = 64 * 1024
_CONNECT_TIME = 30.0


def load_page(
    file_or_url: str | Path,
    url: str | None = None,
    *,
    charset: str | None = None,
    user_agent: str = USER_AGENT,
    limits: Limits = DEFAULT_LIMITS,
    papers: bool = False,
) -> Page:
    """Read a saved page, or fetch one.

    The page's address is ``url`` if given; else where the redirects ended, or the file's URI.
    A PDF is downloaded only for a caller that reads ``papers``.
    """
    source = str(file_or_url)
    address = _checked(url) if url else None
    if "://" in source and not isinstance(file_or_url, Path):
        _checked(source)
        body, final, headers = _fetch(resolve(source), user_agent, limits, papers)
        return Page(body, address or final, headers, charset=charset, limits=limits)
    path = Path(source).expanduser()
    if path.is_file() and path.stat().st_size > limits.decompressed_size:
        raise InputError(f"{source}: is larger than {limits.decompressed_size:,} bytes.")
    body = read_bytes(source)
    if body.startswith(b"\x1f\x8b"):  # As `curl` saves a compressed answer.
        body = inflate(body, limits)
    return Page(body, address or path.resolve().as_uri(), charset=charset, limits=limits)


def join_headers(lines: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Return header lines as a page takes them: lower-case names, repeats on separate lines."""
    headers: dict[str, str] = {}
    for name, value in lines:
        name = name.lower()
        headers[name] = f"{headers[name]}\n{value}" if name in headers else value
    return headers


def inflate(body: bytes, limits: Limits) -> bytes:
    """Undo gzip or deflate, as far as the bytes go. Raise RefusedError past the limit."""
    for window in (zlib.MAX_WBITS | 32, -zlib.MAX_WBITS):
        try:
            data = zlib.decompressobj(window).decompress(body, limits.decompressed_size + 1)
        except zlib.error:
            continue
        if len(data) > limits.decompressed_size:
            raise RefusedError("page too large", f"over {limits.decompressed_size:,} bytes")
        return data
    return body  # Servers do call plain bodies compressed.


def _checked(url: str) -> str:
    try:
        return normalise(url)
    except RefusedError:
        raise InputError(
            f"'{without_passwords(url)}' is not an http or https URL, such as https://example.org/."
        ) from None


def _fetch(
    named: str, user_agent: str, limits: Limits, papers: bool
) -> tuple[bytes, str, dict[str, str]]:
    deadline = time.monotonic() + limits.download_time
    cookies = CookieJar()
    url = named
    try:
        for _ in range(limits.redirects + 1):
            request = _request(url, named, user_agent)
            cookies.add_cookie_header(request)
            trusted = urlsplit(url).hostname == urlsplit(named).hostname
            with closing(_send(request, trusted, deadline)) as connection:
                line = connection.sock
                with connection.getresponse() as response:
                    cookies.extract_cookies(response, request)
                    headers = join_headers(response.getheaders())
                    if response.status not in REDIRECTS or "location" not in headers:
                        _refuse_unwanted(response, papers)
                        return _body(response, line, deadline, limits), normalise(url), headers
            url = _redirected(url, headers["location"])
        raise RefusedError("too many redirects")
    except TimeoutError as error:
        raise ArtNetError(f"{without_passwords(named)}: cannot be fetched: timed out") from error
    except (OSError, HTTPException, RefusedError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise ArtNetError(without_passwords(f"{named}: cannot be fetched: {cause}")) from error


def _request(url: str, named: str, user_agent: str) -> Request:
    origin = split_origin(normalise(url))[0]
    parts, login = urlsplit(url), urlsplit(named)
    headers = {
        "User-Agent": user_agent,
        "Accept": "text/html,application/xhtml+xml,*/*;q=0.8",
        "Accept-Encoding": "gzip",
    }
    if login.username and origin == split_origin(normalise(named))[0]:
        headers["Authorization"] = _basic(login)
    return Request(f"{origin}{parts.path}{'?' if parts.query else ''}{parts.query}", None, headers)


def _send(request: Request, trusted: bool, deadline: float) -> HTTPConnection:
    """Send a request, by the environment's proxy if it has one."""
    parts = urlsplit(request.full_url)
    secure = parts.scheme == "https"
    host, port = parts.hostname or "", parts.port or (443 if secure else 80)
    headers, target = dict(request.header_items()), request.selector
    wait = min(_CONNECT_TIME, _time_left(deadline))
    proxy = None if proxy_bypass(host) else getproxies().get(parts.scheme)
    connection = (HTTPSConnection if secure else HTTPConnection)(host, port, timeout=wait)
    if proxy is None:
        # To the very address that was checked, for a second look-up could differ.
        line = _connect(_addresses(host, port, trusted), port, wait)
        context = ssl.create_default_context() if secure else None
        connection.sock = context.wrap_socket(line, server_hostname=host) if context else line
    else:
        if not trusted:
            with suppress(socket.gaierror):  # Behind a proxy, only the proxy may know the name.
                _addresses(host, port, trusted)
        gateway = urlsplit(proxy if "://" in proxy else f"http://{proxy}")
        connection.host, connection.port = gateway.hostname or "", gateway.port or 80
        login = {"Proxy-Authorization": _basic(gateway)} if gateway.username else {}
        if secure:
            connection.set_tunnel(host, port, login)
        else:
            headers, target = headers | login, request.full_url
    try:
        connection.request("GET", target, headers=headers)
        connection.sock.settimeout(_time_left(deadline))
    except BaseException:
        connection.close()
        raise
    return connection


def _addresses(host: str, port: int, trusted: bool) -> list[str]:
    found = [str(info[4][0]) for info in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]
    if not trusted and not all(map(is_public, found)):
        raise RefusedError("it redirects to a private address", host)
    return found


def _connect(addresses: list[str], port: int, wait: float) -> socket.socket:
    for address in addresses[:-1]:
        with suppress(OSError):
            return socket.create_connection((address, port), wait)
    return socket.create_connection((addresses[-1], port), wait)


def _basic(login: SplitResult) -> str:
    secret = unquote_to_bytes(f"{login.username}:{login.password or ''}")
    return f"Basic {b64encode(secret).decode()}"


def _redirected(url: str, location: str) -> str:
    # http.client reads a header's bytes as Latin-1; they go back on the wire as they came.
    href = quote(location.partition("\n")[0], safe=string.punctuation, encoding="latin-1")
    target = resolve(href, url)
    if not target.startswith(WEB_SCHEMES):
        raise RefusedError("it redirects to what is not http or https", target)
    return target


def _refuse_unwanted(response: HTTPResponse, papers: bool) -> None:
    if not 200 <= response.status < 300:
        raise RefusedError(f"the server answered {response.status} {response.reason}".strip())
    kind = response.headers.get_content_type()
    binary = kind.startswith(("image/", "audio/", "video/")) or kind.endswith("zip")
    if binary or (kind.endswith("pdf") and not papers):
        raise RefusedError("not a web page", kind)


def _body(response: HTTPResponse, line: socket.socket, deadline: float, limits: Limits) -> bytes:
    body = bytearray()
    while len(body) + (response.length or 0) <= limits.page_size:
        if not response.isclosed():
            line.settimeout(_time_left(deadline))
        if not (chunk := response.read1(_CHUNK)):
            compressed = response.headers.get("content-encoding", "identity") != "identity"
            return inflate(bytes(body), limits) if compressed else bytes(body)
        body += chunk
    raise RefusedError("page too large", f"over {limits.page_size:,} bytes")


def _time_left(deadline: float) -> float:
    if (left := deadline - time.monotonic()) <= 0:
        raise TimeoutError
    return left

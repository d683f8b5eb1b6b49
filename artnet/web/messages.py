"""HTTP requests, responses and failures, as plain values."""

import re
import string
from base64 import b64encode
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum
from urllib.parse import quote

from artnet import __version__
from artnet.errors import ArtNetError, RefusedError
from artnet.web.limits import DEFAULT_LIMITS, Limits
from artnet.web.urls import WEB_SCHEMES, resolve, split_origin

USER_AGENT = f"ArtNet/{__version__} (knowledge graph crawler)"
ACCEPT = "text/html,application/xhtml+xml,*/*;q=0.8"
REDIRECTS = (301, 302, 303, 307, 308)
PRIVATE = "private address"
HEADERS_TOO_LARGE = "headers too large"

_RANGE = re.compile(r"bytes[ =]*0-([0-9]{1,18})/([0-9]{1,18})")


class Failure(Enum):
    """Why a download gave no response."""

    NAME_NOT_FOUND = "host name not found"
    REFUSED = "connection refused"
    UNREACHABLE = "connection failed"
    UNTRUSTED = "TLS certificate not trusted"
    TIMED_OUT = "timed out"
    LOST = "connection lost"
    BROKEN = "broken response"
    """The server answered, but with less than a whole page."""
    BROWSER = "the browser failed"


class DownloadError(ArtNetError):
    """A download failed in a way that another try might not."""

    def __init__(self, failure: Failure, cause: str = "") -> None:
        super().__init__(cause or failure.value)
        self.failure = failure


@dataclass(frozen=True)
class HttpResponse:
    """A response with its whole body, decompressed."""

    url: str
    status: int
    headers: Mapping[str, str] = field(repr=False)
    """As :func:`join_headers` gives them."""
    body: bytes = field(default=b"", repr=False)
    reason: str = ""
    version: str = "HTTP/1.1"
    address: str | None = None
    """The IP address that answered."""
    stopped: bool = False
    """A listener ended the download early."""

    @property
    def media_type(self) -> str:
        return self.headers.get("content-type", "").partition(";")[0].strip().lower()

    @property
    def is_html(self) -> bool:
        """Whether this is a successful answer that a browser would show as a page."""
        return 200 <= self.status < 300 and not self.stopped and self.has_markup

    @property
    def is_passing(self) -> bool:
        """Whether this is an error that may be gone in a while."""
        return self.status in (408, 425, 429) or self.status >= 500

    @property
    def has_markup(self) -> bool:
        return "html" in self.media_type if self.media_type else self.body.lstrip()[:1] == b"<"

    @property
    def location(self) -> str | None:
        """Where a redirect leads, with no fragment or password."""
        if self.status not in REDIRECTS or not (header := self.headers.get("location")):
            return None
        # The header's bytes were read as Latin-1, and the server expects those very bytes back.
        href = quote(header.partition("\n")[0], safe=string.punctuation, encoding="latin-1")
        return bare(resolve(href, self.url))


@dataclass(frozen=True)
class HttpRequest:
    """A request, and what its download may cost."""

    url: str
    """Sent as it is written."""
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    """As :func:`join_headers` gives them."""
    method: str = "GET"
    body: bytes = field(default=b"", repr=False)
    limits: Limits = DEFAULT_LIMITS
    proxy: str | None = field(default=None, repr=False)
    public_only: bool = False
    """Refuse a private address, as for any host that the user did not name."""
    start_only: bool = False
    """Past the size limit, keep the start of the body and do not refuse it."""
    compressed: bool = True
    """Offer to take a compressed body."""
    on_head: Callable[[HttpResponse], bool] | None = None
    """Sees the response before its body, and returns True to stop the download."""
    on_chunk: Callable[[bytes], bool] | None = None
    """The same for each piece of the body."""

    def redirected(self, response: HttpResponse) -> "HttpRequest | None":
        """Return the request that a redirect asks for. Raise RefusedError if it is unsafe."""
        if (url := response.location) is None:
            return None
        if not url.startswith(WEB_SCHEMES):
            raise RefusedError("it redirects to what is not http or https", url)
        moved = not is_same_origin(self.url, url)
        dropped = {"authorization", "cookie", "host"} if moved else set()
        method, body = self.method, self.body
        if response.status < 307 and method != "HEAD":
            method, body = "GET", b""
            dropped |= {"content-type", "content-length", "origin"}
        elif body and moved:
            raise RefusedError("it would send a form on to another site", split_origin(url)[0])
        headers = {name: value for name, value in self.headers.items() if name not in dropped}
        return replace(self, url=url, method=method, body=body, headers=headers)


Send = Callable[[HttpRequest], Awaitable[HttpResponse]]


async def follow(send: Send, request: HttpRequest) -> HttpResponse:
    """Send a request, and then those that its redirects ask for."""
    for _ in range(request.limits.redirects + 1):
        response = await send(request)
        if (further := request.redirected(response)) is None:
            return response
        request = further
    raise RefusedError("too many redirects")


def join_headers(lines: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Return header lines as a page takes them: lower-case names, repeats on separate lines."""
    headers: dict[str, str] = {}
    for name, value in lines:
        name = name.lower()
        headers[name] = f"{headers[name]}\n{value}" if name in headers else value
    return headers


def is_partial(status: int, headers: Mapping[str, str]) -> bool:
    """Tell whether a response is a 206 that holds less than the whole resource."""
    if status != 206:
        return False
    stated = _RANGE.match(headers.get("content-range", "").lower())
    return not stated or int(stated[1]) + 1 != int(stated[2])


def is_same_origin(own: str, url: str) -> bool:
    """Tell whether a URL has another's origin, or that origin by https."""
    origin = split_origin(own)[0]
    return url.startswith((f"{origin}/", f"{origin.replace('http:', 'https:', 1)}/"))


def bare(url: str) -> str:
    """Return an absolute URL without its user, password and fragment."""
    return re.sub(r"^(\w+://)[^/]*@", r"\1", url.partition("#")[0])


def basic_auth(user: str, password: str) -> str:
    """Return the value of an Authorization header."""
    return f"Basic {b64encode(f'{user}:{password}'.encode('utf-8', 'surrogateescape')).decode()}"

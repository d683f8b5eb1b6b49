"""A cookie jar (RFC 6265) that stays small enough for servers to accept what it sends."""

import re
import time
from collections import Counter, OrderedDict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from email.utils import mktime_tz, parsedate_tz
from functools import cache
from math import inf
from urllib.parse import SplitResult, urlsplit

from artnet.web.messages import HttpRequest, HttpResponse, Send

COOKIE_SIZE = 4096
SITE_COOKIES = 150
SITE_SIZE = 7000
"""Bytes of one site's cookies. Apache and nginx refuse a header of over 8 KB."""

_SITES = 3000
_NUMBERED = re.compile(r"[0-9].*")
_ADDRESS = re.compile(r"[0-9.]+|.*:.*")
_LOOPBACK = re.compile(r"(?:.*\.)?localhost|127(?:\.[0-9]+){3}|::1")


@dataclass(frozen=True)
class Cookie:
    name: str
    value: str = field(repr=False)
    domain: str = ""
    path: str = "/"
    host_only: bool = True
    secure: bool = False
    http_only: bool = False
    expires: float = inf
    pinned: bool = False
    """Given by the user or by a login, and so never evicted."""

    def __str__(self) -> str:
        return f"{self.name}={self.value}" if self.name else self.value

    def fits(self, host: str) -> bool:
        """Tell whether the cookie is meant for a host name."""
        return host == self.domain or (not self.host_only and host.endswith(f".{self.domain}"))


class CookieJar:
    """Keeps cookies by site. Unlike a browser, it does not share them between ports."""

    def __init__(self) -> None:
        self._sites: OrderedDict[tuple[str, int], dict[tuple[str, str, str], Cookie]] = (
            OrderedDict()
        )

    async def exchange(self, send: Send, request: HttpRequest) -> HttpResponse:
        """Send a request with its cookies, and keep those of the response."""
        response = await send(self.attach(request))
        self.receive(request.url, response.headers.get("set-cookie", ""))
        return response

    def attach(self, request: HttpRequest) -> HttpRequest:
        """Add the jar's cookies to a request. They win over its own of the same name."""
        if not (cookies := self.cookies(request.url)):
            return request
        names = {"", *(cookie.name for cookie in cookies)}
        given = (pair.strip() for pair in request.headers.get("cookie", "").split(";"))
        pairs = [*map(str, cookies), *(p for p in given if p.partition("=")[0] not in names)]
        return replace(request, headers={**request.headers, "cookie": "; ".join(pairs)})

    def header(self, url: str) -> str:
        """Return the Cookie header for a URL, which may be empty."""
        return "; ".join(map(str, self.cookies(url)))

    def cookies(self, url: str) -> list[Cookie]:
        """Return the cookies that go to a URL, those with longer paths first."""
        if not self._sites:
            return []
        parts, now = urlsplit(url), time.time()
        host, path = parts.hostname or "", parts.path or "/"
        secure = parts.scheme == "https" or _LOOPBACK.fullmatch(host)
        if (site := _site(parts)) not in self._sites:
            return []
        self._sites.move_to_end(site)
        found = (
            cookie
            for cookie in self._sites[site].values()
            if cookie.fits(host) and cookie.expires > now and (secure or not cookie.secure)
            if path == cookie.path or path.startswith(f"{cookie.path.removesuffix('/')}/")
        )
        return sorted(found, key=lambda cookie: -len(cookie.path))

    def receive(self, url: str, header: str, *, pinned: bool = False) -> list[Cookie]:
        """Keep the cookies of a response's Set-Cookie lines, and return those that were valid."""
        cookies = list(_parse(header, urlsplit(url))) if header else []
        for cookie in cookies:
            self.add(url, replace(cookie, pinned=pinned))
        return cookies

    def add(self, url: str, cookie: Cookie) -> None:
        """Keep a cookie for a URL's site. One that has expired removes its namesake."""
        site, now = _site(urlsplit(url)), time.time()
        kept = {key: old for key, old in self._sites.pop(site, {}).items() if old.expires > now}
        key = cookie.name, cookie.domain, cookie.path
        if (old := kept.pop(key, None)) and old.pinned:
            cookie = replace(cookie, pinned=True)
        if cookie.expires > now:
            kept[key] = cookie
        _evict(kept)
        self._sites[site] = kept
        if len(self._sites) > _SITES:
            self._sites.popitem(last=False)


def _evict(kept: dict[tuple[str, str, str], Cookie]) -> None:
    """Drop the oldest of the largest family, such as ``seen_1``, ``seen_2`` and so on.

    A session's cookie is often the oldest of all, so age alone would drop it first.
    """
    size = sum(len(str(cookie)) + 2 for cookie in kept.values())
    while len(kept) > SITE_COOKIES or size > SITE_SIZE:
        families = {k: _NUMBERED.sub("", c.name)[:6] for k, c in kept.items() if not c.pinned}
        if not families:
            return
        members = Counter(families.values())
        victim = max(families, key=lambda key: (members[families[key]], not kept[key].http_only))
        size -= len(str(kept.pop(victim))) + 2


def _parse(header: str, url: SplitResult) -> Iterator[Cookie]:
    host = url.hostname or ""
    for line in header.split("\n"):
        pair, *rest = line.split(";")
        name, value = pair.split("=", 1) if "=" in pair else ("", pair)
        attributes = {k.strip().lower(): v.strip() for k, _, v in (a.partition("=") for a in rest)}
        domain = attributes.get("domain", "").lower().removeprefix(".")
        path = attributes.get("path", "")
        cookie = Cookie(
            name.strip(),
            value.strip(),
            domain or host,
            path if path.startswith("/") else url.path.rpartition("/")[0] or "/",
            host_only=not domain or not _registered(domain),
            secure="secure" in attributes,
            http_only="httponly" in attributes,
            expires=_expiry(attributes),
        )
        if pair.strip() and len(pair) <= COOKIE_SIZE and cookie.fits(host):
            yield cookie


def _expiry(attributes: dict[str, str]) -> float:
    if re.fullmatch(r"-?[0-9]+", age := attributes.get("max-age", "")):
        return time.time() + float(age)
    try:
        moment = parsedate_tz(attributes.get("expires", ""))
        return mktime_tz((*moment[:9], moment[9] or 0)) if moment else inf
    except (ValueError, OverflowError):
        return inf


def _site(url: SplitResult) -> tuple[str, int]:
    host = url.hostname or ""
    return _registered(host) or host, 0 if url.port in (None, 80, 443) else url.port or 0


def _registered(host: str) -> str:
    """Return the domain that somebody registered; nothing for a public suffix or an address."""
    return "" if "." not in host or _ADDRESS.fullmatch(host) else _suffix_list()(host)


@cache
def _suffix_list() -> Callable[[str], str]:
    from tldextract import TLDExtract

    # The list that ships with the library, so that nothing is downloaded.
    split = TLDExtract(cache_dir=None, suffix_list_urls=(), include_psl_private_domains=True)

    def registered(host: str) -> str:
        parts = split(host)
        if not parts.suffix:  # An intranet's own top-level domain.
            return ".".join(host.split(".")[-2:])
        return f"{parts.domain}.{parts.suffix}" if parts.domain else ""

    return registered

"""Scrapy's cookie interface on ArtNet's jar, which is bounded and downloads no suffix list."""

import logging
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from artnet.web.cookies import CookieJar

logger = logging.getLogger(__name__)


class Cookies:
    """Heeds ``Request.cookies``, and the meta keys ``cookiejar`` and ``dont_merge_cookies``."""

    def __init__(self, *, debug: bool = False) -> None:
        self._jars: defaultdict[object, CookieJar] = defaultdict(CookieJar)
        self._debug = debug

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not crawler.settings.getbool("COOKIES_ENABLED"):
            raise NotConfigured
        return cls(debug=crawler.settings.getbool("COOKIES_DEBUG"))

    def process_request(self, request: Request) -> None:
        if request.meta.get("dont_merge_cookies"):
            return
        jar = self._jars[request.meta.get("cookiejar")]
        if request.cookies:
            jar.receive(request.url, "\n".join(_lines(request)), pinned=True)
        request.headers.pop(b"Cookie", None)
        if header := jar.header(request.url):
            request.headers[b"Cookie"] = header.encode("latin-1")
            if self._debug:
                logger.debug("Sending cookies to %s: %s", request, header)

    def process_response(self, request: Request, response: Response) -> Response:
        lines = response.headers.getlist(b"Set-Cookie")
        if lines and not request.meta.get("dont_merge_cookies"):
            header = b"\n".join(lines).decode("latin-1")
            self._jars[request.meta.get("cookiejar")].receive(request.url, header)
            if self._debug:
                logger.debug("Received cookies from %s: %s", response, header)
        return response


def _lines(request: Request) -> Iterator[str]:
    """Spell a request's own cookies as Set-Cookie lines."""
    given: Any = request.cookies
    if isinstance(given, dict):
        given = [{"name": name, "value": value} for name, value in given.items()]
    for cookie in given:
        if cookie.get("name") is None or cookie.get("value") is None:
            logger.warning("A cookie of %s has no name or no value.", request)
            continue
        line = f"{_text(cookie['name'])}={_text(cookie['value'])}"
        line += "".join(f"; {k}={_text(cookie[k])}" for k in ("path", "domain") if cookie.get(k))
        yield line + "; Secure" * bool(cookie.get("secure", request.url.startswith("https:")))


def _text(value: object) -> str:
    return (value if isinstance(value, bytes) else str(value).encode()).decode("latin-1")

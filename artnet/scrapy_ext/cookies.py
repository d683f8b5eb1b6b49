"""Scrapy's cookie handling, loaded only once a crawl meets a cookie, and kept off the network."""

from functools import cached_property
from typing import TYPE_CHECKING, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

if TYPE_CHECKING:
    from scrapy.downloadermiddlewares.cookies import CookiesMiddleware


class Cookies:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._met = False

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not crawler.settings.getbool("COOKIES_ENABLED"):
            raise NotConfigured
        return cls(crawler)

    def process_request(self, request: Request) -> None:
        self._met = self._met or bool(request.cookies) or b"Cookie" in request.headers
        if self._met:
            self._stock.process_request(request)

    def process_response(self, request: Request, response: Response) -> Response:
        if b"Set-Cookie" in response.headers:
            self._met = True
            self._stock.process_response(request, response)
        return response

    @cached_property
    def _stock(self) -> "CookiesMiddleware":
        from scrapy.downloadermiddlewares import cookies
        from tldextract import TLDExtract

        # Left alone, it would download the public suffix list. The copy that it ships will do.
        cookies._split_domain = TLDExtract(
            cache_dir=None, suffix_list_urls=(), include_psl_private_domains=True
        )
        return cookies.CookiesMiddleware.from_crawler(self._crawler)

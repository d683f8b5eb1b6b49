"""Downloader middlewares."""

import asyncio
from ipaddress import ip_address
from typing import Any, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import CannotResolveHostError
from scrapy.http import Response
from scrapy.utils.defer import maybe_deferred_to_future
from scrapy.utils.httpobj import urlparse_cached
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IResolutionReceiver
from zope.interface import implementer

from artnet.crawl.results import SITEMAP
from artnet.errors import RefusedError
from artnet.network.router import site_of
from artnet.scrapy_ext.requests import TRIP
from artnet.scrapy_ext.scheduler import Scheduler, run_of
from artnet.web.addresses import is_public
from artnet.web.urls import split_origin


class _Middleware:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._run = run_of(crawler)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)


class AddressGuard(_Middleware):
    """Keeps a page from leading the crawler to a private address that the user did not name.

    The name is looked up through Scrapy's cache, so the connection goes to the address checked.
    """

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        network = self._run.extractor.network
        named = [host.base_url for host in network.hosts]
        named += [
            u for host in network.hosts if isinstance(host.sitemaps, tuple) for u in host.sitemaps
        ]
        self._named = {site_of(split_origin(url)[0]) for url in named}
        self._scope = set(network.scope)
        self._named |= self._scope

    async def process_request(self, request: Request) -> None:
        url = urlparse_cached(request)
        if url.scheme not in ("http", "https"):
            raise RefusedError("not http or https", request.url)
        name = url.hostname or ""
        if url.netloc.removeprefix("www.") not in self._named and name not in self._scope:
            addresses = await _addresses(name)
            # A second look-up could answer otherwise. A proxy, though, does its own.
            if not addresses and not request.meta.get("proxy"):
                raise CannotResolveHostError(name)
            for address in addresses:
                if not is_public(address):
                    raise RefusedError("private address", f"{name} is at {address}")


class Arrivals(_Middleware):
    """Sits next to the downloader, and tells the scheduler what is under way."""

    def process_request(self, request: Request) -> None:
        if download := asyncio.current_task():
            self._scheduler.downloads[request] = download

    def process_response(self, request: Request, response: Response) -> Response:
        self._scheduler.answered(request)
        if task := request.meta.get(TRIP):
            # Scrapy has one limit for a body before and after decompression, which comes next.
            limits = self._run.extractor.network.limits
            size = limits.sitemap_size if task.kind is SITEMAP else limits.decompressed_size
            request.meta["download_maxsize"] = size
            if "download_stopped" in response.flags:
                response.headers.pop(b"Content-Encoding", None)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        self._scheduler.answered(request)

    @property
    def _scheduler(self) -> Scheduler:
        scheduler = self._crawler.engine.scheduler
        assert isinstance(scheduler, Scheduler)
        return scheduler


@implementer(IResolutionReceiver)
class _Resolution:
    def __init__(self) -> None:
        self.done: Deferred[list[str]] = Deferred()
        self._addresses: list[str] = []

    def resolutionBegan(self, resolution: object) -> None:
        pass

    def addressResolved(self, address: Any) -> None:
        self._addresses.append(address.host)

    def resolutionComplete(self) -> None:
        self.done.callback(self._addresses)


async def _addresses(name: str) -> list[str]:
    try:
        return [str(ip_address(name))]
    except ValueError:
        return await _look_up(name)


async def _look_up(name: str) -> list[str]:
    from twisted.internet import reactor

    resolution = _Resolution()
    reactor.nameResolver.resolveHostName(resolution, name)
    return await maybe_deferred_to_future(resolution.done)

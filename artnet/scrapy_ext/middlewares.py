"""The downloader middleware that keeps a crawl off private addresses."""

from functools import cached_property
from ipaddress import ip_address
from typing import Any

from scrapy import Request
from scrapy.exceptions import CannotResolveHostError
from scrapy.utils.defer import maybe_deferred_to_future
from scrapy.utils.httpobj import urlparse_cached
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IResolutionReceiver
from zope.interface import implementer

from artnet.errors import RefusedError
from artnet.network.router import site_of
from artnet.scrapy_ext.meta import NAMED, Component, task_of
from artnet.web.addresses import is_public
from artnet.web.messages import PRIVATE
from artnet.web.urls import split_origin

PUBLIC_ONLY = "artnet_public_only"
"""Has ArtNet's download handler check the address that it connects to."""


class AddressGuard(Component):
    """Keeps a page from leading the crawler to a private address that the user did not name.

    For a user's own download handler, the name is also looked up here, through Scrapy's cache.
    """

    @cached_property
    def _named(self) -> set[str]:
        network = self._run.extractor.network
        named = [host.base_url for host in network.hosts]
        named += [
            u for host in network.hosts if isinstance(host.sitemaps, tuple) for u in host.sitemaps
        ]
        return {site_of(split_origin(url)[0]) for url in named} | set(network.scope)

    async def process_request(self, request: Request) -> None:
        url = urlparse_cached(request)
        request.meta[PUBLIC_ONLY] = False
        if request.meta.get(NAMED) == url.netloc or url.scheme == "data":
            return
        if url.scheme not in ("http", "https"):
            raise RefusedError("not http or https", request.url)
        name = url.hostname or ""
        scope = self._run.extractor.network.scope
        if url.netloc.removeprefix("www.") not in self._named and name not in scope:
            request.meta[PUBLIC_ONLY] = True
            if (task := task_of(request)) and task.slot.host.proxy:
                return
            addresses = await _addresses(name)
            # A second look-up could answer otherwise. A proxy, though, does its own.
            if not addresses and not request.meta.get("proxy"):
                raise CannotResolveHostError(name)
            for address in addresses:
                if not is_public(address):
                    raise RefusedError(PRIVATE, f"{name} is at {address}")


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

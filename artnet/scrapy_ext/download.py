"""The download handler for http and https: ArtNet's client, behind the network's access keys."""

import ssl
import sys
import time
from base64 import b64decode
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any
from urllib.parse import quote_from_bytes

from scrapy import Request, exceptions, signals
from scrapy.http import Headers, Response
from twisted.python.failure import Failure as Raised

from artnet.access.gateway import Gateway, Politeness
from artnet.access.session import renders
from artnet.crawl.results import SITEMAP
from artnet.crawl.tasks import Purpose
from artnet.errors import RefusedError
from artnet.network.router import SEED
from artnet.scrapy_ext.download_messages import header_lines, plain_request, scrapy_response
from artnet.scrapy_ext.login import hook_of
from artnet.scrapy_ext.meta import Component, task_of
from artnet.scrapy_ext.middlewares import PUBLIC_ONLY
from artnet.web.compression import TOO_LARGE as TOO_LARGE_DECOMPRESSED
from artnet.web.connections import tls_context
from artnet.web.http import TOO_LARGE, Client
from artnet.web.limits import Limits
from artnet.web.mediawiki import require_contact
from artnet.web.messages import DownloadError, Failure, HttpResponse

if TYPE_CHECKING:
    from artnet.scrapy_ext.render import PlaywrightRenderer

_SCRAPYS: dict[Failure, type[Exception]] = {
    Failure.NAME_NOT_FOUND: exceptions.CannotResolveHostError,
    Failure.REFUSED: exceptions.DownloadConnectionRefusedError,
    Failure.TIMED_OUT: exceptions.DownloadTimeoutError,
    Failure.LOST: exceptions.ResponseDataLossError,
}


class DownloadHandler(Component):
    """Secrets are added here and not to Scrapy's requests, so no cache or log can keep them.

    It raises Scrapy's own exceptions, with ArtNet's as their ``__cause__``.
    """

    lazy = True

    async def download_request(self, request: Request) -> Response:
        task, meta = task_of(request), request.meta
        listener = _Listener(self._crawler, request)
        sent = replace(
            plain_request(request),
            limits=self._limits(request),
            proxy=_proxy(request),
            public_only=meta.get(PUBLIC_ONLY, False),
            start_only=bool(task and task.is_robots),
            compressed=False,  # Scrapy's middleware decides that.
            on_head=listener.head,
            on_chunk=listener.chunk,
        )
        host = task.slot.host if task else None
        if not (host and any(name == "user-agent" for name, _ in host.headers)):
            require_contact(sent.url, sent.headers.get("user-agent", ""))
        kind = task.kind if task else None
        # Every seed that no pattern matches has the same kind, so its host decides.
        render = host.render if host and kind is SEED else kind.render if kind else None
        try:
            answer = await self._gateway.fetch(sent, host, render)
        except DownloadError as error:
            raise _SCRAPYS.get(error.failure, exceptions.DownloadFailedError)(str(error)) from error
        except RefusedError as error:
            if error.reason in (TOO_LARGE, TOO_LARGE_DECOMPRESSED):
                raise exceptions.DownloadCancelledError(str(error)) from error
            if task and task.purpose in (Purpose.SPIDER, Purpose.DIRECT):
                raise exceptions.IgnoreRequest(str(error)) from error
            raise
        response = scrapy_response(answer, request.url)
        if answer.stopped and listener.stop:
            response.flags.append("download_stopped")
            if listener.stop.fail:
                listener.stop.response = response
                raise listener.stop
        return response

    async def close(self) -> None:
        if renderer := vars(self).get("_renderer"):
            await renderer.close()
        await self._client.close()

    @cached_property
    def _client(self) -> Client:
        address = self._crawler.settings.get("DOWNLOAD_BIND_ADDRESS")
        local = (address, 0) if isinstance(address, str) else address and tuple(address)
        return Client(self._tls, local or None)

    @cached_property
    def _renderer(self) -> "PlaywrightRenderer | None":
        if not any(map(renders, self._run.extractor.network.hosts)):
            return None
        from artnet.scrapy_ext.render import PlaywrightRenderer

        return PlaywrightRenderer(self._crawler)

    @cached_property
    def _gateway(self) -> Gateway:
        run = self._run

        def allows(url: str) -> bool:
            host = run.extractor.router.host("/".join(url.split("/", 3)[:3]))
            return host is None or run.dispatcher.slot(host).allows(url)

        return Gateway(
            run.extractor.network,
            self._client.send,
            self._renderer,
            Politeness(lambda host: run.dispatcher.slot(host).delay, allows),
            hook_of(self._crawler.spider),
        )

    def _limits(self, request: Request) -> Limits:
        settings, meta, task = self._crawler.settings, request.meta, task_of(request)
        limits = self._run.extractor.network.limits
        size = meta.get("download_maxsize")
        size = (settings.getint("DOWNLOAD_MAXSIZE") if size is None else size) or sys.maxsize - 1
        seconds = meta.get("download_timeout") or settings.getfloat("DOWNLOAD_TIMEOUT")
        if task and task.is_robots:
            # One byte more, by which the reader knows that the last line may be cut.
            return _limits(limits, limits.robots_size + 1, limits.robots_size + 1, seconds)
        is_page = task and task.purpose is Purpose.PAGE and task.kind is not SITEMAP
        return _limits(limits, size, limits.decompressed_size if is_page else size, seconds)

    def _tls(self) -> ssl.SSLContext:
        settings = self._crawler.settings
        context = tls_context(verify=settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES"))
        if ciphers := settings.get("DOWNLOADER_CLIENT_TLS_CIPHERS"):
            context.set_ciphers(ciphers)
        for bound, attribute in (("MIN", "minimum_version"), ("MAX", "maximum_version")):
            if version := settings.get(f"DOWNLOAD_TLS_{bound}_VERSION"):
                name = version.removesuffix(".0").replace(".", "_")
                setattr(context, attribute, ssl.TLSVersion[name])
        return context


class _Listener:
    """Sends Scrapy's signals of one download, whose receivers may stop it."""

    def __init__(self, crawler: Any, request: Request) -> None:
        self.stop: exceptions.StopDownload | None = None
        self._crawler = crawler
        self._request = request
        self._begun = time.monotonic()

    def head(self, response: HttpResponse) -> bool:
        self._request.meta["download_latency"] = time.monotonic() - self._begun
        length = response.headers.get("content-length")
        return self._stops(
            signals.headers_received,
            headers=Headers(header_lines(response)),
            body_length=int(length) if length else None,
        )

    def chunk(self, data: bytes) -> bool:
        return self._stops(signals.bytes_received, data=data)

    def _stops(self, signal: object, **arguments: object) -> bool:
        for _, result in self._crawler.signals.send_catch_log(
            signal, request=self._request, spider=self._crawler.spider, **arguments
        ):
            if isinstance(result, Raised) and isinstance(result.value, exceptions.StopDownload):
                self.stop = result.value
                return True
        return False


@lru_cache(maxsize=32)
def _limits(limits: Limits, size: int, decompressed: int, seconds: float) -> Limits:
    return replace(limits, page_size=size, decompressed_size=decompressed, download_time=seconds)


def _proxy(request: Request) -> str | None:
    """Scrapy's middleware has moved the proxy's password from its URL to a header."""
    proxy: str | None = request.meta.get("proxy")
    scheme, _, token = (request.headers.get(b"Proxy-Authorization") or b"").partition(b" ")
    if not proxy or scheme != b"Basic":
        return proxy
    login = quote_from_bytes(b64decode(token), ":")
    return (proxy if "://" in proxy else f"http://{proxy}").replace("://", f"://{login}@", 1)

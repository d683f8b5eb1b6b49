"""Turns trips into Scrapy's requests, and what Scrapy brings back into answers."""

import logging
import zlib
from asyncio import CancelledError
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from gzip import BadGzipFile
from typing import Any

from scrapy import Request, exceptions, signals
from scrapy.crawler import Crawler
from scrapy.http import Headers, Response
from scrapy.resolver import dnscache
from twisted.internet import defer
from twisted.python.failure import Failure
from w3lib.http import basic_auth_header

from artnet.crawl.content import refuse_body, refuse_type
from artnet.crawl.responses import Answer
from artnet.crawl.results import SITEMAP
from artnet.crawl.run import Run
from artnet.crawl.slots import FetchTask
from artnet.drops import Drop
from artnet.errors import ArtNetError, RefusedError
from artnet.extraction.reading import Reading
from artnet.web.fetching import join_headers
from artnet.web.urls import split_origin

logger = logging.getLogger(__name__)

TRIP = "artnet_trip"
READING = "artnet_reading"
_REFUSAL = "artnet_refusal"
_ROBOTS_TIME = 30.0
_SILENCES = {
    exceptions.CannotResolveHostError: "host name not found",
    exceptions.DownloadConnectionRefusedError: "connection refused",
    exceptions.ResponseDataLossError: "connection lost",
}


@dataclass
class _Pending:
    """A reading on its way through the spider and the pipelines."""

    task: FetchTask
    reading: Reading
    error: str | None = None


class Courier:
    def __init__(self, crawler: Crawler, run: Run, parse: Callable[[Response], Any]) -> None:
        self._run = run
        self._parse = parse
        self._limits = run.extractor.network.limits
        self._pending: dict[Request, _Pending] = {}
        self._archive = None
        if run.options.archive:
            from artnet.archive.writing import open_archive

            self._archive = run.resources.enter_context(open_archive(run))
        crawler.signals.connect(self._look_at_headers, signals.headers_received)
        crawler.signals.connect(self._dropped, signals.item_dropped)
        crawler.signals.connect(self._crashed, signals.item_error)
        crawler.signals.connect(self._crashed, signals.spider_error)

    def request(self, task: FetchTask) -> Request:
        """Return a trip's next request. Redirects and retries come back as trips of their own."""
        slot, limits = task.slot, self._limits
        headers = {"User-Agent": self._run.user_agent, **self._conditions(task)}
        if slot.host.language:
            headers["Accept-Language"] = f"{slot.host.language}, *;q=0.5"
        if slot.host.credentials and slot.may_log_in(task.url):
            headers["Authorization"] = basic_auth_header(*slot.host.credentials, "utf-8").decode()
        time = limits.download_time
        meta = {
            TRIP: task,
            "dont_redirect": True,
            "dont_retry": True,
            "handle_httpstatus_all": True,
            "verbatim_url": True,
            "download_slot": slot.origin,
            "download_timeout": min(time, _ROBOTS_TIME) if task.is_robots else time,
            "download_maxsize": limits.sitemap_size if task.kind is SITEMAP else limits.page_size,
        }
        return Request(task.url, self._arrive, headers=headers, meta=meta, errback=self._miss)

    def made(self, request: Request) -> bool:
        """Return whether a request is one of ours, or a middleware's copy of one."""
        return request.callback == self._arrive

    def collect(self, busy: Callable[[Request], bool]) -> None:
        """Commit the readings that the spider and the pipelines are done with."""
        for request in [request for request in self._pending if not busy(request)]:
            pending = self._pending.pop(request)
            # A request lives on in cycles until a collection, and the page's tree must not.
            request.meta.pop(READING, None)
            with self._contained(pending.task):
                if pending.error:
                    self._run.responses.give_up(pending.task, "failed", pending.error)
                else:
                    self._run.responses.finish(pending.task, pending.reading)

    def _conditions(self, task: FetchTask) -> dict[str, str]:
        lease = task.lease
        if lease is None or task.kind is None or lease.fingerprint is None:
            return {}
        if lease.fingerprint != self._run.extractor.fingerprint(task.slot.host, task.kind):
            return {}
        conditions = {"If-None-Match": lease.etag, "If-Modified-Since": lease.last_modified}
        return {name: value for name, value in conditions.items() if value}

    def _look_at_headers(self, headers: Headers, request: Request) -> None:
        task: FetchTask | None = request.meta.get(TRIP)
        if task and task.kind and task.kind is not SITEMAP:
            try:
                refuse_type((headers.get(b"Content-Type") or b"").decode("latin-1"), task.kind)
            except RefusedError as refusal:
                # The status is not known yet, and an error or a redirect may have any type.
                request.meta[_REFUSAL] = refusal
                raise exceptions.StopDownload(fail=False) from None

    def _arrive(self, response: Response) -> Any:
        request = response.request
        assert request
        task, reading = request.meta[TRIP], None
        headers = join_headers(
            (name.decode("latin-1"), value.decode("latin-1"))
            for name, values in response.headers.items()
            for value in values
        )
        answer = Answer(response.status, headers, response.body)
        with self._contained(task):
            if self._archive:
                self._archive(task, answer)
            if 200 <= answer.status < 300 and task.kind and task.kind is not SITEMAP:
                if refusal := request.meta.get(_REFUSAL):
                    raise refusal
                refuse_body(answer.body, task.kind)
            reading = self._run.responses.receive(task, answer)
        if reading is None:
            return None
        self._pending[request] = _Pending(task, reading)
        request.meta[READING] = reading
        return self._parse(response)

    def _miss(self, failure: Failure) -> None:
        request: Request = failure.request  # type: ignore[attr-defined]
        task, error, responses = request.meta[TRIP], failure.value, self._run.responses
        if isinstance(error, CancelledError | defer.CancelledError):
            return  # The crawl is stopping, and the page stays in the frontier.
        with self._contained(task):
            if isinstance(error, RefusedError):
                raise error
            if isinstance(error, exceptions.DownloadCancelledError):
                raise RefusedError("too large", f"over {request.meta['download_maxsize']:,} bytes")
            if isinstance(error, exceptions.IgnoreRequest):
                inflated = "during decompression" in str(error)
                raise RefusedError(
                    "too large when decompressed" if inflated else "ignored by a middleware"
                )
            if isinstance(error, exceptions.DownloadTimeoutError):
                cause = f"too slow: over {request.meta['download_timeout']:g} seconds"
                began = "download_latency" in request.meta and not task.is_robots
                responses.retry(
                    task, "error" if began else "silence", cause, most=0 if began else 1
                )
            elif isinstance(error, BadGzipFile | zlib.error | EOFError):
                responses.retry(task, "error", "broken compression")
            else:
                # The host may have moved since its name was looked up.
                dnscache.pop(split_origin(task.url)[0].partition("://")[2].rsplit(":", 1)[0], None)
                responses.retry(task, "silence", _cause(error))

    def _dropped(self, item: object) -> None:
        if isinstance(item, Reading):
            item.statements, item.relevance = [], None
            item.drops.append(Drop("dropped by a pipeline"))

    def _crashed(self, response: object, failure: Failure) -> None:
        if isinstance(response, Response) and response.request in self._pending:
            self._pending[response.request].error = _crash(failure.value)

    @contextmanager
    def _contained(self, task: FetchTask) -> Iterator[None]:
        """Let whatever goes wrong with one page cost only that page."""
        with self._run.guarded():
            try:
                yield
            except RefusedError as error:
                self._run.responses.refuse(task, error)
            except (ArtNetError, KeyboardInterrupt, SystemExit):
                raise
            except BaseException as error:  # A panic in a Rust library is no Exception.
                logger.error("%s could not be read: %s", task.url, _crash(error))
                logger.debug("It happened here", exc_info=True)
                if task.is_robots:
                    self._run.responses.retry(task, "error", _crash(error))
                else:
                    self._run.responses.give_up(task, "failed", _crash(error))


def _cause(error: BaseException | None) -> str:
    if "certificate" in str(error).lower() or "VerificationError" in str(error):
        return "TLS certificate not trusted"
    known = (cause for kind, cause in _SILENCES.items() if isinstance(error, kind))
    return next(known, f"connection failed: {type(error).__name__} {str(error)[:120]}")


def _crash(error: BaseException | None) -> str:
    return f"error while reading: {error!r}"

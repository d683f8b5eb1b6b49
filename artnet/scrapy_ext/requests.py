"""Fetch tasks as Scrapy's requests."""

from asyncio import CancelledError
from typing import Any

from scrapy import Request
from scrapy.exceptions import IgnoreRequest
from twisted.internet import defer
from twisted.python.failure import Failure

from artnet.crawl.results import SITEMAP
from artnet.crawl.run import Run
from artnet.crawl.tasks import FetchTask, Purpose
from artnet.network.paging import Post, post_for
from artnet.scrapy_ext.download_errors import handle_error
from artnet.scrapy_ext.meta import SCRAPE, TASK, task_of
from artnet.web.urls import split_origin

STATUS = "artnet_status"
"""The status that a request was answered with."""
_POST = "artnet_post"
_ROBOTS_TIME = 30.0


class HandledError(IgnoreRequest):
    """The response was no page, and has been dealt with before the spider."""


class RequestAdapter:
    """Builds each request of a task, and takes it back if the download fails."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._limits = run.extractor.network.limits

    def request(self, task: FetchTask) -> Request:
        """Return a task's next request. Scrapy is told neither to redirect nor to retry it."""
        given: Request | None = task.request
        if given is not None and (task.purpose is Purpose.SPIDER or task.resend):
            task.resend = False
            return given
        limits, time = self._limits, self._limits.download_time
        meta = {
            TASK: task,
            "dont_redirect": True,
            "dont_retry": True,
            "handle_httpstatus_all": True,
            "verbatim_url": True,
            "download_slot": task.slot.origin,
            "download_timeout": min(time, _ROBOTS_TIME) if task.is_robots else time,
            "download_maxsize": limits.sitemap_size if task.kind is SITEMAP else limits.page_size,
        }
        headers = self._headers(task)
        if post := _post(task):
            headers = {name: value for name, value in headers.items() if not name.startswith("If-")}
            request = Request(
                post.url,
                method="POST",
                body=post.body,
                headers={**headers, "Content-Type": post.content_type},
                meta={**meta, _POST: post},
                errback=self.errback,
            )
        elif (asked := task.template) is None:
            request = Request(task.url, headers=headers, meta=meta, errback=self.errback)
        else:
            # The spider's headers and cookies were meant for the host that it named.
            here = task.slot.may_log_in(asked.url)
            request = asked.replace(
                url=task.url,
                headers={**headers, **(asked.headers if here else {})},
                cookies=asked.cookies if here else None,
                meta={**asked.meta, **meta},
                errback=self.errback,
            )
        task.request = request
        return request

    def errback(self, failure: Failure) -> Any:
        request: Request = failure.request  # type: ignore[attr-defined]
        if SCRAPE in request.meta:
            return failure  # A spider middleware raised it, which fails the page as `parse` would.
        self.failed(request, failure.value)
        return None

    def failed(self, request: Request, error: BaseException | None) -> None:
        """Retry or end the task of a request that gave no page."""
        task, run = task_of(request), self._run
        if isinstance(error, HandledError | CancelledError | defer.CancelledError):
            return  # After a cancellation the crawl is stopping, and the page stays due.
        if task and error:
            with run.guarded(), run.responses.contained(task):
                handle_error(run, task, request, error)

    def _headers(self, task: FetchTask) -> dict[str, str]:
        slot, lease, kind, headers = task.slot, task.lease, task.kind, {}
        host = slot.host
        # A 304 is of no use if the rules have changed since the page was read.
        if lease and kind and lease.fingerprint == self._run.extractor.fingerprint(host, kind):
            conditions = {"If-None-Match": lease.etag, "If-Modified-Since": lease.last_modified}
            headers = {name: value for name, value in conditions.items() if value}
        if kind and kind.accept:
            headers["Accept"] = kind.accept
        if host.language:
            headers["Accept-Language"] = f"{host.language}, *;q=0.5"
        return headers


def _post(task: FetchTask) -> Post | None:
    """Return the POST that a task sends next. Most redirects turn one into a GET."""
    if not task.hops:
        return post_for(task.kind, task.url) if task.kind else None
    post: Post | None = task.request.meta.get(_POST) if task.request else None
    if post is None:
        return None
    status = task.request.meta.get(STATUS)
    # The same path by https or at www is still the source, and a GET would not be understood.
    respelt = status == 301 and split_origin(post.url)[1] == split_origin(task.url)[1]
    return post._replace(url=task.url) if status not in (301, 302, 303) or respelt else None

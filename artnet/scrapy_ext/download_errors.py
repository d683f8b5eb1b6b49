"""What a failed download means for its task."""

import zlib
from collections.abc import Iterator
from gzip import BadGzipFile

from OpenSSL import SSL
from scrapy import Request, exceptions
from service_identity import VerificationError

from artnet.access.browser import BrowserError
from artnet.access.login import LoginError
from artnet.crawl.responses import ResponseHandler
from artnet.crawl.run import Run
from artnet.crawl.slots import ErrorKind
from artnet.crawl.tasks import FetchTask
from artnet.errors import InputError, RefusedError
from artnet.web.messages import HEADERS_TOO_LARGE, DownloadError, Failure

_CAUSES: dict[type[BaseException], str] = {
    exceptions.CannotResolveHostError: "host name not found",
    exceptions.DownloadConnectionRefusedError: "connection refused",
    exceptions.ResponseDataLossError: "connection lost",
    SSL.Error: "TLS certificate not trusted",
    VerificationError: "TLS certificate not trusted",
}


def handle_error(run: Run, task: FetchTask, request: Request, error: BaseException) -> None:
    """Have a task retried, or raise RefusedError to end it."""
    ours = error.__cause__ if isinstance(error.__cause__, DownloadError | RefusedError) else error
    if isinstance(error, LoginError | BrowserError | InputError):
        run.dispatcher.stop(task.slot, str(error).rstrip("."))
        run.dispatcher.queue(task, task.slot)
    elif isinstance(ours, RefusedError):
        if not (task.is_robots and ours.reason == HEADERS_TOO_LARGE):
            raise ours
        run.responses.retry(task, ErrorKind.BAD_RESPONSE, str(ours))
    elif isinstance(ours, DownloadError) and ours.failure is not Failure.TIMED_OUT:
        answered = ours.failure in (Failure.BROKEN, Failure.BROWSER)
        kind = ErrorKind.BAD_RESPONSE if answered else ErrorKind.NO_RESPONSE
        run.responses.retry(task, kind, str(ours))
    else:
        _handle_scrapys(run.responses, task, request, error)


def _handle_scrapys(
    responses: ResponseHandler, task: FetchTask, request: Request, error: BaseException
) -> None:
    """Judge a time-out, or an error of a middleware or of the user's own download handler."""
    if isinstance(error, exceptions.DownloadCancelledError):
        raise RefusedError("too large", f"over {request.meta['download_maxsize']:,} bytes")
    if isinstance(error, exceptions.IgnoreRequest):
        # Scrapy's decompression is the one stock middleware that gives a cause.
        inflated = error.__cause__ is not None and "download_latency" in request.meta
        raise RefusedError("too large when decompressed" if inflated else "ignored by a middleware")
    if isinstance(error, exceptions.DownloadTimeoutError):
        cause = f"too slow: over {request.meta['download_timeout']:g} seconds"
        if "download_latency" in request.meta and not task.is_robots:
            responses.retry(task, ErrorKind.BAD_RESPONSE, cause, most=0)
        else:
            responses.retry(task, ErrorKind.NO_RESPONSE, cause, most=1)
    elif isinstance(error, BadGzipFile | zlib.error | EOFError):
        responses.retry(task, ErrorKind.BAD_RESPONSE, "broken compression")
    else:
        known = (c for e in _chain(error) for kind, c in _CAUSES.items() if isinstance(e, kind))
        other = f"connection failed: {type(error).__name__} {str(error)[:120]}"
        responses.retry(task, ErrorKind.NO_RESPONSE, next(known, other))


def _chain(error: BaseException) -> Iterator[BaseException]:
    """Yield an error and those behind it. Twisted keeps them in ``reasons``."""
    yield error
    for inner in (error.__cause__, *(each.value for each in getattr(error, "reasons", ()))):
        if inner is not None:
            yield from _chain(inner)

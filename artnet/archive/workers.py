"""The part of a replay that runs on every core: scanning archives, and reading their pages."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, ParamSpec, TypeVar

from artnet.archive.warc import Record, read_response, scan
from artnet.crawl import options as run_options
from artnet.crawl.content import refuse_body, refuse_type
from artnet.crawl.options import Options
from artnet.crawl.results import Result
from artnet.crawl.signatures import signed_result
from artnet.drops import Drop
from artnet.errors import ArtNetError, RefusedError
from artnet.extraction.extractor import Extractor
from artnet.network.loading import load_network
from artnet.network.model import Host, Kind
from artnet.web.page import Page

_P = ParamSpec("_P")
_R = TypeVar("_R")

_REMEMBERED = 30_000


@dataclass(frozen=True)
class Recipe:
    """What a process needs to make an extractor. An extractor itself cannot be sent to another.

    The name of the run in ``options`` tells one replay from the next.
    """

    networks: tuple[str, ...]
    options: Options


class Job(NamedTuple):
    """One page to read."""

    record: Record
    url: str
    """Where it was served, which its links are relative to."""
    address: str
    origin: str
    kind: str
    about: str | None
    depth: int


@lru_cache(maxsize=1)
def extractor_for(recipe: Recipe) -> Extractor:
    """Return the one extractor of this process. A forked worker inherits it."""
    return run_options.extractor_for(load_network(*recipe.networks), recipe.options)


def cores() -> int:
    """Return how many cores this process may use."""
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def workers(count: int) -> Iterator[Executor]:
    """Yield a pool of processes. Start it before the store is opened, which must not be forked."""
    if count == 1:
        yield _Inline()
        return
    gc.freeze()  # Else each worker's collections would copy all the memory that it shares.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    pool = ProcessPoolExecutor(count, context, _start_worker)
    try:
        pool.submit(int).result()
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def scan_stretch(path: Path, start: int, stop: int) -> tuple[list[Record], list[Drop]]:
    """Return the records that begin in a stretch of a file, and the damage there."""
    drops: list[Drop] = []
    return list(scan(path, drops, start, stop)), drops


def read_pages(recipe: Recipe, jobs: list[Job]) -> list[Result | RefusedError | str]:
    """Return for each page its result, or why it was refused, or how reading it crashed."""
    extractor = extractor_for(recipe)
    outcomes: list[Result | RefusedError | str] = []
    for job in jobs:
        try:
            outcomes.append(_only_news(_read(extractor, job), job.depth, _reported(recipe)))
        except RefusedError as refusal:
            outcomes.append(refusal)
        except (ArtNetError, KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:  # A panic in a Rust library is no Exception.
            outcomes.append(repr(error))
    return outcomes


def _read(extractor: Extractor, job: Job) -> Result:
    host, limits = extractor.router.host(job.origin), extractor.network.limits
    assert host
    kind = _kind(extractor, host, job)
    response = read_response(job.record, limits)
    refuse_type(response.headers.get("content-type", ""), kind)
    refuse_body(response.body, kind)
    if job.record.truncated:
        raise RefusedError("only partly archived", job.url)
    page = Page(response.body, job.url, response.headers, charset=host.charset, limits=limits)
    return signed_result(extractor, extractor.read_whole(page, host, kind, job.address, job.about))


def _only_news(result: Result, depth: int, reported: dict[str, int]) -> Result:
    """Leave out the URLs that this process has reported from as near a seed.

    Nearly all are such, and sending them over again would take a tenth of a replay's time.
    """
    if result.outcome.fingerprint is None:
        return result  # An older copy may take its place.
    if len(reported) > _REMEMBERED:
        reported.clear()
    news = [found for found in result.candidates if reported.get(found.url, depth + 1) > depth]
    reported.update((found.url, depth) for found in news)
    return replace(result, candidates=news)


@lru_cache(maxsize=1)
def _reported(recipe: Recipe) -> dict[str, int]:
    return {}


def _kind(extractor: Extractor, host: Host, job: Job) -> Kind:
    parts = (part for part in host.parts if part.name == job.kind)
    kind = next(parts, None) or extractor.router.locate(job.address).kind
    assert kind
    return kind


def _start_worker() -> None:
    def leave_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    # Ctrl-C is the parent's to handle. After kill -9, nothing else would end the workers.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=leave_with_parent, daemon=True).start()


class _Inline(Executor):
    """On one core, a second process would only add the cost of talking to it."""

    def submit(self, fn: Callable[_P, _R], /, *args: _P.args, **kwargs: _P.kwargs) -> Future[_R]:
        future: Future[_R] = Future()
        future.set_result(fn(*args, **kwargs))
        return future

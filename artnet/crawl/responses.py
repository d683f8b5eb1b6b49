"""What each answer means for its page and its host: content, a redirect, a refusal or trouble."""

import math
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from artnet.crawl import results
from artnet.crawl.dispatch import LONGEST_REST, Dispatcher
from artnet.crawl.redirects import OUTAGE, Redirects, location
from artnet.crawl.results import SITEMAP, Result
from artnet.crawl.slots import TOLERATED, ErrorKind, FetchTask, HostSlot
from artnet.errors import RefusedError
from artnet.extraction.extractor import EMPTY, MovedError
from artnet.extraction.reading import Reading
from artnet.network.model import DAY
from artnet.store.values import Content, State
from artnet.web.fetching import REDIRECTS
from artnet.web.page import Page
from artnet.web.robots import Robots, retry_after
from artnet.web.walls import WALLS

_PASSING = frozenset({408, 425, 429, *range(500, 600)})


@dataclass(frozen=True)
class Answer:
    """An HTTP response, decompressed."""

    status: int
    headers: Mapping[str, str]
    body: bytes


class ResponseHandler:
    def __init__(self, dispatcher: Dispatcher, user_agent: str) -> None:
        self._dispatcher = dispatcher
        self._recorder = dispatcher.recorder
        self._extractor = dispatcher.recorder.extractor
        self._options = dispatcher.options
        self._redirects = Redirects(dispatcher)
        self._user_agent = user_agent
        self._started = time.monotonic()

    def receive(self, task: FetchTask, answer: Answer) -> Reading | None:
        """Deal with an answer. A page's reading is returned, to be passed to :meth:`finish`."""
        task.slot.answered = True
        status = answer.status
        try:
            if status in REDIRECTS and answer.headers.get("location"):
                self._redirects.follow(task, location(answer.headers["location"], task.url))
            elif status in _PASSING:
                self._busy(task, answer)
            elif task.is_robots:
                self._obey(task, answer.body if 200 <= status < 300 else b"")
            elif status in (404, 410):
                self._confirm(task, "gone", Content(), f"HTTP {status}")
            elif status == 304 and task.lease and (task.lease.etag or task.lease.last_modified):
                self._confirm(task, "done")
            elif 200 <= status < 300:
                return self._read(task, answer)
            else:
                self.give_up(task, "failed", f"HTTP {status}")
                if status in (401, 403):
                    self._troubled(task, "error", f"HTTP {status}")
        except RefusedError as error:
            self.refuse(task, error)
        return None

    def finish(self, task: FetchTask, reading: Reading) -> None:
        """Commit a reading that the pipelines are done with."""
        task.slot.errors.clear()
        self._settle(task, results.of_reading(self._extractor, reading), reading)

    def refuse(self, task: FetchTask, error: RefusedError) -> None:
        """End a trip that met a wall, a limit or a guard."""
        if task.is_robots:
            # RFC 9309: a robots.txt that cannot be followed to its end counts as absent.
            self._obey(task, b"")
        elif error.reason == "not a page":
            self._confirm(task, "skipped", Content(), str(error))
        elif error.reason in WALLS:
            self.give_up(task, "failed", str(error))
            self._troubled(task, "wall", f"a {error.reason}")
        elif error.reason in (EMPTY, OUTAGE):
            self.give_up(task, "failed", str(error))
            self._troubled(task, "error", str(error))
        else:
            self.give_up(task, "skipped", str(error))

    def retry(
        self, task: FetchTask, trouble: ErrorKind, cause: str, most: float = math.inf
    ) -> None:
        """Try a trip again after a growing wait, or list its page as failed."""
        slot, wait = task.slot, self._options.retry_delay * 2 ** min(task.attempts, 8)
        if task.attempts == 0 or task.is_robots:
            self._troubled(task, trouble, cause)
        task.attempts += 1
        if not task.is_robots and task.attempts > min(self._options.retries, most):
            self.give_up(task, "failed", cause)
        elif task.is_robots and slot.robots is not None:
            slot.robots_at = time.monotonic() + LONGEST_REST
            self._dispatcher.landed(task)
        else:
            waited = time.monotonic() - slot.failing_since > self._patience(slot)
            if task.is_robots and (waited or (not slot.answered and task.attempts >= 3)):
                self._dispatcher.stop(slot, f"its robots.txt could not be read ({cause})")
            self._dispatcher.send_again(task, slot, wait)

    def give_up(self, task: FetchTask, state: State, cause: str) -> None:
        """End a trip with nothing read. Whatever its pages said before stays."""
        assert task.kind
        self._settle(task, Result(results.refused(task.kind, state, cause)))

    def _read(self, task: FetchTask, answer: Answer) -> Reading | None:
        assert task.lease and task.kind
        host = task.slot.host
        if task.kind is SITEMAP:
            self._settle(
                task,
                results.of_sitemap(self._extractor, host, task.url, answer.body, answer.headers),
            )
            return None
        if task.hops and task.kind.role == "entity":
            end = self._extractor.router.locate(task.url)
            if end.kind is not None and end.kind.role == "source":
                self.give_up(task, "failed", f"redirect to a source: {end.url}")
                return None
        return self._read_page(task, answer)

    def _read_page(self, task: FetchTask, answer: Answer) -> Reading | None:
        assert task.lease and task.kind
        host, limits = task.slot.host, self._extractor.network.limits
        url = task.url if task.hops else task.lease.url
        page = Page(answer.body, url, answer.headers, charset=host.charset, limits=limits)
        try:
            return self._extractor.read(page, host, task.kind, task.lease.url, task.lease.about)
        except MovedError as moved:
            self._redirects.follow(task, moved.detail)
            return None

    def _obey(self, task: FetchTask, body: bytes) -> None:
        slot = task.slot
        slot.robots = Robots(body, self._user_agent, self._extractor.network.limits)
        slot.robots_at = time.monotonic() + DAY
        slot.errors.clear()
        if slot.host.sitemaps is True:
            for url in slot.robots.sitemaps or ["/sitemap.xml"]:
                with suppress(RefusedError):
                    self._recorder.add_first([results.sitemap_of(slot.host, url, task.url)])
            slot.empty.clear()
        self._dispatcher.answered(task)
        self._dispatcher.landed(task)

    def _busy(self, task: FetchTask, answer: Answer) -> None:
        rest = retry_after(answer.headers.get("retry-after", ""), _server_time(answer))
        if rest is None and answer.status == 429:
            rest = self._options.retry_delay * 2**task.attempts
        self._dispatcher.rest(task.slot, rest or 0, "it said so with Retry-After")
        self.retry(task, "error", f"HTTP {answer.status}")

    def _troubled(self, task: FetchTask, trouble: ErrorKind, cause: str) -> None:
        """Slow down for a host whose pages keep failing, and in the end leave it alone."""
        slot, now = task.slot, time.monotonic()
        if not slot.errors:
            slot.failing_since = now
        slot.errors[trouble] += 1
        pages, patience = slot.errors[trouble], self._patience(slot)
        if task.is_robots:
            return
        if pages >= TOLERATED[trouble] and (
            trouble == "wall" or now - slot.failing_since > patience
        ):
            self._dispatcher.stop(slot, f"{pages} pages in a row gave {cause}")
        elif pages > 3 and trouble != "wall":
            rest = self._options.retry_delay * 2 ** min(pages - 4, 20)
            self._dispatcher.rest(slot, min(rest, patience / 10), cause)

    def _patience(self, slot: HostSlot) -> float:
        """A crawl waits for a failing host as long as it had run before, within bounds."""
        ran = slot.failing_since - self._started
        return max(10 * self._options.retry_delay, min(ran, LONGEST_REST))

    def _confirm(
        self,
        task: FetchTask,
        state: State,
        content: Content | None = None,
        cause: str | None = None,
    ) -> None:
        assert task.kind
        task.slot.errors.clear()
        outcome = results.confirmed(
            self._extractor, task.slot.host, task.kind, state, content, cause
        )
        self._settle(task, Result(outcome))

    def _settle(self, task: FetchTask, result: Result, reading: Reading | None = None) -> None:
        assert task.lease
        self._dispatcher.commit(task.lease, task.slot, result, reading)
        self._dispatcher.settle_passed(task, task.lease.url, result.outcome.cause)
        self._dispatcher.landed(task)


def _server_time(answer: Answer) -> float:
    """Return the time by the server's clock, against which it means a date in Retry-After."""
    return retry_after(answer.headers.get("date", ""), 0) or time.time()

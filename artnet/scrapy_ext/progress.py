"""What a person at a terminal sees while a crawl runs."""

import asyncio
import logging
import sys
from time import monotonic
from typing import Self

from scrapy import signals
from scrapy.crawler import Crawler

from artnet.crawl.slots import HostSlot
from artnet.crawl.tasks import OpenTasks, Stage
from artnet.scrapy_ext.meta import run_of
from artnet.text import as_message

_MOST_HOSTS = 15


class Screen(logging.Handler):
    """Logs to standard error, above the live table, with nothing that could steer a terminal."""

    def emit(self, record: logging.LogRecord) -> None:
        print(as_message(self.format(record)), file=sys.stderr)


class Progress:
    """A live table with a row for each host."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        crawler.signals.connect(self._start, signals.spider_opened)
        crawler.signals.connect(self._stop, signals.spider_closed)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def _start(self) -> None:
        self._drawing = asyncio.ensure_future(self._draw())

    async def _stop(self) -> None:
        self._drawing.cancel()
        await asyncio.wait([self._drawing])

    async def _draw(self) -> None:
        from rich.console import Console
        from rich.live import Live
        from rich.table import Column, Table

        run, started, count_at = run_of(self._crawler), monotonic(), 0.0
        due: dict[str, int] = {}
        console = Console(stderr=True, markup=False, emoji=False, highlight=False)
        with Live(console=console, auto_refresh=False, transient=True) as live:
            while True:
                now = monotonic()
                if now >= count_at:
                    with run.guarded():
                        due = {host.origin: host.due for host in run.store.reports.hosts()}
                    # Counting reads every page's row, so a large store is counted less often.
                    count_at = now + 50 * (monotonic() - now)
                numbers = (
                    Column(name, justify="right") for name in ("Read", "Due", "Failed", "A minute")
                )
                table = Table("Host", *numbers, "Now", box=None, pad_edge=False)
                slots = sorted(run.dispatcher.slots.values(), key=lambda slot: -slot.counts.total())
                for slot in slots[:_MOST_HOSTS]:
                    pace = 60 * slot.counts.total() / max(now - started, 1)
                    counts = (
                        slot.counts["done"],
                        due.get(slot.origin, 0),
                        slot.counts["failed"],
                        pace,
                    )
                    table.add_row(
                        slot.origin,
                        *(f"{n:,.0f}" for n in counts),
                        _doing(slot, run.dispatcher.tasks, due, now),
                    )
                if len(slots) > _MOST_HOSTS:
                    table.add_row(f"and {len(slots) - _MOST_HOSTS:,} more")
                live.update(table, refresh=True)
                await asyncio.sleep(
                    0.5 if run.dispatcher.tasks.active() or any(due.values()) else 2
                )


def _doing(slot: HostSlot, tasks: OpenTasks, due: dict[str, int], now: float) -> str:
    active = tasks.active_at(slot)
    if slot.stopped:
        return "given up"
    if slot.ready_at - now > max(slot.delay, 1):
        return f"resting {slot.ready_at - now:,.0f} s"
    if slot.robots is None and (active or tasks.at(slot, Stage.WAITING)) and slot.obeys:
        return "asking for robots.txt"
    if slot.errors:
        return "failing"
    return "fetching" if active or due.get(slot.origin) else "nothing due"

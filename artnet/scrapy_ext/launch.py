"""Running a spider to its end, with a mistake or a failure raised as an ArtNetError."""

import asyncio
import gc
import logging
import signal
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from scrapy import signals
from scrapy.crawler import AsyncCrawlerProcess, Crawler, CrawlerProcessBase
from scrapy.settings import Settings
from scrapy.utils.misc import load_object

from artnet.crawl.run import Run
from artnet.errors import InputError
from artnet.scrapy_ext.progress import Progress, Screen
from artnet.scrapy_ext.settings import leave_out

# Stock components with nothing to do where every request is ArtNet's own and sets its own headers.
# Each would still be imported, and called for every page.
_IDLE = {
    "DOWNLOADER_MIDDLEWARES": (
        "scrapy.downloadermiddlewares.downloadtimeout.DownloadTimeoutMiddleware",
        "scrapy.downloadermiddlewares.httpauth.HttpAuthMiddleware",
        "scrapy.downloadermiddlewares.httpcache.HttpCacheMiddleware",
        "scrapy.downloadermiddlewares.redirect.MetaRefreshMiddleware",
        "scrapy.downloadermiddlewares.redirect.RedirectMiddleware",
        "scrapy.downloadermiddlewares.retry.RetryMiddleware",
        "scrapy.downloadermiddlewares.stats.DownloaderStats",
    ),
    "SPIDER_MIDDLEWARES": (
        "scrapy.spidermiddlewares.httperror.HttpErrorMiddleware",
        "scrapy.spidermiddlewares.referer.RefererMiddleware",
    ),
    "EXTENSIONS": (
        "scrapy.extensions.feedexport.FeedExporter",
        "scrapy.extensions.remote_control.RemoteControl",
        "scrapy.extensions.telnet.TelnetConsole",
    ),
}
_TYPES: tuple[tuple[Any, str, Callable[[Settings, str], Any]], ...] = (
    (bool, "True or False", Settings.getbool),
    (int | float, "a number", Settings.getfloat),
    (Mapping, 'a JSON object, such as {"mine.Pipeline": 300}', Settings.getdict),
)


def launch(
    process: CrawlerProcessBase, crawler: Crawler, arguments: Mapping[str, Any]
) -> Run | None:
    """Crawl, and return the run if the spider is one of ArtNet's."""
    _allow_many_connections()
    crawling = process.crawl(crawler, **arguments)
    process.start()
    if isinstance(crawling, asyncio.Task) and crawling.done() and not crawling.cancelled():
        crawling.result()
    return getattr(crawler.spider, "artnet_run", None)


def launch_alone(
    spider: str, arguments: Mapping[str, Any], given: Mapping[str, str], *, verbose: bool = False
) -> Run:
    """Crawl for the ``artnet`` command: no Scrapy project, live progress, and warnings alone.

    ``given`` has the Scrapy settings from the command line.
    """
    own_log = any(name.startswith("LOG_") for name in given)
    settings = Settings()
    settings.setmodule("artnet.settings", "project")
    settings.set("LOG_INSTALL_ROOT_HANDLER", own_log)
    settings.set("LOG_VERSIONS", [])
    settings.set("REACTOR_THREADPOOL_MAXSIZE", 32)
    if given:
        sys.path.append(str(Path.cwd()))  # A setting may name a component of the user's own.
        _apply(given, settings)
    else:
        for name, components in _IDLE.items():
            leave_out(settings, name, *components)
    if sys.stderr.isatty() and not verbose and not own_log:
        settings.setdefault_in_component_priority_dict("EXTENSIONS", Progress, 0)
    process = AsyncCrawlerProcess(settings)
    if not own_log:
        logging.root.addHandler(Screen())
        logging.root.setLevel(logging.INFO if verbose else logging.WARNING)
        # Scrapy warns of single pages, which the report counts under a clearer reason.
        logging.getLogger("scrapy").setLevel(logging.DEBUG if verbose else logging.ERROR)
    crawler = process.create_crawler(load_object(spider))
    gc.freeze()  # The modules live as long as the process, so collections can pass them over.
    _keep_interrupt_until_started(crawler)
    try:
        run = launch(process, crawler, {k: v for k, v in arguments.items() if v is not None})
    except (ImportError, NameError, TypeError, ValueError) as error:
        if not given:
            raise
        raise InputError(f"Scrapy cannot start with these settings: {error}") from error
    if run is None:
        raise KeyboardInterrupt
    return run


def _apply(given: Mapping[str, str], settings: Settings) -> None:
    """Set each value, checked against the type of Scrapy's default."""
    for name, text in given.items():
        default = settings.get(name)
        settings.set(name, text, "cmdline")
        wanted, read = next(
            ((wanted, read) for kind, wanted, read in _TYPES if isinstance(default, kind)),
            ("", Settings.get),
        )
        try:
            value = read(settings, name)
        except (TypeError, ValueError):
            raise InputError(f"The setting {name} is '{text}', but must be {wanted}.") from None
        if isinstance(value, dict):
            settings.set(name, {**default, **value}, "cmdline")


def _keep_interrupt_until_started(crawler: Crawler) -> None:
    """Scrapy's Ctrl-C would wait for the spider to open, which is slow on a large store."""
    ours = signal.getsignal(signal.SIGINT)

    def take_back() -> None:
        scrapys = signal.signal(signal.SIGINT, ours)
        crawler.signals.connect(
            lambda: signal.signal(signal.SIGINT, scrapys), signals.engine_started, weak=False
        )

    asyncio.get_event_loop().call_soon(take_back)


def _allow_many_connections() -> None:
    """Each host keeps a connection open, and the usual limit on open files is 256 or 1,024."""
    with suppress(ImportError, ValueError, OSError):
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, 10_240)), hard))

"""Running a spider to its end, with a mistake or a failure raised as an ArtNetError."""

import asyncio
import logging
import sys
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from scrapy.crawler import AsyncCrawlerProcess, Crawler, CrawlerProcessBase
from scrapy.settings import Settings
from scrapy.utils.misc import load_object

from artnet.crawl.progress import Progress, Screen
from artnet.crawl.run import Run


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


def launch_alone(spider: str, arguments: Mapping[str, Any], *, verbose: bool = False) -> Run:
    """Crawl for the ``artnet`` command: no Scrapy project, live progress, and warnings alone."""
    settings = Settings()
    settings.setmodule("artnet.settings", "project")
    settings.set("LOG_INSTALL_ROOT_HANDLER", False)
    settings.set("LOG_VERSIONS", [])
    settings.set("REACTOR_THREADPOOL_MAXSIZE", 32)
    if sys.stderr.isatty() and not verbose:
        settings.set("EXTENSIONS", {Progress: 0})
    process = AsyncCrawlerProcess(settings)
    logging.root.addHandler(Screen())
    logging.root.setLevel(logging.INFO if verbose else logging.WARNING)
    # Scrapy warns of single pages, which the report counts under a clearer reason.
    logging.getLogger("scrapy").setLevel(logging.DEBUG if verbose else logging.ERROR)
    given = {name: value for name, value in arguments.items() if value is not None}
    run = launch(process, process.create_crawler(load_object(spider)), given)
    if run is None:
        raise KeyboardInterrupt
    return run


def _allow_many_connections() -> None:
    """Each host keeps a connection open, and the usual limit on open files is 256 or 1,024."""
    with suppress(ImportError, ValueError, OSError):
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, 10_240)), hard))

"""The spider that crawls a network file."""

import logging
from collections.abc import AsyncIterator, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.settings import BaseSettings

from artnet.access.secrets import restrict
from artnet.crawl.options import NAMES, Options, extractor_for
from artnet.crawl.run import Run
from artnet.errors import InputError, nearest
from artnet.extraction.reading import Reading
from artnet.network.loading import load_network, parse_network
from artnet.network.model import Network
from artnet.network.router import Router
from artnet.network.seeding import with_seed_file
from artnet.scrapy_ext import stock_settings
from artnet.scrapy_ext.access_check import check_access
from artnet.scrapy_ext.ending import Ending
from artnet.scrapy_ext.extracting import extract
from artnet.scrapy_ext.settings import configure

logger = logging.getLogger(__name__)


class NetworkSpider(Spider):
    """Crawls ``network``: a file, a bundled site's name, a URL, a list of those, or YAML itself.

    A subclass may set ``network`` and any option as an attribute, and may extend :meth:`parse`.
    For a login that no form can do, it defines ``async def log_in(self, session)``.
    """

    name = "network"
    network: str | Path | list[str] | None = None
    seeds: Any = None
    """A file of URLs to start from."""
    artnet_run: Run
    _ending: Ending

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        super().update_settings(settings)
        configure(settings)

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        spider._refuse_misspelt(kwargs)
        given = {name: spider._argument(name) for name in NAMES}
        for name, value in stock_settings.options_from(crawler.settings).items():
            given[name] = value if given[name] is None else given[name]
        options = replace(Options.parse(given), limits=stock_settings.limits_from(crawler.settings))
        # `scrapy shell` makes a spider with no crawl, and `fetch` and `parse` replace its start.
        if not crawler.crawling or cls.start.__module__.startswith("scrapy."):
            options = replace(
                options, store=None, pages=0, watch=False, archive=False, webhook=None
            )
        for warning in stock_settings.unused(spider):
            logger.warning("Warning: %s", warning)
        spider.artnet_run = run = spider._open(options)
        if run.options.store and crawler.settings.getdict("FEEDS"):
            spider.logger.info(
                "The feed will hold only this run's pages. `artnet export --store %s` writes all.",
                run.store.name,
            )
        spider._ending = Ending(crawler, run)
        return spider

    async def start(self) -> AsyncIterator[Any]:
        """Yield nothing: the seeds and ``start_urls`` reach the scheduler through the store."""
        return
        yield

    def parse(self, response: Response) -> Iterator[Reading]:
        """Yield the page's one item, with its facts and links."""
        yield extract(self.artnet_run, response)

    def _open(self, options: Options) -> Run:
        network = self._load(options)
        if seed_file := self._seed_file():
            network = with_seed_file(network, seed_file)
        extractor = extractor_for(self._with_start_urls(network), options)
        check_access(extractor.network, self.settings)
        topic = extractor.topic
        if options.topic is None or topic is None:
            if options.threshold is not None or options.strategy != Options.strategy:
                raise InputError("A strategy and a threshold order links by a topic. Give one.")
            return Run(extractor, options)
        from artnet.focus.ranker import Ranker

        seeds = sum(len(host.seeds) for host in extractor.network.hosts)
        return Run(extractor, options, lambda s: Ranker(s, topic, options.strategy, seeds=seeds))

    def _seed_file(self) -> str | Path | None:
        """A subclass may keep something else of its own under this name."""
        seeds = self._argument("seeds")
        return seeds if isinstance(seeds, str | Path) and "://" not in str(seeds) else None

    def _with_start_urls(self, network: Network) -> Network:
        if not self.start_urls:
            return network
        router, seeds = Router(network), {host.base_url: [*host.seeds] for host in network.hosts}
        for url in self._start_urls():
            route = router.locate(url)
            if route.host:
                seeds[route.host.base_url].append(route.url)
            else:
                logger.warning("Warning: %s in start_urls is on no host of the network.", url)
        hosts = (
            replace(host, seeds=tuple(dict.fromkeys(seeds[host.base_url])))
            for host in network.hosts
        )
        return replace(network, hosts=tuple(hosts))

    def _start_urls(self) -> list[str]:
        urls: str | list[str] = self.start_urls
        return urls.replace(",http", " http").split() if isinstance(urls, str) else list(urls)

    def _load(self, options: Options) -> Network:
        network = self._argument("network")
        if not network and (urls := self._start_urls()):
            network = list({urlsplit(url).netloc: url for url in reversed(urls)}.values())
        if not network and (options.pages == 0 or self._seed_file()):
            return Network(())
        if not network:
            raise InputError("Name the network to crawl: -a network=FILE")
        if isinstance(network, list | tuple):
            return load_network(*network)
        text = str(network)
        if "\n" in text:
            restrict(sent := parse_network(text, "network"))
            return sent
        whole = "://" in text or Path(text).exists()
        return load_network(*([text] if whole else text.split(",")))

    def _argument(self, name: str) -> Any:
        """Return a spider argument or attribute, or else the setting of the same name."""
        value = None if self._is_subclass_own(name) else getattr(self, name, None)
        return (
            self.settings.get(f"ARTNET_{name.upper()}")
            if value is None or callable(value)
            else value
        )

    def _is_subclass_own(self, name: str) -> bool:
        """A subclass may have used the name of a later option for something else."""
        if type(self).__module__.startswith("artnet."):
            return False
        if name in ("auto", "check"):
            return str(getattr(self, name, None)).lower() not in ("true", "false")
        return name == "webhook" or (name == "model" and not self._argument("topic"))

    def _refuse_misspelt(self, arguments: Mapping[str, object]) -> None:
        """A subclass may have arguments of any name, but for our own spiders a stray is a slip."""
        known = {
            *NAMES,
            "start_urls",
            *(name for name in dir(type(self)) if not hasattr(Spider, name)),
        }
        known = {name for name in known if not name.startswith("_")}
        if type(self).__module__.startswith("artnet."):
            for name in arguments.keys() - known:
                if not name.startswith("_"):
                    raise InputError(f"The spider has no argument '{name}'. {nearest(name, known)}")

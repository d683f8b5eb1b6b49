"""What the four pipelines have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, Self

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler

from artnet.drops import Drop
from artnet.errors import RefusedError
from artnet.extraction.extractor import Extractor
from artnet.extraction.reading import Reading


class Step(ABC):
    """Takes one step on a reading of ArtNet's spiders, or on an item of another project."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_item(self, item: Any) -> Any:
        if isinstance(item, Reading):
            self._on_reading(self._crawler.spider.artnet_run.extractor, item)  # type: ignore[union-attr]
        else:
            try:
                self._on_item(ItemAdapter(item))
            except RefusedError as error:
                self._count([Drop(error.reason)])
        return item

    @abstractmethod
    def _on_reading(self, extractor: Extractor, reading: Reading) -> None: ...

    @abstractmethod
    def _on_item(self, item: ItemAdapter) -> None: ...

    def _count(self, drops: Iterable[Drop]) -> None:
        for drop in drops:
            self._crawler.stats.inc_value(f"artnet/dropped/{drop.reason}")

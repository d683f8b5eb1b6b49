"""What the four pipelines have in common."""

from abc import ABC, abstractmethod
from typing import Any, Self

from scrapy.crawler import Crawler

from artnet.drops import Drop
from artnet.errors import RefusedError
from artnet.extraction.reading import Reading
from artnet.scrapy_ext.items import ItemContext, ItemView


class Step(ABC):
    """A pipeline that takes one step on any item: a reading of ours, or another project's."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._context = ItemContext.of(crawler)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_item(self, item: Any) -> Any:
        try:
            self._process(self._context.view(item))
        except RefusedError as error:
            if isinstance(item, Reading):
                raise  # Its page is listed with this cause, and keeps its earlier triples.
            self._context.count([Drop(error.reason)])
        return item

    @abstractmethod
    def _process(self, item: ItemView) -> None: ...

"""The fourth pipeline: facts as triples, on their way to the store."""

from contextlib import ExitStack

from artnet.crawl.item_writer import ItemWriter, open_item_writer
from artnet.drops import Drop
from artnet.rdf.terms import Iri
from artnet.scrapy_ext.items import ItemView

from .step import Step


class TriplesPipeline(Step):
    """Turns an item into triples, and keeps them in ``ARTNET_STORE`` if that is set.

    Under ArtNet's own spiders, an item is committed with its page when it leaves the last pipeline.
    """

    _writer: ItemWriter | None = None

    def open_spider(self) -> None:
        self._resources = ExitStack()
        location = self._crawler.settings.get("ARTNET_STORE")
        if location and not hasattr(self._crawler.spider, "artnet_run"):
            self._writer = self._resources.enter_context(open_item_writer(location))

    def close_spider(self) -> None:
        self._resources.close()

    def _process(self, item: ItemView) -> None:
        drops: list[Drop] = []
        statements = item.statements(drops=drops)
        if self._writer is not None:
            if isinstance(item.subject, Iri):
                self._writer.keep(item.subject, statements, drops)
            else:
                drops.append(Drop("item with no url"))
        self._context.count(drops)

"""The fourth pipeline: facts as triples, on their way to the store."""

from contextlib import ExitStack

from itemadapter import ItemAdapter

from artnet.crawl.item_writer import ItemWriter, open_item_writer
from artnet.drops import Drop
from artnet.extraction.extractor import Extractor
from artnet.extraction.reading import Reading
from artnet.rdf.terms import Iri
from artnet.scrapy_ext.items import ItemTerms

from .step import Step


class TriplesPipeline(Step):
    """Turns an item into triples, and keeps them in ``ARTNET_STORE`` if that is set.

    A reading is committed when it leaves the last pipeline, with its links and its page's state.
    """

    _writer: ItemWriter | None = None

    def open_spider(self) -> None:
        self._resources = ExitStack()
        self._terms = ItemTerms(self._crawler.settings)
        location = self._crawler.settings.get("ARTNET_STORE")
        if location and not hasattr(self._crawler.spider, "artnet_run"):
            self._writer = self._resources.enter_context(open_item_writer(location))

    def close_spider(self) -> None:
        self._resources.close()

    def _on_reading(self, extractor: Extractor, reading: Reading) -> None:
        extractor.to_triples(reading)

    def _on_item(self, item: ItemAdapter) -> None:
        if self._writer is not None:
            drops: list[Drop] = []
            subject, statements = self._terms.statements(item.item, drops)
            if isinstance(subject, Iri):
                self._writer.keep(subject, statements, drops)
            else:
                drops.append(Drop("item with no url"))
            self._count(drops)

"""The first pipeline: one spelling for each URL."""

from itemadapter import ItemAdapter

from artnet.drops import Drop
from artnet.errors import RefusedError
from artnet.extraction.extractor import Extractor
from artnet.extraction.reading import Reading
from artnet.scrapy_ext.items import link_fields, put, url_of, values_of
from artnet.web.urls import normalise

from .step import Step


class UrlsPipeline(Step):
    """Normalises ``url``, ``links`` and the fields in ``ARTNET_LINK_FIELDS``."""

    def _on_reading(self, extractor: Extractor, reading: Reading) -> None:
        extractor.normalise(reading)

    def _on_item(self, item: ItemAdapter) -> None:
        base = url_of(item)
        for field in ("url", *link_fields(self._crawler.settings)):
            if values := values_of(item.get(field)):
                urls = [self._normalise(value, base) for value in values]
                several = isinstance(item[field], list | tuple | set | frozenset)
                put(item, field, urls if several else urls[0])

    def _normalise(self, value: object, base: str | None) -> object:
        """A value that is no URL is counted, and stays as it is."""
        try:
            return normalise(value, base) if isinstance(value, str) else value
        except RefusedError as error:
            self._count([Drop(error.reason)])
            return value

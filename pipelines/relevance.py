"""The third pipeline: the page's relevance to the topic. With no topic it does nothing."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from itemadapter import ItemAdapter

from artnet.extraction.extractor import Extractor
from artnet.extraction.reading import Reading
from artnet.scrapy_ext.items import link_fields, page_of, put, values_of

from .step import Step

if TYPE_CHECKING:
    from artnet.semantics.topic import Topic


class RelevancePipeline(Step):
    """Sets ``relevance`` to how well an item's text and ``html`` fit ``ARTNET_TOPIC``."""

    def _on_reading(self, extractor: Extractor, reading: Reading) -> None:
        extractor.score_relevance(reading)

    def _on_item(self, item: ItemAdapter) -> None:
        if self._topic is not None:
            skipped = {"url", "html", *link_fields(self._crawler.settings)}
            values = (
                value for field in item if field not in skipped for value in values_of(item[field])
            )
            texts = [value for value in values if isinstance(value, str)]
            if page := page_of(item):
                texts += [page.title, page.text]
            put(item, "relevance", round(self._topic.score("\n".join(texts)), 4))

    @cached_property
    def _topic(self) -> Topic | None:
        if not (topic := self._crawler.settings.get("ARTNET_TOPIC")):
            return None
        from artnet.semantics.topic import load_topic

        return load_topic(topic)

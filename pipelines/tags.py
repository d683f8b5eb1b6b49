"""The second pipeline: the page's tags, cleaned and each once."""

from itemadapter import ItemAdapter

from artnet.extraction.extractor import Extractor
from artnet.extraction.reading import Reading
from artnet.extraction.tags import clean_tags, find_tags
from artnet.scrapy_ext.items import page_of, put, values_of

from .step import Step


class TagsPipeline(Step):
    """Cleans ``tags``, or fills it from ``html``. ``ARTNET_STOP_TAGS`` are left out."""

    def _on_reading(self, extractor: Extractor, reading: Reading) -> None:
        extractor.tag(reading)

    def _on_item(self, item: ItemAdapter) -> None:
        labels = [str(label) for label in values_of(item.get("tags"))]
        if not labels and (page := page_of(item)):
            labels = [tag.label for tag in find_tags(page.body, page.url)]
        if labels:
            stop_tags = self._crawler.settings.getlist("ARTNET_STOP_TAGS")
            put(item, "tags", [tag.label for tag in clean_tags(labels, stop_tags)])

"""The first pipeline: one spelling for each URL."""

from artnet.scrapy_ext.items import ItemView

from .step import Step


class UrlsPipeline(Step):
    """Normalises ``url``, ``links`` and the fields in ``ARTNET_LINK_FIELDS``."""

    def _process(self, item: ItemView) -> None:
        item.normalise_urls()

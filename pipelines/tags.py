"""The second pipeline: the page's tags, cleaned and each once."""

from artnet.scrapy_ext.items import ItemView

from .step import Step


class TagsPipeline(Step):
    """Cleans ``tags``, or fills it from ``html``. ``ARTNET_STOP_TAGS`` are left out."""

    def _process(self, item: ItemView) -> None:
        item.find_tags()

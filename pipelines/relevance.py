"""The third pipeline: the page's relevance to the topic. With no topic it does nothing."""

from artnet.scrapy_ext.items import ItemView

from .step import Step


class RelevancePipeline(Step):
    """Sets ``relevance`` to how well an item's text and ``html`` fit ``ARTNET_TOPIC``."""

    def _process(self, item: ItemView) -> None:
        item.score_relevance()

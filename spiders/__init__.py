"""The spiders. Scrapy finds them here; ``NetworkSpider`` is the one to subclass."""

from .network import NetworkSpider

__all__ = ["NetworkSpider"]

"""The four item pipelines. They also work on the items of any other Scrapy project."""

from .relevance import RelevancePipeline
from .tags import TagsPipeline
from .triples import TriplesPipeline
from .urls import UrlsPipeline

__all__ = ["RelevancePipeline", "TagsPipeline", "TriplesPipeline", "UrlsPipeline"]

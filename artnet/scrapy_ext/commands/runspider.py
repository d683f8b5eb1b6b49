"""``scrapy runspider``, with RDF feeds."""

from scrapy.commands.runspider import Command as ScrapyRunSpider

from artnet.scrapy_ext.feed_formats import RdfFeeds


class Command(RdfFeeds, ScrapyRunSpider):
    pass

"""The Scrapy project's settings. What the spiders need in any project is in crawl/setup.py."""

BOT_NAME = "artnet"
SPIDER_MODULES = ["artnet.spiders"]
COMMANDS_MODULE = "artnet.crawl.commands"
LOG_LEVEL = "INFO"
FEED_EXPORT_ENCODING = "utf-8"
FEED_EXPORTERS = {
    "nt": "artnet.crawl.exporters.NTriplesExporter",
    "nq": "artnet.crawl.exporters.NQuadsExporter",
    "ttl": "artnet.crawl.exporters.TurtleExporter",
    "jsonld": "artnet.crawl.exporters.JsonLdExporter",
}

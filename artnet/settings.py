"""The Scrapy project's settings. Those for any project are in scrapy_ext/settings.py."""

BOT_NAME = "artnet"
SPIDER_MODULES = ["artnet.spiders"]
COMMANDS_MODULE = "artnet.scrapy_ext.commands"
LOG_LEVEL = "INFO"
FEED_EXPORT_ENCODING = "utf-8"
FEED_EXPORTERS = {
    "nt": "artnet.scrapy_ext.exporters.NTriplesExporter",
    "nq": "artnet.scrapy_ext.exporters.NQuadsExporter",
    "ttl": "artnet.scrapy_ext.exporters.TurtleExporter",
    "jsonld": "artnet.scrapy_ext.exporters.JsonLdExporter",
}

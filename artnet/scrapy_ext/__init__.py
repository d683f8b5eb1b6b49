"""Everything that plugs into Scrapy: the scheduler, middlewares, exporters and settings."""

"""RDF formats for ``-o`` and ``-O``, in a project that has not set ``FEED_EXPORTERS``."""

import argparse

from scrapy.commands import BaseRunSpiderCommand

from artnet.settings import FEED_EXPORTERS


class RdfFeeds(BaseRunSpiderCommand):
    """Lets ``-o`` name an RDF format, unless the project has an exporter of its own for it."""

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        assert self.settings is not None
        self.settings["FEED_EXPORTERS_BASE"].update(_asked_for(opts), "default")
        super().process_options(args, opts)


def _asked_for(opts: argparse.Namespace) -> dict[str, str]:
    """Scrapy imports every exporter that is set, so only those in use are added."""
    feeds = (*(opts.output or ()), *(opts.overwrite_output or ()))
    return {
        form: exporter
        for form, exporter in FEED_EXPORTERS.items()
        if any(feed.endswith((f".{form}", f":{form}")) for feed in feeds)
    }

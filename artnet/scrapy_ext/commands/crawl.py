"""``scrapy crawl`` for this project, with ArtNet's messages and exit statuses."""

import argparse
import sys

from scrapy.commands.crawl import Command as ScrapyCrawl

from artnet.errors import ArtNetError, InputError
from artnet.scrapy_ext.launch import launch
from artnet.text import as_message


class Command(ScrapyCrawl):
    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        if len(args) != 1:
            return super().run(args, opts)
        assert self.crawler_process
        try:
            run = launch(self.crawler_process, self._create_crawler(args[0]), opts.spargs)
            if run and run.error:
                raise run.error
        except ArtNetError as error:
            print(f"Error: {as_message(str(error))}", file=sys.stderr)
            self.exitcode = 2 if isinstance(error, InputError) else 1
        return None

"""The two programs that ArtNet's speed is measured against. benchmarks.speed runs them.

python -m benchmarks.rivals usual NETWORK OUTPUT
python -m benchmarks.rivals ceiling URLS
"""

import json
import sys
from pathlib import Path
from urllib.parse import urljoin

from scrapy import Spider
from scrapy.crawler import CrawlerProcess

SETTINGS = {
    "LOG_LEVEL": "WARNING",
    "TELNETCONSOLE_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
    "DOWNLOAD_DELAY": 0,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 8,
}


def usual(network: str, output: str) -> None:
    """A stock CrawlSpider, extruct, the network file's selectors, and rdflib."""
    import extruct
    from rdflib import RDF, Graph, Literal, Namespace, URIRef
    from scrapy.linkextractors import LinkExtractor
    from scrapy.spiders import CrawlSpider, Rule

    [host] = json.loads(Path(network).read_text())["hosts"]
    [entity] = host["entities"].values()
    base, schema, graph = host["base_url"], Namespace("http://schema.org/"), Graph()

    def term(name: str) -> URIRef:
        return schema[name.removeprefix("schema:")]

    class Usual(CrawlSpider):
        name = "usual"
        start_urls = tuple(urljoin(base, seed) for seed in host["seeds"])
        rules = (
            Rule(
                LinkExtractor(allow=f"^{base.rstrip('/')}{entity['pattern']}(#|$)"),
                callback="describe",
                follow=True,
            ),
        )

        def describe(self, response):
            subject = URIRef(response.url)
            graph.add((subject, RDF.type, term(entity["type"])))
            for name, rule in entity["fields"].items():
                for found in response.css(rule["css"]):
                    if rule.get("as") == "link":
                        value = URIRef(response.urljoin(found.attrib["href"]))
                    else:
                        value = Literal(found.xpath("normalize-space()").get())
                    graph.add((subject, term(name), value))
            syntaxes = ["json-ld", "microdata", "opengraph"]
            embedded = extruct.extract(response.text, response.url, syntaxes=syntaxes, uniform=True)
            for item in (item for items in embedded.values() for item in items):
                for name, value in item.items():
                    if name.isalpha() and isinstance(value, str):
                        graph.add((subject, term(name), Literal(value)))

    _crawl(Usual)
    graph.serialize(output, format="nt", encoding="utf-8")


def ceiling(urls: str) -> None:
    """Scrapy fetching a known list, and parsing nothing."""

    class Ceiling(Spider):
        name = "ceiling"
        start_urls = tuple(Path(urls).read_text().split())

        def parse(self, response):
            pass

    _crawl(Ceiling)


def _crawl(spider: type[Spider]) -> None:
    process = CrawlerProcess(SETTINGS)
    process.crawl(spider)
    process.start()


if __name__ == "__main__":
    {"usual": usual, "ceiling": ceiling}[sys.argv[1]](*sys.argv[2:])

"""The links that a crawl takes from a page, whatever its format."""

from collections.abc import Iterable

from artnet.extraction.reading import Reading
from artnet.network.router import Router
from artnet.rdf.terms import Iri
from artnet.rdf.vocabulary import RDF
from artnet.web.documents import Document
from artnet.web.documents.links import addresses, feed_links, is_feed
from artnet.web.links import Link, find_links
from artnet.web.urls import WEB_SCHEMES


def page_links(reading: Reading, router: Router) -> list[Link]:
    """Return the links of HTML or a feed, or those addresses in data that match a pattern."""
    page = reading.page
    if not isinstance(page, Document):
        return find_links(page, reading.drops)
    if is_feed(page):
        return feed_links(page, reading.drops)
    return _wanted(addresses(page), reading, router)


def described_links(reading: Reading, router: Router) -> list[Link]:
    """Return the pages that records and their values name, which no anchor need link to."""
    kind = reading.kind
    if kind.follow is not None or not (
        reading.records or kind.uses_json or isinstance(reading.page, Document)
    ):
        return []
    values = (
        f.value for f in reading.facts if isinstance(f.value, Iri) and f.predicate != RDF.type
    )
    urls = (str(iri) for iri in (*reading.records, *values) if iri.startswith(WEB_SCHEMES))
    return _wanted((url for url in urls if "#" not in url), reading, router)


def _wanted(urls: Iterable[str], reading: Reading, router: Router) -> list[Link]:
    # With `next`, an API's other cursors, such as `prev` and `last`, would only repeat its pages.
    roles = ("entity",) if reading.kind.next else ("entity", "source")
    return [Link(url) for url in dict.fromkeys(urls) if router.role_of(url) in roles]

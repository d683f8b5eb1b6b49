"""Reading one page by a few lines of a network file."""

from artnet.extraction.extractor import Extractor
from artnet.network.loading import parse_network
from artnet.rdf.vocabulary import shorten
from artnet.web.page import Page

SITE = "http://a.example"


def read(body, host, path="/list", media=None, top="", **headers):
    """Return the reading of a page on a host that has the keys in ``host``."""
    extractor = Extractor(parse_network(f"{top}\nhosts: {{base_url: '{SITE}', {host}}}", "n.yaml"))
    url, host, kind = extractor.router.locate(SITE + path)
    if media:
        headers["content-type"] = media
    body = body.encode() if isinstance(body, str) else body
    page = Page(body, url, headers, limits=extractor.network.limits)
    return extractor.read_whole(page, host, kind, url)


def listing(body, record, path="/list", source="", host="", **keys):
    """Return the reading of a source with one kind of record, named ``item``."""
    source = f"{{pattern: '/list.*', {source} records: {{item: {{{record}}}}}}}"
    return read(body, f"{host} sources: [{source}]", path, **keys)


def entity(body, keys, host="", **more):
    """Return the reading of an entity's page."""
    return read(
        body, f"{host} entities: {{film: {{pattern: '/film/.*', {keys}}}}}", "/film/7", **more
    )


def said(reading, subject=None):
    """Return what is said of a subject, as lists of plain texts by predicate without its prefix."""
    found = {}
    for fact in reading.facts:
        if fact.subject == (subject or reading.url):
            name = shorten(fact.predicate).partition(":")[2]
            found.setdefault(name, []).append(getattr(fact.value, "text", fact.value))
    return found


def table(reading):
    """Return what is said of each record, in the page's order."""
    return [said(reading, iri) for iri in reading.records]

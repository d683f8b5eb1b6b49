"""What one page gives, with no crawl and no store."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from artnet.errors import InputError, RefusedError
from artnet.extraction.extractor import Extractor
from artnet.extraction.reading import Reading
from artnet.extraction.statements import Precedence
from artnet.network.loading import BUNDLED, load_network
from artnet.network.model import Network, whole_site
from artnet.network.router import Route
from artnet.rdf.ntriples import Triple
from artnet.rdf.rdflib_terms import to_rdflib_triple
from artnet.web.page import Page
from artnet.web.urls import split_origin

if TYPE_CHECKING:
    import rdflib


def extract(
    html: str | bytes, url: str, network: str | Path | Network | None = None
) -> rdflib.Graph:
    """Return what a crawl would give for a page: its embedded data, tags and a network's fields.

    ``network`` is a file or a bundled site's name. The graph is empty for a page that a crawl would
    refuse, such as a bot challenge, or would not fetch. On a host that the network does not have,
    a page is read as with no network.
    """
    import rdflib

    if not isinstance(html, str | bytes):
        raise InputError(f"html is a page's text or bytes, not a {type(html).__name__}.")
    extractor = extractor_for(network)
    graph = rdflib.Graph(bind_namespaces="core")
    for prefix, namespace in extractor.network.prefixes.items():
        graph.bind(prefix, namespace)
    address, host, kind = route_of(url, extractor)
    if host is None or kind is None:
        return graph
    page = Page(html, url, charset=host.charset, limits=extractor.network.limits)
    try:
        reading = extractor.read_whole(page, host, kind, address)
    except RefusedError:
        return graph
    for triple in triples(reading):
        graph.add(to_rdflib_triple(triple))
    return graph


def extractor_for(network: str | Path | Network | None) -> Extractor:
    """Return a reader of pages by a network, or by none."""
    if network is None or (network in BUNDLED and not Path(str(network)).is_file()):
        return _unchanging_reader(network)
    return Extractor(network if isinstance(network, Network) else load_network(network))


def route_of(url: str, extractor: Extractor) -> Route:
    """Return a URL's place. It always has a host, and has no kind if a crawl would pass it by."""
    route = Route(url, None, None)
    if not url.startswith("file:"):
        try:
            route = extractor.router.locate(url)
        except RefusedError as error:
            raise InputError(f"'{url}' cannot be a page's address: {error.reason}.") from None
    if route.host is None:
        host = whole_site(route.url)
        return Route(route.url, host, host.entities[0])
    path = split_origin(route.url)[1]
    for part in route.host.parts:
        if any(pattern.regex.fullmatch(path) for pattern in part.patterns):
            return route._replace(kind=part)
    return route


def triples(reading: Reading) -> list[Triple]:
    """Return a page's statements as an export would: sorted, without those that gave way."""
    own = {(s.subject, s.predicate) for s in reading.statements if s.standing == Precedence.OWN}
    return sorted(
        {
            Triple(s.subject, s.predicate, s.object)
            for s in reading.statements
            if s.standing != Precedence.PROVISIONAL or (s.subject, s.predicate) not in own
        }
    )


@cache
def _unchanging_reader(bundled: str | None) -> Extractor:
    return Extractor(Network(()) if bundled is None else load_network(bundled))

"""What one page gives, with no crawl and no store."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from artnet.errors import InputError, RefusedError
from artnet.extraction.reader import Reader
from artnet.extraction.reading import Reading
from artnet.extraction.statements import Standing
from artnet.network.atlas import Place
from artnet.network.loading import BUNDLED, load_network
from artnet.network.model import Network, whole_site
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
    reader = reader_for(network)
    graph = rdflib.Graph(bind_namespaces="core")
    for prefix, namespace in reader.network.prefixes.items():
        graph.bind(prefix, namespace)
    address, host, kind = place_of(url, reader)
    if host is None or kind is None:
        return graph
    page = Page(html, url, charset=host.charset, limits=reader.network.limits)
    try:
        reading = reader.read_whole(page, host, kind, address)
    except RefusedError:
        return graph
    for triple in triples(reading):
        graph.add(to_rdflib_triple(triple))
    return graph


def reader_for(network: str | Path | Network | None) -> Reader:
    """Return a reader of pages by a network, or by none."""
    if network is None or (network in BUNDLED and not Path(str(network)).is_file()):
        return _unchanging_reader(network)
    return Reader(network if isinstance(network, Network) else load_network(network))


def place_of(url: str, reader: Reader) -> Place:
    """Return a URL's place. It always has a host, and has no kind if a crawl would pass it by."""
    place = Place(url, None, None)
    if not url.startswith("file:"):
        try:
            place = reader.atlas.locate(url)
        except RefusedError as error:
            raise InputError(f"'{url}' cannot be a page's address: {error.reason}.") from None
    if place.host is None:
        host = whole_site(place.url)
        return Place(place.url, host, host.entities[0])
    path = split_origin(place.url)[1]
    for part in place.host.parts:
        if any(pattern.regex.fullmatch(path) for pattern in part.patterns):
            return place._replace(kind=part)
    return place


def triples(reading: Reading) -> list[Triple]:
    """Return a page's statements as an export would: sorted, without those that gave way."""
    own = {(s.subject, s.predicate) for s in reading.statements if s.standing == Standing.OWN}
    return sorted(
        {
            Triple(s.subject, s.predicate, s.object)
            for s in reading.statements
            if s.standing != Standing.PROVISIONAL or (s.subject, s.predicate) not in own
        }
    )


@cache
def _unchanging_reader(bundled: str | None) -> Reader:
    return Reader(Network(()) if bundled is None else load_network(bundled))

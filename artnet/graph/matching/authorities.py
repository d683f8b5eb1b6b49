"""A user's own list of things, read from an RDF file or by a record's rules from a table."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from urllib.parse import quote

from artnet.errors import InputError, RefusedError
from artnet.extraction.extractor import Extractor
from artnet.extraction.graph import triples
from artnet.files import read_bytes
from artnet.graph.ontologies import read_statements
from artnet.network.matching import Authority
from artnet.network.model import Host, Kind, Network
from artnet.rdf.ntriples import Triple
from artnet.web.page import Page

_HOST = Host("http://authority.invalid/", (), tags=False)
"""Rules read a page on a host, so the file is given to them as one."""
_MEDIA_TYPES = {".csv": "text/csv", ".tsv": "text/tab-separated-values"}


def read_authority(
    authority: Authority, network: Network, warn: Callable[[str], object]
) -> set[Triple]:
    """Return an authority's statements, and tell ``warn`` of the values that were left out."""
    path, record = authority.file, authority.record
    if record is None:
        return read_statements(path)
    kind = Kind("source", "source", (), 0, records=(replace(record, name=path.stem),))
    url = _HOST.base_url + quote(path.name, errors="replace")
    headers = {"content-type": _MEDIA_TYPES.get(path.suffix.lower(), "")}
    extractor = Extractor(replace(network, topic=None, keep_text=False))
    try:
        reading = extractor.read_whole(Page(read_bytes(path), url, headers), _HOST, kind, url)
    except RefusedError as error:
        raise InputError(f"{path}: cannot be read as an authority: {error}") from None
    if not reading.records:
        raise InputError(
            f"{path}: the authority's rules find no record. Check its columns' names, "
            "which 'json' must spell as the file does."
        )
    examples = {drop.reason: drop.detail for drop in reversed(reading.drops)}
    for reason, count in Counter(drop.reason for drop in reading.drops).items():
        warn(f"{path}: {reason}: {count:,}, such as {examples[reason]!r}")
    found = set(triples(reading))
    said = {triple.predicate for triple in found}
    for field in record.fields:
        if f"<{field.predicate}>" not in said:
            warn(f"{path}: {field.name} finds nothing in any row. Check its column's name.")
    return found

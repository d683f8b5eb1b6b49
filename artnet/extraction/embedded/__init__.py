"""Data that pages embed, as RDF."""

from collections.abc import Callable, Collection, Iterable, Mapping

from artnet.drops import Drop
from artnet.errors import RefusedError
from artnet.extraction.embedded.jsonld import read_json_ld
from artnet.extraction.embedded.markers import marked
from artnet.extraction.embedded.merging import merge_main_item
from artnet.extraction.embedded.metas import read_dublin_core, read_opengraph
from artnet.extraction.embedded.microdata import read_microdata
from artnet.extraction.embedded.microformats import read_microformats
from artnet.extraction.embedded.rdfa import read_rdfa
from artnet.extraction.embedded.schemaorg import aligned
from artnet.extraction.embedded.summary import summarise
from artnet.rdf.terms import Fact, Iri
from artnet.web.page import Page

_READERS: Mapping[str, Callable[[Page, Iri, list[Drop]], Iterable[Fact]]] = {
    "json-ld": read_json_ld,
    "microdata": read_microdata,
    "rdfa": read_rdfa,
    "opengraph": read_opengraph,
    "dublin-core": read_dublin_core,
    "microformats": read_microformats,
}


def read_embedded(
    page: Page, subject: Iri, syntaxes: Collection[str], drops: list[Drop]
) -> list[Fact]:
    """Return what the page says in these syntaxes, with its main item merged into ``subject``."""
    facts: list[Fact] = []
    for name in marked(page, syntaxes) if syntaxes else ():
        try:
            found = list(_READERS[name](page, subject, drops))
        except RefusedError as error:
            drops.append(Drop(error.reason, name))
        else:
            facts += aligned(found, page, drops, from_markup=name != "json-ld")
    if not facts:
        return facts
    facts = merge_main_item(facts, page, subject)
    return list(dict.fromkeys([*facts, *summarise(facts, subject)]))

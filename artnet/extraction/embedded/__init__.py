"""Data that pages embed, as RDF."""

from collections.abc import Collection

from artnet.drops import Drop
from artnet.extraction.embedded.jsonld import read_json_ld
from artnet.extraction.embedded.main_item import merge_main_item
from artnet.extraction.embedded.metas import read_dublin_core, read_opengraph
from artnet.extraction.embedded.schemaorg import aligned
from artnet.extraction.embedded.summary import summarise
from artnet.rdf.terms import Fact, Iri
from artnet.web.page import Page

_READERS = {
    "json-ld": read_json_ld,
    "opengraph": read_opengraph,
    "dublin-core": read_dublin_core,
}


def read_embedded(
    page: Page, subject: Iri, syntaxes: Collection[str], drops: list[Drop]
) -> list[Fact]:
    """Return what the page says in these syntaxes, with its main item merged into ``subject``."""
    facts: list[Fact] = []
    for name, read in _READERS.items():
        if name in syntaxes:
            facts += aligned(read(page, subject, drops), page, drops, from_markup=name != "json-ld")
    facts = merge_main_item(facts, page, subject)
    return list(dict.fromkeys([*facts, *summarise(facts, subject)]))

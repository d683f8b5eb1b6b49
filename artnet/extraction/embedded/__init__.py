"""Data that pages embed, as RDF."""

from collections.abc import Callable, Collection, Iterable, Mapping
from itertools import islice

from artnet.drops import Drop
from artnet.errors import RefusedError
from artnet.extraction.embedded.jsonld import read_json_ld
from artnet.extraction.embedded.markers import marked
from artnet.extraction.embedded.markup import TOO_MUCH
from artnet.extraction.embedded.merging import merge_main_item
from artnet.extraction.embedded.metas import read_dublin_core, read_opengraph
from artnet.extraction.embedded.microdata import read_microdata
from artnet.extraction.embedded.microformats import read_microformats
from artnet.extraction.embedded.pdf import is_pdf, read_pdf
from artnet.extraction.embedded.rdfa import read_rdfa
from artnet.extraction.embedded.schemaorg import aligned
from artnet.extraction.embedded.scholarly import read_scholarly_page
from artnet.extraction.embedded.summary import summarise
from artnet.rdf.terms import Fact, Iri
from artnet.rdf.vocabulary import RDF, SCHEMA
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
    # A crawl downloads a PDF only for citations, and whoever hands one over wants it read.
    if syntaxes and is_pdf(page):
        return read_citations(page, subject, [], drops)
    by_syntax = read_syntaxes(page, subject, syntaxes, drops)
    facts = [fact for found in by_syntax.values() for fact in found]
    facts = merge_main_item(facts, page, subject)
    if "citations" in syntaxes:
        facts += read_citations(page, subject, facts, drops)
    return list(dict.fromkeys([*facts, *summarise(facts, subject)])) if facts else facts


def read_syntaxes(
    page: Page, subject: Iri, syntaxes: Collection[str], drops: list[Drop]
) -> dict[str, list[Fact]]:
    """Return the facts of each syntax that the page holds, before its main item is chosen."""
    facts, most = {}, page.limits.embedded_values
    for name in marked(page, syntaxes) if syntaxes else ():
        try:
            found = list(islice(_READERS[name](page, subject, drops), most + 1))
            if len(found) > most:
                raise RefusedError(TOO_MUCH)
        except RefusedError as error:
            drops.append(Drop(error.reason, name))
        else:
            facts[name] = list(aligned(found, page, drops, from_markup=name != "json-ld"))
    return facts


def read_citations(page: Page, subject: Iri, facts: list[Fact], drops: list[Drop]) -> list[Fact]:
    """Return what a paper's page or PDF adds to the facts that are known."""
    try:
        work = read_pdf(page) if is_pdf(page) else read_scholarly_page(page)
    except RefusedError as error:
        drops.append(Drop(error.reason, error.detail))
        return []
    said = list(work.facts(subject, {fact.predicate for fact in facts if fact.subject == subject}))
    # Leaflets and manuals come as PDFs too.
    is_paper = work.title and (work.doi or work.references or not is_pdf(page))
    if is_paper or is_pdf(page):
        kind = SCHEMA.ScholarlyArticle if is_paper else SCHEMA.DigitalDocument
        said.append(Fact(subject, RDF.type, kind))
    return said

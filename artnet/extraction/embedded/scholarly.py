"""The work that a scholarly page describes: publishers' meta elements, and its reference list."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice

from lxml import etree
from lxml.html import HtmlElement

from artnet.extraction.embedded.markup import Allowance
from artnet.extraction.embedded.references import (
    HEADING,
    MOST_REFERENCES,
    natural_order,
    parse_reference,
)
from artnet.extraction.embedded.works import Work, find_date, find_doi
from artnet.text import squeeze
from artnet.web.page import Page

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_LISTS = etree.XPath(
    "//*[@role='doc-bibliography' or contains(@class, 'ref-list')"
    " or contains(@class, 'csl-bib-body') or contains(@class, 'ltx_biblist')"
    " or (self::ol and contains(@class, 'references'))]"
)
_ENTRIES = etree.XPath(
    "descendant-or-self::*[self::li or self::p or self::dd or @role='doc-biblioentry'"
    " or contains(@class, 'csl-entry')]"
)
_PAIR = re.compile(r"citation_(\w+)=(.*?)(?=;\s*citation_|;?\s*$)")
_DATES = ("publication_date", "date", "cover_date", "year", "online_date", "dc.date", "dc.issued")
_VENUES = ("journal_title", "conference_title", "inbook_title", "publication")


def read_scholarly_page(page: Page) -> Work:
    """Return the page's work. It has a title only if the page shows itself to be a paper's."""
    metas: dict[str, list[str]] = defaultdict(list)
    for meta in page.tree.iter("meta"):
        name = (meta.get("name") or meta.get("property", "")).lower()
        if text := squeeze(meta.get("content", "")):
            metas[re.sub(r"^(?:(?:bepress_)?citation_|eprints\.|prism\.)", "@", name)].append(text)
    fields = {n.removeprefix("@"): v for n, v in metas.items() if n.startswith(("@", "dc."))}
    work = _from_fields(fields)
    if pdf := fields.get("pdf_url") or fields.get("document_url"):
        work = replace(work, pdf=page.resolve(pdf[0]) or "")
    allowance = Allowance(page)
    headings = {h: squeeze(allowance.text(h)) for h in page.tree.iter(*_HEADINGS)}
    if not work.title and "abstract" in map(str.lower, headings.values()):
        title = next((text for h, text in headings.items() if h.tag == "h1"), page.title)
        front = re.split(r"(?im)^(?:references|bibliography)$", page.text)[0]
        labelled = re.search(r"(?i)\bdoi\b\W{0,3}(?:org/)?\S+", front)
        work = replace(work, title=title, doi=work.doi or find_doi(labelled[0] if labelled else ""))
    declared = map(_declared_reference, fields.get("reference", ()))
    references = tuple(islice(declared, MOST_REFERENCES))
    references = references or tuple(islice(_listed(page, headings, allowance), MOST_REFERENCES))
    return replace(work, references=references)


def _from_fields(fields: Mapping[str, list[str]]) -> Work:
    def first(*names: str) -> str:
        return next((fields[name][0] for name in names if name in fields), "")

    identifiers = (
        text for n in ("doi", "id_number", "dc.identifier") for text in fields.get(n, ())
    )
    doi = next(filter(None, map(find_doi, identifiers)), "")
    # Any page may have a Dublin Core title; with a DOI it is a publication's.
    if not (title := first("title") or (first("dc.title") if doi else "")):
        return Work(doi=doi)
    keys = ("author", "creators_name", "authors", "dc.creator")
    names = next((fields[key] for key in keys if key in fields), [])
    authors = (natural_order(name) for text in names for name in text.split(";") if name.strip())
    return Work(title, tuple(authors), find_date(first(*_DATES)), doi, first(*_VENUES))


def _declared_reference(text: str) -> Work:
    fields = defaultdict(list)
    for name, value in _PAIR.findall(text[:5000]):
        fields["doi" if name == "id" else name].append(value)
    work = _from_fields(fields)
    return work if work.title or work.doi else parse_reference(text)


def _listed(
    page: Page, headings: Mapping[HtmlElement, str], allowance: Allowance
) -> Iterator[Work]:
    heading = next((h for h in reversed(list(headings)) if HEADING.fullmatch(headings[h])), None)
    blocks = _LISTS(page.tree) or ([] if heading is None else _section(heading))
    seen: set[HtmlElement] = set()
    for entry in (entry for block in blocks for entry in _ENTRIES(block)):
        allowance.spend()
        if entry not in seen and len(text := allowance.text(entry).strip()) > 15:
            seen.update(entry.iter())
            work = parse_reference(text)
            linked = (find_doi(link.get("href", "")) for link in entry.iter("a"))
            yield replace(work, doi=work.doi or next(filter(None, linked), ""))


def _section(heading: HtmlElement) -> Iterator[HtmlElement]:
    """Yield what follows a heading, up to the next of its rank."""
    start, parent = heading, heading.getparent()
    if parent is not None and len(parent) <= 2 and not _ENTRIES(parent):
        start = parent
    for block in start.itersiblings(etree.Element):
        higher = (h for h in block.iter(*_HEADINGS) if str(h.tag) <= str(heading.tag))
        if block.tag in ("footer", "nav") or next(higher, None) is not None:
            return
        yield block

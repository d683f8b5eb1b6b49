"""OpenGraph and Dublin Core: ``<meta>`` and ``<link>`` elements about the page itself."""

import re

from artnet.drops import Drop
from artnet.extraction.embedded.schemaorg import dated
from artnet.rdf.terms import Fact, Iri, Literal, Term
from artnet.rdf.vocabulary import DCTERMS
from artnet.text import squeeze
from artnet.web.page import Page

OG = "http://ogp.me/ns#"
OPENGRAPH_PREFIXES = {"og": OG} | {
    kind: f"http://ogp.me/ns/{kind}#"
    for kind in ("article", "book", "books", "music", "product", "profile", "video")
}
_PROPERTY = re.compile(r"([a-z]+):([\w:.-]+)")
_OPENGRAPH_LINK = re.compile(r"(?:^|:)(?:url|secure_url|image|audio|video|see_also)$")
_DUBLIN_CORE_NAME = re.compile(r"(?:dc|dcterms|dct)[.:]([a-z]+)(?:\.([a-z]+))?", re.IGNORECASE)
_DATES = "available created date dateAccepted dateCopyrighted dateSubmitted issued modified valid"
_TERMS = f"""{_DATES} abstract accessRights accrualMethod accrualPeriodicity accrualPolicy
    alternative audience bibliographicCitation conformsTo contributor coverage creator description
    educationLevel extent format hasFormat hasPart hasVersion identifier instructionalMethod
    isFormatOf isPartOf isReferencedBy isReplacedBy isRequiredBy isVersionOf language license
    mediator medium provenance publisher references relation replaces requires rights rightsHolder
    source spatial subject tableOfContents temporal title type"""
_DUBLIN_CORE = {term.lower(): DCTERMS[term] for term in _TERMS.split()}
_DUBLIN_CORE_DATES = {DCTERMS[term] for term in _DATES.split()}


def read_opengraph(page: Page, subject: Iri, drops: list[Drop]) -> list[Fact]:
    """Return the page's OpenGraph properties, in their own vocabulary."""
    facts = []
    for meta in page.landmarks["meta"]:
        name = _PROPERTY.fullmatch((meta.get("property") or meta.get("name", "")).strip().lower())
        if name and name[1] in OPENGRAPH_PREFIXES and (text := squeeze(meta.get("content", ""))):
            value: Term = dated(text) if name[2].endswith(("_time", "_date")) else Literal(text)
            if _OPENGRAPH_LINK.search(name[2]):
                if (url := page.resolve(text)) is None:
                    drops.append(Drop("not a URL", text))
                    continue
                value = Iri(url)
            facts.append(Fact(subject, Iri(OPENGRAPH_PREFIXES[name[1]] + name[2]), value))
    return facts


def read_dublin_core(page: Page, subject: Iri, drops: list[Drop]) -> list[Fact]:
    """Return the page's Dublin Core record, with the fifteen old elements as ``dcterms`` too."""
    facts = []
    for element in page.view.iter("meta", "link"):
        name = element.get("name") or element.get("property") or element.get("rel", "")
        if not (parts := _DUBLIN_CORE_NAME.match(name.strip())):
            continue
        # A refinement, as in DC.date.issued, is the more exact term.
        predicate = _DUBLIN_CORE.get((parts[2] or "").lower()) or _DUBLIN_CORE.get(parts[1].lower())
        text = squeeze(element.get("content") or element.get("href", ""))
        if predicate is None:
            drops.append(Drop("not a Dublin Core term", name))
        elif text and element.tag == "link" and (url := page.resolve(text)):
            facts.append(Fact(subject, predicate, Iri(url)))
        elif text and predicate in _DUBLIN_CORE_DATES:
            facts.append(Fact(subject, predicate, dated(text)))
        elif text:
            language = element.get("lang") or element.get("xml:lang")
            facts.append(Fact(subject, predicate, Literal(text, language=language)))
    return facts

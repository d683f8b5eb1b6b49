"""RDFa's ways to write an IRI: terms, prefixed names, and addresses."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from lxml.html import HtmlElement

from artnet.extraction.embedded.markup import address
from artnet.extraction.embedded.metas import OPENGRAPH_PREFIXES
from artnet.rdf.terms import Iri, Node, blank
from artnet.rdf.vocabulary import PREFIXES
from artnet.web.page import Page

_W3 = "http://www.w3.org/"
_XHTML = f"{_W3}1999/xhtml/vocab#"
# The W3C's initial context.
_PREFIXES = {
    **{name: iri for name, iri in PREFIXES.items() if name not in ("artnet", "wn")},
    **{name: f"{_W3}ns/{name}#" for name in ("csvw", "dcat", "dqv", "duv", "ldp", "oa", "org")},
    "": _XHTML,
    "as": "https://www.w3.org/ns/activitystreams#",
    "cc": "http://creativecommons.org/ns#",
    "ctag": "http://commontag.org/ns#",
    "dc": PREFIXES["dcterms"],
    "dc11": "http://purl.org/dc/elements/1.1/",
    "gr": "http://purl.org/goodrelations/v1#",
    "grddl": f"{_W3}2003/g/data-view#",
    "ical": f"{_W3}2002/12/cal/icaltzd#",
    "jsonld": f"{_W3}ns/json-ld#",
    "ma": f"{_W3}ns/ma-ont#",
    "odrl": f"{_W3}ns/odrl/2/",
    "og": OPENGRAPH_PREFIXES["og"],
    "qb": "http://purl.org/linked-data/cube#",
    "rdfa": f"{_W3}ns/rdfa#",
    "rev": "http://purl.org/stuff/rev#",
    "rif": f"{_W3}2007/rif#",
    "rr": f"{_W3}ns/r2rml#",
    "sd": f"{_W3}ns/sparql-service-description#",
    "sioc": "http://rdfs.org/sioc/ns#",
    "skosxl": f"{_W3}2008/05/skos-xl#",
    "sosa": f"{_W3}ns/sosa/",
    "ssn": f"{_W3}ns/ssn/",
    "time": f"{_W3}2006/time#",
    "v": "http://rdf.data-vocabulary.org/#",
    "vcard": f"{_W3}2006/vcard/ns#",
    "void": "http://rdfs.org/ns/void#",
    "wdr": f"{_W3}2007/05/powder#",
    "wdrs": f"{_W3}2007/05/powder-s#",
    "xhv": _XHTML,
    "xml": f"{_W3}XML/1998/namespace",
}
_TERMS = {
    "describedby": f"{_PREFIXES['wdrs']}describedby",
    "license": f"{_XHTML}license",
    "role": f"{_XHTML}role",
}
_DECLARATION = re.compile(r"(?<!\S)([^\W\d][\w.-]*):\s+(\S+)")
_TERM = re.compile(r"[^\W\d][\w./-]*")
# How MediaWiki's editor marks up a page says nothing about the page's subject.
_EDITOR_MARKUP = "http://mediawiki.org/rdf/"


@dataclass(frozen=True)
class Names:
    """The prefixes and the default vocabulary in force at an element."""

    page: Page
    subject: Iri
    prefixes: Mapping[str, str] = field(default_factory=lambda: _PREFIXES)
    vocabulary: str | None = None
    longest: int = 0
    """The length of the longest prefix or vocabulary that the page has declared so far."""

    def at(self, element: HtmlElement) -> "Names":
        """Return the names with an element's own declarations added."""
        declared = {name[6:]: iri for name, iri in element.items() if name.startswith("xmlns:")}
        for name, iri in _DECLARATION.findall(element.get("prefix", "")):
            declared[name.lower()] = iri
        names = self
        if declared:
            longest = max(self.longest, *map(len, declared.values()))
            names = replace(self, prefixes={**self.prefixes, **declared}, longest=longest)
        if (vocabulary := element.get("vocab")) is None:
            return names
        vocabulary = vocabulary.strip()
        if vocabulary.endswith("schema.org"):
            vocabulary += "/"
        iri = self.link(vocabulary) if vocabulary else None
        return replace(names, vocabulary=iri, longest=max(names.longest, len(iri or "")))

    def terms(self, text: str | None) -> list[Iri]:
        """Return the IRIs in ``property``, ``rel``, ``rev``, ``typeof`` or ``datatype``."""
        found = (self._term(word) for word in (text or "").split())
        return [Iri(iri) for iri in found if iri and not iri.startswith(_EDITOR_MARKUP)]

    def resource(self, text: str | None) -> Node | None:
        """Return what ``about`` or ``resource`` names."""
        if text is None:
            return None
        text = text.strip()
        safe = text.startswith("[") and text.endswith("]")
        name = text[1:-1] if safe else text
        if name.startswith("_:"):
            return blank(self.subject, f"rdfa {name}")
        if (iri := self._expanded(name)) is not None:
            return Iri(iri)
        return None if safe else self.link(text)

    def link(self, href: str | None) -> Iri | None:
        """Return what ``href`` or ``src`` names."""
        return None if href is None else address(self.page, href)

    def _term(self, word: str) -> str | None:
        if ":" in word:
            # The standard would take fb:app_id, with no prefix declared, for an absolute IRI.
            is_absolute = "://" in word or word.startswith(("urn:", "tag:"))
            return self._expanded(word) or (word if is_absolute else None)
        if not _TERM.fullmatch(word):
            return None
        return self.vocabulary + word if self.vocabulary else _TERMS.get(word.lower())

    def _expanded(self, name: str) -> str | None:
        prefix, colon, rest = name.partition(":")
        if not colon or rest.startswith("//") or prefix.lower() not in self.prefixes:
            return None
        iri = self.prefixes[prefix.lower()] + rest
        return iri if ":" in iri else self.link(iri)

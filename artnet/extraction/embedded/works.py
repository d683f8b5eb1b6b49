"""A scholarly work, as a page, a PDF or a reference describes it."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from urllib.parse import quote, unquote

from artnet.extraction.embedded.schemaorg import dated
from artnet.rdf.terms import Fact, Iri, Literal, Node, Term, blank
from artnet.rdf.vocabulary import DCTERMS, RDF, SCHEMA

YEAR = r"(?<![\w./–-])(?:1[5-9]|20)\d\d(?![\d–-])"
_DOI = re.compile(r"\b10\.\d{4,9}/[^\s\"?#&]+")
_DATE = re.compile(r"(\d{4})[-/](\d\d?)(?:[-/](\d\d?))?(?!\d)")


@dataclass(frozen=True)
class Work:
    """Whatever is not known is empty."""

    title: str = ""
    authors: tuple[str, ...] = ()
    date: str = ""
    """A year, or an ISO month or day."""
    doi: str = ""
    venue: str = ""
    pdf: str = ""
    """Where its full text is."""
    citation: str = ""
    """For a reference, its text."""
    references: tuple["Work", ...] = ()

    def facts(self, node: Node, known: Container[str] = ()) -> Iterator[Fact]:
        """Yield the statements about the work as ``node``, but for predicates already ``known``."""
        values: dict[Iri, Term | None] = {
            SCHEMA.name: Literal(self.title) if self.title else None,
            SCHEMA.datePublished: dated(self.date) if self.date else None,
            DCTERMS.bibliographicCitation: Literal(self.citation) if self.citation else None,
        }
        yield from (Fact(node, p, value) for p, value in values.items() if value and p not in known)
        if self.doi:
            yield Fact(node, SCHEMA.identifier, Literal(self.doi))
            yield Fact(node, SCHEMA.sameAs, Iri(f"https://doi.org/{quote(self.doi, '/:;()')}"))
        if self.pdf:
            yield Fact(node, SCHEMA.encoding, Iri(self.pdf))
        parts = [(SCHEMA.author, SCHEMA.Person, Work(name)) for name in self.authors]
        parts += [(SCHEMA.isPartOf, SCHEMA.CreativeWork, Work(v)) for v in [self.venue] if v]
        parts += [(SCHEMA.citation, SCHEMA.CreativeWork, cited) for cited in self.references]
        for place, (predicate, kind, part) in enumerate(parts):
            if predicate not in known:
                other = blank(node, f"citations {place}")
                yield from (Fact(node, predicate, other), Fact(other, RDF.type, kind))
                yield from part.facts(other)


def find_doi(text: str) -> str:
    """Return the first DOI in a text or URL, in lower case, or an empty string."""
    if not (found := _DOI.search(unquote(text))):
        return ""
    doi = found[0].rstrip(".,;:'”]}>").lower()
    while doi.endswith(")") and doi.count(")") > doi.count("("):
        doi = doi[:-1].rstrip(".,;")
    return doi.removesuffix(".pdf")


def find_date(text: str) -> str:
    """Return ``2009/7/2`` and the like as an ISO date, and of any other date its year."""
    if parts := _DATE.match(text.strip()):
        date = "-".join(part.zfill(2) for part in parts.groups() if part)
        if dated(date).datatype:
            return date
    year = re.search(r"(?<!\d)(?:1[0-9]|20)\d\d(?!\d)", text)
    return year[0] if year else ""

"""The schema.org context, and the values of every syntax brought into line with it."""

import gzip
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from artnet.drops import Drop
from artnet.extraction.embedded.markup import address
from artnet.rdf.terms import Fact, Iri, Literal, Term
from artnet.rdf.vocabulary import PREFIXES, RDF, SCHEMA, XSD
from artnet.web.page import Page
from artnet.web.settling import HIDDEN_EMAIL, is_email_stand_in

NAMESPACE = PREFIXES["schema"]
_SPELLINGS = re.compile(r"https?://(?:www\.)?schema\.org[/#]+", re.IGNORECASE)
_ADDRESS = re.compile(r"(?:https?:)?//\S|urn:\S+$|(?=\S++$)(?:#|.*/|.*\.[a-zA-Z]{2,5}$)")
_DATE = re.compile(r"(\d{4})(-\d\d)?(-\d\d)?(T\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)?)?", re.A)
_DATE_TYPES = (XSD.gYear, XSD.gYearMonth, XSD.date, XSD.dateTime)
_DURATION = re.compile(r"P(?=.)(\d+Y)?(\d+M)?(\d+D)?(T(?=.)(\d+H)?(\d+M)?(\d+(\.\d+)?S)?)?", re.A)
_DURATIONS = {SCHEMA[name] for name in ("duration", "cookTime", "prepTime", "totalTime")}
_FIGURE = re.compile(r"[\d.,+ -]+X?")
_TITLES = (SCHEMA.name, SCHEMA.alternateName, SCHEMA.headline)
_HTML_SPACE = re.compile(r"[ \t\r\n\f]+")


@cache
def _context() -> dict[str, Any]:
    packed = files(__package__).joinpath("data/schemaorgcontext.jsonld.gz").read_bytes()
    context: dict[str, Any] = json.loads(gzip.decompress(packed))["@context"]
    return context


@cache
def prefixes() -> Mapping[str, str]:
    """Return the context's prefixes and keyword aliases; ``@vocab`` covers all its other terms."""
    return {term: value for term, value in _context().items() if isinstance(value, str)}


@cache
def names() -> frozenset[str]:
    """Return the names of schema.org's classes and properties."""
    return frozenset(term for term, value in _context().items() if isinstance(value, dict))


@cache
def _ranges() -> Mapping[str, str]:
    return {
        SCHEMA[term]: value["@type"]
        for term, value in _context().items()
        if isinstance(value, dict) and "@type" in value
    }


@lru_cache(maxsize=4096)
def folded(iri: str) -> Iri:
    """Return the IRI with any spelling of schema.org, such as https or www, made the usual one."""
    if not (spelling := _SPELLINGS.match(iri)):
        return Iri(iri)
    name = iri[spelling.end() :]
    return Iri(
        NAMESPACE + (name if name in names() else _cased().get(name.lower().rstrip("/"), name))
    )


@cache
def _cased() -> Mapping[str, str]:
    """Map each name in lower case to itself, except such as both ``Review`` and ``review``."""
    counts = Counter(name.lower() for name in names())
    return {name.lower(): name for name in names() if counts[name.lower()] == 1}


def dated(text: str, language: str | None = None) -> Literal:
    """Return the text typed as the kind of XSD date that it is, or else as plain text."""
    if (parts := _DATE.fullmatch(text)) and (parts[3] or not parts[4]):
        try:
            datetime.fromisoformat(
                f"{parts[1]}{parts[2] or '-01'}{parts[3] or '-01'}{parts[4] or ''}"
            )
        except ValueError:
            return Literal(text, language=language)
        return Literal(text, _DATE_TYPES[(parts.lastindex or 1) - 1])
    return Literal(text, language=language)


def timed(text: str, language: str | None = None) -> Literal:
    """Return the value of a ``<time>`` element: a date, a time, a duration or plain text."""
    if _DURATION.fullmatch(text):
        return Literal(text, XSD.duration)
    if dated(f"2000-01-01T{text}").datatype:
        return Literal(text, XSD.time)
    if (zoned := re.fullmatch(r"([\d-]+)(?:Z|[+-]\d\d:\d\d)", text)) and (
        datatype := dated(zoned[1]).datatype
    ):
        return Literal(text, datatype)
    return dated(text, language)


def aligned(
    facts: Iterable[Fact], page: Page, drops: list[Drop], *, from_markup: bool
) -> Iterator[Fact]:
    """Yield the facts with one spelling of schema.org, its links as IRIs and its dates typed.

    In text ``from_markup``, line breaks and indentation are layout, and are collapsed.
    """
    for subject, predicate, value, _ in facts:
        predicate = folded(predicate)
        if isinstance(value, Iri):
            value = folded(value)
        elif isinstance(value, Literal) and predicate.startswith(NAMESPACE):
            if not value.text.strip():
                continue
            if from_markup and value.datatype is None:
                value = value._replace(text=_HTML_SPACE.sub(" ", value.text).strip())
            if from_markup and predicate not in _TITLES and _FIGURE.fullmatch(value.text):
                value = value._replace(language=None)  # A price is in no language.
            value = _coerced(predicate, value, page)
        text = value.text if isinstance(value, Literal) else value
        if text.startswith("data:image/"):
            drops.append(Drop("inline image", predicate))
        elif is_email_stand_in(text):
            drops.append(Drop(HIDDEN_EMAIL, predicate))
        else:
            yield Fact(subject, predicate, value)


def _coerced(predicate: Iri, value: Literal, page: Page) -> Term:
    if value.datatype not in (None, XSD.string, RDF.langString):
        return value
    expected = _ranges().get(predicate)
    if expected == "Date":
        return dated(value.text, value.language)
    if predicate in _DURATIONS and _DURATION.fullmatch(value.text):
        return Literal(value.text, XSD.duration)
    # Pages put titles where the context expects an address, and those must stay text.
    if (expected == "@id" and _ADDRESS.match(value.text.strip())) or _SPELLINGS.match(value.text):
        return folded(url) if (url := address(page, value.text)) else value
    return value

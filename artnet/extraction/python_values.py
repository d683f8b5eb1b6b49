"""Python values as RDF terms, for scrapers and for the items of other Scrapy projects."""

from datetime import date, datetime, time, timedelta
from decimal import Decimal

from artnet.extraction.values.durations import write_duration
from artnet.extraction.values.numbers import write_decimal
from artnet.rdf.terms import Iri, Literal, Term
from artnet.rdf.vocabulary import XSD, fold_schema


def python_term(value: object, *, canonical: bool = True) -> Term | None:
    """Return the term for a typed value. Plain text and unknown types give None.

    ``canonical`` writes numbers and times as a rule would. Without it a float stays an
    ``xsd:double`` and a decimal keeps its zeros, which is how feeds have them.
    """
    match value:
        case Iri() | Literal():
            return value
        case str():
            return _from_rdflib(value) if type(value).__module__ == "rdflib.term" else None
        case bool():
            return Literal(str(value).lower(), XSD.boolean)
        case int():
            return Literal(str(int(value)), XSD.integer)
        case float() | Decimal() if not Decimal(value).is_finite():
            return None
        case float() | Decimal() if canonical:
            return Literal(write_decimal(Decimal(str(value))), XSD.decimal)
        case float():
            return Literal(repr(float(value)), XSD.double)
        case Decimal():
            return Literal(f"{value:f}", XSD.decimal)
        case datetime() | time():
            text = value.isoformat().replace("+00:00", "Z") if canonical else value.isoformat()
            return Literal(text, XSD.time if isinstance(value, time) else XSD.dateTime)
        case date():
            return Literal(value.isoformat(), XSD.date)
        case timedelta():
            return Literal(write_duration(0, Decimal(str(value.total_seconds()))), XSD.duration)
    return None


def _from_rdflib(value: str) -> Term | None:
    import rdflib  # Already loaded, as the caller made this term with it.

    if isinstance(value, rdflib.Literal):
        return Literal(str(value), str(value.datatype) if value.datatype else None, value.language)
    return fold_schema(str(value)) if isinstance(value, rdflib.URIRef) else None

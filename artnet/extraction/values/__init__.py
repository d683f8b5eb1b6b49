"""Text from a page as a typed value. What could be read in two ways is refused, not guessed."""

from collections.abc import Callable

from artnet.errors import RefusedError
from artnet.extraction.values.booleans import read_boolean
from artnet.extraction.values.dates import read_date, read_year
from artnet.extraction.values.durations import read_duration, read_minutes_seconds
from artnet.extraction.values.money import Money, read_money
from artnet.extraction.values.numbers import read_decimal, read_integer
from artnet.extraction.values.times import read_datetime
from artnet.rdf.terms import Iri, Literal
from artnet.rdf.vocabulary import XSD, fold_schema
from artnet.web.page import Page
from artnet.web.settling import HIDDEN_EMAIL, is_email_stand_in

__all__ = ["Money", "convert", "link_target", "read_money"]

_READERS: dict[str, tuple[Callable[[str, str | None], str], Iri]] = {
    "integer": (read_integer, XSD.integer),
    "decimal": (read_decimal, XSD.decimal),
    "money": (lambda text, language: read_money(text, language).amount, XSD.decimal),
    "boolean": (read_boolean, XSD.boolean),
    "year": (read_year, XSD.gYear),
    "date": (read_date, XSD.date),
    "datetime": (read_datetime, XSD.dateTime),
    "duration": (read_duration, XSD.duration),
    "minutes:seconds": (read_minutes_seconds, XSD.duration),
}
_LONGEST = 400
"""No typed value is written in more characters; such a text is a wrong selector's."""


def convert(text: str, value_type: str, language: str | None) -> Literal:
    """Return a text as any value type but ``link``, in canonical form, or raise RefusedError."""
    if is_email_stand_in(text):
        raise RefusedError(HIDDEN_EMAIL)
    if value_type == "text":
        return Literal(text, None, language)
    if len(text) > _LONGEST:
        raise RefusedError("too long for its type", text[:_LONGEST])
    read, datatype = _READERS[value_type]
    return Literal(read(text, language), datatype)


def link_target(href: str, page: Page, *, with_fragment: bool = False) -> Iri:
    """Return the IRI of the page that an href leads to, or raise RefusedError if there is none."""
    if is_email_stand_in(href):
        raise RefusedError(HIDDEN_EMAIL)
    url = None if href.startswith("#") and not with_fragment else page.resolve(href)
    if url is None or url.startswith(("javascript:", "data:", "blob:", "about:", "file:")):
        raise RefusedError("not a link", href)
    return fold_schema(url if with_fragment else url.partition("#")[0])

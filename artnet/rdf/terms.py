"""Plain RDF terms, light enough for the crawl's hot path."""

from hashlib import blake2b
from typing import NamedTuple


class Iri(str):
    """An absolute IRI."""

    __slots__ = ()


class Blank(str):
    """A blank node's label. Make one with :func:`blank`."""

    __slots__ = ()


class Literal(NamedTuple):
    """A value. With neither a datatype nor a language it is an ``xsd:string``."""

    text: str
    datatype: str | None = None
    language: str | None = None


Node = Iri | Blank
Term = Iri | Blank | Literal


class Fact(NamedTuple):
    """One statement."""

    subject: Node
    predicate: Iri
    value: Term
    provisional: bool = False
    """The statement gives way once the subject's own page has a value for this predicate."""


def blank(page: str, place: str) -> Blank:
    """Name a blank node by its page's URL and its place there, so that dumps repeat exactly."""
    key = f"{page} {place}".encode(errors="surrogatepass")
    return Blank(f"b{blake2b(key, digest_size=12).hexdigest()}")

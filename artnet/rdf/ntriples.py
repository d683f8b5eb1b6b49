"""Terms in N-Triples syntax, which is also how the store keeps them.

Whatever :func:`encode` returns is valid for a strict parser, and holds no raw control character.
"""

import re
from functools import lru_cache
from typing import NamedTuple

import pyoxigraph

from artnet.errors import RefusedError
from artnet.rdf.terms import Blank, Iri, Literal, Term
from artnet.rdf.vocabulary import RDF, XSD

_SHORT = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"}
_LONG = {escape: character for character, escape in _SHORT.items()}
_NEEDS_ESCAPE = re.compile('[\\\\"\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]')
_ESCAPE = re.compile(r"\\u[0-9A-F]{4}|\\.")
_NOT_IN_IRI = re.compile(
    r"[^A-Za-z0-9\-._~:/?#@!$&'()*+,;=%\u00a1-\ud7ff\uf900-\ufdcf\ufdf0-\uffef]"
    r"|[\s\u200e\u200f\u202a-\u202e\u2066-\u2069]|%(?![0-9A-Fa-f]{2})"
)
_IPV6_HOST = re.compile(r"[a-z][a-z0-9+.-]*://\[[0-9a-f:.]+\]", re.IGNORECASE)
_PASSWORD = re.compile(r"(?<=://)[^/?#:]*:[^/?#]*@")


class Triple(NamedTuple):
    """A statement whose terms are encoded."""

    subject: str
    predicate: str
    object: str


class Quad(NamedTuple):
    """A statement and the page that said it, all encoded."""

    subject: str
    predicate: str
    object: str
    graph: str


def encode(term: Term) -> str:
    """Return a term's N-Triples form. Raise :class:`RefusedError` for an IRI past mending."""
    if isinstance(term, Literal):
        text = f'"{_NEEDS_ESCAPE.sub(_escape, term.text)}"'
        if term.language and (language := language_tag(term.language)):
            return f"{text}@{language}"
        if term.datatype and term.datatype not in (XSD.string, RDF.langString, RDF.dirLangString):
            return f"{text}^^{_encode_iri(term.datatype)}"
        return text
    return f"_:{term}" if isinstance(term, Blank) else _encode_iri(term)


def decode(text: str) -> Term:
    """Return the term that :func:`encode` wrote."""
    if text[0] == "<":
        return Iri(text[1:-1])
    if text[0] == "_":
        return Blank(text[2:])
    value, _, suffix = text[1:].rpartition('"')
    value = _ESCAPE.sub(_unescape, value)
    if suffix.startswith("@"):
        return Literal(value, language=suffix[1:])
    return Literal(value, suffix[3:-1] or None)


@lru_cache(maxsize=256)
def language_tag(text: str) -> str | None:
    """Return ``en_US`` and the like as a lower-case language tag, or None if it is not one."""
    try:
        return pyoxigraph.Literal("", language=text.strip().replace("_", "-").lower()).language
    except ValueError:
        return None


@lru_cache(maxsize=8192)
def _encode_iri(iri: str) -> str:
    iri = _PASSWORD.sub("", iri)
    host = _IPV6_HOST.match(iri)
    start = host.end() if host else 0
    address, mark, fragment = _NOT_IN_IRI.sub(_percent, iri[start:]).partition("#")
    mended = f"{iri[:start]}{address}{mark}{fragment.replace('#', '%23')}"
    try:
        pyoxigraph.NamedNode(mended)
    except ValueError:
        raise RefusedError("invalid IRI", iri) from None
    return f"<{mended}>"


def _escape(found: re.Match[str]) -> str:
    # No RDF syntax can hold half of a surrogate pair.
    if "\ud800" <= found[0] <= "\udfff":
        return "\ufffd"
    return _SHORT.get(found[0]) or f"\\u{ord(found[0]):04X}"


def _unescape(found: re.Match[str]) -> str:
    return _LONG.get(found[0]) or chr(int(found[0][2:], 16))


def _percent(found: re.Match[str]) -> str:
    return "".join(f"%{byte:02X}" for byte in found[0].encode(errors="replace"))

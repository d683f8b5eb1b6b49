"""Terms as a person reads them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import unquote

from artnet.explorer.rendering import address, is_web
from artnet.graph.folksonomy.concepts import concept_iri
from artnet.graph.inference import synset_label
from artnet.graph.sparql.catalogue import Class
from artnet.rdf.encoded import is_synset
from artnet.rdf.ntriples import decode
from artnet.rdf.terms import Blank, Literal, Term
from artnet.rdf.vocabulary import shorten

UNNAMED = "unnamed"
_TAG = concept_iri("")


@dataclass(frozen=True)
class Shown:
    """A term's text, and where it leads inside the explorer, if anywhere."""

    text: str
    href: str | None = None
    note: str = ""
    """A literal's language or datatype."""
    iri: str | None = None


@dataclass(frozen=True)
class Names:
    """Labels and classes are by encoded term."""

    prefixes: Mapping[str, str]
    labels: Mapping[str, str]
    classes: Mapping[str, Class]

    def short(self, iri: str) -> str:
        """Return a prefixed name, or else a web address without its scheme and escapes."""
        name = shorten(iri, self.prefixes)
        return unquote(re.sub(r"^https?://(www\.)?", "", name)) if name == iri else name

    def predicate(self, term: str) -> Shown:
        """Return ``schema:birthDate`` as "birth date", with its prefixed name as the note."""
        name = re.split("[/#:]", term[1:-1].rstrip("/#"))[-1]
        words = re.sub(r"(?<=[a-z])(?=[A-Z][a-z]|[A-Z]$)|_", " ", unquote(name))
        text = re.sub(r" [A-Z][a-z]", lambda found: found[0].lower(), words)
        return Shown(text, note=shorten(term[1:-1], self.prefixes))

    def encoded(self, term: str) -> Shown:
        return self.term(decode(term))

    def term(self, value: Term) -> Shown:
        if isinstance(value, Literal):
            datatype = shorten(value.datatype, self.prefixes) if value.datatype else ""
            return Shown(value.text, note=value.language or datatype)
        if isinstance(value, Blank):
            term = f"_:{value}"
            return Shown(self.labels.get(term, UNNAMED), address("/entity", iri=term))
        term = f"<{value}>"
        label = self.labels.get(term) or synset_label(term)
        if value.startswith(_TAG):
            key = unquote(value.removeprefix(_TAG))
            return Shown(label or key, address("/tag", name=key), iri=value)
        if term in self.classes:
            text = label if label and is_synset(term) else self.short(value)
            return Shown(text, address("/type", iri=value) if is_web(value) else None, iri=value)
        href = address("/entity", iri=value) if is_web(value) else None
        return Shown(label or self.short(value), href, iri=value)

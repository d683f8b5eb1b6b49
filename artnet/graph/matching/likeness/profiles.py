"""An entity reduced to what the matcher compares: tokens and values by field, and links."""

import re
from array import array
from collections import defaultdict
from collections.abc import Callable, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from artnet.graph.matching.identifiers import canonical
from artnet.graph.matching.likeness.fields import NAME, RECORD, Role, role_of
from artnet.graph.matching.likeness.measures import Scale, measure
from artnet.graph.matching.likeness.tokens import chunks, hashed, skeleton, whole
from artnet.rdf.encoded import TYPE, is_iri, is_literal
from artnet.rdf.ntriples import decode
from artnet.rdf.terms import Literal

Statements = Sequence[tuple[str, str]]
"""A node's predicates and objects, encoded."""
Read = Callable[[str], Statements]

_MAIN_NAMES = {"name", "prefLabel", "label", "headline", "title"}
_OTHER_NAMES = {"alternateName", "altLabel", "legalName", "alternativeHeadline"}
_NAME_PARTS = {"givenName", "additionalName", "familyName", "firstName", "lastName"}
_NAMES = _MAIN_NAMES | _OTHER_NAMES | _NAME_PARTS
_EXACT = (Role.IDENTIFIER, Role.REFERENCE, Role.LOCAL)
_DEEPEST = 3
_MOST_NODES = 200
_SHORT = 80
"""A longer text is compared by its words alone, and not by its letters."""


class Channel(IntEnum):
    """The ways in which one field is cut into tokens."""

    WHOLE = 0
    WORDS = 1
    GRAMS = 2
    VALUE = 3
    # Only names have the rest.
    CODES = 4
    CODE_GRAMS = 5
    NUMBERS = 6
    SKELETON = 7
    LANGUAGE = 8
    CODE_SKELETONS = 9


class Profile(NamedTuple):
    """Holds only plain values, so that ``marshal`` can keep it between runs."""

    types: tuple[str, ...]
    tokens: dict[tuple[str, int], bytes]
    """By field and channel: an array of hashes."""
    measures: dict[str, tuple[int, float, float]]
    """By field: the scale and the interval of its least value."""
    links: tuple[tuple[str, str], ...]
    """Each field that leads to an IRI, with that IRI."""


def profile(term: str, read: Read) -> Profile:
    """Describe an entity by its statements, its nested nodes, and the names of what it links to."""
    builder = _Builder(term, read)
    statements = read(term)
    builder.add(statements, ())
    return Profile(
        tuple(sorted(value for predicate, value in statements if predicate == TYPE)),
        {key: array("I", sorted(each)).tobytes() for key, each in builder.tokens.items() if each},
        builder.measures,
        tuple(sorted(builder.links)),
    )


def has_name(statements: Statements) -> bool:
    return any(local_name(predicate) in _NAMES for predicate, _ in statements)


@lru_cache(maxsize=4096)
def local_name(term: str) -> str:
    """Drop the namespace, so that ``dcterms:title`` and another source's ``ex:title`` meet."""
    name = re.split("[/#:]", term[1:-1].rstrip("/#"))[-1]
    return "gtin" if name.startswith("gtin") else name


class _Builder:
    def __init__(self, term: str, read: Read) -> None:
        self.tokens: dict[tuple[str, int], set[int]] = defaultdict(set)
        self.measures: dict[str, tuple[int, float, float]] = {}
        self.links: set[tuple[str, str]] = set()
        self._read = read
        self._seen = {term}
        self._record = self._tokens(RECORD, Channel.WORDS)

    def add(self, statements: Statements, path: tuple[str, ...]) -> None:
        self._names(statements, "/".join(path))
        for predicate, value in statements:
            step = local_name(predicate)
            if predicate == TYPE or step in _NAMES or predicate.startswith("<urn:artnet:"):
                continue
            # A schema:Role repeats the property that led to it.
            inner = path if path[-1:] == (step,) else (*path, step)
            if is_literal(value):
                self._literal("/".join(inner), _literal(value))
            else:
                self._node(value, inner)

    def _node(self, term: str, path: tuple[str, ...]) -> None:
        field, statements = "/".join(path), self._read(term)
        if is_iri(term):
            self.links.add((field, term))
            if has_name(statements):
                self._names(statements, field)
                return
            if not statements and role_of(field) in (*_EXACT, Role.CONTACT):
                self._literal(field, Literal(term[1:-1]))
        if term not in self._seen and len(path) < _DEEPEST and len(self._seen) < _MOST_NODES:
            self._seen.add(term)
            self.add(statements, path)

    def _names(self, statements: Statements, field: str) -> None:
        """A nested node's name counts as the value of the field that leads to it."""
        main, others, parts = (
            [_literal(v) for p, v in statements if local_name(p) in group and is_literal(v)]
            for group in (_MAIN_NAMES, _OTHER_NAMES, _NAME_PARTS)
        )
        if parts and not main:
            main = [Literal(" ".join(sorted(part.text for part in parts)))]
        for name in main or others:
            self._literal(field or NAME, name)
        for name in others if not field else ():
            if text := chunks(name.text):
                self._tokens(NAME, Channel.WHOLE).add(whole(text))
                self._record.update(word for chunk in text for word in chunk.words)

    def _literal(self, field: str, literal: Literal) -> None:
        role = role_of(field)
        if value := measure(literal, role):
            own = (int(value.scale), value.low, value.high)
            self.measures[field] = min(own, self.measures.get(field, own))
            self._tokens(field, Channel.VALUE).add(hashed(value.text))
            if role is not Role.LOCAL:
                self._record.add(hashed(value.text))
                if value.scale is Scale.DAYS:
                    self._record.add(hashed(value.text[:4]))
        elif role in _EXACT or field.endswith("phone"):
            if code := canonical(field, literal.text):
                self._tokens(field, Channel.WHOLE).add(hashed(code))
                if role is not Role.LOCAL:
                    self._record.add(hashed(code))
        else:
            self._text(field, literal)

    def _text(self, field: str, literal: Literal) -> None:
        if not (text := chunks(literal.text)):
            return
        words = [word for chunk in text for word in chunk.words]
        self._record.update(words)
        self._tokens(field, Channel.WORDS).update(words)
        self._tokens(field, Channel.WHOLE).add(whole(text))
        if field == NAME or (len(literal.text) <= _SHORT and role_of(field) is not Role.PROSE):
            self._tokens(field, Channel.GRAMS).update(*(chunk.grams for chunk in text))
        if field != NAME:
            return
        self._record.add(whole(text))
        codes = [chunk for chunk in text if chunk.code]
        self._tokens(NAME, Channel.CODES).update(hashed(chunk.joined) for chunk in codes)
        self._tokens(NAME, Channel.CODE_GRAMS).update(*(chunk.grams for chunk in codes))
        lettered = (chunk for chunk in codes if not chunk.joined.isdecimal())
        self._tokens(NAME, Channel.CODE_SKELETONS).update(skeleton([each]) for each in lettered)
        self._tokens(NAME, Channel.NUMBERS).update(*(chunk.numbers for chunk in text))
        self._tokens(NAME, Channel.SKELETON).add(skeleton(text))
        if literal.language:
            self._tokens(NAME, Channel.LANGUAGE).add(hashed(literal.language.partition("-")[0]))

    def _tokens(self, field: str, channel: int) -> set[int]:
        return self.tokens[field, int(channel)]


def _literal(term: str) -> Literal:
    value = decode(term)
    assert isinstance(value, Literal)
    return value

"""What schema.org says of its own terms: ranges, hierarchy, enumerations and successors."""

import gzip
import json
import re
from collections.abc import Mapping
from functools import cache, lru_cache
from importlib.resources import files

from artnet.rdf.terms import Iri
from artnet.rdf.vocabulary import PREFIXES, SCHEMA

NAMESPACE = PREFIXES["schema"]


@cache
def _tables() -> dict[str, dict[str, list[str]]]:
    packed = files(__package__).joinpath("data/schemaorg.json.gz").read_bytes()
    tables: dict[str, dict[str, list[str]]] = json.loads(gzip.decompress(packed))
    return tables


def local(iri: str) -> str:
    """Return a schema.org term's name, or an empty string for any other IRI."""
    return iri[len(NAMESPACE) :] if iri.startswith(NAMESPACE) else ""


@lru_cache(maxsize=4096)
def ranges(name: str) -> frozenset[str]:
    """Return the classes and data types that a property expects."""
    return frozenset(_tables()["ranges"].get(name, ()))


@lru_cache(maxsize=4096)
def lineage(name: str) -> frozenset[str]:
    """Return a class or a property together with all those above it."""
    return frozenset({name}.union(*map(lineage, _tables()["parents"].get(name, ()))))


def is_class(name: str) -> bool:
    return "Thing" in lineage(name)


@lru_cache(maxsize=4096)
def present_term(iri: Iri) -> Iri:
    """Return the term that has superseded this one, or else the term itself."""
    name = local(iri)
    if name == "UserComments":  # Its official successor counts comments, but pages mean one.
        return SCHEMA.Comment
    successors = _tables()["successors"].get(name)
    return present_term(SCHEMA[successors[0]]) if successors else iri


def enumeration_member(name: str, text: str) -> Iri | None:
    """Return the member of a property's enumerations that a text or an IRI spells."""
    spelt = re.split("[/:]", text.rstrip("/"))[-1]
    return _members(name).get(re.sub(r"[\W_]+", "", spelt).lower())


def is_enumerated(name: str) -> bool:
    """Return whether a property expects a member of an enumeration that schema.org lists."""
    return bool(_members(name))


@lru_cache(maxsize=2048)
def _members(name: str) -> Mapping[str, Iri]:
    expected = {each for each in ranges(name) if "Enumeration" in lineage(each)}
    members: dict[str, Iri] = {}
    for member, classes in _tables()["member_of"].items() if expected else ():
        for each in classes:
            if expected & lineage(each):
                # Pages leave out the words that repeat the class: "new" for NewCondition.
                words = re.findall("[A-Z][a-z]*", member)
                short = "".join(word for word in words if word not in each)
                members.setdefault(short.lower(), present_term(SCHEMA[member]))
                members[member.lower()] = present_term(SCHEMA[member])
    members.pop("", None)
    return members

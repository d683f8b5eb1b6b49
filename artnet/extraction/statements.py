"""Facts as the store keeps them: encoded, valid, and each once."""

from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

from artnet.drops import Drop
from artnet.errors import RefusedError
from artnet.rdf.ntriples import encode
from artnet.rdf.terms import Fact


class Precedence(IntEnum):
    """How much a page's word counts."""

    PROVISIONAL = 0
    """It gives way to an ``OWN`` statement with the same subject and predicate."""
    SAID = 1
    OWN = 2
    """The page is about the statement's subject."""


class Statement(NamedTuple):
    """An encoded triple, as one page makes it."""

    subject: str
    predicate: str
    object: str
    standing: int = Precedence.SAID


def to_statements(facts: Iterable[Fact], entity: str, drops: list[Drop]) -> list[Statement]:
    """Encode the facts of a page about ``entity``. One that cannot be valid is dropped."""
    statements: dict[Statement, None] = {}
    for subject, predicate, value, provisional in facts:
        standing = Precedence.OWN if subject == entity else Precedence.SAID
        try:
            terms = encode(subject), encode(predicate), encode(value)
        except RefusedError as error:
            drops.append(Drop(error.reason, error.detail))
        else:
            statements[Statement(*terms, Precedence.PROVISIONAL if provisional else standing)] = (
                None
            )
    return list(statements)

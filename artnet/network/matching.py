"""What a network file says about joining entities."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from artnet.network.rules import Record
from artnet.rdf.terms import Iri


@dataclass(frozen=True)
class Authority:
    """A user's own list of things, whose IRIs the crawled entities take."""

    file: Path
    record: Record | None = None
    """How a table's rows are read. None for an RDF file."""


@dataclass(frozen=True)
class Matching:
    """The top-level keys ``keys``, ``match``, ``authorities`` and ``prefer``."""

    keys: tuple[tuple[Iri, tuple[Iri, ...]], ...] = ()
    """Each is a type, and the predicates that together identify a thing of that type."""
    match: tuple[Iri, ...] = ()
    authorities: tuple[Authority, ...] = ()
    prefer: tuple[str, ...] = ()
    """Origins, the most trusted first."""

    def __or__(self, other: Self) -> "Matching":
        theirs = vars(other)
        return Matching(**{k: tuple(dict.fromkeys(v + theirs[k])) for k, v in vars(self).items()})

"""What the types of two entities say about their being one."""

from functools import cache

import numpy as np

from artnet.graph.axioms import Axioms
from artnet.graph.matching.likeness.comparing import Feature
from artnet.graph.matching.likeness.table import Table, Vector
from artnet.rdf.ntriples import encode
from artnet.rdf.vocabulary import SCHEMA

UNRELATED = Feature("type", "unrelated", -3.0)
_THING = encode(SCHEMA.Thing)
_FAMILIES = [
    encode(SCHEMA[name])
    for name in ("Person", "CreativeWork", "Product", "Event", "Organization", "Place")
]


class Types:
    """Answers for arrays of pairs, and asks the ontologies once for each pair of typings."""

    def __init__(self, table: Table, axioms: Axioms) -> None:
        self._typing = table.typing
        self._axioms = axioms
        self._stated = [frozenset(each) - {_THING} for each in table.typings]
        self._closed = [axioms.closure(each) for each in self._stated]
        families = [
            next((n for n, family in enumerate(_FAMILIES) if family in closed), len(_FAMILIES))
            for closed in self._closed
        ]
        self.family: Vector = np.array(families, np.int8)[table.typing]
        """For each entity. People and films are told apart by other things, so each is learnt."""
        untyped = np.array([not each for each in self._stated], bool)[table.typing]
        self.maybe_person: Vector = (self.family == 0) | untyped
        self._relation = cache(self._relate)

    def relations(self, left: Vector, right: Vector) -> tuple[Vector, Vector]:
        """Return which pairs cannot be one thing, and which merely have unrelated types."""
        codes = self._typing[left].astype(np.int64) << 32 | self._typing[right]
        distinct, places = np.unique(codes, return_inverse=True)
        answers = [self._relation(*divmod(code, 1 << 32)) for code in distinct.tolist()]
        clashing, unrelated = np.array(answers, bool).reshape(-1, 2)[places].T
        return clashing, unrelated

    def _relate(self, first: int, second: int) -> tuple[bool, bool]:
        one, other = self._closed[first], self._closed[second]
        related = self._stated[first] & other or self._stated[second] & one
        known = _THING in one and _THING in other
        return self._axioms.clash(one, other), known and not related

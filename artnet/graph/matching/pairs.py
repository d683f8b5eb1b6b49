"""Two entities that are, or may be, one thing."""

from enum import StrEnum
from typing import NamedTuple

SURE = 0.8
"""From this score, a store joins two entities by likeness without asking."""
LIKELY = 0.55
"""From this score, ``artnet.match`` gives a pair. Two equal rivals have 0.5 each."""
DOUBTFUL = 0.2
"""From this score, a pair is offered for review."""


class Basis(StrEnum):
    """How a pair came about."""

    DECISION = "decision"
    KEY = "key"
    LIKENESS = "likeness"


class Status(StrEnum):
    """What became of a pair."""

    JOINED = "joined"
    DOUBTFUL = "doubtful"
    REFUSED = "refused"
    """By the user, or by a guard."""


class Pair(NamedTuple):
    """Terms are encoded, and ``first`` sorts before ``second``."""

    first: str
    second: str
    basis: Basis
    score: float
    reason: str
    status: Status = Status.JOINED

    def held(self, status: Status, why: str) -> "Pair":
        """Return the pair as not joined, with the cause added to its reason."""
        return self._replace(status=status, reason=f"{self.reason}, but {why}")

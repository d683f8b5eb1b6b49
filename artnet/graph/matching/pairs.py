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


class Pair(NamedTuple):
    """Terms are encoded, and ``first`` sorts before ``second``."""

    first: str
    second: str
    basis: Basis
    score: float
    reason: str

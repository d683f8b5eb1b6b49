"""What is spoken of together with a topic: where a random walk on WordNet goes from its senses.

Unlike closeness, this runs both ways. "Weather" and "ocean" are not storms, but lead to them.
"""

import math
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

import numpy as np

from artnet.semantics.arrays import Scores, numbers, pairs, priors, totals
from artnet.semantics.memo import memo
from artnet.semantics.wordnet import wordnet

STEPS = 6
DAMPING = 0.8
_RELATIONS = (
    "hypernyms",
    "hyponyms",
    "domains",
    "domain_members",
    "wholes",
    "parts",
    "derived",
    "similar",
)


class Visits(NamedTuple):
    """How often the walk comes to a word's senses. Both are about 1 for an average word."""

    lift: float
    """Over how often a walk from anywhere would. High for what is peculiar to the topic."""
    traffic: float
    """Over the mean of all senses. High also for the broad subjects that the topic belongs to."""


class Association:
    """The walk from some weighted senses, along relations and the words of glosses."""

    def __init__(self, senses: Mapping[int, float]) -> None:
        degrees = _degrees()
        here, visits = np.zeros(len(degrees)), np.zeros(len(degrees))
        here[list(senses)] = np.array(list(senses.values())) / (math.fsum(senses.values()) or 1)
        for _ in range(STEPS):
            here = DAMPING * _step(here / degrees)
            visits += here
        self._lifts = _by_entry(visits / degrees * degrees.sum())
        self._traffic = _by_entry(visits * len(visits))
        self.pull = memo(self._pull)
        """Return a term's lift on a logarithmic scale from 0."""

    def of(self, term: str) -> Visits | None:
        """Return the visits to a term, or None if WordNet lacks it."""
        row = wordnet().rows.get(term.lower())
        return None if row is None else Visits(float(self._lifts[row]), float(self._traffic[row]))

    def mean_pull(self, shares: Mapping[str, float]) -> float:
        """Return the pull of a text, given its terms' shares."""
        pull = self.pull
        return sum(share * pull(term) for term, share in shares.items())

    def _pull(self, term: str) -> float:
        visits = self.of(term)
        return math.log1p(visits.lift) if visits else 0.0


def _step(values: Scores) -> Scores:
    """Give each sense the sum of its neighbours' values."""
    size = len(values)
    defined, used = pairs("glosses")
    rows, senses = pairs("senses")
    strengths = _gloss_strengths()
    result = totals(defined, (strengths * _by_entry(values))[used], size)
    result += totals(
        senses, _chances() * (strengths * totals(used, values[defined], len(strengths)))[rows], size
    )
    for relation in _RELATIONS:
        sources, targets = pairs(relation)
        result += totals(sources, values[targets], size)
    return result


def _by_entry(values: Scores) -> Scores:
    rows, senses = pairs("senses")
    return totals(rows, _chances() * values[senses])


@cache
def _chances() -> Scores:
    rows, _ = pairs("senses")
    return priors(None) / totals(rows, priors(None))[rows]


@cache
def _gloss_strengths() -> Scores:
    """A rare word in a gloss is about as strong a tie as a relation, and a common one far less."""
    return (np.log(len(wordnet()) / (1 + numbers("documents"))) / 8) ** 2


@cache
def _degrees() -> Scores:
    return _step(np.ones(len(wordnet()))) + 0.001

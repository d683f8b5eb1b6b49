"""How close each sense and word of WordNet is to a topic's senses.

A sense is close if it is defined by close things: a kind of bird is a bird, a term of music is
music, and so is whatever a gloss explains in musical words. Little passes the other way, which
keeps "animal" and "Europe" far from birds however often they appear together.
"""

import math
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from artnet.semantics.wordnet import wordnet

Scores = NDArray[np.float64]

KIND = 0.98
DOMAIN = 0.9
DERIVED = 0.8
PART = 0.6
WHOLE = 0.5
GLOSS = 0.7
GLOSS_LENGTH = 0.3
USAGE = 0.9
USAGE_PRIOR = 3.0
UP = 0.35
UPW = 2.5
FAVOUR = 1.0
SMOOTH = 1.0
PROPER = 3.0
ROUNDS = 2
SECOND = 0.7
GPOW = 1.0


class Closeness(NamedTuple):
    """Scores from 0 to 1, by sense and by the row of an entry."""

    senses: Scores
    common: Scores
    """For an entry written in lower case."""
    capital: Scores
    """For an entry written with a capital, which may be a name."""


class _Pairs(NamedTuple):
    """A column of lists, as two arrays: each value with its row."""

    rows: NDArray[np.intp]
    values: NDArray[np.intp]


def closeness(seeds: Mapping[int, float], known: Mapping[str, float]) -> Closeness:
    """Spread the weights of a topic's senses, and of its own words, over all of WordNet."""
    net = wordnet()
    scores = np.zeros(len(net))
    given = np.zeros(len(net.entries))
    for entry, weight in known.items():
        if entry in net.rows:
            given[net.rows[entry]] = weight
    for sense, weight in _with_kin(seeds).items():
        scores[sense] = weight
    _inherit(scores)
    for relation, share in (
        ("derived", DERIVED),
        ("domains", DOMAIN),
        ("wholes", PART),
        ("parts", WHOLE),
    ):
        _draw(scores, relation, share)
    _inherit(scores)
    for n in range(ROUNDS):
        entries = np.maximum(_expected(scores, None), given)
        scores = np.maximum(scores, _by_gloss(entries) * SECOND**n)
        _draw(scores, "derived", DERIVED * SECOND)
        _draw(scores, "domains", DOMAIN * SECOND)
        _inherit(scores)
    least = np.maximum(given, _by_usage(scores))
    common, capital = (np.maximum(_expected(scores, case), least) for case in (False, True))
    return Closeness(scores, common, capital)


def _with_kin(seeds: Mapping[int, float]) -> dict[int, float]:
    """Add what is above each seed, by Resnik's measure: rodents for mice, but not animals."""
    net, weights = wordnet(), dict(seeds)
    for sense, weight in seeds.items():
        for above, steps in net.closure(sense, "hypernyms").items():
            resnik = net.information(above) / math.log(net.count(net.part(above)))
            share = min(0.6, (resnik - UP) * UPW) ** steps if resnik > UP else 0.0
            weights[above] = max(weights.get(above, 0.0), weight * share)
    return weights


def _draw(scores: Scores, relation: str, share: float) -> bool:
    """Raise each sense to a share of the best that the relation leads it to."""
    rows, values = _pairs(relation)
    offered = scores[values] * share
    raised = offered > scores[rows]
    np.maximum.at(scores, rows[raised], offered[raised])
    return bool(raised.any())


def _inherit(scores: Scores) -> None:
    while _draw(scores, "hypernyms", KIND):
        pass


def _expected(scores: Scores, capital: bool | None) -> Scores:
    """Score each entry by its senses, each as likely as it is common and fits the topic."""
    rows, senses = _pairs("senses")
    found = scores[senses]
    odds = _priors(capital) * (1 + FAVOUR * found)
    return np.bincount(rows, odds * found) / np.bincount(rows, odds)


def _by_gloss(entries: Scores) -> Scores:
    senses, rows = _pairs("glosses")
    count = len(wordnet())
    evidence = np.bincount(senses, (entries**GPOW)[rows], count)
    lengths = np.maximum(np.bincount(senses, minlength=count), 3) / 3
    return 1 - np.exp(-GLOSS * evidence / lengths**GLOSS_LENGTH)


def _by_usage(scores: Scores) -> Scores:
    """Score each entry by the senses that it helps to define: "plumage" is said of birds."""
    senses, rows = _pairs("glosses")
    count = len(wordnet().entries)
    uses = np.bincount(rows, minlength=count)
    return USAGE * np.bincount(rows, scores[senses], count) / (uses + USAGE_PRIOR)


@cache
def _priors(capital: bool | None) -> Scores:
    table = wordnet().table
    counts, proper = (np.array(table.numbers(name), float) for name in ("counts", "proper"))
    rows, _ = _pairs("senses")
    ranks = np.arange(len(rows)) - np.searchsorted(rows, rows)
    priors: Scores = counts + SMOOTH / (1 + ranks)
    if capital is None:
        return priors
    return priors * np.where(proper, PROPER if capital else 0.02, 1.0)


@cache
def _pairs(column: str) -> _Pairs:
    table = wordnet().table
    sizes, values = (np.array(table.numbers(n), np.intp) for n in (f"{column}.sizes", column))
    return _Pairs(np.repeat(np.arange(len(sizes)), sizes), values)

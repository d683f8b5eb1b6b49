"""How close each sense and word of WordNet is to a topic's senses.

A sense is close if it is defined by close things: a kind of bird is a bird, a term of music is
music, and so is whatever a gloss explains in musical words. Little passes the other way, which
keeps "animal" and "Europe" far from birds however often they appear together.
"""

import math
from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

import numpy as np

from artnet.semantics.arrays import Scores, numbers, pairs, priors, totals
from artnet.semantics.wordnet import Relation, wordnet

KIND = 0.98
"""The share of its hypernym's score that a sense has."""
SHARES: Mapping[Relation, float] = {"derived": 0.8, "domains": 0.9, "wholes": 0.6, "parts": 0.5}
"""The same for the other relations, which are followed once."""
KIN = 0.4
"""The greatest share that goes up to a hypernym, and so to a sense's siblings."""
SECOND_HAND = 0.7
"""The discount on what a sense gets from one that was itself reached through a gloss."""
GLOSS = 0.7
USAGE = 1.4
FAVOUR = 6.0
"""How much likelier a word is to have its topical sense here than in texts at large."""


class Closeness(NamedTuple):
    """Scores from 0 to 1, by sense and by the row of an entry."""

    senses: Scores
    common: Scores
    """For an entry written in lower case."""
    capital: Scores
    """For an entry written with a capital, which may be a name."""

    def of(self, term: str) -> float | None:
        """Return a term's score, or None if WordNet lacks it."""
        entry = term.lower()
        row = wordnet().rows.get(entry)
        return None if row is None else float((self.common if entry == term else self.capital)[row])

    def breadth(self, power: float) -> float:
        """Return the mean of a power of the scores over English at large, as the glosses use it."""
        documents = numbers("documents")
        return float((documents * self.capital**power).sum() / documents.sum())


def closeness(
    seeds: Mapping[int, float], own: Mapping[str, float], homonyms: Iterable[str] = ()
) -> Closeness:
    """Spread the weights of a topic's senses, and of its ``own`` words, over all of WordNet.

    ``homonyms`` count for nothing in a gloss, where they may well have another sense.
    """
    net = wordnet()
    scores, given = np.zeros(len(net)), np.zeros(len(net.entries))
    for sense, weight in _with_kin(seeds).items():
        scores[sense] = weight
    for entry in own.keys() & net.rows.keys():
        given[net.rows[entry]] = own[entry]
    _inherit(scores)
    for relation, share in SHARES.items():
        _draw(scores, relation, share)
    _inherit(scores)
    for discount in (1.0, SECOND_HAND):
        entries = np.maximum(_by_senses(scores, None), given)
        entries[[net.rows[entry] for entry in homonyms if entry in net.rows]] = 0
        scores = np.maximum(scores, discount * _by_gloss(entries))
        for relation in ("derived", "domains"):
            _draw(scores, relation, SHARES[relation] * SECOND_HAND)
        _inherit(scores)
    least = np.maximum(given, _by_usage(scores))
    common, capital = (np.maximum(_by_senses(scores, case), least) for case in (False, True))
    return Closeness(scores, common, capital)


def _with_kin(seeds: Mapping[int, float]) -> dict[int, float]:
    """Add what is above each seed, by Resnik's measure: rodents for mice, but not animals."""
    net, weights = wordnet(), dict(seeds)
    for sense, weight in seeds.items():
        if weight <= KIN:
            continue
        for above, steps in net.closure(sense, "hypernyms").items():
            resnik = net.information(above) / math.log(net.count(net.part(above)))
            share = min(KIN, max(0.0, 2.5 * (resnik - 0.35))) ** steps
            weights[above] = max(weights.get(above, 0.0), weight * share)
    return weights


def _draw(scores: Scores, relation: Relation, share: float) -> None:
    """Raise each sense to a share of the best that the relation leads it to."""
    senses, others = pairs(relation)
    np.maximum.at(scores, senses, share * scores[others] * _narrowness()[senses])


def _inherit(scores: Scores) -> None:
    senses, hypernyms = pairs("hypernyms")
    while (raised := KIND * scores[hypernyms] > scores[senses]).any():
        np.maximum.at(scores, senses[raised], KIND * scores[hypernyms[raised]])


def _by_senses(scores: Scores, capital: bool | None) -> Scores:
    """Score each entry by its senses, each as likely as it is common and fits the topic."""
    rows, senses = pairs("senses")
    found = scores[senses]
    odds = priors(capital) * (1 + FAVOUR * found)
    return totals(rows, odds * found) / totals(rows, odds)


def _by_gloss(entries: Scores) -> Scores:
    """Score each sense by the words that define it. One close word says more than several vague."""
    senses, rows = pairs("glosses")
    evidence = totals(senses, (entries**1.7)[rows], len(wordnet()))
    lengths = np.maximum(numbers("glosses.sizes") / 3, 1) ** 0.3
    scores: Scores = _narrowness() * (1 - np.exp(-GLOSS * evidence / lengths))
    return scores


def _by_usage(scores: Scores) -> Scores:
    """Score each entry by the senses that it helps to define: "plumage" is said of birds."""
    senses, rows = pairs("glosses")
    count = len(wordnet().entries)
    mean = totals(rows, scores[senses], count) / (np.bincount(rows, minlength=count) + 3)
    return np.minimum(USAGE * mean, 1.0)


@cache
def _narrowness() -> Scores:
    """A broad sense takes little from its neighbours, since all its kinds would inherit that."""
    return (1 + (numbers("subsumed") - 1) / 30) ** -0.7

"""Resnik's measure: two words are as alike as the most informative concept that covers both."""

import math
from collections.abc import Sequence
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

from artnet.semantics.wordnet import wordnet


class Likeness(NamedTuple):
    """How alike two words are, and the sense that they share, if any."""

    score: float
    shared: int | None = None


class Pairing(NamedTuple):
    """A term of one group, matched with a term of the other."""

    first: str
    second: str
    score: float


class _Meanings(NamedTuple):
    senses: frozenset[int]
    nouns: dict[int, float]
    """The word's senses and all above them with their normalised information, the most first."""
    verbs: dict[int, float]


def similarity(first: str, second: str) -> float:
    """Return how alike two English words or phrases are, from 0 to 1.

    Synonyms score 1, and a word that WordNet lacks scores 0. Otherwise the score is the
    information content of the most specific concept above both, over the greatest possible.
    """
    return _resnik(first, second)[0]


def likeness(first: str, second: str) -> Likeness:
    """Return :func:`similarity` with the concept that it rests on."""
    if same := _meanings(first).senses & _meanings(second).senses:
        return Likeness(1.0, next(s for s in wordnet().senses(first, None) if s in same))
    return Likeness(*_resnik(first, second))


def sense_similarity(first: int, second: int) -> float:
    """Return the normalised Resnik similarity of two senses."""
    if first == second:
        return 1.0
    one, other = _covering(first), _covering(second)
    return max((one[sense] for sense in one.keys() & other.keys()), default=0.0)


def match_groups(first: Sequence[str], second: Sequence[str]) -> list[Pairing]:
    """Pair the terms of two groups, each at most once, for the greatest sum of similarities."""
    from scipy.optimize import linear_sum_assignment

    if not first or not second:
        return []
    scores = [[similarity(one, other) for other in second] for one in first]
    rows, columns = linear_sum_assignment(scores, maximize=True)
    return [Pairing(first[r], second[c], scores[r][c]) for r, c in zip(rows, columns, strict=True)]


def group_similarity(first: Sequence[str], second: Sequence[str]) -> float:
    """Return the mean similarity of the best pairing of two groups of terms, from 0 to 1."""
    pairs = match_groups(first, second)
    return sum(pair.score for pair in pairs) / len(pairs) if pairs else 0.0


def _resnik(first: str, second: str) -> tuple[float, int | None]:
    senses, ours, our_verbs = _meanings(first)
    others, theirs, their_verbs = _meanings(second)
    if not senses.isdisjoint(others):
        return 1.0, None
    # Many nouns double as verbs, whose shallow hierarchy would make unlike things look alike.
    if not (ours and theirs):
        ours, theirs = our_verbs, their_verbs
    for sense in ours:
        if sense in theirs:
            return ours[sense], sense
    return 0.0, None


@lru_cache(maxsize=20_000)
def _meanings(phrase: str) -> _Meanings:
    net = wordnet()
    senses = net.senses(phrase, None)
    nouns, verbs = ([s for s in senses if net.part(s) == part] for part in ("noun", "verb"))
    return _Meanings(frozenset(senses), _ranked(nouns), _ranked(verbs))


def _ranked(senses: list[int]) -> dict[int, float]:
    covering: dict[int, float] = {}
    for sense in senses:
        covering.update(_covering(sense))
    return dict(sorted(covering.items(), key=itemgetter(1), reverse=True))


@lru_cache(maxsize=20_000)
def _covering(sense: int) -> dict[int, float]:
    net = wordnet()
    covering = {sense: net.information(sense) / math.log(net.count(net.part(sense)))}
    for above in net.hypernyms(sense):
        covering.update(_covering(above))
    return covering

"""The WordNet sense of a tag, where the tags beside it leave little doubt."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache

from artnet.semantics.wordnet import wordnet

FindSense = Callable[[str, Sequence[tuple[str, float]]], int | None]

_MOST_SENSES = 8
_LEAST_FIT = 0.04
_WEIGHT_OF_FIT = 40.0
_CLEAR = 0.8


def clear_sense(label: str, company: Sequence[tuple[str, float]]) -> int | None:
    """Return a label's sense, given the labels that it goes with and how closely each does."""
    if not company or not label.replace(" ", "").replace("-", "").isalpha():
        return None
    net = wordnet()
    own = set(net.terms(label))
    others = [(weight, [t for t in net.terms(other) if t not in own]) for other, weight in company]
    others = [(weight, terms) for weight, terms in others if any(t in net.rows for t in terms)]
    # Among tags that WordNet lacks, `Gift` or `pan` is a word of another language.
    if 2 * len(others) < len(company) or not (senses := net.senses(label)[:_MOST_SENSES]):
        return None
    total = sum(weight for weight, _ in others)
    fits = {
        sense: sum(w * max(speaks_for(sense, t) for t in terms) for w, terms in others) / total
        for sense in senses
    }
    counts = net.counts(net.base_form(label.lower()))
    beliefs = {
        sense: (counts.get(sense, 0) + 1 / rank) ** 0.5 * math.exp(_WEIGHT_OF_FIT * fits[sense])
        for rank, sense in enumerate(senses, 1)
    }
    best = max(beliefs, key=beliefs.__getitem__)
    # Even a word with one sense must fit, since WordNet knows no Jaguar that is a car.
    fitting = any(speaks_for(best, term) >= _LEAST_FIT for _, terms in others for term in terms)
    clear = fitting and beliefs[best] >= _CLEAR * sum(beliefs.values())
    return best if clear else None


@lru_cache(maxsize=50_000)
def speaks_for(sense: int, term: str) -> float:
    """A word speaks for a sense if it, or its definition, is among the words around that sense."""
    from artnet.semantics.disambiguation import signature  # It brings NumPy.

    vector = signature(sense)
    return vector.get(term, 0.0) + sum(w * vector.get(word, 0.0) for word, w in _definition(term))


@lru_cache(maxsize=10_000)
def _definition(term: str) -> tuple[tuple[str, float], ...]:
    net = wordnet()
    senses = net.entry_senses(term, "noun")[:2]
    weights = {word: net.idf(word) for sense in senses for word in net.gloss(sense)}
    length = math.hypot(*weights.values())
    return tuple((word, weight / length) for word, weight in sorted(weights.items()))

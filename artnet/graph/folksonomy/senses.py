"""The WordNet sense of a tag, where the tags beside it leave little doubt."""

import math
from collections.abc import Sequence
from functools import lru_cache

from artnet.semantics.disambiguation import Odds, support
from artnet.semantics.wordnet import wordnet

_COMPANY = 5
_LEAST_FIT = 0.04
_WEIGHT_OF_FIT = 40.0
_CLEAR = 0.8


def clear_sense(label: str, company: Sequence[tuple[str, float]]) -> int | None:
    """Return a label's sense, given the labels that it goes with and how closely each does."""
    if not (own := _odds(label, 8)):
        return None
    others = [(weight, odds) for other, weight in company if (odds := _odds(other, 3))]
    # Among tags that WordNet lacks, `Gift` or `pan` is a word of another language.
    if not others or 2 * len(others) < len(company):
        return None
    # Even a word with one sense must fit, since WordNet knows no Jaguar that is a car.
    fits = {sense: support(sense, others[:_COMPANY]) for sense in own}
    beliefs = {s: own[s] ** 0.7 * math.exp(_WEIGHT_OF_FIT * fits[s]) for s in own}
    best = max(beliefs, key=beliefs.__getitem__)
    clear = fits[best] >= _LEAST_FIT and beliefs[best] >= _CLEAR * sum(beliefs.values())
    return best if clear else None


@lru_cache(maxsize=20_000)
def _odds(label: str, most: int) -> Odds:
    """Return how likely each of a label's commonest senses as a noun is."""
    if not label.replace(" ", "").replace("-", "").isalpha():
        return {}
    net = wordnet()
    counts = net.counts(net.base_form(label.lower()))
    senses = net.senses(label)[:most]
    odds = {sense: counts.get(sense, 0) + 1 / rank for rank, sense in enumerate(senses, 1)}
    return {sense: value / sum(odds.values()) for sense, value in odds.items()}

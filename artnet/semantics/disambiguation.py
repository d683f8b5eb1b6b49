"""Which senses a topic's keywords have: those that are common and fit the other keywords."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache

from artnet.semantics.closeness import closeness
from artnet.semantics.keywords import Keyword
from artnet.semantics.similarity import sense_similarity
from artnet.semantics.wordnet import Relation, wordnet
from artnet.semantics.words import words

Odds = dict[int, float]

COMPANY = 25.0
"""How far the fit with the other keywords outweighs a sense's frequency."""
KEEP = 0.3
"""A sense is kept beside the likeliest if it is at least this likely in proportion."""
POOR_FIT = 0.15
"""Where no sense fits a keyword's context this well, WordNet lacks the one that is meant."""
MOST_SENSES = 12
_PARTS = {"noun": 1.0, "adjective": 0.5, "verb": 0.002, "adverb": 0.002}
_NEIGHBOURS: Mapping[Relation, float] = {
    "hypernyms": 0.6,
    "domains": 1.0,
    "wholes": 0.5,
    "derived": 0.5,
    "parts": 0.5,
    "hyponyms": 1.0,
    "domain_members": 1.0,
}


def choose_senses(keywords: Sequence[Keyword]) -> list[Odds]:
    """Return each keyword's likely senses: 1 for the likeliest, and less for near rivals."""
    beliefs = priors = [_prior(keyword) for keyword in keywords]
    for _ in range(3):
        company = [(k.weight, belief) for k, belief in zip(keywords, beliefs, strict=True)]
        beliefs = [
            prior if keyword.told else _belief(prior, company[:at] + company[at + 1 :])
            for at, (keyword, prior) in enumerate(zip(keywords, priors, strict=True))
        ]
    tops = [max(belief.values(), default=1.0) for belief in beliefs]
    return [
        {sense: p / top for sense, p in belief.items() if p >= KEEP * top}
        for belief, top in zip(beliefs, tops, strict=True)
    ]


def support(sense: int, others: Sequence[tuple[float, Odds]]) -> float:
    """Return how well a sense fits the senses of other weighted keywords, on average."""
    total = sum(weight for weight, _ in others)
    fits = (weight * p * relatedness(sense, s) for weight, odds in others for s, p in odds.items())
    return sum(fits) / total if total else 0.0


@lru_cache(maxsize=50_000)
def relatedness(first: int, second: int) -> float:
    """Return how much two senses have to do with each other, by the words around them."""
    one, other = signature(first), signature(second)
    cosine = math.fsum(one[term] * other[term] for term in one.keys() & other.keys())
    return cosine + 0.15 * sense_similarity(first, second) ** 2


def _belief(prior: Odds, others: Sequence[tuple[float, Odds]]) -> Odds:
    return _normalised(
        {s: p**0.8 * math.exp(COMPANY * support(s, others)) for s, p in prior.items()}
    )


def _prior(keyword: Keyword) -> Odds:
    if keyword.sense is not None:
        return {keyword.sense: 1.0}
    return _in_context(keyword) if keyword.context else _by_frequency(keyword.term)


def _in_context(keyword: Keyword) -> Odds:
    """All the senses that fit count alike: ``bass (fish)`` is several fishes. There may be none."""
    net = wordnet()
    context = {
        sense: math.sqrt(p / max(odds.values()))
        for odds in map(_by_frequency, keyword.context)
        for sense, p in odds.items()
    }
    if not context:
        return _by_frequency(keyword.term)
    close = closeness(context, dict.fromkeys(keyword.context, 1.0), [keyword.term]).senses
    counts = net.counts(keyword.term)

    def fit(sense: int) -> float:
        kind_of = max(context.get(above, 0.0) for above in net.closure(sense, "hypernyms"))
        akin = max(
            p * (2 * relatedness(sense, other) + 2 * sense_similarity(sense, other) ** 2)
            for other, p in context.items()
        )
        return float(close[sense] + kind_of / 2 + akin) * (1 + math.log1p(counts[sense]) / 5)

    fits = {sense: fit(sense) for sense in net.entry_senses(keyword.term, "noun") or counts}
    least = max(POOR_FIT, 0.55 * max(fits.values(), default=0.0))
    return _normalised({sense: 1.0 for sense in fits if fits[sense] >= least})


def _by_frequency(term: str) -> Odds:
    net = wordnet()
    odds = {
        sense: (count + (1 + rank) ** -0.5) * _PARTS[net.part(sense)]
        for rank, (sense, count) in enumerate(net.counts(term).items())
    }
    return _normalised({s: odds[s] for s in sorted(odds, key=lambda s: -odds[s])[:MOST_SENSES]})


def _normalised(odds: Odds) -> Odds:
    total = sum(odds.values())
    return {sense: value / total for sense, value in odds.items()}


@lru_cache(maxsize=2_000)
def signature(sense: int) -> dict[str, float]:
    """The words of a sense and its neighbours, as a unit vector."""
    net = wordnet()
    counts: dict[str, float] = {}

    def add(other: int, weight: float) -> None:
        lemmas = {net.base_form(word) for lemma in net.lemmas(other) for word in words(lemma)}
        for term in (*sorted(lemmas), *net.gloss(other)):
            counts[term] = counts.get(term, 0.0) + weight

    add(sense, 1.0)
    for relation, weight in _NEIGHBOURS.items():
        others = net.related(sense, relation)
        sample = others[:: 1 + len(others) // 40]
        for other in sample:
            add(other, weight / math.sqrt(len(sample)))
    for above, steps in net.closure(sense, "hypernyms").items():
        if steps > 1:
            add(above, 0.5 / steps)
    vector = {term: math.sqrt(count) * net.idf(term) for term, count in counts.items()}
    length = math.hypot(*vector.values())
    return {term: value / length for term, value in vector.items()}

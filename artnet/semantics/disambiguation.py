"""Which senses a topic's keywords have: those that are common and fit the other keywords."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache

from artnet.semantics.keywords import Keyword
from artnet.semantics.similarity import sense_similarity
from artnet.semantics.wordnet import Relation, wordnet
from artnet.semantics.words import words

Odds = dict[int, float]

COMPANY = 25.0
CONTEXT = 40.0
PRIOR = 0.8
RESNIK = 0.15
KEEP = 0.3
MOST_SENSES = 12
NEIGHBOURS: Mapping[Relation, float] = {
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
    priors = [{k.sense: 1.0} if k.sense is not None else _prior(k.term) for k in keywords]
    beliefs = priors
    for _ in range(3):
        beliefs = [
            _belief(
                keyword,
                prior,
                [(k.weight, b) for k, b in zip(keywords, beliefs, strict=True) if k is not keyword],
            )
            for keyword, prior in zip(keywords, priors, strict=True)
        ]
    chosen = []
    for belief in beliefs:
        best = max(belief.values(), default=1.0)
        chosen.append({sense: p / best for sense, p in belief.items() if p >= KEEP * best})
    return chosen


def support(sense: int, others: Sequence[tuple[float, Odds]]) -> float:
    """Return how well a sense fits other keywords' senses, on average."""
    total = sum(weight for weight, _ in others)
    fits = (weight * p * relatedness(sense, s) for weight, odds in others for s, p in odds.items())
    return sum(fits) / total if total else 0.0


@lru_cache(maxsize=50_000)
def relatedness(first: int, second: int) -> float:
    """Return how much two senses have to do with each other, by the words around them."""
    one, other = _signature(first), _signature(second)
    cosine = sum(one[term] * other[term] for term in sorted(one.keys() & other.keys()))
    return cosine + RESNIK * sense_similarity(first, second) ** 2


def _belief(keyword: Keyword, prior: Odds, others: Sequence[tuple[float, Odds]]) -> Odds:
    contexts = [_prior(term) for term in keyword.context]
    scores = {}
    for sense, p in prior.items():
        fit = COMPANY * support(sense, others)
        if contexts:
            told = sum(_told(sense, context) for context in contexts)
            scores[sense] = 0.3 * math.log(p) + fit + CONTEXT * told
        else:
            scores[sense] = PRIOR * math.log(p) + fit
    top = max(scores.values(), default=0.0)
    return _normalised({sense: math.exp(score - top) for sense, score in scores.items()})


def _told(sense: int, context: Odds) -> float:
    """A context most often says what the thing is, as in ``crane (bird)``."""
    above = wordnet().closure(sense, "hypernyms")
    fits = ((relatedness(sense, s) + 0.5 * (s in above)) * p**0.25 for s, p in context.items())
    return max(fits, default=0.0)


def _prior(term: str) -> Odds:
    net = wordnet()
    counts = net.counts(term)
    odds: Odds = {}
    for rank, (sense, count) in enumerate(counts.items()):
        odds[sense] = (count + 1 / (1 + rank) ** 0.5) * {"noun": 1, "adjective": 0.5}.get(
            net.part(sense), 0.002
        )
    return _normalised({s: odds[s] for s in sorted(odds, key=lambda s: -odds[s])[:MOST_SENSES]})


def _normalised(odds: Odds) -> Odds:
    total = sum(odds.values())
    return {sense: value / total for sense, value in odds.items()}


@lru_cache(maxsize=2_000)
def _signature(sense: int) -> dict[str, float]:
    """The words of a sense and its neighbours, as a unit vector."""
    net = wordnet()
    counts: dict[str, float] = {}

    def add(other: int, weight: float) -> None:
        lemmas = {net.base_form(word) for lemma in net.lemmas(other) for word in words(lemma)}
        for term in (*sorted(lemmas), *net.gloss(other)):
            counts[term] = counts.get(term, 0.0) + weight

    add(sense, 1.0)
    for relation, weight in NEIGHBOURS.items():
        others = net.related(sense, relation)
        others = others[:: 1 + len(others) // 40]
        for other in others:
            add(other, weight / math.sqrt(len(others)))
    for above, steps in net.closure(sense, "hypernyms").items():
        if steps > 1:
            add(above, 0.5 / steps)
    vector = {term: math.sqrt(count) * net.idf(term) for term, count in counts.items()}
    length = math.hypot(*vector.values())
    return {term: value / length for term, value in vector.items()}

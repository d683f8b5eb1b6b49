"""What each English term says for a topic."""

from collections.abc import Sequence
from functools import lru_cache

from artnet.semantics.closeness import closeness
from artnet.semantics.disambiguation import choose_senses, support
from artnet.semantics.keywords import Keyword
from artnet.semantics.wordnet import wordnet

CONTEXT = 0.3
FIT = 0.1
FITMIN = 0.3
OWN = 0.5
BROAD = 0.1


class Lexicon:
    """Scores terms from 0 to 1 by their closeness to a topic's keywords."""

    def __init__(self, keywords: Sequence[Keyword]) -> None:
        net = wordnet()
        self.senses: dict[int, float] = {}
        """The senses that the keywords were taken to have, with their weights."""
        self.known: dict[str, float] = {}
        chosen = choose_senses(keywords)
        weights = []
        top = max((k.weight for k in keywords), default=1)
        for keyword, senses in zip(keywords, chosen, strict=True):
            others = [
                (k.weight, c)
                for k, c in zip(keywords, chosen, strict=True)
                if k is not keyword and c
            ]
            weight = keyword.weight
            if senses and others and keyword.sense is None and weight < 1:
                fit = max(support(s, others) for s in senses)
                weight *= min(1, FITMIN + fit / FIT * (1 - FITMIN))
                size = max(net.table and net._subsumed[s] for s in senses)
                weight *= max(1, size / 30) ** -BROAD
            weights.append(weight)
        top = max(weights, default=1)
        for keyword, senses, weight in zip(keywords, chosen, weights, strict=True):
            weight /= top
            for sense, share in senses.items():
                self.senses[sense] = max(self.senses.get(sense, 0), weight * share)
            self.known[keyword.term] = weight * (OWN if senses else 1)
        self._closeness = closeness(self.senses, self.known)
        self.score = lru_cache(maxsize=200_000)(self._score)

    def _score(self, term: str) -> float:
        entry = term.lower()
        row = wordnet().rows.get(entry)
        if row is None:
            return self.known.get(entry, 0.0)
        return float((self._closeness.common if entry == term else self._closeness.capital)[row])

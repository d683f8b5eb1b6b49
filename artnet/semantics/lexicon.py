"""What each English term says for a topic that is given as keywords."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache

from artnet.semantics.closeness import closeness
from artnet.semantics.disambiguation import Odds, choose_senses, support
from artnet.semantics.homonyms import Homonym
from artnet.semantics.keywords import Keyword
from artnet.semantics.memo import memo
from artnet.semantics.word_forms import WordForms
from artnet.semantics.wordnet import wordnet

POWER = 2.3
"""A term's evidence is this power of its score, so that many vague words do not add up."""
AS_WRITTEN = 0.5
"""The least share of its weight that a keyword keeps in a text, whatever else it may mean."""
GOOD_FIT = 0.1
"""The relatedness to the other keywords at which a detail keeps all its weight."""


class Lexicon:
    """Scores terms from 0 to 1 by their closeness to a topic's keywords."""

    def __init__(self, keywords: Sequence[Keyword], *, foreign: bool = False) -> None:
        """``foreign`` says that the keywords are not English, even those that WordNet has."""
        chosen = list(zip(keywords, choose_senses(keywords), strict=True))
        weights = [_weight(keyword, senses, chosen) for keyword, senses in chosen]
        top = max(weights)
        self.senses: dict[int, float] = {}
        """The senses that the keywords were taken to have, with their weights."""
        self._own: dict[str, float] = {}
        self._homonyms: list[Homonym] = []
        written: dict[str, float] = {}
        for (keyword, senses), weight in zip(chosen, weights, strict=True):
            weight /= top
            for sense, share in senses.items():
                self.senses[sense] = max(self.senses.get(sense, 0.0), weight * share)
            if keyword.term:
                self._own |= _spellings(keyword, weight)
                written[keyword.term] = weight
                if keyword.told:
                    self._homonyms.append(Homonym(keyword, senses))
        self._forms = WordForms(written, foreign=foreign)
        told = [homonym.keyword.term for homonym in self._homonyms]
        homonyms = [term for term in told if len(wordnet().entry_senses(term)) > 1]
        self._closeness = closeness(self.senses, self._own, homonyms)
        # Words of a broad topic turn up everywhere, so it takes more of them to show the subject.
        self._enough = max(0.5 * math.sqrt(self._closeness.breadth(POWER)), 0.012)
        self.score = lru_cache(maxsize=20_000)(self._score)
        """Return a term's closeness to the topic."""
        self.strength = memo(self._strength)
        """Return the evidence of a text made of one term."""

    def evidence(self, shares: Mapping[str, float]) -> dict[str, float]:
        """Return what each of a text's terms adds. A total of 1 shows that it is on the topic."""
        strength = self.strength
        beliefs = [homonym.belief(shares) for homonym in self._homonyms if homonym.is_in(shares)]
        scale = max(beliefs, default=1.0)
        return {term: scale * share * strength(term) for term, share in shares.items()}

    def sense(self, term: str) -> int | None:
        """Return a term's noun sense that is closest to the topic, if that is why it is close."""
        scores = self._closeness.senses
        least = max(0.3, 0.7 * self.score(term))
        close = [s for s in wordnet().entry_senses(term.lower(), "noun") if scores[s] >= least]
        return max(close, key=lambda sense: scores[sense], default=None)

    def _strength(self, term: str) -> float:
        return math.pow(self._score(term), POWER) / self._enough

    def _score(self, term: str) -> float:
        word = term.lower()
        return max(
            self._closeness.of(term) or 0.0, self._own.get(word, 0.0), self._forms.weight(word)
        )


def _spellings(keyword: Keyword, weight: float) -> dict[str, float]:
    """WordNet knows the forms of its own words. For any other, the English plural is tried here."""
    term = keyword.term
    if term in wordnet().rows:
        return {term: weight if keyword.told else weight * AS_WRITTEN}
    return dict.fromkeys((term, f"{term}s", term.removesuffix("s")), weight)


def _weight(keyword: Keyword, senses: Odds, chosen: Sequence[tuple[Keyword, Odds]]) -> float:
    """A detail weighs less if it is very broad, or has little to do with the other keywords."""
    if not senses or keyword.told or keyword.weight == 1:
        return keyword.weight
    others = [(k.weight, odds) for k, odds in chosen if k is not keyword and odds]
    fit = min(1.0, max(support(sense, others) for sense in senses) / GOOD_FIT)
    kinds = max(map(wordnet().subsumed, senses))
    return keyword.weight * (0.3 + 0.7 * fit) * math.pow(max(1, kinds / 30), -0.1)

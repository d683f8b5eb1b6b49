"""Whether a text uses a keyword in the topic's sense: is this mouse an animal or a device?"""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property

from artnet.semantics.closeness import closeness
from artnet.semantics.disambiguation import Odds, choose_senses, relatedness
from artnet.semantics.keywords import Keyword
from artnet.semantics.wordnet import wordnet

AKIN = 0.25
"""Senses as related as this, like a cricket bat and a baseball bat, are not told apart."""
DOUBT = 0.0005
"""Evidence granted to the topic's sense, which therefore wins where there is no other word."""
UNHEARD_OF = 0.0015
"""Evidence that any word gives for a sense that WordNet lacks, such as a make of car."""
SAME_CLASS = 0.35
"""What a word counts for being of a sense's broad class: an animal, a food, a time."""


class Homonym:
    """A keyword whose sense the user has told."""

    def __init__(self, keyword: Keyword, senses: Odds) -> None:
        self.keyword = keyword
        self._senses = list(senses)
        net = wordnet()
        counts = {s: n for s, n in net.counts(keyword.term).items() if net.part(s) == "noun"}
        meant = sum(counts.get(sense, 0) for sense in senses)
        # A rare sense has more to prove than a common one.
        odds = (sum(counts.values()) - meant + 1) / (meant + 1)
        self._odds_against = 1.3 * math.pow(max(odds, 0.5), 0.2)
        self._spellings = (keyword.term, keyword.term.capitalize())

    def is_in(self, shares: Mapping[str, float]) -> bool:
        """Tell whether a text has the keyword."""
        return any(spelling in shares for spelling in self._spellings)

    def belief(self, shares: Mapping[str, float]) -> float:
        """Return how sure it is, from 0 to 1, that a text means the topic's sense."""
        ours, theirs = self._sides
        meant, rival = DOUBT, 0.0
        for term, share in shares.items():
            if term not in self._spellings:
                lead = ours.evidence(term) - theirs.evidence(term)
                meant += share * max(lead, 0.0)
                rival += share * max(-lead, UNHEARD_OF)
        return 1 / (1 + math.pow(self._odds_against * rival / meant, 4))

    @cached_property
    def _sides(self) -> "tuple[_Surroundings, _Surroundings]":
        term = self.keyword.term
        rivals = [
            other
            for other in wordnet().entry_senses(term, "noun")
            if all(relatedness(other, sense) < AKIN for sense in self._senses)
        ]
        return _Surroundings(term, self._senses, self.keyword.context), _Surroundings(term, rivals)


class _Surroundings:
    """What is likely to be spoken of beside some senses: their kinds, subjects and glosses."""

    def __init__(self, term: str, senses: Sequence[int], context: Sequence[str] = ()) -> None:
        net = wordnet()
        classes = set(map(net.broad_class, senses))
        seeds = {s: SAME_CLASS for s in range(net.count("noun")) if net.broad_class(s) in classes}
        said: dict[str, float] = {}
        for sense in senses:
            near = [*net.hypernyms(sense), *net.related(sense, "domains")]
            terms = [word for each in (sense, *near) for word in net.gloss_phrases(each)]
            keywords = [Keyword(word, 0.3) for word in dict.fromkeys(terms) if word != term]
            chosen = choose_senses([Keyword(term, 3.0, sense=sense), *keywords])
            said |= {keyword.term: min(0.8, net.idf(keyword.term) / 10) for keyword in keywords}
            for other in [*near, *(s for odds in chosen for s in odds if odds[s] == 1)]:
                narrowness = min(1.0, (100 / net.subsumed(other)) ** 0.25)
                seeds[other] = max(
                    seeds.get(other, 0.0), 1.0 if other == sense else 0.8 * narrowness
                )
        for odds in choose_senses([Keyword(word) for word in context]):
            seeds |= {sense: max(seeds.get(sense, 0.0), 0.8 * p) for sense, p in odds.items()}
        self._closeness = closeness(seeds, said | dict.fromkeys(context, 1.0), [term])
        self._mean = self._closeness.breadth(1)

    def evidence(self, term: str) -> float:
        """Measured from the mean, or the side with more senses would always win."""
        return max(0.0, (self._closeness.of(term) or 0.0) - self._mean) ** 2

"""Avatar's semantic model, SeSM: the descriptions of concepts, matched by Resnik's measure."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from artnet.focus.models.concepts import is_english
from artnet.rdf.terms import Iri
from artnet.semantics.similarity import match_groups
from artnet.semantics.wordnet import wordnet
from artnet.semantics.words import stems, words

Phrase = tuple[str, ...]

_SHARING_A_TERM = 8


class Description(NamedTuple):
    """One way to describe a concept: a label, or a phrase that was learnt."""

    weight: float
    concept: Iri
    terms: Phrase


class Descriptions:
    """Finds the description most like a phrase, at a cost that does not grow with their number.

    For each of the phrase's terms it tries those that share the term, and the nearest in WordNet.
    """

    def __init__(self) -> None:
        self._exact: dict[Phrase, Description] = {}
        self._by_term: dict[str, list[Description]] = {}
        self._heaviest_under: dict[int, Description] = {}

    def __contains__(self, terms: Phrase) -> bool:
        return terms in self._exact

    def add(self, description: Description, sense: int | None = None) -> None:
        """Index a description, under its WordNet sense or else under its terms' commonest."""
        self._exact[description.terms] = max(
            description, self._exact.get(description.terms, description)
        )
        for term in description.terms:
            sharing = [*self._by_term.get(term, ()), description]
            self._by_term[term] = sorted(sharing, reverse=True)[:_SHARING_A_TERM]
        net = wordnet()
        commonest = [first for term in description.terms for first in net.senses(term)[:1]]
        for own in commonest if sense is None else [sense]:
            for above in net.closure(own, "hypernyms"):
                if self._heaviest_under.setdefault(above, description).weight < description.weight:
                    self._heaviest_under[above] = description

    def best(self, terms: Phrase) -> tuple[float, Iri | None]:
        """Return the greatest SeSM times weight, and the concept that gives it."""
        if exact := self._exact.get(terms):
            return exact.weight, exact.concept
        scores = ((d.weight * sesm(terms, d.terms), d.concept) for d in self._candidates(terms))
        return max(scores, default=(0.0, None))

    def _candidates(self, terms: Phrase) -> Iterator[Description]:
        under = self._heaviest_under
        for term in terms:
            yield from self._by_term.get(term, ())
            shared = [(i * under[s].weight, under[s]) for s, i in _covering(term) if s in under]
            if shared:
                yield max(shared)[1]


def phrase(text: str, language: str | None) -> Phrase:
    """Return a text's terms: WordNet's entries for English, and stems for other languages."""
    if is_english(language):
        return tuple(term for _, term in wordnet().phrases(words(text)))
    return tuple(stems(text, language))


@lru_cache(maxsize=50_000)
def sesm(found: Phrase, described: Phrase) -> float:
    """Return the best one-to-one matching's sum of similarities, over the terms ``found``."""
    # Resnik's measure gives 0 for a word that WordNet lacks, even against itself.
    same = Counter(found) & Counter(term for term in described if term not in wordnet().rows)
    matched = same.total() + sum(pair.score for pair in match_groups(found, described))
    return min(matched / len(found), 1.0)


@lru_cache(maxsize=20_000)
def _covering(term: str) -> tuple[tuple[int, float], ...]:
    """The noun senses of a term and all above them, with their information content."""
    net = wordnet()
    above = {each for sense in net.senses(term) for each in net.closure(sense, "hypernyms")}
    return tuple((sense, net.information(sense)) for sense in above)

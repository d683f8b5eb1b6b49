"""Concepts with labels, relations and weights: a user's file, or a part of WordNet."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from artnet.rdf.terms import Iri
from artnet.semantics.word_forms import Compounds
from artnet.semantics.wordnet import Relation, wordnet
from artnet.semantics.words import stems, words

Kind = Literal["equivalent", "narrower", "broader", "related"]

SPREAD: Mapping[Kind, float] = {"equivalent": 1.0, "narrower": 0.9, "related": 0.5, "broader": 0.4}
"""The share of a concept's weight that each kind of neighbour gets."""

_INVERSE: Mapping[Kind, Kind] = {"narrower": "broader", "broader": "narrower"}
_FROM_WORDNET: Mapping[Relation, Kind] = {
    "hyponyms": "narrower",
    "hypernyms": "broader",
    "domain_members": "related",
    "domains": "related",
    "parts": "related",
    "wholes": "related",
    "derived": "related",
}


class Label(NamedTuple):
    """A name for a concept. With no language it is taken for English."""

    text: str
    language: str | None = None


@dataclass(frozen=True)
class Concept:
    """A concept. Its preferred label comes first."""

    iri: Iri
    labels: tuple[Label, ...]
    description: str = ""
    weight: float | None = None
    """The weight that it was given, from 0 to 1. See :attr:`Ontology.weights` for the rest."""
    sense: int | None = None
    """Its WordNet sense, if it is one or is mapped to one."""

    @property
    def name(self) -> str:
        """The preferred label."""
        return self.labels[0].text if self.labels else self.iri


class Mention(NamedTuple):
    """A concept's label in a text, at a position counted in stems."""

    concept: Iri
    position: int


class Ontology:
    """A graph of concepts. Each relation is known from both ends."""

    def __init__(
        self,
        concepts: Iterable[Concept],
        relations: Iterable[tuple[Iri, Kind, Iri]] = (),
        path: Path | None = None,
    ) -> None:
        self.path = path
        """The file that it was read from."""
        self.concepts = {concept.iri: concept for concept in concepts}
        self.relations: dict[Iri, dict[Iri, Kind]] = {iri: {} for iri in self.concepts}
        """For each concept, its neighbours and what each is to it."""
        for source, kind, target in relations:
            if source != target and source in self.concepts and target in self.concepts:
                self.relations[source].setdefault(target, kind)
                self.relations[target].setdefault(source, _INVERSE.get(kind, kind))

    @cached_property
    def given(self) -> dict[Iri, float]:
        """The weights that were given. Where none was, every concept weighs 1."""
        weights = {iri: c.weight for iri, c in self.concepts.items() if c.weight is not None}
        return weights if any(weights.values()) else dict.fromkeys(self.concepts, 1.0) | weights

    @cached_property
    def weights(self) -> dict[Iri, float]:
        """The given weights, spread to the concepts that have none."""
        return self.spread(self.given)

    def spread(
        self, weights: Mapping[Iri, float], shares: Mapping[Kind, float] = SPREAD
    ) -> dict[Iri, float]:
        """Give each other concept the greatest product of shares on a path from a weighted one."""
        reached: dict[Iri, float] = {}
        queue = sorted((-weight, iri) for iri, weight in weights.items())
        while queue:
            weight, iri = heapq.heappop(queue)
            if iri not in reached:
                reached[iri] = abs(weight)
                for other, kind in self.relations[iri].items():
                    if other not in reached and other not in weights:
                        heapq.heappush(queue, (weight * shares[kind], other))
        return reached

    def mentions(self, text: str) -> list[Mention]:
        """Return the concepts that a text names, in order. Longer labels win over shorter."""
        # Each language's stemmer reads the whole text, so a label shared by several counts once.
        found: dict[Iri, list[int]] = {}
        for language, labels in self._labels.items():
            if not labels.may_be_in(stemmed := stems(text, language)):
                continue
            positions = defaultdict(list)
            for concept, position in labels.find(stemmed):
                positions[concept].append(position)
            found |= {c: at for c, at in positions.items() if len(at) > len(found.get(c, ()))}
        if not found:
            return []
        mentions = (Mention(concept, position) for concept, at in found.items() for position in at)
        return sorted(mentions, key=lambda mention: mention.position)

    def count(self, text: str) -> Counter[Iri]:
        """Return how often a text names each concept."""
        return Counter(mention.concept for mention in self.mentions(text))

    @cached_property
    def _labels(self) -> "dict[str, _Labels]":
        languages: dict[str, _Labels] = defaultdict(_Labels)
        for concept in self.concepts.values():
            for text, language in concept.labels:
                code = (language or "en").partition("-")[0].lower()
                label = tuple(stems(text, code))
                # English writes most compounds apart, and "plant" is no part of "implant".
                english = code == "en" and (language or wordnet().senses(text, None))
                whole = None if english or len(label) != 1 else words(text)[-1]
                languages[code].add(label, concept.iri, whole)
        return languages


class _Labels:
    """The stemmed labels of one language."""

    def __init__(self) -> None:
        self._concepts: dict[tuple[str, ...], dict[Iri, None]] = {}
        self._longest: dict[str, int] = {}
        self._compounds = Compounds()

    def add(self, label: tuple[str, ...], concept: Iri, word: str | None = None) -> None:
        """``word`` is the label as written, if it is one word that compounds may contain."""
        if word:
            self._compounds.add(word, label[0], key=label[0])
        if label:
            self._concepts.setdefault(label, {})[concept] = None
            self._longest[label[0]] = max(len(label), self._longest.get(label[0], 0))

    def may_be_in(self, text: list[str]) -> bool:
        """A quick test that rules out most short texts."""
        return not self._longest.keys().isdisjoint(text) or bool(self._compounds)

    def find(self, text: list[str]) -> Iterator[Mention]:
        end, compounds = 0, bool(self._compounds)
        for start, stem in enumerate(text):
            if start >= end and stem in self._longest:
                for length in range(self._longest[stem], 0, -1):
                    if concepts := self._concepts.get(tuple(text[start : start + length])):
                        yield from (Mention(concept, start) for concept in concepts)
                        end = start + length
                        break
            if compounds and start >= end:
                for part in self._compounds.inside(stem):
                    yield from (Mention(concept, start) for concept in self._concepts[part,])


def wordnet_around(senses: Mapping[int, float], size: int = 3000) -> Ontology:
    """Return the weighted senses with their nearest neighbours in WordNet, ``size`` at most.

    A neighbour is labelled only by the words that mostly mean it: "hobby" is seldom a falcon.
    """
    net = wordnet()
    chosen: dict[int, None] = {}
    queue = sorted((-weight, sense, True) for sense, weight in senses.items())
    while queue and len(chosen) < size:
        weight, sense, onward = heapq.heappop(queue)
        if sense in chosen:
            continue
        chosen[sense] = None
        for relation, kind in _FROM_WORDNET.items() if onward else ():
            # Only the topic's own senses look upward or aside, or all of WordNet would follow.
            if kind == "narrower" or sense in senses:
                down = relation in ("hyponyms", "domain_members", "derived")
                for other in net.related(sense, relation):
                    heapq.heappush(queue, (weight * SPREAD[kind], other, down))

    def concept(sense: int) -> Concept:
        lemmas = [
            lemma for lemma in net.lemmas(sense) if sense in senses or net.commonest(lemma) == sense
        ]
        labels = tuple(Label(lemma, "en") for lemma in lemmas)
        return Concept(iris[sense], labels, " ".join(net.gloss(sense)), senses.get(sense), sense)

    iris = {sense: net.iri(sense) for sense in chosen}
    relations = (
        (iris[sense], kind, iris[other])
        for sense in chosen
        for relation, kind in _FROM_WORDNET.items()
        for other in net.related(sense, relation)
        if other in chosen
    )
    return Ontology(map(concept, chosen), relations)

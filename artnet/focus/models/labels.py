"""What a link's own words, in its anchor or its URL, say of the page behind it."""

import math
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from artnet.semantics.association import Association
from artnet.semantics.memo import memo
from artnet.semantics.terms import rarity, term_list, term_weights
from artnet.semantics.topic import Topic
from artnet.semantics.wordnet import wordnet
from artnet.web.links import Link

LONGEST = 120
_STAND_INS = 12
_PADDING = (20.0, 0.0, 0.0, 0.0)
_SLUG = re.compile(r"([^/?]*?)(?:\.\w{2,5})?(?:/(?:index\.\w+)?)?(?:\?.*)?$")


class Label(NamedTuple):
    """A link's words, measured against a topic."""

    terms: tuple[str, ...]
    """Lower-case."""
    best: float
    """The greatest closeness of a term to the topic, from 0 to 1."""
    mean: float
    head: float
    """That of the last term, which in English says what the thing is."""
    named: float
    """The share of the terms that are labels of the topic's concepts."""
    whole: bool
    """WordNet knows the label as a whole, so its verdict is worth more."""
    unknown: float
    """The share of the terms that WordNet lacks, as it does most names."""
    lift: float
    """The logarithm of the greatest lift of a term; see :class:`Visits`."""
    traffic: float
    kinds: tuple[int, ...]
    """What the thing named is a kind of: a city, a ruler."""


class Context(NamedTuple):
    """The words around a link, measured against a topic."""

    score: float
    pull: float
    named: float
    """The share of them that are labels of the topic's concepts."""
    trust: float
    """From 0 for no words toward 1 for many."""


class Labeller:
    """Measures links' words, and the texts around them, against a topic."""

    def __init__(self, topic: Topic) -> None:
        self._topic = topic
        self._ontology = topic.own_ontology
        self._word = memo(self._weigh)
        english = topic if topic.lexicon and not self._ontology else _in_english(topic)
        self._lexicon = english.lexicon
        self._association = Association(english.senses)
        self.measure = lru_cache(maxsize=20_000)(self._measure)
        """Return the label for some words."""

    def words_of(self, link: Link, earlier: str = "") -> str:
        """Return the most topical of a link's anchor, its URL's last part and an earlier text."""
        slug = _SLUG.search(link.url, link.url.find("/", 8))
        texts = (
            earlier,
            link.anchor[:LONGEST],
            unquote(slug[1])[:LONGEST].replace("_", " ") if slug else "",
        )
        return max(
            texts, key=lambda text: (self.measure(text).best, bool(self.measure(text).terms))
        )

    def pull(self, text: str) -> float:
        """Return how strongly a text's words are associated with the topic, from 0."""
        return self._association.mean_pull(term_weights(text))

    def context(self, text: str) -> Context:
        """Measure the words around a link. There are many links, so this goes word by word."""
        weights, strengths, pulls, named = zip(
            _PADDING, *map(self._word, text.split()), strict=True
        )
        weight = sum(weights)
        evidence = sum(strengths) / weight
        score = self._topic.score(text) if self._ontology and text else 0.0
        trust = 1 - _PADDING[0] / weight
        return Context(
            max(score, evidence / (1 + evidence)), sum(pulls) / weight, sum(named) / weight, trust
        )

    def _weigh(self, written: str) -> tuple[float, float, float, float]:
        """Return a word's rarity, and by that its evidence, its pull and whether it is a label."""
        weight = strength = pull = 0.0
        for _, term in term_list(written[:LONGEST]):
            weight += (rare := rarity(term))
            strength += rare * self._lexicon.strength(term) if self._lexicon else 0.0
            pull += rare * self._association.pull(term)
        # Stemming is dear, and a word of WordNet that has no pull is no concept's label.
        named = (self._ontology or pull > weight) and self._names(written)
        return weight, strength, pull, weight if named else 0.0

    def _names(self, text: str) -> int:
        ontology = self._topic.ontology
        return len({at for concept, at in ontology.mentions(text) if ontology.weights.get(concept)})

    def _measure(self, text: str) -> Label:
        terms = [term for _, term in term_list(text)]
        scores = [self._lexicon.score(term) if self._lexicon else 0.0 for term in terms] or [0.0]
        if self._ontology and (named := self._ontology.count(text)):
            weight = max(self._ontology.weights.get(concept, 0.0) for concept in named)
            scores = [max(score, weight) if weight else 0.0 for score in scores]
        visits = [each for term in terms if (each := self._association.of(term))]
        return Label(
            terms=tuple(term.lower() for term in terms),
            best=max(scores),
            mean=sum(scores) / len(scores),
            head=scores[-1],
            named=self._names(text) / max(len(terms), 1),
            whole=len(terms) == len(visits) == 1,
            unknown=1 - len(visits) / len(terms) if terms else 1.0,
            lift=max((math.log(each.lift + 0.1) for each in visits), default=0.0),
            traffic=max((math.log(each.traffic + 0.1) for each in visits), default=0.0),
            kinds=_kinds(terms[-1]) if terms else (),
        )


def _in_english(topic: Topic) -> Topic:
    """An ontology says what is relevant, but WordNet knows more of the ways that lead there."""
    ontology = topic.ontology
    weights: Mapping[str, float] = {
        label.text: weight
        for iri, weight in ontology.weights.items()
        for label in ontology.concepts[iri].labels[:1]
        if weight and (label.language or "en").startswith("en") and wordnet().senses(label.text)
    }
    labels = sorted(weights, key=lambda label: -weights[label])[:_STAND_INS]
    names = [re.sub(r"[^\w -]", " ", label) for label in labels if term_list(label)]
    return Topic(f"{names[0]}: {', '.join(names[1:])}") if names else topic


def _kinds(term: str) -> tuple[int, ...]:
    net = wordnet()
    senses = net.entry_senses(term.lower(), "noun")
    if not senses:
        return ()
    above = list(net.closure(senses[0], "hypernyms"))[1:]
    return tuple(sense for sense in above if 5 < net.subsumed(sense) < 3000)[:5]

"""How well a short text fits a topic: an anchor, a URL's words, a heading, or a link's context."""

import math
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from artnet.focus.models.url_traits import url_traits
from artnet.semantics.association import Association
from artnet.semantics.memo import memo
from artnet.semantics.terms import rarity, term_list, term_weights
from artnet.semantics.topic import Topic
from artnet.semantics.word_forms import WordForms
from artnet.semantics.wordnet import wordnet
from artnet.semantics.words import stem_in, words

LONGEST = 120
_STAND_INS = 12
_PADDING = (20.0, 0.0, 0.0, 0.0)
_PUNCTUATION = ".,;:()\"'"


class TextFit(NamedTuple):
    """A few words, measured against a topic."""

    terms: tuple[str, ...]
    """Lower-case."""
    best: float
    """The greatest closeness of a term to the topic in WordNet, from 0 to 1."""
    mean: float
    head: float
    """The closeness of the last term, which in English says what the thing is."""
    named: float
    """The share of the terms that are labels of the topic's concepts."""
    subject: float
    """How fully the text names the topic's subject, in its own words or their synonyms."""
    keywords: float
    """How many of the topic's own words it has, brought between 0 and 1."""
    broader: bool
    """It names a class or a whole that the subject belongs to, as "People" does for students."""
    whole: bool
    """WordNet has the text as one entry, so its closeness is more reliable."""
    unknown: float
    """The share of the terms that WordNet lacks, as it does most names."""
    lift: float
    """The logarithm of the greatest lift of a term; see :class:`Visits`."""
    traffic: float
    classes: tuple[str, ...]
    """The WordNet classes of the thing named, such as city or ruler."""


class ContextFit(NamedTuple):
    """The words around a link, measured against a topic."""

    score: float
    association: float
    named: float
    """The share of them that are labels of the topic's concepts."""
    amount: float
    """From 0 for no words toward 1 for many."""


_NO_CONTEXT = ContextFit(0.0, 0.0, 0.0, 0.0)


class TextScorer:
    """Measures links' words, and the texts around them, against a topic."""

    def __init__(self, topic: Topic) -> None:
        self._topic = topic
        self._ontology = topic.own_ontology
        self._word = memo(self._weigh)
        english = topic if topic.lexicon and not self._ontology else _in_english(topic)
        self._lexicon = english.lexicon
        self._association = Association(english.senses)
        self.in_wordnet = bool(english.senses) and not topic.foreign
        """Whether WordNet can speak for the topic."""
        self._own = _OwnWords(topic, english.senses)
        self.measure = lru_cache(maxsize=20_000)(self._measure)
        """Return how well a text of up to ``LONGEST`` characters fits."""

    def best_name(self, url: str, anchor: str, earlier: str = "") -> str:
        """Return the most topical of a link's anchor, its URL's last part and an earlier name."""
        anchor = anchor[:LONGEST]
        if anchor and anchor == earlier:
            return earlier
        return max((earlier, anchor, url_traits(url).slug), key=self._merit)

    def association(self, text: str) -> float:
        """Return how strongly a text's words are associated with the topic, from 0."""
        return self._association.mean_pull(term_weights(text))

    def context(self, text: str) -> ContextFit:
        """Measure the words around a link. There are many links, so each word is cached."""
        if not text:
            return _NO_CONTEXT
        weights, strengths, pulls, named = zip(
            _PADDING, *map(self._word, text.split()), strict=True
        )
        weight = sum(weights)
        evidence = sum(strengths) / weight
        score = self._topic.score_words(text) if self._ontology else 0.0
        return ContextFit(
            max(score, evidence / (1 + evidence)),
            sum(pulls) / weight,
            sum(named) / weight,
            1 - _PADDING[0] / weight,
        )

    def _merit(self, text: str) -> tuple[float, bool]:
        fit = self.measure(text)
        return fit.best, bool(fit.terms)

    def _weigh(self, written: str) -> tuple[float, float, float, float]:
        """Return a word's rarity, and times that: its evidence, association and being a label."""
        if (bare := written.strip(_PUNCTUATION)) != written:
            return self._word(bare)
        weight = strength = pull = 0.0
        for _, term in term_list(written[:LONGEST]):
            weight += (rare := rarity(term))
            strength += rare * self._lexicon.strength(term) if self._lexicon else 0.0
            pull += rare * self._association.pull(term)
        # Stemming is slow, so skip WordNet words that are unrelated to the topic.
        named = (self._ontology or pull > weight) and self._labels_in(written)
        return weight, strength, pull, weight if named else 0.0

    def _labels_in(self, text: str) -> int:
        ontology = self._topic.ontology
        return len({at for concept, at in ontology.mentions(text) if ontology.weights.get(concept)})

    def _measure(self, text: str) -> TextFit:
        terms = [term for _, term in term_list(text)]
        scores = [self._lexicon.score(term) if self._lexicon else 0.0 for term in terms] or [0.0]
        if self._ontology and (named := self._ontology.count(text)):
            weight = max(self._ontology.weights.get(concept, 0.0) for concept in named)
            scores = [max(score, weight) if weight else 0.0 for score in scores]
        visits = [each for term in terms if (each := self._association.of(term))]
        lift = max((each.lift for each in visits), default=0.9)
        lower = tuple(map(str.lower, terms))
        related = self._ontology or lift > 1.7 or max(scores) > 0.2
        return TextFit(
            lower,
            max(scores),
            sum(scores) / len(scores),
            scores[-1],
            self._labels_in(text) / max(len(terms), 1) if related else 0.0,
            *self._own.measure(lower),
            whole=len(terms) == len(visits) == 1,
            unknown=1 - len(visits) / len(terms) if terms else 1.0,
            lift=math.log(lift + 0.1),
            traffic=math.log(max((each.traffic for each in visits), default=0.9) + 0.1),
            classes=_classes(lower[-1]) if terms else (),
        )


class _OwnWords:
    """Finds the topic's own words in a text, as against words that are only close to them."""

    def __init__(self, topic: Topic, senses: Mapping[int, float]) -> None:
        net = wordnet()
        self._subject: dict[str, float] = {}
        self._broader: set[str] = set()
        for term, weight in topic.subject.items():
            chosen = [s for s in net.senses(term) if senses.get(s, 0.0) >= 0.5]
            for synonym in (lemma for sense in chosen for lemma in net.lemmas(sense)):
                if len(parts := words(synonym)) == 1:
                    self._add(parts[0], 0.8 * weight)
            # A faculty's page lists its professors.
            for whole in (each for sense in chosen for each in net.related(sense, "wholes")):
                for lemma in net.lemmas(whole):
                    if len(parts := words(lemma)) == 1:
                        self._add(parts[0], 0.6 * weight)
            *qualifiers, head = words(term) or [""]
            self._add(head, weight * (0.75 if qualifiers else 1.0))
            for word in qualifiers:
                self._add(word, 0.4 * weight)
            for sense in chosen:
                above = {*net.closure(sense, "hypernyms"), *net.related(sense, "wholes")} - {sense}
                self._broader |= {net.lemmas(each)[0].lower() for each in above}
        if "person" in self._broader or "body" in self._broader:
            self._broader |= {
                "people",
                "person",
                "personal",
                "personnel",
                "member",
                "staff",
                "team",
            }
        self._keywords = {stem_in(word, "en") for term in topic.words for word in words(term)}
        spelt = {" ".join(words(term)): weight for term, weight in topic.subject.items()}
        self._forms = WordForms(spelt, foreign=topic.foreign)
        self._term = memo(self._match)

    def measure(self, terms: tuple[str, ...]) -> tuple[float, float, bool]:
        """Return the ``subject``, ``keywords`` and ``broader`` of :class:`TextFit`."""
        matches = [match for term in set(terms) if (match := self._term(term))]
        if not matches:
            return 0.0, 0.0, False
        subject, keywords, broader = map(sum, zip(*matches, strict=True))
        return min(subject, 1.0), keywords / (keywords + 1), bool(broader)

    def _add(self, word: str, weight: float) -> None:
        stem = stem_in(word, "en")
        self._subject[stem] = max(weight, self._subject.get(stem, 0.0))

    def _match(self, term: str) -> tuple[float, float, float] | None:
        stems = [stem_in(word, "en") for word in term.split()]
        by_form = self._forms.weight(term)
        match = (
            max(by_form, sum(self._subject.get(stem, 0.0) for stem in stems)),
            max(by_form, sum(stem in self._keywords for stem in stems)),
            float(term in self._broader),
        )
        return match if any(match) else None


def _in_english(topic: Topic) -> Topic:
    """Return an ontology's English labels as a topic, so that WordNet can find related words."""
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


@memo
def _classes(term: str) -> tuple[str, ...]:
    net = wordnet()
    senses = net.entry_senses(term, "noun")
    above = list(net.closure(senses[0], "hypernyms"))[1:] if senses else []
    return tuple(f"#{sense}" for sense in above if 5 < net.subsumed(sense) < 3000)[:5]

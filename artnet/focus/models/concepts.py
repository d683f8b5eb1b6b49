"""A topic's weighted concepts, as the strategies that use an ontology find them in text."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from artnet.focus.strategy import Candidate, Option, Strategy
from artnet.rdf.terms import Iri
from artnet.semantics.ontology import Concept, Label, Mention, Ontology
from artnet.semantics.ontology_writing import learnt_iri
from artnet.semantics.terms import LONGEST
from artnet.semantics.topic import Topic
from artnet.semantics.words import stems
from artnet.web.links import Link
from artnet.web.page import Page


class Terms(NamedTuple):
    """A text, cut into the concepts that it names and its other stems."""

    concepts: list[Iri]
    others: list[str]

    @property
    def size(self) -> int:
        """The number of terms. A label of several words is one."""
        return len(self.concepts) + len(self.others)


class Concepts:
    """Finds an ontology's concepts in texts. One that weighs nothing is never found."""

    def __init__(self, ontology: Ontology, weights: Mapping[Iri, float] | None = None) -> None:
        self.ontology = ontology
        self.weights = ontology.weights if weights is None else weights
        self._label_stems = lru_cache(maxsize=10_000)(self._stem_labels)

    def mentions(self, text: str) -> list[Mention]:
        """Return the concepts named, in order. A label of several concepts names the heaviest."""
        found: dict[int, Iri] = {}
        for concept, position in self.ontology.mentions(text[:LONGEST]):
            rival = self.weights[found[position]] if position in found else 0
            if self.weights.get(concept, 0) > rival:
                found[position] = concept
        return [Mention(concept, position) for position, concept in found.items()]

    def terms(self, text: str) -> Terms:
        """Return the text's terms, without English stop words."""
        named = [mention.concept for mention in self.mentions(text)]
        labelled = frozenset[str]().union(*map(self._label_stems, set(named)))
        return Terms(named, [stem for stem in stems(text[:LONGEST]) if stem not in labelled])

    def total(self, text: str) -> float:
        """Return the sum, over the concepts, of frequency times weight."""
        return sum(self.weights[mention.concept] for mention in self.mentions(text))

    def density(self, text: str) -> float:
        """Return the mean weight of the text's terms. One that is no concept weighs 0."""
        terms = self.terms(text)
        return sum(self.weights[concept] for concept in terms.concepts) / max(terms.size, 1)

    def _stem_labels(self, concept: Iri) -> frozenset[str]:
        labels = self.ontology.concepts[concept].labels
        return frozenset(stem for label in labels for stem in stems(label.text))


class ConceptStrategy(Strategy):
    """A strategy that reads texts by the topic's concepts."""

    def __init__(
        self,
        topic: Topic,
        options: Mapping[str, Option] | None = None,
        examples: Sequence[Page] = (),
    ) -> None:
        super().__init__(topic, options, examples)
        self.concepts = Concepts(whole_ontology(topic))
        self.prepare()

    def prepare(self) -> None:
        """Check the options, and work out what the crawl needs from them."""


def whole_ontology(topic: Topic) -> Ontology:
    """Return the topic's ontology, with a concept for each of its words that has none there."""
    ontology = topic.ontology
    names = {concept.name for concept in ontology.concepts.values()}
    unknown = (word for word in topic.words if word not in names and not ontology.mentions(word))
    return extended(ontology, (word_concept(word, topic.words[word]) for word in unknown))


def word_concept(word: str, weight: float, synonyms: Iterable[str] = ()) -> Concept:
    """Return a concept for a word that is in no ontology."""
    labels = tuple(map(Label, dict.fromkeys((word, *synonyms))))
    return Concept(learnt_iri(word), labels, weight=weight)


def extended(ontology: Ontology, concepts: Iterable[Concept]) -> Ontology:
    """Return an ontology with further concepts, which have no relations."""
    if not (added := list(concepts)):
        return ontology
    own = (replace(c, weight=ontology.given.get(iri)) for iri, c in ontology.concepts.items())
    relations = (
        (source, kind, target)
        for source, neighbours in ontology.relations.items()
        for target, kind in neighbours.items()
    )
    return Ontology([*own, *added], relations)


def description(link: Candidate | Link) -> str:
    """Return a link's anchor; where it has none, the last part of its path."""
    return link.anchor or unquote(PurePosixPath(urlsplit(link.url).path).stem)


def content(page: Page) -> str:
    """Return a page's title and text, cut to the length that strategies read."""
    return f"{page.title}\n{page.text[:LONGEST]}"


def is_english(language: str | None) -> bool:
    """Tell whether WordNet can read a text with this language tag, or with none."""
    return (language or "en").partition("-")[0].lower() == "en"

"""What a crawl is after, and how well a text fits it."""

import math
import os
from collections.abc import Sequence
from functools import cached_property, lru_cache
from hashlib import blake2b
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from artnet.errors import InputError
from artnet.rdf.terms import Iri
from artnet.semantics.keywords import Keyword, is_foreign, read_description, read_examples
from artnet.semantics.lexicon import Lexicon
from artnet.semantics.ontology import Ontology, wordnet_around
from artnet.semantics.terms import LONGEST, REPETITION, term_weights
from artnet.semantics.wordnet import wordnet
from artnet.semantics.words import words
from artnet.web.page import Page

if TYPE_CHECKING:
    from artnet.semantics.topic_embedding import TopicEmbedding

_SUFFIXES = (".ttl", ".nt", ".n3", ".rdf", ".skos", ".owl", ".xml", ".json", ".jsonld")
_LABEL_EVIDENCE = 5.0
"""One mention of a concept that weighs 1 carries 15 words; ten mentions carry 500."""
_TRACE = 0.01
_QUALIFIER = 0.4
WITH_MODEL = " [model: "
"""What stands between a topic's words and its model in its name."""


class Match(NamedTuple):
    """A concept that a text names."""

    concept: Iri
    label: str
    evidence: float
    """What it adds to the case that the text is on the topic. A total of 1 makes that case."""


class Topic:
    """A subject, which texts can be judged against.

    ``text`` is plain words (``birds: feathers, nests``), a word with its context
    (``mouse (animal)``), WordNet senses (``wn:mouse-noun-1``) or the path of an ontology file.
    ``examples`` are texts on the subject, to use beside ``text`` or in its place. ``model`` is the
    name or folder of a sentence-embedding model, whose judgement is added to that of the words.
    """

    def __init__(
        self,
        text: str | os.PathLike[str] = "",
        *,
        examples: Sequence[str] = (),
        ontology: Ontology | None = None,
        model: str | os.PathLike[str] | None = None,
    ) -> None:
        if not isinstance(text, str) or (not ontology and Path(text).suffix.lower() in _SUFFIXES):
            from artnet.semantics.ontology_files import read_ontology

            text, ontology = "", read_ontology(os.fspath(text))
        self.text = text
        self.examples = [example[:LONGEST] for example in examples]
        self.own_ontology = ontology
        self._evidence = lru_cache(maxsize=1)(self._weigh)
        self._keywords = [*read_description(text), *read_examples(examples)]
        if not self._keywords and ontology is None and not (model and (words(text) or examples)):
            what = "The examples have" if examples else f"The topic '{text}' has"
            raise InputError(f"{what} no word that names a subject. Give nouns, like 'birds'.")
        keywords = self._keywords + (_mapped_senses(ontology) if ontology else [])
        self._beyond_wordnet = is_foreign(text)
        # Without its accent, a foreign word may look like an English one: káva and kava.
        self.foreign = self._beyond_wordnet or any(c.isalpha() and not c.isascii() for c in text)
        """Whether its words may be in another language than English."""
        self.lexicon = Lexicon(keywords, foreign=self.foreign) if keywords else None
        """None for an ontology that stands by its labels alone."""
        self.senses = self.lexicon.senses if self.lexicon else {}
        """The WordNet senses that the topic's words were taken to have, with their weights."""
        self.model = os.fspath(model) if model else None
        self.embedding: TopicEmbedding | None = None
        """The topic as the model sees it, if there is a model."""
        if self.model:
            from artnet.semantics import topic_embedding

            labels = sorted(self.words, key=lambda word: -self.words[word]) if ontology else []
            self.embedding = topic_embedding.TopicEmbedding(self.model, text, labels, self.examples)

    def __repr__(self) -> str:
        return f"Topic({self.text!r})"

    def score(self, text: str) -> float:
        """Return how much the text is about the topic, from 0 to 1."""
        evidence = self._total(text)
        if self.embedding:
            evidence = self.embedding.combined(
                text, evidence, bool(self.senses) and not self._beyond_wordnet
            )
        return evidence / (1 + evidence)

    def score_words(self, text: str) -> float:
        """Like :meth:`score`, but without the model, which is too slow for every link."""
        evidence = self._total(text)
        return evidence / (1 + evidence)

    def accepts(self, text: str) -> bool:
        """Tell whether the text is about the topic, which is to score 0.5 or more."""
        return self.score(text) >= 0.5

    def matches(self, text: str) -> list[Match]:
        """Return the concepts that the text names, those that count most first."""
        terms, labels = self._evidence(text)
        evidence = dict(labels)
        for term, amount in terms.items():
            if self.lexicon and amount > _TRACE and (sense := self.lexicon.sense(term)) is not None:
                iri = wordnet().iri(sense)
                evidence[iri] = evidence.get(iri, 0.0) + amount
        found = [Match(iri, self.label(iri), amount) for iri, amount in evidence.items() if amount]
        return sorted(found, key=lambda match: (-match.evidence, match.concept))

    def telling_terms(self, text: str, most: int = 8) -> dict[str, float]:
        """Return the English terms that count most toward a text's score, with their evidence."""
        evidence: dict[str, float] = {}
        for term, amount in self._evidence(text)[0].items():
            evidence[term.lower()] = evidence.get(term.lower(), 0.0) + amount
        best = sorted(evidence, key=lambda term: -evidence[term])[:most]
        return {term: round(evidence[term], 3) for term in best if evidence[term] > _TRACE}

    def label(self, concept: Iri) -> str:
        """Return the name of one of the ontology's concepts or of a WordNet sense."""
        if self.own_ontology and concept in self.own_ontology.concepts:
            return self.own_ontology.concepts[concept].name
        sense = wordnet().sense(concept)
        return concept if sense is None else wordnet().lemmas(sense)[0]

    @cached_property
    def ontology(self) -> Ontology:
        """The user's ontology, or else WordNet around the topic's senses."""
        return self.own_ontology or wordnet_around(self.senses)

    @cached_property
    def words(self) -> dict[str, float]:
        """The topic's own words and phrases with their weights; an ontology's preferred labels."""
        own = self.own_ontology
        labels = {own.concepts[iri].name: w for iri, w in own.given.items() if w} if own else {}
        return labels | {keyword.term: keyword.weight for keyword in self._keywords}

    @cached_property
    def subject(self) -> dict[str, float]:
        """The words that name what is wanted: those before the colon, as against the details.

        The last word of a phrase weighs 1, and those that qualify it less: university *courses*.
        """
        named = {k.term: 1.0 if k.head else _QUALIFIER for k in self._keywords if k.in_subject}
        top = max(self.words.values(), default=0.0)
        return named or {word: 1.0 for word, weight in self.words.items() if weight >= 0.9 * top}

    @property
    def warning(self) -> str | None:
        """What to tell the user if WordNet knows too little of the topic to find related words."""
        if self.model or self.own_ontology or not self._beyond_wordnet:
            return None
        return (
            f"WordNet, which is English, cannot help with the topic '{self.text}', so only the "
            "topic's own words count, in any form and inside compounds. For related words and "
            "other languages, give --model or an ontology."
        )

    @cached_property
    def name(self) -> str:
        """What a store calls the topic. It changes with the examples, the ontology or the model."""
        return (
            f"{self._name_of_words()}{WITH_MODEL}{self.model}]"
            if self.model
            else self._name_of_words()
        )

    def _name_of_words(self) -> str:
        own = self.own_ontology
        if not own and not self.examples:
            return self.text
        concepts = [(c, own.weights.get(iri)) for iri, c in own.concepts.items()] if own else []
        digest = blake2b(ascii((self._keywords, concepts)).encode(), digest_size=3).hexdigest()
        return f"{own.path.name if own and own.path else self.text or 'examples'} [{digest}]"

    def _total(self, text: str) -> float:
        return sum(sum(part.values()) for part in self._evidence(text))

    def _weigh(self, text: str) -> tuple[dict[str, float], dict[Iri, float]]:
        """Return the evidence of a text's English terms, and that of the ontology's labels."""
        text = text[:LONGEST]
        terms = self.lexicon.evidence(term_weights(text)) if self.lexicon else {}
        if self.own_ontology is None:
            return terms, {}
        weights = self.own_ontology.weights
        scale = _LABEL_EVIDENCE / math.sqrt(len(words(text)) + 10)
        counts = self.own_ontology.count(text).items()
        return terms, {iri: scale * weights.get(iri, 0.0) * n**REPETITION for iri, n in counts}


def load_topic(spec: str, examples: Sequence[Page] = (), *, model: str | None = None) -> Topic:
    """Return the topic for a description or the path of an ontology, and for example pages."""
    return Topic(spec, examples=[f"{page.title}\n{page.text}" for page in examples], model=model)


def _mapped_senses(ontology: Ontology) -> list[Keyword]:
    """A concept that is declared the same as a WordNet sense brings in WordNet's words for it."""
    return [
        Keyword("", weight, sense=concept.sense)
        for iri, concept in ontology.concepts.items()
        if concept.sense is not None and (weight := ontology.weights.get(iri))
    ]

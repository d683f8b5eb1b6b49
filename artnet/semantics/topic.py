"""What a crawl is after, and how well a text fits it."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from artnet.errors import InputError
from artnet.semantics.keywords import read_description, read_examples
from artnet.semantics.lexicon import Lexicon
from artnet.semantics.ontology import Ontology, wordnet_around
from artnet.semantics.terms import term_weights
from artnet.web.page import Page

HALF = 0.08
POWER = 1.5
ONTOLOGY_SUFFIXES = (
    ".ttl",
    ".nt",
    ".n3",
    ".rdf",
    ".rdfs",
    ".owl",
    ".xml",
    ".skos",
    ".jsonld",
    ".json",
)


class Topic:
    """A subject, from words, example texts or an ontology."""

    def __init__(
        self, text: str = "", *, examples: Sequence[str] = (), ontology: Ontology | None = None
    ) -> None:
        self.text = text
        self._ontology = ontology
        self.keywords = [*read_description(text), *read_examples(examples)]
        if not self.keywords and not ontology:
            raise InputError(f"The topic '{text}' has no word that names a subject.")
        self.lexicon = Lexicon(self.keywords)
        self.senses = self.lexicon.senses
        """The WordNet senses that the topic's words were taken to have, with their weights."""

    @cached_property
    def ontology(self) -> Ontology:
        """The user's ontology, or else WordNet around the topic's senses."""
        return self._ontology or wordnet_around(self.senses)

    @cached_property
    def words(self) -> dict[str, float]:
        """The topic's own words and phrases with their weights; an ontology's preferred labels."""
        own = self._ontology
        labels = {own.concepts[iri].name: w for iri, w in own.given.items() if w} if own else {}
        return labels | {keyword.term: keyword.weight for keyword in self.keywords}

    def score(self, text: str) -> float:
        """Return how much the text is about the topic, from 0 to 1."""
        score = self.lexicon.score
        density = sum(share * score(term) ** POWER for term, share in term_weights(text).items())
        if own := self._ontology:
            named = sum(own.weights.get(iri, 0) * n for iri, n in own.count(text).items())
            density += named / (len(text.split()) + 1)
        return density / (density + HALF)

    def accepts(self, text: str) -> bool:
        """Tell whether the text is about the topic."""
        return self.score(text) >= 0.5


def load_topic(spec: str, examples: Sequence[Page] = ()) -> Topic:
    """Return the topic for a description or the path of an ontology, and for example pages."""
    texts = [f"{page.title}\n{page.text}" for page in examples]
    if Path(spec).suffix.lower() in ONTOLOGY_SUFFIXES:
        from artnet.semantics.ontology_files import read_ontology

        return Topic(examples=texts, ontology=read_ontology(spec))
    return Topic(spec, examples=texts)

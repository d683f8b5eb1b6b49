"""Shukla's retrieval status value, over a query that the ontology and the context expand."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import ClassVar

from artnet.focus.models.concepts import (
    Concepts,
    ConceptStrategy,
    Terms,
    content,
    description,
    extended,
    word_concept,
)
from artnet.focus.models.scoring import accumulate, check_range, cosine, keep_greater, saturate
from artnet.focus.strategy import Candidate, Option, Visit
from artnet.rdf.terms import Iri
from artnet.semantics.keywords import read_description
from artnet.semantics.ontology import Concept, Ontology
from artnet.semantics.topic import Topic
from artnet.semantics.wordnet import wordnet
from artnet.semantics.words import sentences


class Shukla(ConceptStrategy):
    """Adds a page's cosine, its sentences' co-occurrence, and both for each anchor of a link.

    RSV = sim(D, Q) + alpha Σ C(S, Q) + Σ sim(L, Q) + beta Σ C(L, Q)
    """

    defaults: ClassVar[Mapping[str, Option]] = {"alpha": 0.02, "beta": 1.0, "k": 2.0, "tau": 0.2}
    _page = 0.0

    def prepare(self) -> None:
        check_range(self.options, "alpha beta k", 0, 1000)
        check_range(self.options, "tau", 0, 1)
        self.concepts = Concepts(extended(self.concepts.ontology, _contexts(self.topic)))
        self._stands_for = _expansion(self.concepts.ontology)
        self._query: dict[str, float] = {}
        for concept, term in self._stands_for.items():
            self._query[term] = max(self._query.get(term, 0.0), self.concepts.weights[concept])

    def read(self, visit: Visit) -> None:
        self._page = self.text_value(content(visit.page))

    def score(self, link: Candidate, visit: Visit) -> float:
        anchor = self.concepts.terms(description(link))
        value = self._similarity(anchor) + self.options["beta"] * self._together(anchor.concepts)
        # D has not been read, so the best page that links to it stands in for its text.
        page = keep_greater(link.notes, "page", self._page)
        return saturate(page + accumulate(link.notes, "anchors", value))

    def text_value(self, text: str) -> float:
        """Return sim(D, Q) + alpha Σ C(S, Q), the part of the RSV that a page's text gives."""
        together = sum(
            self._together([mention.concept for mention in self.concepts.mentions(sentence)])
            for sentence in sentences(text)
        )
        return float(self._similarity(self.concepts.terms(text)) + self.options["alpha"] * together)

    def _similarity(self, terms: Terms) -> float:
        vector: dict[str, float] = {**Counter(terms.others)}
        for concept in terms.concepts:
            term = self._stands_for[concept]
            share = self.concepts.weights[concept] / self._query[term]
            vector[term] = vector.get(term, 0.0) + share
        return cosine(self._query, vector)

    def _together(self, concepts: list[Iri]) -> float:
        """C(S, Q) = (|S ∩ Q| / |Q|) ** k, or 0 where |S ∩ Q| < tau |Q|."""
        ratio = len({self._stands_for[concept] for concept in concepts}) / max(len(self._query), 1)
        return float(ratio ** self.options["k"]) if ratio and ratio >= self.options["tau"] else 0.0


def _expansion(ontology: Ontology) -> dict[Iri, str]:
    """Return the query term that each concept stands for: the nearest that was given a weight.

    The query thus stays as long as the user wrote it, and tau keeps its meaning.
    """
    reached = [iri for iri, weight in ontology.given.items() if weight]
    if not any(concept.weight for concept in ontology.concepts.values()):
        reached = [iri for iri in reached if "broader" not in ontology.relations[iri].values()]
    terms = {iri: _term(ontology.concepts[iri]) for iri in reached}
    for iri in reached:
        for other in ontology.relations[iri]:
            if other not in terms:
                terms[other] = terms[iri]
                reached.append(other)
    return {
        iri: terms.get(iri) or _term(ontology.concepts[iri])
        for iri, weight in ontology.weights.items()
        if weight
    }


def _term(concept: Concept) -> str:
    """Two senses of one word are one term. The brackets keep it apart from a text's stems."""
    return f"<{concept.name}>"


def _contexts(topic: Topic) -> Iterator[Concept]:
    """``mouse (animal)`` adds the term "animal", and for it what lies between: "mammal"."""
    net = wordnet()
    above = sorted({a for sense in topic.senses for a in net.closure(sense, "hypernyms")})
    told = (word for keyword in read_description(topic.text) for word in keyword.context)
    for word in dict.fromkeys(told):
        meant = set(net.senses(word))
        between = [
            s for s in above if s not in topic.senses and meant & {*net.closure(s, "hypernyms")}
        ]
        yield word_concept(word, 1.0, (lemma for sense in between for lemma in net.lemmas(sense)))

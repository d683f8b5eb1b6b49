"""What a crawl learnt and matched, as ontologies."""

from collections.abc import Iterable, Iterator, Mapping
from urllib.parse import quote

from artnet.rdf.terms import Fact, Iri, Literal
from artnet.rdf.vocabulary import ARTNET, OWL, RDF, RDFS, SKOS, XSD
from artnet.semantics.ontology import Concept, Label, Ontology
from artnet.semantics.topic import Topic
from artnet.semantics.wordnet import wordnet

_SKOS = {"broader": SKOS.broader, "related": SKOS.related, "equivalent": SKOS.exactMatch}


def learnt_ontology(topic: Topic, learnt: Mapping[str, Mapping[str, float]]) -> Iterator[Fact]:
    """Yield SKOS that can serve as a topic: this one, and each learnt term as a related concept."""
    own = topic.own_ontology or Ontology([])
    concepts = {c.iri: c for c in (_of_sense(s, w) for s, w in topic.senses.items())}
    concepts |= {
        iri: c for iri in map(Iri, learnt) if iri not in concepts and (c := _find(iri, own))
    }
    for concept in (concepts | own.concepts).values():
        yield from _skos(concept, own.given.get(concept.iri, concept.weight))
    for iri, neighbours in own.relations.items():
        yield from (Fact(iri, _SKOS[kind], n) for n, kind in neighbours.items() if kind in _SKOS)
    weights: dict[str, float] = {}
    for owner, terms in learnt.items():
        for term, weight in terms.items():
            weights[term] = max(weight, weights.get(term, 0.0))
            yield Fact(learnt_iri(term), SKOS.related, Iri(owner))
    for term, weight in weights.items():
        yield from _skos(Concept(learnt_iri(term), (Label(term),)), min(weight, 1.0))


def learnt_iri(term: str) -> Iri:
    """Return the IRI of the concept that stands for a learnt term."""
    return ARTNET[f"term:{quote(term.replace(' ', '_'))}"]


def related_concepts(page: Iri, matched: Iterable[Iri], own: Ontology | None) -> Iterator[Fact]:
    """Yield OWL: the page, and its concepts as classes with all that is above them."""
    own = own or Ontology([])
    queue = list(matched)
    yield Fact(page, RDF.type, OWL.NamedIndividual)
    yield Fact(ARTNET.matches, RDF.type, OWL.AnnotationProperty)
    yield from (Fact(page, ARTNET.matches, iri) for iri in queue)
    for iri in queue:
        yield Fact(iri, RDF.type, OWL.Class)
        if concept := _find(iri, own):
            yield from (Fact(iri, RDFS.label, Literal(t, None, code)) for t, code in concept.labels)
            for above in _broader(concept, own):
                yield Fact(iri, RDFS.subClassOf, above)
                if above not in queue:
                    queue.append(above)


def _find(iri: Iri, own: Ontology) -> Concept | None:
    if iri in own.concepts:
        return own.concepts[iri]
    sense = wordnet().sense(iri)
    return None if sense is None else _of_sense(sense)


def _of_sense(sense: int, weight: float | None = None) -> Concept:
    labels = tuple(Label(lemma, "en") for lemma in wordnet().lemmas(sense))
    return Concept(wordnet().iri(sense), labels, weight=weight, sense=sense)


def _broader(concept: Concept, own: Ontology) -> list[Iri]:
    if concept.iri in own.concepts or concept.sense is None:
        return [iri for iri, kind in own.relations[concept.iri].items() if kind == "broader"]
    return [wordnet().iri(sense) for sense in wordnet().hypernyms(concept.sense)]


def _skos(concept: Concept, weight: float | None) -> Iterator[Fact]:
    iri = concept.iri
    yield Fact(iri, RDF.type, SKOS.Concept)
    preferred = set()
    for text, language in concept.labels:
        predicate = SKOS.altLabel if language in preferred else SKOS.prefLabel
        preferred.add(language)
        yield Fact(iri, predicate, Literal(text, None, language))
    if concept.description:
        yield Fact(iri, SKOS.definition, Literal(concept.description))
    if concept.sense is not None and iri != wordnet().iri(concept.sense):
        yield Fact(iri, SKOS.exactMatch, wordnet().iri(concept.sense))
    if weight is not None:
        yield Fact(iri, ARTNET.weight, Literal(f"{weight:.2f}", XSD.decimal))

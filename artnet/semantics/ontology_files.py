"""A user's SKOS or OWL file, read as an ontology."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from urllib.parse import unquote

from pyoxigraph import BlankNode, Literal, NamedNode, Quad

from artnet.errors import InputError
from artnet.rdf.files import read_rdf
from artnet.rdf.terms import Iri
from artnet.rdf.vocabulary import ARTNET, DCTERMS, OWL, PREFIXES, RDF, RDFS, SKOS, shorten
from artnet.semantics.ontology import Concept, Kind, Label, Ontology
from artnet.semantics.wordnet import wordnet
from artnet.text import squeeze

_XL = "http://www.w3.org/2008/05/skos-xl#"
_LABELS = (
    SKOS.prefLabel,
    f"{_XL}prefLabel",
    RDFS.label,
    SKOS.altLabel,
    f"{_XL}altLabel",
    SKOS.hiddenLabel,
    f"{_XL}hiddenLabel",
    "http://www.geneontology.org/formats/oboInOwl#hasExactSynonym",
)
_DESCRIPTIONS = (SKOS.definition, RDFS.comment, SKOS.scopeNote, DCTERMS.description)
_CONCEPT_TYPES = {SKOS.Concept, OWL.Class, RDFS.Class, OWL.NamedIndividual}
_SAME = (SKOS.exactMatch, SKOS.closeMatch, OWL.equivalentClass, OWL.sameAs)
_RELATIONS: Mapping[str, Kind] = {
    SKOS.narrower: "narrower",
    SKOS.narrowMatch: "narrower",
    SKOS.broader: "broader",
    SKOS.broadMatch: "broader",
    RDFS.subClassOf: "broader",
    RDF.type: "broader",
}
_HIERARCHY = (SKOS.broader, SKOS.narrower, SKOS.related, RDFS.subClassOf)
_RESTRICTIONS = (OWL.someValuesFrom, OWL.allValuesFrom, OWL.hasValue)
_BUILT_IN = tuple(PREFIXES[prefix] for prefix in ("owl", "rdf", "rdfs", "skos", "xsd"))
_OUR_TERMS = (ARTNET.weight, ARTNET.relevance, ARTNET.matches)
_WEIGHT = re.compile(r"[0-9]*\.?[0-9]+([eE][+-]?[0-9]+)?")

Value = NamedNode | BlankNode | Literal
Relation = tuple[Iri, Kind, Iri]


class _Statements:
    """A file's statements, by subject and predicate."""

    def __init__(self, quads: Iterable[Quad]) -> None:
        self.about: dict[str, dict[str, list[Value]]] = {}
        for quad in quads:
            if isinstance(quad.subject, NamedNode | BlankNode) and isinstance(quad.object, Value):
                said = self.about.setdefault(quad.subject.value, defaultdict(list))
                said[quad.predicate.value].append(quad.object)

    def values(self, subject: str, *predicates: str) -> list[Value]:
        said = self.about.get(subject, {})
        return [value for predicate in predicates for value in said.get(predicate, ())]

    def iris(self, subject: str, *predicates: str) -> list[Iri]:
        values = self.values(subject, *predicates)
        return [Iri(value.value) for value in values if isinstance(value, NamedNode)]

    def texts(self, subject: str, *predicates: str) -> Iterator[Literal]:
        """A SKOS-XL label is a node that holds its text."""
        for value in self.values(subject, *predicates):
            inner = [value, *self.values(value.value, f"{_XL}literalForm")]
            yield from (each for each in inner if isinstance(each, Literal) and each.value.strip())


def read_ontology(path: str | Path) -> Ontology:
    """Read Turtle, N-Triples, RDF/XML or JSON-LD; the content tells which."""
    file = Path(path).expanduser().resolve()
    # The same base for every file, so that a dump does not depend on where the file lay.
    said = _Statements(read_rdf(path, "file:///topic"))
    iris = _concept_iris(said)
    ontology = Ontology((_concept(iri, said, path) for iri in iris), _relations(iris, said), file)
    if not any(concept.labels for concept in ontology.concepts.values()):
        raise InputError(
            f"{path}: holds no concept. Give it a skos:Concept or an owl:Class with a label."
        )
    if not any(ontology.given.values()):
        raise InputError(f"{path}: every concept weighs 0. Give one an artnet:weight above 0.")
    return ontology


def _concept_iris(said: _Statements) -> list[Iri]:
    """Many files never state a type, so a weight or a place in the hierarchy is enough."""
    iris: set[str] = set()
    for subject in said.about:
        types = set(said.iris(subject, RDF.type))
        placed = said.values(subject, *_HIERARCHY, ARTNET.weight)
        if types & _CONCEPT_TYPES or placed or (not types and said.values(subject, SKOS.prefLabel)):
            iris.update([subject, *said.iris(subject, *_HIERARCHY)])
    # A blank node's label has no colon.
    classes = {iri for iri in iris if ":" in iri and not iri.startswith(_BUILT_IN)}
    instances = {s for s in said.about if ":" in s and classes.intersection(said.iris(s, RDF.type))}
    return sorted(map(Iri, classes | instances))


def _concept(iri: Iri, said: _Statements, path: str | Path) -> Concept:
    mapped = [each for each in (iri, *said.iris(iri, *_SAME)) if each.startswith(PREFIXES["wn"])]
    sense = wordnet().sense(mapped[0]) if mapped else None
    if mapped and sense is None:
        raise InputError(f"{path}: WordNet has no sense {shorten(mapped[0])}. Check its spelling.")
    labels = [Label(squeeze(text.value), text.language) for text in said.texts(iri, *_LABELS)]
    if not labels:
        names = [_local_name(iri)] if sense is None else wordnet().lemmas(sense)
        labels = [Label(name) for name in names if name]
    description = " ".join(text.value for text in said.texts(iri, *_DESCRIPTIONS))
    return Concept(iri, tuple(dict.fromkeys(labels)), description, _weight(iri, said, path), sense)


def _local_name(iri: str) -> str:
    """``BirdOfPrey`` gives ``Bird Of Prey``; a code such as ``c_1234`` gives nothing."""
    name = unquote(re.split("[#/:]", iri)[-1])
    return (
        "" if re.search(r"\d\d", name) else squeeze(re.sub(r"(?<=[a-z])(?=[A-Z])|[_-]", " ", name))
    )


def _weight(iri: Iri, said: _Statements, path: str | Path) -> float | None:
    for predicate in said.about.get(iri, ()):
        if predicate.startswith(PREFIXES["artnet"]) and predicate not in _OUR_TERMS:
            raise InputError(
                f"{path}: <{iri}> has the unknown {shorten(predicate)}. "
                "Did you mean 'artnet:weight'?"
            )
    text = ", ".join(dict.fromkeys(value.value for value in said.values(iri, ARTNET.weight)))
    if text and not (_WEIGHT.fullmatch(text) and float(text) <= 1):
        raise InputError(
            f"{path}: the weight of <{iri}> is '{text}'. Write one number from 0 to 1, like 0.8."
        )
    return float(text) if text else None


def _relations(iris: list[Iri], said: _Statements) -> Iterator[Relation]:
    """The closest relations come first, since the first between two concepts is the one kept."""
    for iri in iris:
        yield from ((iri, "equivalent", other) for other in said.iris(iri, *_SAME))
        for predicate, kind in _RELATIONS.items():
            yield from ((iri, kind, other) for other in said.iris(iri, predicate))
    for iri in iris:
        others = said.iris(iri, *(p for p in said.about.get(iri, ()) if p != OWL.disjointWith))
        for restriction in said.values(iri, RDFS.subClassOf, OWL.equivalentClass):
            others += said.iris(restriction.value, *_RESTRICTIONS)
        yield from ((iri, "related", other) for other in others)
    for subject in said.about:
        for domain in said.iris(subject, RDFS.domain):
            yield from ((domain, "related", other) for other in said.iris(subject, RDFS.range))

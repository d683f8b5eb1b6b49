"""A user's SKOS or OWL file, read as an ontology."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from urllib.parse import unquote

import pyoxigraph
from pyoxigraph import BlankNode, Literal, NamedNode, Quad, RdfFormat

from artnet.errors import InputError, nearest
from artnet.files import read_bytes, read_text
from artnet.rdf.terms import Iri
from artnet.rdf.vocabulary import ARTNET, DCTERMS, OWL, PREFIXES, RDF, RDFS, SKOS, shorten
from artnet.semantics.ontology import Concept, Kind, Label, Ontology
from artnet.semantics.wordnet import wordnet
from artnet.text import squeeze

_XL = "http://www.w3.org/2008/05/skos-xl#"
_OBO = "http://www.geneontology.org/formats/oboInOwl#"
_LABELS = (
    *(SKOS.prefLabel, f"{_XL}prefLabel", RDFS.label, SKOS.altLabel, f"{_XL}altLabel"),
    *(SKOS.hiddenLabel, f"{_XL}hiddenLabel", f"{_OBO}hasExactSynonym"),
)
_DESCRIPTIONS = (SKOS.definition, RDFS.comment, SKOS.scopeNote, DCTERMS.description)
_CONCEPT_TYPES = {SKOS.Concept, OWL.Class, RDFS.Class, OWL.NamedIndividual}
_RELATIONS: Mapping[str, Kind] = {
    SKOS.exactMatch: "equivalent",
    SKOS.closeMatch: "equivalent",
    OWL.equivalentClass: "equivalent",
    OWL.sameAs: "equivalent",
    SKOS.narrower: "narrower",
    SKOS.narrowerTransitive: "narrower",
    SKOS.narrowMatch: "narrower",
    SKOS.broader: "broader",
    SKOS.broaderTransitive: "broader",
    SKOS.broadMatch: "broader",
    RDFS.subClassOf: "broader",
    RDF.type: "broader",
}
_HIERARCHY = {SKOS.broader, SKOS.narrower, SKOS.related, RDFS.subClassOf}
_BUILT_IN = tuple(PREFIXES[prefix] for prefix in ("owl", "rdf", "rdfs", "skos", "xsd"))

Value = NamedNode | BlankNode | Literal
Statements = dict[str, dict[str, list[Value]]]


def read_ontology(path: str | Path) -> Ontology:
    """Read Turtle, N-Triples, RDF/XML or JSON-LD; the content tells which."""
    said: Statements = defaultdict(lambda: defaultdict(list))
    for quad in _parse(path):
        if isinstance(quad.subject, NamedNode | BlankNode) and isinstance(quad.object, Value):
            said[quad.subject.value][quad.predicate.value].append(quad.object)
    iris = _concept_iris(said)
    concepts = [_concept(iri, said, path) for iri in iris]
    if not any(concept.labels for concept in concepts):
        raise InputError(
            f"{path}: holds no concept. Give it a skos:Concept or an owl:Class with a label."
        )
    ontology = Ontology(concepts, _relations(iris, said))
    if not any(ontology.given.values()):
        raise InputError(f"{path}: every concept weighs 0. Give one an artnet:weight above 0.")
    return ontology


def _parse(path: str | Path) -> list[Quad]:
    declared = re.match(
        rb"<\?xml[^>]*encoding=[\"']((?:iso|windows)[\w-]+)", read_bytes(path), re.I
    )
    try:
        text = read_bytes(path).decode(declared[1].decode()) if declared else read_text(path)
    except (LookupError, UnicodeDecodeError) as error:
        raise InputError(f"{path}: {error}. Save the file as UTF-8.") from error
    if re.match(r"\s*<(?:[?!]|[\w:]+\s)", text):
        form, text = RdfFormat.RDF_XML, re.sub(r"\A\s*<\?xml[^>]*>", "", text)
    elif re.match(r"\s*(?:\[\s*)?\{", text):
        form = RdfFormat.JSON_LD
    else:
        form = RdfFormat.TRIG
    try:
        return list(pyoxigraph.parse(text, form, base_iri=Path(path).resolve().as_uri()))
    except SyntaxError as error:
        place = f"{path}:{error.lineno}" if error.lineno else path
        cause = re.sub(r"^Parser error[^:]*: ", "", error.msg)
        raise InputError(
            f"{place}: {cause}. An ontology is Turtle, RDF/XML or JSON-LD with its context inside."
        ) from error


def _concept_iris(said: Statements) -> list[Iri]:
    """Many files never state a type, so a place in the hierarchy or a weight is enough."""
    iris: set[str] = set()
    for subject, values in said.items():
        types = {value.value for value in values.get(RDF.type, ())}
        if types & _CONCEPT_TYPES or values.keys() & {*_HIERARCHY, ARTNET.weight} or (SKOS.prefLabel in values and not types):
            iris.add(subject)
        iris.update(
            value.value
            for each in _HIERARCHY
            for value in values.get(each, ())
            if isinstance(value, NamedNode)
        )
    iris |= {
        s
        for s, values in said.items()
        if any(
            t.value in iris and not t.value.startswith(_BUILT_IN) for t in values.get(RDF.type, ())
        )
    }
    return [Iri(iri) for iri in sorted(iris) if ":" in iri and not iri.startswith(_BUILT_IN)]


def _concept(iri: Iri, said: Statements, path: str | Path) -> Concept:
    values = said.get(iri, {})
    labels = [
        Label(squeeze(literal.value), literal.language)
        for predicate in _LABELS
        for value in values.get(predicate, ())
        for literal in _literals(value, said)
    ]
    descriptions = [
        v.value for p in _DESCRIPTIONS for v in values.get(p, ()) if isinstance(v, Literal)
    ]
    same = [
        v.value for p, kind in _RELATIONS.items() if kind == "equivalent" for v in values.get(p, ())
    ]
    senses = [wordnet().sense(each) for each in (iri, *same) if each.startswith(PREFIXES["wn"])]
    sense = next((sense for sense in senses if sense is not None), None)
    if not labels:
        names = [_local_name(iri)] if sense is None else wordnet().lemmas(sense)
        labels = [Label(name) for name in names if name]
    weight = _weight(iri, values, path)
    return Concept(iri, tuple(dict.fromkeys(labels)), " ".join(descriptions), weight, sense)


def _literals(value: Value, said: Statements) -> list[Literal]:
    """A SKOS-XL label is a node that holds its text."""
    values = (
        [value]
        if isinstance(value, Literal)
        else said.get(value.value, {}).get(f"{_XL}literalForm", [])
    )
    return [each for each in values if isinstance(each, Literal) and each.value.strip()]


def _local_name(iri: str) -> str:
    """``BirdOfPrey`` gives ``Bird Of Prey``; a code such as ``c_1234`` gives nothing."""
    name = unquote(re.split("[#/:]", iri)[-1])
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|[_-]", " ", name)
    return "" if re.search(r"\d\d", name) else squeeze(spaced)


def _weight(iri: Iri, values: Mapping[str, list[Value]], path: str | Path) -> float | None:
    for predicate in values:
        if predicate.startswith(PREFIXES["artnet"]) and predicate not in _OUR_TERMS:
            advice = nearest(shorten(predicate), ["artnet:weight"])
            raise InputError(f"{path}: <{iri}> has the unknown {shorten(predicate)}. {advice}")
    texts = [value.value for value in values.get(ARTNET.weight, ())]
    if not texts:
        return None
    if (
        len(texts) > 1
        or not re.fullmatch(r"\d*\.?\d+([eE][+-]?\d+)?", texts[0])
        or float(texts[0]) > 1
    ):
        raise InputError(
            f"{path}: the weight of <{iri}> is '{', '.join(texts)}'. "
            "Write one number from 0 to 1, with a point: 0.8"
        )
    return float(texts[0])


_OUR_TERMS = {ARTNET.weight, ARTNET.relevance}


def _relations(iris: list[Iri], said: Statements) -> Iterator[tuple[Iri, Kind, Iri]]:
    """The hierarchy comes first. Any other link between two concepts makes them related."""
    related: list[tuple[Iri, Kind, Iri]] = []
    for iri in iris:
        for predicate, values in said.get(iri, {}).items():
            for value in values:
                if isinstance(value, BlankNode):  # An OWL restriction names its neighbour inside.
                    inner = said.get(value.value, {})
                    ends = [
                        v
                        for p in (OWL.someValuesFrom, OWL.allValuesFrom, OWL.hasValue)
                        for v in inner.get(p, ())
                    ]
                    related += [(iri, "related", Iri(end.value)) for end in ends]
                elif predicate in _RELATIONS:
                    yield iri, _RELATIONS[predicate], Iri(value.value)
                elif predicate != OWL.disjointWith:
                    related.append((iri, "related", Iri(value.value)))
    for values in said.values():
        for domain in values.get(RDFS.domain, ()):
            related += [
                (Iri(domain.value), "related", Iri(r.value)) for r in values.get(RDFS.range, ())
            ]
    yield from related

"""The built-in prefixes, and IRIs written with them."""

from collections.abc import Mapping

from artnet.rdf.terms import Iri

PREFIXES: Mapping[str, str] = {
    "artnet": "urn:artnet:",
    "dcterms": "http://purl.org/dc/terms/",
    "foaf": "http://xmlns.com/foaf/0.1/",
    "owl": "http://www.w3.org/2002/07/owl#",
    "prov": "http://www.w3.org/ns/prov#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "schema": "http://schema.org/",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "wn": "http://purl.org/vocabularies/princeton/wn30/synset-",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}


class Vocabulary:
    """A namespace: ``SCHEMA.name`` and ``WN["movie-noun-1"]`` are IRIs."""

    def __init__(self, prefix: str) -> None:
        self._namespace = PREFIXES[prefix]

    def __getitem__(self, name: str) -> Iri:
        return Iri(self._namespace + name)

    def __getattr__(self, name: str) -> Iri:
        if name.startswith("_"):
            raise AttributeError(name)
        self.__dict__[name] = iri = self[name]
        return iri


ARTNET = Vocabulary("artnet")
DCTERMS = Vocabulary("dcterms")
FOAF = Vocabulary("foaf")
OWL = Vocabulary("owl")
PROV = Vocabulary("prov")
RDF = Vocabulary("rdf")
RDFS = Vocabulary("rdfs")
SCHEMA = Vocabulary("schema")
SKOS = Vocabulary("skos")
WN = Vocabulary("wn")
XSD = Vocabulary("xsd")


def fold_schema(iri: str) -> Iri:
    """Return the IRI, with schema.org's https spelling folded into the http one."""
    if iri.startswith("https://schema.org/"):
        return SCHEMA[iri.removeprefix("https://schema.org/")]
    return Iri(iri)


def expand(name: str, prefixes: Mapping[str, str] = PREFIXES) -> Iri | None:
    """Return the IRI for ``prefix:name``, ``<iri>`` or a full URL; None for an unknown prefix."""
    if name.startswith("<") and name.endswith(">"):
        return fold_schema(name[1:-1])
    prefix, colon, rest = name.partition(":")
    if colon and prefix in prefixes:
        return fold_schema(prefixes[prefix] + rest)
    return fold_schema(name) if rest.startswith("//") or (colon and prefix == "urn") else None


def shorten(iri: str, prefixes: Mapping[str, str] = PREFIXES) -> str:
    """Return ``prefix:name`` where a prefix fits, and else the IRI as it is."""
    fitting = [prefix for prefix, namespace in prefixes.items() if iri.startswith(namespace)]
    if not fitting:
        return str(iri)
    prefix = max(fitting, key=lambda prefix: len(prefixes[prefix]))
    return f"{prefix}:{iri.removeprefix(prefixes[prefix])}"

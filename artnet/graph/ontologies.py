"""The RDF files that a network loads beside its crawl, and the ontologies that are built in.

A file's statements are kept in the store, so that it opens whole on another machine. Earlier
versions stay too, because the graph can be read as it was at any revision.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from hashlib import blake2b
from importlib.resources import files
from pathlib import Path
from urllib.parse import quote

import pyoxigraph

from artnet.errors import InputError
from artnet.graph.matching.settings import settings
from artnet.rdf.files import read_rdf
from artnet.rdf.ntriples import Quad, Triple, encode
from artnet.rdf.terms import Iri, Literal, blank
from artnet.rdf.vocabulary import ARTNET, fold_schema
from artnet.store import Store
from artnet.store.database import next_revision

BUILT_IN = ("art.ttl", "artnet.ttl", "schema.ttl")

_KEY = "ontologies"
"""In the store's state: a list of versions, each a revision, a graph and its statements' key."""


def keep_ontologies(store: Store, paths: Iterable[Path]) -> None:
    """Parse RDF files and keep their statements, in place of any from files of the same names."""
    graphs: dict[str, set[Triple]] = {}
    for path in paths:
        said = graphs.setdefault(file_graph(path), set())
        said |= read_statements(path, len(said))

    def keep() -> None:
        for graph, triples in graphs.items():
            key, text = as_text(triples)
            if _ontology_versions(store, None).get(graph) != key:
                version = [next_revision(store.db), graph, key]
                store.state.set(key, text)
                store.state.set(_KEY, [*store.state.get(_KEY, []), version])

    if graphs:
        store.db.write(keep)


def file_graph(path: Path) -> str:
    """Return the encoded name of the graph that holds a file's statements."""
    return encode(ARTNET[f"file:{quote(path.name, errors='replace')}"])


def read_statements(path: Path, scope: int = 0) -> set[Triple]:
    """Parse an RDF file. Files of one name need different scopes, to keep their nodes apart."""
    name = quote(path.name, errors="replace")
    return set(_encoded(read_rdf(path, f"file:///{name}"), str(path), f"{name} {scope}"))


def as_text(triples: Iterable[Triple]) -> tuple[str, str]:
    """Return the key and the text by which the store's state keeps some statements."""
    text = "\n".join(map(" ".join, sorted(triples)))
    return f"{_KEY}:{blake2b(text.encode(), digest_size=16).hexdigest()}", text


def versions(store: Store, at: int | None = None) -> dict[str, str]:
    """Return the graph of each ontology and authority, with a key that changes when it does."""
    return {**_ontology_versions(store, at), **settings(store, at).authorities}


def _ontology_versions(store: Store, at: int | None) -> dict[str, str]:
    history = store.state.get(_KEY, [])
    return {graph: key for revision, graph, key in history if at is None or revision <= at}


def loaded(store: Store, at: int | None = None) -> Iterator[Quad]:
    """Yield the statements of the files that the store keeps, each in its file's graph."""
    for graph, key in versions(store, at).items():
        for line in filter(None, store.state.get(key).split("\n")):
            subject, predicate, value = line.split(" ", 2)
            yield Quad(subject, predicate, value, graph)


@cache
def built_in() -> tuple[Triple, ...]:
    """Return the statements of the ontologies that come with ArtNet."""
    triples: list[Triple] = []
    for name in BUILT_IN:
        text = files("artnet.ontologies").joinpath(name).read_bytes()
        triples += _encoded(pyoxigraph.parse(text, pyoxigraph.RdfFormat.TURTLE), name, name)
    return tuple(triples)


@cache
def built_in_digest() -> str:
    """Return what changes whenever the built-in ontologies do."""
    folder = files("artnet.ontologies")
    return blake2b(b"".join(folder.joinpath(name).read_bytes() for name in BUILT_IN)).hexdigest()


def _encoded(quads: Iterable[pyoxigraph.Quad], source: str, scope: str) -> Iterator[Triple]:
    """A blank node is named by its place in the file, so that dumps repeat exactly."""
    places: dict[str, int] = {}

    def term(value: object) -> str:
        if isinstance(value, pyoxigraph.NamedNode):
            return encode(fold_schema(value.value))
        if isinstance(value, pyoxigraph.BlankNode):
            return encode(blank(scope, str(places.setdefault(value.value, len(places)))))
        if isinstance(value, pyoxigraph.Literal):
            return encode(Literal(value.value, Iri(value.datatype.value), value.language))
        raise InputError(
            f"{source}: << {value} >> is an RDF 1.2 triple term, which ArtNet cannot keep. "
            "Write it with rdf:subject, rdf:predicate and rdf:object."
        )

    return (Triple(term(q.subject), term(q.predicate), term(q.object)) for q in quads)

"""A store's pages grouped by concept, as THESUS does: mostly by what links say of each page."""

import math
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize

from artnet.errors import InputError, RefusedError
from artnet.focus.documents import documents, entity_pages
from artnet.focus.strategies.thesus import Couplings
from artnet.rdf.terms import Iri
from artnet.semantics.ontology import Ontology
from artnet.semantics.wordnet import wordnet
from artnet.semantics.words import words
from artnet.store import Store
from artnet.store.values import PageRecord
from artnet.web.urls import normalise

Concepts = Mapping[str, float]

_MOST_ANCHORS = 20
_MOST_CONCEPTS = 120
_MOST_CLUSTERS = 30
_BROADER = 0.7
"""The share of a concept's weight that the one above it gets, so that owls and hawks cluster."""
_TOO_GENERAL = 2.5
"""The information content of "organism" and the like, which would join everything."""
_DIMENSIONS = 60


@dataclass(frozen=True)
class Cluster:
    """Pages that belong together, the most typical first."""

    concepts: tuple[tuple[str, str], ...]
    """The IRI and name of its distinctive concepts. Empty for the pages that name no concept."""
    pages: tuple[PageRecord, ...]


def cluster(store: Store, count: int | None, ontology: Ontology | None) -> list[Cluster]:
    """Return at most ``count`` clusters, largest first, by an ontology's concepts or WordNet's."""
    pages = entity_pages(store)
    described = list(_describe(store, pages, _reader(ontology)))
    placed = [page for page, concepts in zip(pages, described, strict=True) if concepts]
    if not placed:
        raise InputError(
            "No page names any concept. WordNet knows only English: for pages in another "
            "language, give --topic an ontology with labels in that language."
        )
    vectoriser = DictVectorizer()
    matrix = TfidfTransformer().fit_transform(vectoriser.fit_transform(filter(None, described)))
    count = count or min(max(2, round(math.sqrt(len(placed) / 2))), _MOST_CLUSTERS)
    with warnings.catch_warnings(action="ignore"):  # k-means warns of duplicate pages.
        if min(matrix.shape) > _DIMENSIONS:
            points = normalize(TruncatedSVD(_DIMENSIONS, random_state=0).fit_transform(matrix))
        else:
            points = matrix.toarray()
        model = KMeans(min(count, len(placed)), n_init=10, random_state=0).fit(points)
    distances, overall = model.transform(points).min(axis=1), matrix.mean(axis=0).A1
    clusters = []
    for label in np.unique(model.labels_):
        rows = np.flatnonzero(model.labels_ == label)
        own = matrix[rows].mean(axis=0).A1
        lead = own - overall if len(rows) < len(placed) else own
        best = [
            vectoriser.feature_names_[c] for c in np.argsort(-lead, kind="stable")[:3] if own[c]
        ]
        members = (placed[row] for row in rows[np.argsort(distances[rows], kind="stable")])
        clusters.append(Cluster(tuple((iri, _name(iri, ontology)) for iri in best), (*members,)))
    clusters.sort(key=lambda found: (-len(found.pages), found.concepts))
    rest = tuple(page for page, concepts in zip(pages, described, strict=True) if not concepts)
    return clusters + ([Cluster((), rest)] if rest else [])


def _describe(
    store: Store, pages: list[PageRecord], read: Callable[[str], Concepts]
) -> Iterator[Concepts]:
    anchors = _incoming_anchors(store, pages)
    for document in documents(store, pages):
        concepts: dict[str, float] = defaultdict(float)
        incoming = "\n".join([document.title, *anchors.pop(document.url, ())])
        for text, weight in ((incoming, 1.0), (f"{document.statements}\n{document.body}", 2.0)):
            found = {concept: math.log1p(n) for concept, n in read(text).items()}
            length = math.hypot(*found.values())
            for concept, amount in found.items():
                concepts[concept] += weight * amount / length
        yield dict(sorted(concepts.items(), key=lambda pair: -pair[1])[:_MOST_CONCEPTS])


def _incoming_anchors(store: Store, pages: list[PageRecord]) -> dict[str, dict[str, None]]:
    entities = {alias[1:-1]: entity[1:-1] for alias, entity in store.graph.aliases()}
    entities |= {page.entity: page.entity for page in pages}
    anchors: dict[str, dict[str, None]] = defaultdict(dict)
    for page, links in store.pages.link_graph():
        for url, anchor in links:
            try:
                target = entities.get(url) or entities.get(normalise(url))
            except RefusedError:
                continue
            if target and target != page.entity and len(anchors[target]) < _MOST_ANCHORS:
                anchors[target][anchor[:200]] = None
    return anchors


def _reader(ontology: Ontology | None) -> Callable[[str], Concepts]:
    """Return a function from a text to its concepts, with those above them."""
    couplings = Couplings(ontology) if ontology else None

    def read(text: str) -> Concepts:
        concepts: dict[str, float] = defaultdict(float)
        if ontology and couplings:
            found = ((_in_ontology(c, ontology), s) for c, s in couplings.find(text)[1])
        else:
            terms = Counter(term for _, term in wordnet().phrases(words(text)))
            found = ((_in_wordnet(term), count) for term, count in terms.items())
        for lineage, weight in found:
            for concept, share in lineage.items():
                concepts[concept] += weight * share
        return concepts

    return read


@cache
def _in_wordnet(term: str) -> Concepts:
    net = wordnet()
    senses = net.senses(term) if len(term) > 2 and not term.isdigit() else []
    above = net.closure(senses[0], "hypernyms") if senses else {}
    return {
        net.iri(sense): _BROADER**steps
        for sense, steps in above.items()
        if net.information(sense) > _TOO_GENERAL
    }


def _in_ontology(concept: str, ontology: Ontology) -> Concepts:
    shares, waiting = {concept: 1.0}, [Iri(concept)]
    for current in waiting:
        for other, kind in ontology.relations[current].items():
            if kind in ("broader", "equivalent") and other not in shares:
                shares[other] = shares[current] * (_BROADER if kind == "broader" else 1)
                waiting.append(other)
    return shares


def _name(iri: str, ontology: Ontology | None) -> str:
    if ontology:
        return ontology.concepts[Iri(iri)].name
    sense = wordnet().sense(iri)
    return iri if sense is None else wordnet().lemmas(sense)[0]

"""The Web Spider's semantic grade (Cesarano and others, 2003): related concepts, close together."""

import math
from collections.abc import Mapping, Sequence
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import dijkstra

from artnet.errors import InputError
from artnet.focus.models.concepts import ConceptStrategy, description
from artnet.focus.models.scoring import check_range, keep_greater
from artnet.focus.strategy import Candidate, Option, Visit
from artnet.rdf.terms import Iri
from artnet.semantics.ontology import Kind, Ontology
from artnet.semantics.words import stems
from artnet.web.page import Page

PARTS = ("title", "content", "keywords", "description")
TERMS_READ = 400
"""The pairs of a text grow with its square, so only its opening is graded."""


class Paths:
    """The weighted paths between an ontology's concepts."""

    def __init__(self, ontology: Ontology, weights: Mapping[Kind, float]) -> None:
        self._rows = {iri: row for row, iri in enumerate(ontology.concepts)}
        # The greatest product of weights is the shortest path over their negative logarithms.
        edges = [
            (-math.log(weights[kind]), self._rows[source], self._rows[target])
            for source, neighbours in ontology.relations.items()
            for target, kind in neighbours.items()
            if weights[kind]
        ]
        lengths, sources, targets = np.array(edges).reshape(-1, 3).T
        ends = sources.astype("i4"), targets.astype("i4")
        self._graph = csr_matrix((lengths, ends), shape=(len(self._rows),) * 2)

    def between(self, concepts: Sequence[Iri]) -> NDArray[np.float64]:
        """Formula 9, for every pair: the greatest product of the weights on a path."""
        rows, places = np.unique([self._rows[iri] for iri in concepts], return_inverse=True)
        lengths: NDArray[np.float64] = dijkstra(self._graph, indices=rows)[:, rows]
        return np.exp(-lengths)[np.ix_(places, places)]


class WebSpider(ConceptStrategy):
    """Grades a page by how near its related concepts stand.

    For an unread page the anchor is the title, and the words around it are the description.
    """

    defaults: ClassVar[Mapping[str, Option]] = {
        "title": 0.1,
        "content": 0.7,
        "keywords": 0.1,
        "description": 0.1,
        "hierarchy": 0.9,
        "related": 0.7,
    }
    _inherited = 0.0

    def prepare(self) -> None:
        o = self.options
        check_range(o, " ".join(self.defaults), 0, 1)
        if not (total := sum(o[part] for part in PARTS)):
            raise InputError(f"One of the options {', '.join(PARTS)} must be above 0.")
        self._shares: dict[str, float] = {part: o[part] / total for part in PARTS}
        steps: dict[Kind, float] = {"broader": o["hierarchy"], "narrower": o["hierarchy"]}
        steps |= {"equivalent": 1.0, "related": o["related"]}
        self._paths = Paths(self.concepts.ontology, steps)

    def read(self, visit: Visit) -> None:
        self._inherited = self.normalised(_parts(visit.page))

    def score(self, link: Candidate, visit: Visit) -> float:
        own = self.normalised({"title": description(link), "description": link.context})
        return keep_greater(link.notes, "grade", (self._inherited + own) / 2)

    def normalised(self, parts: Mapping[str, str]) -> float:
        """Formula 13: the weighted sum of the grades of a page's parts."""
        return sum(rho * self.grade(parts.get(part, "")) for part, rho in self._shares.items())

    def grade(self, text: str) -> float:
        """Formulas 10 to 12. Every term is a concept, and one outside the ontology has no path."""
        text = text[: 20 * TERMS_READ]
        mentions = [m for m in self.concepts.mentions(text) if m.position < TERMS_READ]
        if len(mentions) < 2:
            return 0.0
        concepts, positions = zip(*mentions, strict=True)
        first, second = np.triu_indices(len(mentions), 1)
        distances = np.take(positions, second) - np.take(positions, first)
        grade = float((self._paths.between(concepts)[first, second] / distances).sum())
        count = min(max(len(stems(text)), positions[-1] + 1), TERMS_READ)
        return 2 * grade / (count**2 + count)


def _parts(page: Page) -> dict[str, str]:
    metas = {
        m.get("name", "").strip().lower(): m.get("content", "") for m in page.tree.iter("meta")
    }
    return metas | {"title": page.title, "content": page.text}

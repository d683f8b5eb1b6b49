"""THESUS (Halkidi and others, 2003): a page's concepts come from the links that point to it."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import ClassVar

from artnet.errors import InputError
from artnet.focus.strategy import Candidate, Notes, Option, Strategy, Visit
from artnet.semantics.ontology import Kind, Ontology
from artnet.semantics.topic import Topic
from artnet.semantics.wordnet import wordnet
from artnet.semantics.words import words
from artnet.web.page import Page

_DOWNWARD: Mapping[Kind, float] = {"equivalent": 1, "narrower": 1, "related": 0, "broader": 0}


class Couplings:
    """Couples terms with an ontology's concepts, each pair with a similarity ``s``.

    That is 1 for a concept's label, and Wu and Palmer's measure for a kind of it in WordNet.
    """

    def __init__(self, ontology: Ontology) -> None:
        self._ontology = ontology
        # "Vertebrate" stands in an ontology of birds, but its other kinds are no birds.
        core = ontology.spread(ontology.given, _DOWNWARD)
        self._concepts = {c.sense: iri for iri, c in ontology.concepts.items() if core.get(iri)}
        self._above = lru_cache(maxsize=50_000)(self._nearest_above)

    def find(self, text: str) -> tuple[int, list[tuple[str, float]]]:
        """Return the number of terms in a text, and the concept and ``s`` of each coupling."""
        terms = [term for _, term in wordnet().phrases(words(text))]
        pairs: list[tuple[str, float]] = [(m.concept, 1.0) for m in self._ontology.mentions(text)]
        pairs += filter(None, map(self._above, terms))
        return max(len(terms), len(pairs)), pairs

    def _nearest_above(self, term: str) -> tuple[str, float] | None:
        net = wordnet()
        if not (senses := net.senses(term)) or self._ontology.mentions(term):
            return None
        above = net.closure(senses[0], "hypernyms")
        known = [sense for sense in above if sense in self._concepts]
        if not known:
            return None
        nearest = min(known, key=above.__getitem__)
        depth = 1 + max(net.closure(nearest, "hypernyms").values())
        return self._concepts[nearest], 2 * depth / (2 * depth + above[nearest])


class Thesus(Strategy):
    """Describes a page by the concepts in the links to it, and fetches the best described first."""

    defaults: ClassVar[Mapping[str, Option]] = {"context": 0.1}
    """``context`` is the weight of a term beside the anchor, where one inside it weighs 1."""

    def __init__(
        self,
        topic: Topic,
        options: Mapping[str, Option] | None = None,
        examples: Sequence[Page] = (),
    ) -> None:
        super().__init__(topic, options, examples)
        if self.options["context"] < 0:
            raise InputError("The option context cannot be negative.")
        self._couplings = Couplings(topic.ontology)
        self._weights: dict[str, float] = {str(c): w for c, w in topic.ontology.weights.items()}

    def score(self, link: Candidate, visit: Visit) -> float:
        notes = link.notes
        sums = notes.setdefault("concepts", {})
        for text, weight in ((link.anchor, 1.0), (link.context, self.options["context"])):
            count, pairs = self._couplings.find(text if weight else "")
            notes["terms"] = notes.get("terms", 0) + weight * count
            for concept, closeness in pairs:
                total, weighted = sums.get(concept, (0, 0))
                sums[concept] = round(total + weight, 4), round(weighted + weight * closeness, 4)
        # The survey orders no links. Here each concept counts by its share of the page's terms.
        evidence = sum(
            self._weights.get(concept, 0) * similarity * sums[concept][0]
            for concept, similarity in similarities(notes)
        )
        return float(evidence / (notes["terms"] + 1))


def similarities(notes: Notes) -> Iterator[tuple[str, float]]:
    """The survey's formula 4: for each concept, Σ n·s / Σ n over the terms coupled with it."""
    return ((c, weighted / total) for c, (total, weighted) in notes["concepts"].items() if total)

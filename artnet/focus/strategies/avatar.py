"""The Avatar crawler (Aravindhan and others): hybrid matching, and vocabulary learning."""

import heapq
from collections.abc import Mapping
from typing import Any, ClassVar

from artnet.focus.models.concepts import ConceptStrategy, content, description
from artnet.focus.models.cooccurrence import PageSet, Sample, probability
from artnet.focus.models.descriptions import Description, Descriptions, Phrase, phrase
from artnet.focus.models.scoring import check_range, keep_greater
from artnet.focus.strategy import Candidate, Option, Visit
from artnet.rdf.terms import Iri
from artnet.text import squeeze
from artnet.web.prose import whole_text

LONGEST_PHRASE = 8
LEARNT_A_CONCEPT = 20
LEARNT_IN_ALL = 2000
CONCEPTS_COUNTED = 20
"""StSM runs on so many of the heaviest concepts."""


class Avatar(ConceptStrategy):
    """Matches anchors and titles to concepts by the greater of Resnik's measure and co-occurrence.

    One that matches well joins its concept's descriptions; ``--learnt FILE`` writes those out.
    """

    defaults: ClassVar[Mapping[str, Option]] = {
        "learn": 0.6,
        "sample": 200,
        "support": 20,
        "anchor": 0.6,
    }
    _title = 0.0

    def prepare(self) -> None:
        check_range(self.options, "learn anchor", 0, 1)
        check_range(self.options, "sample support", 0, 2000)
        weights = self.concepts.weights
        self._sample = Sample(self.options["sample"])
        self._descriptions = Descriptions()
        self._phrases: dict[Iri, list[Phrase]] = {}
        for iri, concept in self.concepts.ontology.concepts.items():
            phrases = (phrase(*label) for label in concept.labels)
            self._phrases[iri] = list(dict.fromkeys(filter(None, phrases)))
            for terms in self._phrases[iri]:
                self._descriptions.add(Description(weights.get(iri, 0), iri, terms), concept.sense)
        described = [iri for iri in weights if self._phrases[iri]]
        self._counted = heapq.nlargest(CONCEPTS_COUNTED, described, key=weights.__getitem__)
        self._bridges: list[tuple[float, PageSet, Iri]] = []
        self._learnt: list[tuple[str, Description]] = []
        self._room = dict.fromkeys(self._phrases, LEARNT_A_CONCEPT)

    def read(self, visit: Visit) -> None:
        page = visit.page
        if not self._sample.full:
            self._sample.add(phrase(content(page), page.language))
        self._bridges = [bridge for iri in self._counted for bridge in self._bridges_of(iri)]
        heading = next(page.tree.iter("h1"), None)
        title = squeeze(whole_text(heading)) if heading is not None else ""
        self._title = self._associate(title or page.title, page.language)

    def score(self, link: Candidate, visit: Visit) -> float:
        share = self.options["anchor"]
        anchor = self._associate(description(link), visit.page.language)
        return keep_greater(link.notes, "similarity", share * anchor + (1 - share) * self._title)

    def learnt(self) -> dict[str, dict[str, float]]:
        terms: dict[str, dict[str, float]] = {}
        for text, learnt in self._learnt:
            terms.setdefault(learnt.concept, {})[text] = learnt.weight
        return terms

    def save(self) -> Any:
        return {"sample": self._sample.save(), "learnt": list(self._learnt)}

    def restore(self, state: Any) -> None:
        self._sample.restore(state["sample"])
        for text, (weight, concept, terms) in state["learnt"]:
            if concept in self._phrases:  # The ontology may have been edited meanwhile.
                self._learn(text, Description(weight, Iri(concept), tuple(terms)))

    def stsm(self, terms: Phrase) -> tuple[float, Iri | None]:
        """Return the greatest P(θ | h) · P(θ | phrase) times weight, and the concept of θ and h."""
        pages = self._sample.having(terms)
        if pages.bit_count() < self.options["support"]:
            return 0.0, None
        scores = ((share * probability(with_it, pages), c) for share, with_it, c in self._bridges)
        return max(scores, default=(0.0, None))

    def _bridges_of(self, concept: Iri) -> list[tuple[float, PageSet, Iri]]:
        """h is the concept's preferred label, and θ each of its other descriptions.

        With θ = h the first factor is 1, and any word of an on-topic page would match fully.
        """
        label, *others = map(self._sample.having, self._phrases[concept])
        weight = self.concepts.weights[concept]
        return [(weight * probability(p, label), p, concept) for p in others if p & label]

    def _associate(self, text: str, language: str | None) -> float:
        """Return the hybrid similarity of a text, and learn it if that is high enough."""
        whole = phrase(text, language)
        terms = whole[:LONGEST_PHRASE]
        similarity, concept = max(
            self._descriptions.best(terms), self.stsm(terms), key=lambda match: match[0]
        )
        new = terms == whole and terms not in self._descriptions
        if new and concept and similarity > self.options["learn"]:
            self._learn(text, Description(round(similarity, 4), concept, terms))
        return similarity

    def _learn(self, text: str, learnt: Description) -> None:
        if self._room[learnt.concept] and len(self._learnt) < LEARNT_IN_ALL:
            self._room[learnt.concept] -= 1
            self._learnt.append((text, learnt))
            self._phrases[learnt.concept].append(learnt.terms)
            self._descriptions.add(learnt)

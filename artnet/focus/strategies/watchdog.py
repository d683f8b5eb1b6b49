"""The Courseware Watchdog's crawler (Tane and others, 2004): the user weighs the concepts."""

import re
from collections.abc import Iterator, Mapping
from typing import ClassVar

from artnet.errors import InputError, nearest
from artnet.focus.models.concepts import Concepts, ConceptStrategy, content, description
from artnet.focus.models.scoring import check_range, keep_greater, saturate
from artnet.focus.strategy import Candidate, Option, Visit
from artnet.rdf.terms import Iri
from artnet.semantics.ontology import SPREAD, Ontology
from artnet.text import fold

HALF_PAGE = 0.1
"""The mean weight of its terms at which a page weighs 0.5. Most words are no concept."""

_PREFERENCE = re.compile(r"\s*(.+?)\s*[:=]\s*(0?\.\d+|0\.?|1(?:\.0*)?)\s*")


class Watchdog(ConceptStrategy):
    """Spreads your weights over the ontology, and weighs each page and anchor by its concepts.

    ``--option weights="owl:1, egg:0.2"`` adds to the weights of the topic or its file.
    """

    defaults: ClassVar[Mapping[str, Option]] = {
        "weights": "",
        "narrower": SPREAD["narrower"],
        "related": SPREAD["related"],
        "broader": SPREAD["broader"],
        "anchor": 0.5,
    }
    _page = 0.0

    def prepare(self) -> None:
        check_range(self.options, "narrower related broader anchor", 0, 1)
        ontology = self.concepts.ontology
        preferred = dict(_preferences(self.options["weights"], ontology))
        # In a file with no weights every concept weighs 1, and nothing would be left to spread to.
        weighed = any(concept.weight for concept in ontology.concepts.values())
        given = ontology.given if weighed or not any(preferred.values()) else {}
        if not any((given | preferred).values()):
            raise InputError("The option weights leaves no concept a weight above 0.")
        shares = {kind: self.options.get(kind, share) for kind, share in SPREAD.items()}
        self.concepts = Concepts(ontology, ontology.spread(given | preferred, shares))

    def read(self, visit: Visit) -> None:
        self._page = saturate(self.concepts.density(content(visit.page)), HALF_PAGE)

    def score(self, link: Candidate, visit: Visit) -> float:
        share = self.options["anchor"]
        weight = share * self.concepts.density(description(link)) + (1 - share) * self._page
        return keep_greater(link.notes, "weight", weight)


def _preferences(text: str, ontology: Ontology) -> Iterator[tuple[Iri, float]]:
    named: dict[str, list[Iri]] = {}
    for iri, concept in ontology.concepts.items():
        for name in (iri, *(label.text for label in concept.labels)):
            named.setdefault(fold(name), []).append(iri)
    for entry in filter(str.strip, re.split("[,;]", text)):
        if not (parts := _PREFERENCE.fullmatch(entry)):
            raise InputError(
                f"The option weights has '{entry.strip()}'. Give each concept a number "
                "from 0 to 1, with a point: owl:1, egg:0.2"
            )
        if (name := fold(parts[1])) not in named:
            advice = nearest(name, named) or "Add it to the topic."
            raise InputError(f"The option weights: the topic has no concept '{parts[1]}'. {advice}")
        yield from ((iri, float(parts[2])) for iri in named[name])

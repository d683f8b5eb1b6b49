"""The Vertical Portal's crawler (Francesconi and Peruginelli, 2007)."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar

from artnet.extraction.embedded import read_embedded
from artnet.focus.models.text_classifier import Classifier, Terms, check_choices
from artnet.focus.strategy import Candidate, Notes, Option, Strategy, Visit
from artnet.network.model import SYNTAXES
from artnet.rdf.terms import Fact, Iri, Literal
from artnet.rdf.vocabulary import DCTERMS, SCHEMA
from artnet.semantics.topic import Topic
from artnet.semantics.words import stems
from artnet.web.page import Page

_RECORD = {DCTERMS.title, DCTERMS.subject, DCTERMS.description, DCTERMS.abstract}
_RECORD |= {SCHEMA.description, SCHEMA.keywords}
_RECORD_WEIGHT = 3
_TEXT_READ = 8000
_TERMS_KEPT = 150
_PAGES_KEPT = {"on": 60, "off": 120}
_ON_TOPIC, _OFF_TOPIC = 0.5, 0.25
_LONGEST_WAIT = 100


class Portal(Strategy):
    """Follows the links that a classifier finds most like the example pages.

    The crawl's off-topic pages are the other class. With no examples, its on-topic pages serve.
    """

    defaults: ClassVar[Mapping[str, Option]] = {"method": "bayes", "weights": "tfidf"}

    def __init__(
        self,
        topic: Topic,
        options: Mapping[str, Option] | None = None,
        examples: Sequence[Page] = (),
    ) -> None:
        super().__init__(topic, options, examples)
        check_choices(self.options["method"], self.options["weights"])
        self._given = [record(p, read_embedded(p, Iri(p.url), SYNTAXES, [])) for p in examples]
        self._given = self._given or [Counter(stems(" ".join(topic.words)))]
        self._found: dict[str, list[Terms]] = {"on": [], "off": []}
        self._classifier: Classifier | None = None
        self._pages = self._due = 0
        self._belief = 0.0

    def read(self, visit: Visit) -> None:
        terms = record(visit.page, visit.facts)
        if visit.relevance < _OFF_TOPIC:
            self._keep("off", terms)
        elif visit.relevance >= _ON_TOPIC and not self.examples:
            self._keep("on", terms)
        self._pages += 1
        if self._pages >= self._due:
            self._train()
        self._belief = self._likeness(terms) if self._classifier else visit.relevance

    def score(self, link: Candidate, visit: Visit) -> float:
        notes = link.notes
        notes["anchor"] = stems(link.anchor[:200], visit.page.language)
        notes["links"] = notes.get("links", 0) + 1
        around = (
            self._belief + self._likeness(Counter(stems(link.context, visit.page.language)))
        ) / 2
        notes["around"] = round(notes.get("around", 0) + around, 4)
        return self.rescore(link.url, notes)

    def rescore(self, url: str, notes: Notes) -> float:
        anchor = self._likeness(Counter(notes["anchor"]))
        return float(anchor + notes["around"] / notes["links"]) / 2

    def save(self) -> Any:
        return {"pages": self._pages, "found": self._found}

    def restore(self, state: Any) -> None:
        self._pages, self._found = state["pages"], state["found"]
        self._train()

    def _keep(self, label: str, terms: Terms) -> None:
        self._found[label] = [*self._found[label], terms][-_PAGES_KEPT[label] :]

    def _train(self) -> None:
        on, off = self._given + self._found["on"], self._found["off"]
        if off:
            labels = ["on"] * len(on) + ["off"] * len(off)
            self._classifier = Classifier(
                on + off, labels, self.options["method"], self.options["weights"]
            )
            self._due = self._pages + min(self._pages // 4 + 1, _LONGEST_WAIT)

    def _likeness(self, terms: Terms) -> float:
        return self._classifier.shares(terms)["on"] if self._classifier else 0.5


def record(page: Page, facts: Iterable[Fact]) -> Terms:
    """Return the terms of a page's Dublin Core record, which count thrice, and of its text."""
    values = (fact.value for fact in facts if fact.predicate in _RECORD)
    fields = [page.title, *(value.text for value in values if isinstance(value, Literal))]
    terms = Counter(stems(" ".join(dict.fromkeys(fields)), page.language) * _RECORD_WEIGHT)
    terms.update(stems(page.text[:_TEXT_READ], page.language))
    return dict(terms.most_common(_TERMS_KEPT))

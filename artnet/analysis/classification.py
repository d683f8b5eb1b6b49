"""Classification of a store's pages, from a few examples of each class."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from artnet.errors import InputError
from artnet.focus.documents import Document, documents, entity_at, entity_pages
from artnet.focus.models.text_classifier import Classifier, Terms
from artnet.lists import read_table
from artnet.rdf.terms import Fact, Iri, Literal
from artnet.rdf.vocabulary import DCTERMS, RDF, expand
from artnet.semantics.words import stems
from artnet.store import Store
from artnet.text import fold

_COLUMNS = {"url": "url|page|address|iri|uri", "class": "class|type|label|category"}
_FOLDS = 5
_TITLE_WEIGHT = 3


class Verdict(NamedTuple):
    """A page's class."""

    url: str
    title: str
    label: str
    confidence: float | None
    """None for an example, which keeps the class that it was given."""

    @property
    def fact(self) -> Fact:
        """An ``rdf:type`` for a class such as ``schema:Movie``; for a word, a ``dcterms:type``."""
        iri = expand(self.label)
        return Fact(Iri(self.url), RDF.type if iri else DCTERMS.type, iri or Literal(self.label))


class Classification:
    """Classifies a store's pages from a file of examples with ``url`` and ``class`` columns."""

    def __init__(self, store: Store, path: str | Path, method: str, weights: str) -> None:
        self._store = store
        self._choices = method, weights
        self._pages = entity_pages(store)
        self.examples = self._read_examples(path)
        chosen = [page for page in self._pages if page.entity in self.examples]
        self._terms = [_terms(document) for document in documents(store, chosen)]
        self._labels = [self.examples[page.entity] for page in chosen]

    def accuracy(self) -> tuple[float, int]:
        """Return the share of held-out examples classified correctly, and the number of folds."""
        # Dealing the examples out class by class gives each fold its share of every class.
        order = sorted(range(len(self._labels)), key=self._labels.__getitem__)
        folds = [order[start::_FOLDS] for start in range(min(_FOLDS, len(order)))]
        right = 0
        for held_out in folds:
            model = self._train(sorted(set(order) - set(held_out)))
            right += sum(model.predict(self._terms[i])[0] == self._labels[i] for i in held_out)
        return right / len(order), len(folds)

    def verdicts(self) -> Iterator[Verdict]:
        """Yield the class of every page."""
        model = self._train(range(len(self._labels)))
        for page in documents(self._store, self._pages):
            if given := self.examples.get(page.url):
                yield Verdict(page.url, page.title, given, None)
            else:
                yield Verdict(page.url, page.title, *model.predict(_terms(page)))

    def _train(self, rows: Sequence[int]) -> Classifier:
        terms, labels = [self._terms[i] for i in rows], [self._labels[i] for i in rows]
        return Classifier(terms, labels, *self._choices)

    def _read_examples(self, path: str | Path) -> dict[str, str]:
        known = {page.entity for page in self._pages}
        examples: dict[str, str] = {}
        spellings: dict[str, str] = {}
        for line, row in read_table(path, _COLUMNS, required=2):
            if not row["class"]:  # A list of all pages, of which the user has labelled some.
                continue
            place, label = f"{path}:{line}", spellings.setdefault(fold(row["class"]), row["class"])
            entity = entity_at(self._store, row["url"], place, self._pages[0].url)
            if entity not in known:
                raise InputError(
                    f"{place}: the store has no page {entity}. Crawl it, or remove the row."
                )
            if examples.setdefault(entity, label) != label:
                raise InputError(
                    f"{place}: this page is already an example of '{examples[entity]}'. "
                    "Give each page one class."
                )
        sizes = Counter(examples.values())
        if len(sizes) < 2:
            raise InputError(f"{path}: it needs examples of two classes or more.")
        if lone := [label for label, size in sizes.items() if size < 2]:
            raise InputError(f"{path}: the class '{lone[0]}' has one example. Give it two or more.")
        return examples


def _terms(document: Document) -> Terms:
    text = f"{document.statements}\n{document.body}"
    return Counter(stems(document.title) * _TITLE_WEIGHT + stems(text))

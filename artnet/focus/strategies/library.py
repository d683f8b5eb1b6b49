"""The digital library's crawler (Zhuang and others, 2005): metadata guides the hunt for works."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar
from urllib.parse import unquote, urlsplit

from artnet.errors import InputError
from artnet.extraction.embedded.pdf import is_pdf
from artnet.extraction.embedded.works import Work, find_date, find_doi
from artnet.focus.models.catalogue import Catalogue, Matches
from artnet.focus.models.wanted_works import read_wanted
from artnet.focus.strategy import Candidate, Notes, Option, Strategy, Visit
from artnet.rdf.terms import Fact, Iri, Literal, Term
from artnet.rdf.vocabulary import SCHEMA
from artnet.semantics.topic import Topic
from artnet.text import fold, squeeze
from artnet.web.links import Link
from artnet.web.page import Page

# What each kind of evidence is worth as a priority.
TITLE, BESIDE_TITLE, AUTHORS_LIST, AUTHOR, VENUE, FROM_AUTHOR, HUB = (
    1.0,
    0.85,
    0.8,
    0.7,
    0.5,
    0.3,
    0.25,
)
_LISTS = re.compile(
    r"\b(?:publi[ck]a\w+|pubs|papers|articles|e?prints|preprints|bibliography|research|writings?"
    r"|theses|reports|proceedings|volumes?|issues?|archives?|repository|next|older)\b"
)
_PEOPLE = re.compile(r"\b(?:people|faculty|staff|members|team|authors|directory|departments?)\b")
_DOCUMENT = re.compile(r"\b(?:pdf|full ?text|download|preprint|paper|abstract|doi|details)\b")
_ENTRY_TAGS = ("li", "tr", "p", "dd", "div", "article")
_LONGEST_ENTRY = 600
_MOST_CLUES = 12


class Library(Strategy):
    """Hunts for the works in ``--option works=FILE``, by their titles and their authors' pages.

    The file is CSV or BibTeX. The crawl ends with a table of what was found and what is missing.
    """

    defaults: ClassVar[Mapping[str, Option]] = {"works": ""}
    needs_topic: ClassVar[bool] = False
    syntaxes: ClassVar[tuple[str, ...]] = ("citations",)

    def __init__(
        self,
        topic: Topic,
        options: Mapping[str, Option] | None = None,
        examples: Sequence[Page] = (),
    ) -> None:
        super().__init__(topic, options, examples)
        if not self.options["works"]:
            raise InputError(
                "The strategy 'library' needs a list of wanted works: "
                "add --option works=FILE, in CSV or BibTeX."
            )
        self._catalogue = Catalogue(read_wanted(self.options["works"]))
        self._found: dict[str, str] = {}
        self._scent: Matches = {}
        self._entries: dict[object, Matches] = {}

    def read(self, visit: Visit) -> None:
        page = visit.page
        self._entries = {}
        headings = [] if is_pdf(page) else list(_headings(page))
        text = "" if is_pdf(page) else page.text[:2000]
        described = _described(visit)
        for seen in (
            [described] if described.doi or described.authors else [described, *map(Work, headings)]
        ):
            for key in self._catalogue.identify(seen, text):
                if key not in self._found:
                    self._found[key], self.unsaved = visit.url, True
        # Whose page this is, or which venue's, says where its links may lead.
        about = " ".join([*headings, _path(visit.url)])
        self._scent = self._catalogue.venues(about) | self._catalogue.authors(about)

    def score(self, link: Candidate, visit: Visit) -> float:
        catalogue, notes = self._catalogue, link.notes
        label = fold(f"{link.anchor} {_path(link.url)}")
        is_list = bool(_LISTS.search(fold(link.anchor) or label))
        matches: Matches = notes.get("works", {})
        for worth, found in (
            (TITLE, catalogue.titles(link.anchor)),
            (TITLE, catalogue.titles(f"{_path(link.url)} {link.url if '10.' in link.url else ''}")),
            (BESIDE_TITLE, self._entry(link.link) if _DOCUMENT.search(label) else {}),
            (AUTHORS_LIST if is_list else FROM_AUTHOR, self._scent),
            (AUTHOR, catalogue.authors(link.anchor)),
            (VENUE, catalogue.venues(link.anchor)),
            (FROM_AUTHOR, catalogue.authors(_path(link.url))),
        ):
            for key, strength in found.items():
                matches[key] = max(matches.get(key, 0), round(worth * strength, 3))
        missing = sorted(matches.keys() - self._found.keys(), key=lambda key: (-matches[key], key))
        notes["works"] = {key: matches[key] for key in missing[:_MOST_CLUES]}
        blind = HUB if _PEOPLE.search(fold(link.anchor)) else HUB / 2 if is_list else HUB / 4
        notes["blind"] = max(notes.get("blind", 0), round(blind * 0.9**visit.depth, 4))
        return self.rescore(link.url, notes)

    def rescore(self, url: str, notes: Notes) -> float:
        matches = (strength for key, strength in notes["works"].items() if key not in self._found)
        return float(max([notes["blind"], *matches]))

    def finished(self) -> bool:
        return self._found.keys() >= self._catalogue.works.keys()

    def report(self) -> Sequence[Mapping[str, object]]:
        return [
            {
                "status": "found" if key in self._found else "missing",
                "title": work.title or work.doi,
                "year": work.date,
                "url": self._found.get(key),
            }
            for key, work in self._catalogue.works.items()
        ]

    def save(self) -> Any:
        return self._found

    def restore(self, state: Any) -> None:
        self._found = state

    def _entry(self, link: Link) -> Matches:
        """Return the works named by the list entry that a link such as "[pdf]" stands in."""
        entry = (
            None if link.element is None else next(link.element.iterancestors(*_ENTRY_TAGS), None)
        )
        if entry not in self._entries:
            text = "" if entry is None else squeeze(" ".join(entry.itertext()))
            self._entries[entry] = (
                self._catalogue.titles(text) if len(text) < _LONGEST_ENTRY else {}
            )
        return self._entries[entry] or self._catalogue.titles(link.context if entry is None else "")


def _headings(page: Page) -> Iterator[str]:
    yield from (squeeze(h1.text_content())[:300] for h1 in page.tree.iter("h1"))
    yield from re.split(r" [|–—-] ", page.title[:300])


def _path(url: str) -> str:
    return re.sub(r"[\W_]+", " ", unquote(urlsplit(url).path))


def _described(visit: Visit) -> Work:
    """Return the work that a page's own metadata describes, as against those that it cites."""
    subjects = [fact.subject for fact in visit.facts if fact.predicate == SCHEMA.name]
    values = {fact.value for fact in visit.facts if fact.value != fact.subject}
    # With a canonical URL, the facts have that as their subject.
    own = (node for node in subjects if isinstance(node, Iri) and node not in values)
    subject = Iri(visit.url) if visit.url in subjects else next(own, Iri(visit.url))
    said: dict[tuple[Term, Iri], list[Fact]] = {}
    for fact in visit.facts:
        said.setdefault(fact[:2], []).append(fact)

    def texts(node: Term, *predicates: Iri) -> list[str]:
        found = (fact.value for p in predicates for fact in said.get((node, p), ()))
        return [value.text if isinstance(value, Literal) else str(value) for value in found]

    authors = [
        name
        for fact in said.get((subject, SCHEMA.author), ())
        for name in (
            [fact.value.text] if isinstance(fact.value, Literal) else texts(fact.value, SCHEMA.name)
        )
    ]
    return Work(
        " ".join(texts(subject, SCHEMA.name)[:1]),
        tuple(authors),
        find_date(" ".join(texts(subject, SCHEMA.datePublished))),
        find_doi(" ".join(texts(subject, SCHEMA.identifier, SCHEMA.sameAs))),
    )

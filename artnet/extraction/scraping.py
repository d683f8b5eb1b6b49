"""Running a user's scraper, and turning what it returns into facts, records and links."""

import traceback
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from artnet.drops import Drop
from artnet.errors import RefusedError
from artnet.extraction.identity import Identifier
from artnet.extraction.python_values import python_term
from artnet.extraction.reading import Reading
from artnet.extraction.records import UNNAMED
from artnet.extraction.selecting import Found
from artnet.extraction.values import link_target
from artnet.network.rules import Scraper
from artnet.rdf.terms import Fact, Iri, Literal, Node, Term, blank
from artnet.rdf.vocabulary import RDF, SCHEMA, expand
from artnet.web.links import Link
from artnet.web.urls import WEB_SCHEMES

_Fields = Mapping[object, object]


@dataclass
class Scraped:
    """What one scraper gave for one page."""

    id: Iri | None = None
    own: list[Fact] = field(default_factory=list)
    """About the page's entity, for which ``UNNAMED`` stands until its IRI is settled."""
    records: list[tuple[str, Iri | None, list[Fact]]] = field(default_factory=list)
    """The kind, IRI and facts of each further entity."""
    links: list[Link] = field(default_factory=list)
    failure: str = ""

    def facts(self, entity: Iri) -> list[Fact]:
        """Return the facts about the page's entity."""
        return [f._replace(subject=entity) if f.subject == UNNAMED else f for f in self.own]


def run_scraper(scraper: Scraper, reading: Reading, identifier: Identifier) -> Scraped:
    """Run a scraper. One that raises gives nothing, and is counted as a drop."""
    try:
        result = scraper.function(reading.page)
        items = _each(result)
        if all(isinstance(item, Mapping | Link) for item in items):
            converter = _Converter(scraper, reading, identifier)
            return converter.convert(items, is_single=isinstance(result, Mapping))
        detail = f"{scraper.path} returned a {type(result).__name__}, not dicts or links"
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        frame = next((f for f in frames if f.filename != __file__), frames[-1])
        detail = f"{scraper.path}, line {frame.lineno}: {type(error).__name__}: {error}"
    reading.drops.append(Drop("scraper failed", detail))
    return Scraped(failure=f"scraper failed: {detail}"[:200])


class _Converter:
    def __init__(self, scraper: Scraper, reading: Reading, identifier: Identifier) -> None:
        self._scraper = scraper
        self._reading = reading
        self._identifier = identifier
        self._kind = scraper.path.rpartition(".")[2]
        self._scraped = Scraped()

    def convert(self, items: list[object], *, is_single: bool) -> Scraped:
        """A dict alone is about the page's entity, and so is a list's only dict with no @id."""
        scraped, kind = self._scraped, self._reading.kind
        dicts = [item for item in items if isinstance(item, Mapping)]
        unnamed = [each for each in dicts if each.get("@id") is None]
        for link in (item for item in items if isinstance(item, Link)):
            try:
                self._follow(link)
            except RefusedError as error:
                self._drop(error)
        for each in dicts:
            is_main = kind.role != "source" and (
                is_single or (len(unnamed) == 1 and each is unnamed[0])
            )
            iri = self._id(each, kind.name if is_main else self._kind)
            facts = list(self._facts(UNNAMED, each, self._scraper.path))
            if is_main or (iri == self._reading.url and kind.role != "source"):
                scraped.id = iri if kind.role == "entity" else None
                scraped.own += facts
            elif facts or iri:
                scraped.records.append((self._kind, iri, facts))
        return scraped

    def _id(self, fields: _Fields, kind: str) -> Iri | None:
        if (given := fields.get("@id")) is None or given == "":
            return None
        text = given.url if isinstance(given, Link) else str(given).strip()
        found = Found(expand(text, self._scraper.prefixes) or text)
        try:
            if isinstance(given, Link):
                found = Found(self._follow(given))
            return self._identifier.given(found, kind, written=True)
        except RefusedError as error:
            self._drop(error)
            return None

    def _facts(self, subject: Node, fields: _Fields, place: str) -> Iterator[Fact]:
        for name, values in fields.items():
            for index, value in enumerate(_each(values) if name != "@id" else ()):
                try:
                    predicate = RDF.type if name == "@type" else self._term(str(name))
                    yield from self._stated(subject, predicate, value, f"{place} {name} {index}")
                except RefusedError as error:
                    self._drop(error)

    def _stated(self, subject: Node, predicate: Iri, value: object, place: str) -> Iterator[Fact]:
        if isinstance(value, Mapping):
            iri = self._id(value, self._kind)
            node = iri or blank(self._reading.page.url, place)
            facts = [
                f._replace(provisional=True) if f.subject == iri and f.predicate != RDF.type else f
                for f in self._facts(node, value, place)
            ]
            if facts or iri:
                yield from (Fact(subject, predicate, node), *facts)
        elif isinstance(value, Link):
            is_followed = self._reading.kind.follow is None
            target = self._follow(value) if is_followed else self._target(value)
            yield Fact(subject, predicate, target)
            if value.anchor:
                yield Fact(target, SCHEMA.name, self._value(value.anchor), provisional=True)
        elif predicate == RDF.type:
            yield Fact(subject, predicate, self._term(str(value)))
        else:
            yield Fact(subject, predicate, self._value(value))

    def _target(self, link: Link) -> Iri:
        return link_target(link.url, self._reading.page)

    def _follow(self, link: Link) -> Iri:
        if (target := self._target(link)).startswith(WEB_SCHEMES):
            self._scraped.links.append(Link(str(target), link.anchor))
        return target

    def _term(self, name: str) -> Iri:
        if (iri := expand(name, self._scraper.prefixes)) is None:
            raise RefusedError("unknown prefix", name)
        return iri

    def _value(self, value: object) -> Term:
        if (term := python_term(value)) is not None:
            return term
        if not isinstance(value, str) or type(value).__module__ == "rdflib.term":
            raise RefusedError("not a value", repr(value))
        language = self._reading.host.language or self._reading.page.language
        return Literal(value.strip(), None, language)

    def _drop(self, error: RefusedError) -> None:
        self._reading.drops.append(Drop(error.reason, f"{self._scraper.path}: {error.detail}"))


def _each(values: object) -> list[object]:
    """Return one value or several as a list, without None and blank text."""
    if isinstance(values, set | frozenset):
        values = sorted(values, key=repr)  # Their own order differs from run to run.
    if isinstance(values, str | bytes | Mapping | Literal) or not isinstance(values, Iterable):
        values = [values]
    return [v for v in values if v is not None and not (isinstance(v, str) and not v.strip())]

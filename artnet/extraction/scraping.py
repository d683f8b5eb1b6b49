"""Running a user's scraper, and turning what it returns into facts."""

import traceback
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal

from artnet.drops import Drop
from artnet.errors import RefusedError
from artnet.extraction.reading import Reading
from artnet.extraction.values import link_target
from artnet.extraction.values.durations import write_duration
from artnet.extraction.values.numbers import write_decimal
from artnet.network.rules import Scraper
from artnet.rdf.terms import Fact, Iri, Literal, Node, Term, blank
from artnet.rdf.vocabulary import RDF, SCHEMA, XSD, expand, fold_schema
from artnet.web.links import Link


def run_scraper(scraper: Scraper, reading: Reading) -> list[Fact]:
    """Return a scraper's facts. One that raises gives none, and is counted as a drop."""
    try:
        result = scraper.function(reading.page)
        if result is None:
            return []
        if not isinstance(result, Mapping):
            detail = f"{scraper.path} returned a {type(result).__name__}, not a dict"
            reading.drops.append(Drop("scraper failed", detail))
            return []
        return list(_Result(scraper, reading).facts(Iri(reading.url), result, scraper.path))
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        frame = frames[min(1, len(frames) - 1)]
        detail = f"{scraper.path}, line {frame.lineno}: {type(error).__name__}: {error}"
        reading.drops.append(Drop("scraper failed", detail))
        return []


@dataclass(frozen=True)
class _Result:
    scraper: Scraper
    reading: Reading

    def facts(self, subject: Node, fields: Mapping[object, object], place: str) -> Iterator[Fact]:
        for name, values in fields.items():
            for index, value in enumerate(_each(values)):
                try:
                    predicate = self._term(str(name))
                    yield from self._stated(subject, predicate, value, f"{place} {name} {index}")
                except RefusedError as error:
                    detail = f"{self.scraper.path}: {error.detail}"
                    self.reading.drops.append(Drop(error.reason, detail))

    def _stated(self, subject: Node, predicate: Iri, value: object, place: str) -> Iterator[Fact]:
        if isinstance(value, Mapping):
            node = blank(self.reading.page.url, place)
            if facts := list(self.facts(node, value, place)):
                yield from (Fact(subject, predicate, node), *facts)
        elif isinstance(value, Link):
            target = link_target(value.url, self.reading.page)
            yield Fact(subject, predicate, target)
            if value.anchor:
                yield Fact(target, SCHEMA.name, self._value(value.anchor), provisional=True)
        elif predicate == RDF.type:
            yield Fact(subject, predicate, self._term(str(value)))
        else:
            yield Fact(subject, predicate, self._value(value))

    def _term(self, name: str) -> Iri:
        if (iri := expand(name, self.scraper.prefixes)) is None:
            raise RefusedError("unknown prefix", name)
        return iri

    def _value(self, value: object) -> Term:
        match value:
            case str() if type(value).__module__ == "rdflib.term":
                return _from_rdflib(value)
            case str():
                language = self.reading.host.language or self.reading.page.language
                return Literal(value.strip(), None, language)
            case bool():
                return Literal(str(value).lower(), XSD.boolean)
            case int():
                return Literal(str(value), XSD.integer)
            case float() | Decimal() if Decimal(value).is_finite():
                return Literal(write_decimal(Decimal(str(value))), XSD.decimal)
            case datetime():
                return Literal(value.isoformat().replace("+00:00", "Z"), XSD.dateTime)
            case date():
                return Literal(value.isoformat(), XSD.date)
            case timedelta():
                return Literal(write_duration(0, Decimal(str(value.total_seconds()))), XSD.duration)
        raise RefusedError("not a value", repr(value))


def _each(values: object) -> list[object]:
    """Return one value or several as a list, without None and blank text."""
    if isinstance(values, set | frozenset):
        values = sorted(values, key=repr)  # Their own order differs from run to run.
    if isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
        values = [values]
    return [v for v in values if v is not None and not (isinstance(v, str) and not v.strip())]


def _from_rdflib(value: str) -> Term:
    import rdflib  # Already loaded, as the scraper made this term with it.

    if isinstance(value, rdflib.Literal):
        return Literal(str(value), str(value.datatype) if value.datatype else None, value.language)
    if isinstance(value, rdflib.URIRef):
        return fold_schema(str(value))
    raise RefusedError("not a value", repr(value))

"""A kind's fields, parts and scrapers, read from one page into facts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from lxml.html import HtmlElement

from artnet.drops import Drop
from artnet.errors import RefusedError
from artnet.extraction.reading import Reading
from artnet.extraction.scraping import run_scraper
from artnet.extraction.selecting import Found, elements, find, select, shown_text, texts
from artnet.extraction.values import convert, link_target
from artnet.network.rules import NO_LANGUAGE, Field, Rule
from artnet.rdf.terms import Fact, Iri, Literal, Node, Term, blank
from artnet.rdf.vocabulary import RDF, SCHEMA
from artnet.text import squeeze

__all__ = ["elements", "read_fields", "texts"]


@dataclass
class _Value:
    """A field's value, and what its rule says about that value."""

    term: Term
    facts: list[Fact] = field(default_factory=list)


def read_fields(reading: Reading) -> None:
    """Fill in the reading's facts, filled fields and parts. A bad value costs only itself."""
    kind = reading.kind
    if not (kind.fields or kind.scrapers or kind.parts):
        return
    reader, subject, tree = _Reader(reading), Iri(reading.url), reading.page.tree
    facts = []
    for each in kind.fields:
        found = reader.facts(subject, each, tree, "")
        reading.filled[each.name] = bool(found)
        facts += found
    for scraper in kind.scrapers:
        found = run_scraper(scraper, reading)
        reading.filled[scraper.path] = bool(found)
        facts += found
    if missing := [f.name for f in kind.fields if f.required and not reading.filled[f.name]]:
        reading.drops.append(Drop("required field missing", ", ".join(missing)))
        reading.indexed = False
        return
    reading.facts += dict.fromkeys(facts)
    for part in kind.parts:
        for value in reader.values(part.link, tree, part.name):
            if isinstance(value.term, Iri):
                reading.parts[str(value.term)] = part


class _Reader:
    """Runs rules on one page. A place is the path of fields to a value, which names its node."""

    def __init__(self, reading: Reading) -> None:
        self._page = reading.page
        self._drops = reading.drops
        self._language = reading.host.language or reading.page.language

    def facts(self, subject: Node, field: Field, root: HtmlElement, place: str) -> list[Fact]:
        """Return the field's statements, each followed by those about its value."""
        return [
            fact
            for value in self.values(field.rules, root, f"{place} {field.predicate}")
            for fact in (Fact(subject, field.predicate, value.term), *value.facts)
        ]

    def values(self, rules: Sequence[Rule], root: HtmlElement, place: str) -> list[_Value]:
        """Return the values of the first rule that gives any."""
        known = len(self._drops)
        for rule in rules:
            tried = len(self._drops)
            if values := self._of_rule(rule, root, place):
                del self._drops[known:tried]  # A later rule made up for those.
                return values
        return []

    def _of_rule(self, rule: Rule, root: HtmlElement, place: str) -> list[_Value]:
        if rule.all:
            members = enumerate(rule.all)
            return [v for i, member in members for v in self._of_rule(member, root, f"{place} {i}")]
        nested = rule.fields and rule.value_type != "link"
        values = []
        try:
            for value in (self._nodes if nested else self._converted)(rule, root, place):
                values.append(value)
                if rule.first:
                    break
        except RefusedError as error:
            self._drops.append(Drop(error.reason, error.detail))
        return values

    def _nodes(self, rule: Rule, root: HtmlElement, place: str) -> Iterator[_Value]:
        for index, element in enumerate(select(root, rule, self._page.url)):
            if not isinstance(element, str):
                node = blank(self._page.url, f"{place} {index}")
                facts = self._described(node, rule, element, f"{place} {index}")
                if facts:
                    yield _Value(node, [*(Fact(node, RDF.type, t) for t in rule.types), *facts])

    def _described(
        self, node: Node, rule: Rule, root: HtmlElement, place: str
    ) -> list[Fact] | None:
        """Return the facts of a rule's own fields, or None if a required one is missing."""
        facts = []
        for each in rule.fields:
            found = self.facts(node, each, root, place)
            if each.required and not found:
                return None
            facts += found
        return facts

    def _converted(self, rule: Rule, root: HtmlElement, place: str) -> Iterator[_Value]:
        for index, found in enumerate(find(root, rule, self._page.url)):
            try:
                if rule.value_type != "link":
                    yield _Value(self._literal(found.text, rule))
                elif value := self._link(found, rule, root, f"{place} {index}"):
                    yield value
            except RefusedError as error:
                self._drops.append(Drop(error.reason, error.detail))

    def _literal(self, text: str, rule: Rule) -> Literal:
        if rule.value is not None and rule.value_type != "text":
            return convert(text, rule.value_type, "en")
        return convert(text, rule.value_type, self._language_of(rule))

    def _language_of(self, rule: Rule) -> str | None:
        return None if rule.language == NO_LANGUAGE else rule.language or self._language

    def _link(self, found: Found, rule: Rule, root: HtmlElement, place: str) -> _Value | None:
        element = root if found.element is None else found.element
        is_address = (
            element.get("href") or element.get("src") or element.find(".//a[@href]") is not None
        )
        from_text = found.element is not None and not (
            is_address or rule.attr or rule.regex or rule.value
        )
        if from_text and not found.text.startswith(("http://", "https://", "/")):
            raise RefusedError("not a link", found.text)
        target = link_target(found.text, self._page)
        described = self._described(target, rule, element, place)
        if described is None:
            return None
        facts = [Fact(target, RDF.type, each) for each in rule.types]
        if (
            rule.named
            and found.element is not None
            and (name := squeeze(shown_text(element, rule)))
        ):
            described.append(
                Fact(target, SCHEMA.name, Literal(name, None, self._language_of(rule)))
            )
        facts += (fact._replace(provisional=fact.subject == target) for fact in described)
        return _Value(target, facts)

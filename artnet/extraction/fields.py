"""A kind's fields, parts and scrapers, read from one page into facts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from lxml.html import HtmlElement

from artnet.drops import Drop
from artnet.errors import RefusedError
from artnet.extraction.reading import Reading
from artnet.extraction.scraping import run_scraper
from artnet.extraction.selecting import Found, find, link_text, members, select
from artnet.extraction.values import convert, link_target
from artnet.network.rules import NO_LANGUAGE, Field, Rule
from artnet.rdf.terms import Fact, Iri, Literal, Node, Term, blank
from artnet.rdf.vocabulary import RDF, SCHEMA
from artnet.web.links import Link
from artnet.web.urls import WEB_SCHEMES


@dataclass
class _Value:
    """A field's value, and what its rule says about that value."""

    term: Term
    facts: list[Fact] = field(default_factory=list)


INCOMPLETE = "required field missing"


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
        reading.drops.append(Drop(INCOMPLETE, ", ".join(missing)))
        reading.indexed = False
        return
    reading.facts += dict.fromkeys(facts)
    for part in kind.parts:
        for value in reader.values(part.link, tree, part.name):
            if isinstance(value.term, Iri):
                reading.parts[str(value.term)] = part


def followed(reading: Reading, links: list[Link]) -> list[Link]:
    """Return those of a page's links that its kind's ``follow`` allows, and any more it finds."""
    if reading.kind.follow is None:
        return links
    known = {link.url: link for link in links}
    values = _Reader(reading).values(reading.kind.follow, reading.page.tree, "follow")
    urls = dict.fromkeys(str(v.term) for v in values if isinstance(v.term, Iri))
    return [known.get(url) or Link(url) for url in urls if url.startswith(WEB_SCHEMES)]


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
        if rule.all or rule.then:
            read = self._joined
        else:
            read = self._nodes if rule.fields and rule.value_type != "link" else self._converted
        try:
            return list(islice(read(rule, root, place), 1 if rule.first else None))
        except RefusedError as error:
            self._drops.append(Drop(error.reason, error.detail))
            return []

    def _joined(self, rule: Rule, root: HtmlElement, place: str) -> Iterator[_Value]:
        for index, (element, rules) in enumerate(members(root, rule, self._page.url)):
            yield from self.values(rules, element, f"{place} {index}")

    def _nodes(self, rule: Rule, root: HtmlElement, place: str) -> Iterator[_Value]:
        for index, element in enumerate(select(root, rule, self._page.url)):
            node = blank(self._page.url, f"{place} {index}")
            if facts := self._described(node, rule, element, f"{place} {index}"):
                yield _Value(node, _typed(node, rule) + facts)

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
                    yield self._literal(found.text, rule)
                elif value := self._link(found, rule, root, f"{place} {index}"):
                    yield value
            except RefusedError as error:
                self._drops.append(Drop(error.reason, error.detail))

    def _literal(self, text: str, rule: Rule) -> _Value:
        is_typed_constant = rule.value is not None and rule.value_type != "text"
        literal = convert(text, rule.value_type, "en" if is_typed_constant else self._spoken(rule))
        if not rule.named:
            return _Value(literal)
        # On one page, the director and the writer of the same name are one person.
        node = blank(self._page.url, f"{' '.join(sorted(rule.types))} named {text}")
        return _Value(node, [*_typed(node, rule), Fact(node, SCHEMA.name, literal)])

    def _link(self, found: Found, rule: Rule, root: HtmlElement, place: str) -> _Value | None:
        # A fragment on a page's link is a place in that page. One that the file writes is a name.
        is_name = "#" in (rule.value or rule.rewrite or "")
        target = link_target(found.text, self._page, with_fragment=is_name)
        facts = self._described(
            target, rule, root if found.element is None else found.element, place
        )
        if facts is None:
            return None
        if rule.named and found.element is not None and (name := link_text(found.element, rule)):
            facts.append(Fact(target, SCHEMA.name, Literal(name, None, self._spoken(rule))))
        # The target's own page knows better, but it adds to the types rather than replaces them.
        said = [
            f._replace(provisional=True) if f.subject == target and f.predicate != RDF.type else f
            for f in facts
        ]
        return _Value(target, _typed(target, rule) + said)

    def _spoken(self, rule: Rule) -> str | None:
        return None if rule.language == NO_LANGUAGE else rule.language or self._language


def _typed(node: Node, rule: Rule) -> list[Fact]:
    return [Fact(node, RDF.type, each) for each in rule.types]

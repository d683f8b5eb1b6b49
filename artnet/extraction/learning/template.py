"""Rules learnt from pages and the values wanted from them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from artnet.errors import InputError
from artnet.extraction.learning.candidates import CandidateRule, Search, Wanted
from artnet.extraction.learning.choosing import Plan, choose
from artnet.extraction.learning.paths import readable
from artnet.extraction.learning.places import Sample, key
from artnet.extraction.learning.predicates import is_single, names_a_thing, predicates, value_type
from artnet.extraction.learning.writing import Entry, Site, network_text
from artnet.extraction.selecting import texts
from artnet.network.loading import parse_network
from artnet.network.rules import Rule
from artnet.text import squeeze
from artnet.web.page import Page

Values = Mapping[str, str | Iterable[str]]
_NOWHERE = "https://site.example/"


class Miss(NamedTuple):
    """A wanted value that the learnt rules do not give on its example page."""

    example: int
    """The example's place in the list, from zero."""
    field: str
    value: str
    nearest: str | None
    """The text on the page that is most like the value: the value itself, if no rule reaches it."""

    def __str__(self) -> str:
        if self.nearest and key(self.nearest) == key(self.value):
            return f"{self.field}: '{self.value}' is on the page, but no rule gives it on its own."
        hint = f"The nearest text is '{self.nearest}'." if self.nearest else "Nothing is like it."
        return f"{self.field}: '{self.value}' is not on the page. {hint}"


@dataclass(frozen=True)
class Template:
    """Rules for one kind of page. Make one with :func:`learn`."""

    rules: Mapping[str, Sequence[Entry]]
    """For each field, the rules to try in order, as a network file spells them."""
    misses: tuple[Miss, ...] = ()

    def apply(self, html: str | bytes | Page) -> dict[str, list[str]]:
        """Return each field's texts on a page, as they stand there; a missing field has none."""
        page = _page(html)
        return {field: texts(page, self._loaded.get(field, ())) for field in self.rules}

    @cached_property
    def _loaded(self) -> dict[str, list[Rule]]:
        """The rules, written and read back, so that they are the ones that a crawl would run."""
        learnt = {str(n): field for n, field in enumerate(self.rules) if self.rules[field]}
        rules = {number: self.rules[field] for number, field in learnt.items()}
        text = network_text(Site(_NOWHERE, "page", ("/",)), rules)
        fields = parse_network(text, "the learnt rules").hosts[0].entities[0].fields
        pairs = zip(learnt.values(), fields, strict=True)
        return {name: [_as_text(rule) for rule in field.rules] for name, field in pairs}


def learn(examples: Iterable[tuple[str | bytes | Page, Values]]) -> Template:
    """Learn rules from pages of one kind, each with the values wanted from it.

    An empty list of values says that the page lacks the field.
    """
    return learn_from([(Sample(_page(html)), values) for html, values in examples])


def learn_from(examples: Sequence[tuple[Sample, Values]]) -> Template:
    """Like :func:`learn`, for pages that may know where their values were clicked."""
    pages = [(sample, _cleaned(values)) for sample, values in examples]
    if not pages:
        raise InputError("there is nothing to learn from. Give a page and the values wanted.")
    samples = [sample for sample, _ in pages]
    search = Search(samples, (v for _, values in pages for vs in values.values() for v in vs))
    language = samples[0].page.language
    fields = list(dict.fromkeys(field for _, values in pages for field in values))
    rules = {}
    plans: list[tuple[list[Wanted], Plan]] = []
    for field, predicate in predicates(fields).items():
        wanted = [_as_written(sample, values.get(field)) for sample, values in pages]
        plan = choose(search, field, wanted, [plan for same, plan in plans if same == wanted])
        plans.append((wanted, plan))
        entries = _entries(plan, field, samples, language)
        if entries and predicate == "schema:name" and all(values != [] for values in wanted):
            entries[0]["required"] = True
        rules[field] = entries
    template = Template({field: rules[field] for field in fields})
    return replace(template, misses=tuple(_misses(template, pages)))


def network_file(template: Template, site: Site) -> str:
    """Return a network file that reads a site with a template's rules."""
    text = network_text(site, template.rules)
    parse_network(text, "the learnt file")  # A type or predicate of the user's may be wrong.
    return text


def surplus(template: Template, html: str | bytes | Page, values: Values) -> Iterator[str]:
    """Yield a sentence for each field that gives more on an example page than was wanted."""
    found, sample = template.apply(html), Sample(_page(html))
    for field, wanted in _cleaned(values).items():
        keys = {key(sample.as_written(value)) for value in wanted}
        if more := [f"'{text[:60]}'" for text in found[field] if key(text) not in keys]:
            rest = f" and {len(more) - 3} more" if len(more) > 3 else ""
            yield f"{field}: the rule also gives {', '.join(more[:3])}{rest}."


def _page(html: str | bytes | Page) -> Page:
    return html if isinstance(html, Page) else Page(html, _NOWHERE)


def _cleaned(values: Values) -> dict[str, list[str]]:
    listed = {
        f: vs if isinstance(vs, Iterable) and not isinstance(vs, str) else [vs]
        for f, vs in values.items()
    }
    return {
        field: list(dict.fromkeys(filter(None, (squeeze(str(v)) for v in vs if v is not None))))
        for field, vs in listed.items()
    }


def _as_written(sample: Sample, values: Sequence[str] | None) -> Wanted:
    return None if values is None else [sample.as_written(value) for value in values]


def _entries(
    plan: Plan, field: str, samples: Sequence[Sample], language: str | None
) -> list[Entry]:
    if not plan:
        return []
    found = [text for candidate in plan[0] for page in candidate.texts for text in page]
    kind = value_type(field, found, language)
    entries: list[Entry] = []
    for rule in plan:
        members = [_entry(candidate, field, kind, samples) for candidate in rule]
        entries.append(members[0] if len(members) == 1 else {"all": members})
    return entries


def _entry(candidate: CandidateRule, field: str, kind: str, samples: Sequence[Sample]) -> Entry:
    entry: Entry = {"xpath": readable(candidate.xpath)}
    if candidate.css:
        entry = {"css": _shortest(candidate.css, samples)}
    alone = candidate.css is not None and max(map(len, candidate.texts)) == 1
    entry |= {
        "attr": candidate.attribute,
        "split": candidate.cut.split,
        "regex": candidate.cut.regex,
        "first": candidate.first or (alone and is_single(field)),
        "as": None if kind == "text" else kind,
    }
    if candidate.attribute in ("href", "src") and not candidate.cut.regex:
        entry["as"] = "link"
    elif candidate.linked and names_a_thing(field):
        entry |= {"as": "link", "named": True}
    return {name: value for name, value in entry.items() if value}


def _shortest(css: str, samples: Sequence[Sample]) -> str:
    """Leave out the tags beside classes where they add nothing: a redesign changes those first."""
    short = re.sub(
        r'(?:^|(?<= ))[a-z][a-z0-9]*(?=\.|\[itemprop)(?=(?:[^"]*"[^"]*")*[^"]*$)', "", css
    )
    same = all(texts(s.page, [Rule(css=short)]) == texts(s.page, [Rule(css=css)]) for s in samples)
    return short if same else css


def _as_text(rule: Rule) -> Rule:
    return replace(rule, value_type="text", all=tuple(map(_as_text, rule.all)))


def _misses(
    template: Template, pages: Sequence[tuple[Sample, dict[str, list[str]]]]
) -> Iterator[Miss]:
    for number, (sample, values) in enumerate(pages):
        found = template.apply(sample.page)
        for field, wanted in values.items():
            given = set(map(key, found[field]))
            for value in wanted:
                if key(sample.as_written(value)) not in given:
                    yield Miss(number, field, value, sample.nearest(value))

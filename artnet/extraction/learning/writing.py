"""Learnt rules as a network file that a person can read and edit."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from artnet.errors import InputError
from artnet.extraction.learning.predicates import predicates
from artnet.network.document import Document
from artnet.network.rule_entries import read_rules
from artnet.network.rules import Rule
from artnet.rdf.vocabulary import PREFIXES

Entry = dict[str, object]
"""One rule's keys and values."""

_PLAIN = re.compile(r"[A-Za-z./][\w./:=-]*( [\w.>][\w.-]*)*(?<!:)", re.ASCII)
_RESERVED = re.compile(r"null|true|false|yes|no|on|off|\.(inf|nan)", re.IGNORECASE)


@dataclass(frozen=True)
class Site:
    """Where the pages that a template reads are, and what they describe."""

    base_url: str
    entity: str
    patterns: tuple[str, ...]
    type: str | None = None
    seeds: tuple[str, ...] = ()
    sources: tuple[str, ...] | None = None
    """None where no listing was seen, so that any page may lead to entities."""


def network_text(site: Site, rules: Mapping[str, Sequence[Entry]]) -> str:
    """Return the network file for one kind of entity on one site."""
    terms = predicates(list(rules))
    used = [term for field, term in terms.items() if rules[field]] + [site.type or ""]
    prefixes = {found[1] for term in used if (found := re.match(r"([^:<]+):(?!//)", term))}
    lines = []
    if own := sorted(prefixes - PREFIXES.keys() - {"urn"}):
        lines.append("prefixes:  # Made up for fields that no shared vocabulary plainly has.")
        lines += [f"  {_scalar(name)}: {_scalar(f'{site.base_url}{name}#')}" for name in own]
    lines += ["hosts:", f"  - base_url: {_scalar(site.base_url)}"]
    if site.seeds:
        lines.append(f"    seeds: {_flow(site.seeds)}")
    if site.sources is None:
        lines.append("    sources_first: false")
        lines.append(
            "    sources:  # Every page is fetched for its links. Name the listings instead."
        )
    else:
        lines.append("    sources:")
    lines += [f"      - pattern: {_quoted(pattern)}" for pattern in site.sources or ["/.*"]]
    patterns = ", ".join(map(_quoted, site.patterns))
    lines += ["    entities:", f"      {_scalar(site.entity)}:"]
    lines.append(f"        pattern: {patterns if len(site.patterns) == 1 else f'[{patterns}]'}")
    if site.type:
        lines.append(f"        type: {_scalar(site.type)}")
    if any(rules.values()):
        lines.append("        fields:")
    for field, entries in rules.items():
        lines += [f"          {line}" for line in _field(_scalar(terms[field]), entries)]
    return "\n".join(lines) + "\n"


def as_rules(entries: Sequence[Entry]) -> list[Rule]:
    """Return rules as a crawl would load them from the written file, but giving texts."""
    if not entries:
        return []
    root = Document("the learnt rules", Path()).root("\n".join(_field("rules", entries)))
    rules = read_rules(root.pairs()["rules"])
    if root.document.mistakes:
        raise InputError("\n".join(root.document.report(root.document.mistakes)))
    return list(map(_as_text, rules))


def _as_text(rule: Rule) -> Rule:
    return replace(rule, value_type="text", all=tuple(map(_as_text, rule.all)))


def _field(term: str, entries: Sequence[Entry]) -> list[str]:
    if not entries:
        return [f"# {term}: no rule was found."]
    if len(entries) == 1:
        first, *rest = _rule(entries[0])
        return (
            [f"{term}:", f"  {first}", *(f"  {line}" for line in rest)]
            if rest
            else [f"{term}: {first}"]
        )
    lines = [f"{term}:"]
    for entry in entries:
        first, *rest = _rule(entry)
        lines += [f"  - {first}", *(f"    {line}" for line in rest)]
    return lines


def _rule(entry: Entry) -> list[str]:
    members = entry.get("all")
    if not isinstance(members, list):
        return [_flow(entry)]
    others = [f"{name}: {_flow(value)}" for name, value in entry.items() if name != "all"]
    return ["all:", *(f"  - {_flow(member)}" for member in members), *others]


def _flow(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{name}: {_flow(item)}" for name, item in value.items()) + "}"
    if isinstance(value, tuple | list):
        return f"[{', '.join(map(_flow, value))}]"
    return "true" if value is True else _scalar(str(value))


def _scalar(text: str) -> str:
    return text if _PLAIN.fullmatch(text) and not _RESERVED.fullmatch(text) else _quoted(text)


def _quoted(text: str) -> str:
    """Quote text, most of it from a page, so that it stays one value on one line."""
    if text.isprintable():
        return "'" + text.replace("'", "''") + "'"
    escapes = (
        c if c.isprintable() else f"\\U{ord(c):08x}" for c in json.dumps(text, ensure_ascii=False)
    )
    return "".join(escapes)

"""Adding what an HTML page gives with no rules: its embedded data, or an automatic reading."""

import re
from collections import Counter

from artnet.extraction.embedded import read_embedded
from artnet.extraction.identity import normal
from artnet.extraction.reading import Reading
from artnet.network.model import SYNTAXES
from artnet.network.router import Router
from artnet.rdf.terms import Blank, Fact, Iri, Term
from artnet.rdf.vocabulary import RDF


def add_unaided(reading: Reading, router: Router) -> None:
    """Add to the facts that the network file has found, which win over these."""
    kind = reading.kind
    if kind.auto and not (kind.role == "source" and reading.records):
        _read_automatically(reading, router)
    elif kind.embedded:
        _read_embedded(reading)


def _read_embedded(reading: Reading) -> None:
    subject = Iri(reading.url)
    # Markup names the page's main item by the page's URL, whatever its `id` is here.
    own = Iri(reading.canonical or subject)
    facts = read_embedded(reading.page, own, reading.kind.embedded, reading.drops)
    if own != subject:
        facts = [f._replace(subject=subject) if f.subject == own else f for f in facts]
    if facts and (
        taken := {f.predicate for f in reading.facts if f.subject == subject} - {RDF.type}
    ):
        kept = [f for f in facts if f.subject != subject or f.predicate not in taken]
        facts = _without_orphans(kept, facts)
    reading.facts += facts


def _read_automatically(reading: Reading, router: Router) -> None:
    from artnet.extraction.auto import read_auto

    syntaxes = SYNTAXES if reading.kind.role == "source" else reading.kind.embedded
    found = read_auto(reading.page, Iri(reading.url), syntaxes, reading.drops, reading.facts)
    stated = set(reading.facts)
    reading.methods |= {fact: how for fact, how in found.facts.items() if fact not in stated}
    reading.facts += found.facts
    types = {f.subject: f.value for f in reversed(found.facts) if f.predicate == RDF.type}
    for record in found.records:
        kind = re.split("[/#]", str(types.get(record, "record")))[-1].lower()
        reading.records.setdefault(str(normal(record, router)), kind)


def _without_orphans(kept: list[Fact], all_facts: list[Fact]) -> list[Fact]:
    """Leave out the blank nodes that only the overruled facts pointed to."""
    nested = {fact.value for fact in all_facts if isinstance(fact.value, Blank)}
    references = Counter(fact.value for fact in kept)
    values: dict[Term, list[Term]] = {}
    for fact in kept:
        values.setdefault(fact.subject, []).append(fact.value)
    orphans: list[Term] = [node for node in nested if not references[node]]
    for node in orphans:  # The list grows as it is walked.
        for value in values.pop(node, ()):
            references[value] -= 1
            if isinstance(value, Blank) and not references[value]:
                orphans.append(value)
    return [fact for fact in kept if fact.subject in values]

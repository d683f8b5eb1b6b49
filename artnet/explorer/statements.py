"""An entity's statements, grouped by predicate for reading."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from artnet.explorer.naming import Names, Shown
from artnet.extraction.statements import ABOUT_PAGE, GUESSED
from artnet.graph.descriptions import Description, Said
from artnet.rdf.encoded import NAMES, TYPE, is_literal
from artnet.rdf.ntriples import Triple
from artnet.rdf.vocabulary import ARTNET
from artnet.text import fold

_DEEPEST = 4
_MANY = 20
_OUTLINE = f"<{ARTNET.outline}>"

Origins = dict[Triple, set[tuple[str, str]]]
"""For each statement, the pages that make it, each with how it was found there."""


@dataclass(frozen=True)
class Value:
    """What stands at the other end of a statement."""

    term: str
    shown: Shown
    sources: tuple[str, ...]
    reasons: tuple[str, ...]
    nested: list[Group]
    """A blank node's own statements."""
    methods: tuple[str, ...] = ()
    """How it was found, where that is known."""

    @property
    def is_guessed(self) -> bool:
        return bool(self.methods) and all(each.startswith(GUESSED) for each in self.methods)

    @property
    def is_inferred(self) -> bool:
        return self.sources == (ARTNET.inferred,)


@dataclass(frozen=True)
class Group:
    """The statements with one predicate, in one direction."""

    term: str
    predicate: Shown
    values: list[Value]
    total: int
    """With those on other pages of the list."""
    anchor: str

    @cached_property
    def sources(self) -> tuple[str, ...] | None:
        """The sources of all the values, if they have the same."""
        distinct = {value.sources for value in self.values}
        return distinct.pop() if len(distinct) == 1 else None


def outgoing(description: Description, names: Names, origins: Origins) -> list[Group]:
    """Return what is said of the entity: its names, its other values, its links, the inferred."""
    nested: dict[str, list[Said]] = {}
    for said in description.nested:
        nested.setdefault(said.triple.subject, []).append(said)

    def groups(statements: Iterable[Said], counts: Mapping[str, int], depth: int) -> list[Group]:
        def value(said: Said) -> Value:
            # Each node is unfolded once: nodes that share others would else multiply.
            inner = nested.pop(said.triple.object, []) if depth < _DEEPEST else []
            return _value(said, said.triple.object, names, origins, groups(inner, {}, depth + 1))

        values = [
            (said.triple.predicate, value(said))
            for said in statements
            if said.triple.predicate != _OUTLINE
        ]
        return sorted(_grouped(values, counts, names, "out"), key=_order)

    return groups(description.outgoing, description.outgoing_counts, 0)


def incoming(description: Description, names: Names, origins: Origins) -> list[Group]:
    """Return the statements that lead to the entity."""
    values = [
        (said.triple.predicate, _value(said, said.triple.subject, names, origins, []))
        for said in description.incoming
    ]
    return _grouped(values, description.incoming_counts, names, "in")


def _value(said: Said, term: str, names: Names, origins: Origins, nested: list[Group]) -> Value:
    found = origins.get(said.triple, ())
    sources = tuple(sorted({*said.sources, *(page for page, _ in found)}))
    methods = {method for _, method in found} - {ABOUT_PAGE}
    # What a rule found on one page is no guess, whatever another page's reading did.
    shown = () if "" in methods else tuple(sorted(methods))
    return Value(term, names.encoded(term), sources, said.reasons, nested, shown)


def _grouped(
    values: Sequence[tuple[str, Value]], counts: Mapping[str, int], names: Names, direction: str
) -> list[Group]:
    members: dict[str, list[Value]] = {}
    for predicate, value in values:
        members.setdefault(predicate, []).append(value)
    return [
        Group(
            predicate,
            names.predicate(predicate),
            sorted(found, key=lambda value: (value.is_inferred, fold(value.shown.text))),
            max(counts.get(predicate, 0), len(found)),
            f"{direction}-{number}",
        )
        for number, (predicate, found) in enumerate(members.items())
    ]


def _order(group: Group) -> tuple[object, ...]:
    first = group.values[0]
    naming = NAMES.index(group.term) if group.term in NAMES else len(NAMES)
    return (
        first.is_inferred,
        naming,
        group.term != TYPE,
        group.total > _MANY,
        not is_literal(first.term),
    )

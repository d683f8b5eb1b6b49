"""Steps, list items and tracks as flat runs of nodes, each with its ``schema:position``."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from artnet.extraction.auto.draft import Draft, Values
from artnet.extraction.auto.methods import Method
from artnet.extraction.auto.wording import key, plain_text
from artnet.rdf.terms import Blank, Iri, Literal, Node, Term
from artnet.rdf.vocabulary import RDF, SCHEMA, XSD

_STEPS = (SCHEMA.recipeInstructions, SCHEMA.step)
_PARTS = (SCHEMA.itemListElement, SCHEMA.step)
_NUMBERING = re.compile(
    r"^(?:(?i:step|schritt|étape|paso|krok|stap) ?\d{1,2}[.:)]?|\d{1,2}[.)])\s+"
)
_NEXT_NUMBER = re.compile(r"(?<=[.!])\s*(?=\d{1,2}[.)] +[^\W\d])")


class _Member(NamedTuple):
    term: Term
    method: Method
    section: Node | None = None


def append(draft: Draft, node: Node, predicate: Iri, value: Term, method: Method) -> None:
    """Add a value. A step that comes twice, which RDF would take for one, gets a node."""
    is_repeated = isinstance(value, Literal) and value in draft.values(node, predicate)
    if is_repeated and predicate in (*_STEPS, SCHEMA.track):
        text, value = value, draft.new_node(None, method)
        draft.add(value, SCHEMA.name, text, method)
    draft.add(node, predicate, value, method)


def unroll_lists(draft: Draft) -> None:
    """Replace each ``rdf:List`` by its members, in order."""
    heads = {node for node, properties in draft.nodes.items() if RDF.first in properties}
    for node, properties in list(draft.nodes.items()) if heads else ():
        for predicate, values in list(properties.items()):
            if node not in heads and not heads.isdisjoint(values):
                for value, method in list(_unrolled(draft, draft.take(node, predicate))):
                    append(draft, node, predicate, value, method)


def number_members(draft: Draft) -> None:
    """Give every sequence in the draft its one form."""
    flattened: set[Term] = set()
    for predicate in (*_STEPS, SCHEMA.track, SCHEMA.itemListElement):
        for node in [node for node, each in draft.nodes.items() if predicate in each]:
            if node in flattened:
                continue
            values = draft.take(node, predicate)
            if predicate == SCHEMA.itemListElement:
                members = [_Member(*pair) for pair in _in_order(draft, values)]
            else:
                members = list(_flat(draft, values, None, flattened))
            made = (
                _steps(draft, members) if predicate in _STEPS else _items(draft, members, predicate)
            )
            for position, (member, method) in enumerate(list(made), 1):
                # The second page of a long list goes on counting where the first stopped.
                if predicate != SCHEMA.itemListElement or _position(draft, member) is None:
                    draft.put(
                        member, SCHEMA.position, {Literal(str(position), XSD.integer): method}
                    )
                draft.add(node, predicate, member, method)


def add_steps(draft: Draft, texts: list[Literal], method: Method) -> None:
    """Make these texts the steps of the draft's recipe."""
    draft.take(draft.subject, SCHEMA.recipeInstructions)
    members = [_Member(text._replace(text=plain_text(text.text)), method) for text in texts]
    for position, (step, _) in enumerate(list(_steps(draft, members)), 1):
        draft.add(step, SCHEMA.position, Literal(str(position), XSD.integer), method)
        draft.add(draft.subject, SCHEMA.recipeInstructions, step, method)


def _unrolled(draft: Draft, values: Values) -> Iterator[tuple[Term, Method]]:
    for value, method in values.items():
        if value != RDF.nil and not draft.values(value, RDF.first):
            yield value, method
        seen = set()
        while value not in seen and (first := draft.values(value, RDF.first)):
            seen.add(value)
            yield from first.items()
            value = next(iter(draft.values(value, RDF.rest)), RDF.nil)


def _position(draft: Draft, node: Term) -> int | None:
    text = draft.text(node, SCHEMA.position)
    return int(text) if text.isascii() and text.isdigit() and len(text) < 10 else None


def _in_order(draft: Draft, values: Values) -> list[tuple[Term, Method]]:
    """Go by the stated positions if each member has its own, and else by the page's order."""
    positions = {_position(draft, value) for value in values} - {None}
    if len(positions) < len(values):
        return list(values.items())
    return sorted(values.items(), key=lambda pair: _position(draft, pair[0]) or 0)


def _flat(draft: Draft, values: Values, section: Node | None, seen: set[Term]) -> Iterator[_Member]:
    for value, method in _in_order(draft, values):
        parts = {v: m for each in _PARTS for v, m in draft.values(value, each).items()}
        if isinstance(value, Literal) or not parts:
            yield _Member(value, method, section)
        elif value not in seen and len(seen) < 200:
            seen.add(value)
            for each in _PARTS:
                draft.take(value, each)
            if "HowToStep" in draft.classes(value) and draft.text(value, SCHEMA.text):
                yield _Member(value, method, section)
            else:
                is_named = draft.text(value, SCHEMA.name)
                yield from _flat(draft, parts, value if is_named else section, seen)


def _steps(draft: Draft, members: list[_Member]) -> Iterator[tuple[Node, Method]]:
    for term, method, section in members:
        term = next(iter(draft.values(term, SCHEMA.item)), term)
        sources = (SCHEMA.text, SCHEMA.description, SCHEMA.name)
        written = next((found for p in sources if (found := draft.values(term, p))), {term: method})
        texts = [value for value in written if isinstance(value, Literal)]
        if not texts:
            continue
        whole = "\n".join(value.text for value in texts)
        # A recipe that gives one text has all its steps in it.
        lines = [whole] if len(members) > 1 else _split(whole)
        for line in lines:
            is_own = not isinstance(term, Literal) and len(lines) == 1 and term != draft.subject
            step = (
                term if is_own and not isinstance(term, Literal) else draft.new_node(None, method)
            )
            draft.put(step, RDF.type, {SCHEMA.HowToStep: method})
            text = texts[0]._replace(text=_NUMBERING.sub("", line))
            draft.put(step, SCHEMA.text, {text: method})
            name = _NUMBERING.sub("", draft.text(step, SCHEMA.name) + " ")
            if key(line).startswith(key(name)) or key(name).isdigit():
                draft.take(step, SCHEMA.name)
            if section is not None:
                draft.add(step, SCHEMA.isPartOf, section, method)
            yield step, method


def _split(text: str) -> list[str]:
    return (
        text.split("\n") if "\n" in text or not _NUMBERING.match(text) else _NEXT_NUMBER.split(text)
    )


def _items(draft: Draft, members: list[_Member], predicate: Iri) -> Iterator[tuple[Node, Method]]:
    is_track = predicate == SCHEMA.track
    for term, method, _ in members:
        inner = next(iter(draft.values(term, SCHEMA.item)), None)
        if is_track and inner is not None:
            term, inner = inner, None
        if (
            isinstance(term, Blank)
            or "ListItem" in draft.classes(term)
            or (is_track and term in draft.nodes)
        ):
            assert not isinstance(term, Literal)
            node = term
        else:
            # A thing with an IRI may stand in many lists, so the position cannot be its own.
            node = draft.new_node("MusicRecording" if is_track else "ListItem", method)
            link = SCHEMA.url if is_track else SCHEMA.item
            draft.add(node, SCHEMA.name if isinstance(term, Literal) else link, term, method)
            draft.put(node, SCHEMA.position, draft.take(term, SCHEMA.position))
            inner = term
        if inner is not None and not draft.values(node, SCHEMA.name):
            draft.put(node, SCHEMA.name, dict(draft.values(inner, SCHEMA.name)))
        yield node, method

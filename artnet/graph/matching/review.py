"""Pairs set side by side for a person to judge, and that person's answers."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from artnet.errors import InputError, RefusedError
from artnet.graph.dataset import prefixes
from artnet.graph.matching.pairs import Pair
from artnet.graph.stated import Nodes, Stated
from artnet.graph.streams import batches
from artnet.lists import read_table
from artnet.rdf.encoded import NAMES, TYPE, is_literal, text_of
from artnet.rdf.ntriples import encode
from artnet.rdf.terms import Iri
from artnet.rdf.vocabulary import expand, shorten
from artnet.text import fold, squeeze
from artnet.web.urls import normalise_url

Facts = Mapping[str, str]
"""An entity's values as short texts, by the short name of their property."""

_COLUMNS = {"left": "left|first", "right": "right|second", "decision": "decision|answer|same"}
_ANSWERS: dict[str, bool | None] = {
    **dict.fromkeys(("yes", "y", "true", "1", "same"), True),
    **dict.fromkeys(("no", "n", "false", "0", "different"), False),
    "undo": None,
}
_LONGEST = 160
_BATCH = 500


def side_by_side(stated: Stated, pairs: Sequence[Pair]) -> Iterator[tuple[Pair, Facts, Facts]]:
    known = prefixes(stated.store)
    for batch in batches(pairs, _BATCH):
        nodes, terms = Nodes(stated), [term for pair in batch for term in pair[:2]]
        nodes.fetch(terms)
        nodes.fetch([q.object for term in terms for q in nodes[term] if not is_literal(q.object)])
        for pair in batch:
            yield pair, _facts(pair.first, nodes, known), _facts(pair.second, nodes, known)


def _facts(term: str, nodes: Nodes, known: Mapping[str, str]) -> Facts:
    values: dict[str, set[str]] = {}
    for _, predicate, value, _ in sorted(nodes[term], key=lambda quad: quad[1] not in NAMES):
        if predicate == TYPE:
            values.setdefault("type", set()).add(shorten(text_of(value), known))
        elif not predicate.startswith("<urn:artnet:"):
            name = shorten(predicate[1:-1], known).removeprefix("schema:")
            values.setdefault(name, set()).add(_label(value, nodes))
    return {name: squeeze(", ".join(sorted(texts)))[:_LONGEST] for name, texts in values.items()}


def _label(term: str, nodes: Nodes) -> str:
    """A linked node is shown by its name, or else by its values."""
    literals = [] if is_literal(term) else [q for q in nodes[term] if is_literal(q.object)]
    shown = [quad for quad in literals if quad.predicate in NAMES][:1] or literals
    return " ".join(text_of(quad.object) for quad in shown) or text_of(term)


def read_answers(stated: Stated, path: Path) -> dict[tuple[str, str], bool | None]:
    """Read a table with the columns left, right and decision. An empty decision is no answer."""
    rows = [(n, row) for n, row in read_table(path, _COLUMNS, required=3) if row["decision"]]
    answers: dict[tuple[str, str], bool | None] = {}
    mistakes = []
    for line, row in rows:
        try:
            if (word := fold(row["decision"])) not in _ANSWERS:
                raise InputError(f"'{row['decision']}' is no decision. Write yes, no or undo.")
            pair = find_pair(stated, row["left"], row["right"])
            if answers.setdefault(pair, _ANSWERS[word]) != _ANSWERS[word]:
                raise InputError("an earlier line gives these two another decision.")
        except InputError as error:
            mistakes.append(f"{path}:{line}: {error}")
    if mistakes:
        raise InputError("\n".join([*mistakes[:20], "No decision was recorded."]))
    return answers


def find_pair(stated: Stated, left: str, right: str) -> tuple[str, str]:
    """Return, in order, the two entities that two IRIs or page addresses stand for."""
    first, second = sorted((_entity(stated, left), _entity(stated, right)))
    if first == second:
        raise InputError(f"'{left}' and '{right}' are one entity already.")
    return first, second


def _entity(stated: Stated, text: str) -> str:
    iri = expand(text, prefixes(stated.store)) or text
    try:
        for spell in (str, normalise_url):
            term = encode(Iri(stated.store.graph.entity(spell(iri))))
            if any(stated.about([term])):
                return term
    except RefusedError:
        pass
    raise InputError(f"'{text}' is no entity's IRI in this store. `artnet describe` finds one.")

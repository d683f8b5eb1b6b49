"""Facts as the store keeps them: encoded, valid, and each once."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from enum import IntEnum
from typing import NamedTuple

from artnet.drops import Drop
from artnet.errors import RefusedError
from artnet.rdf.ntriples import encode
from artnet.rdf.terms import Fact
from artnet.rdf.vocabulary import RDF

ABOUT_PAGE = "page"
"""The method of a statement about the page itself, whose subject no alias rewrites."""
GUESSED = "guessed"
"""How the method of a guessed statement begins."""


class Precedence(IntEnum):
    """Which statement wins where pages give the same subject and predicate different values.

    ``OWN`` wins over ``RECORD``, and both win over ``PROVISIONAL``. Stores hold these numbers.
    """

    PROVISIONAL = 0
    """A stand-in, such as a link's text as its target's name."""
    SAID = 1
    """It neither wins nor gives way."""
    OWN = 2
    """The page is about the statement's subject."""
    RECORD = 3
    """The subject is one of the page's records."""


class Statement(NamedTuple):
    """An encoded triple, as one page makes it."""

    subject: str
    predicate: str
    object: str
    precedence: int = Precedence.SAID
    method: str = ""
    """How it was found, if that is known."""
    root_subject: str | None = None
    root_predicate: str | None = None
    """For a node nested in a record: the record's property, with which it stands or gives way."""


def to_statements(
    facts: Iterable[Fact],
    entity: str,
    drops: list[Drop],
    records: Collection[str] = (),
    methods: Mapping[Fact, str] | None = None,
) -> list[Statement]:
    """Encode the facts of a page about ``entity``. One that cannot be valid is dropped.

    ``records`` holds the IRIs of the page's records.
    """
    statements: dict[Statement, None] = {}
    for fact in facts:
        subject, predicate, value, provisional = fact
        try:
            terms = encode(subject), encode(predicate), encode(value)
        except RefusedError as error:
            drops.append(Drop(error.reason, error.detail))
            continue
        if provisional:
            precedence = Precedence.PROVISIONAL
        elif subject == entity:
            precedence = Precedence.OWN
        elif subject in records and predicate != RDF.type:  # Types add up.
            precedence = Precedence.RECORD
        else:
            precedence = Precedence.SAID
        method = str(methods.get(fact, "")) if methods else ""
        statements[Statement(*terms, precedence, method)] = None
    if records:
        return _with_roots(list(statements), {f"<{iri}>" for iri in records})
    return list(statements)


def _with_roots(statements: list[Statement], records: set[str]) -> list[Statement]:
    """Tie each blank node that only a record leads to to that record's property."""
    references = Counter(each.object for each in statements if each.object[0] == "_")
    about: dict[str, list[int]] = defaultdict(list)
    for number, each in enumerate(statements):
        if references[each.subject] == 1:
            about[each.subject].append(number)
    yielding = (Precedence.RECORD, Precedence.PROVISIONAL)
    for root in [s for s in statements if s.subject in records and s.precedence in yielding]:
        nodes = [root.object]
        for node in nodes:
            for number in about.pop(node, ()):
                nested = statements[number]
                statements[number] = Statement(
                    *nested[:3], root.precedence, nested.method, root.subject, root.predicate
                )
                nodes.append(nested.object)
    return statements

"""Automatic reading: one schema.org dialect for any page, from its markup and its visible text."""

from collections.abc import Collection
from typing import NamedTuple

from artnet.drops import Drop
from artnet.extraction.auto.methods import Method
from artnet.extraction.embedded import read_embedded
from artnet.rdf.terms import Fact, Iri
from artnet.web.page import Page

VERSION = 1
"""Raise this when a change alters what pages give, so that crawls read them again."""


class Findings(NamedTuple):
    """What automatic reading found on one page."""

    facts: dict[Fact, Method]
    """Each fact, with how it was found."""
    records: list[Iri]
    """The entities that a listing describes besides itself. Their facts are provisional."""


def read_auto(
    page: Page,
    subject: Iri,
    syntaxes: Collection[str],
    drops: list[Drop],
    known: Collection[Fact] = (),
) -> Findings:
    """Return what an HTML page says of ``subject``. This takes the place of ``read_embedded``.

    ``known`` holds the facts from the network file. They win: the subject gets no other value for
    their predicates, and a type among them settles what kind of page this is.
    """
    taken = {fact.predicate for fact in known if fact.subject == subject}
    facts = read_embedded(page, subject, syntaxes, drops)
    kept = (f for f in facts if f.subject != subject or f.predicate not in taken)
    return Findings(dict.fromkeys(kept, Method.META), [])

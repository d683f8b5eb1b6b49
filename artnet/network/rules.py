"""How values are found on a page."""

from dataclasses import dataclass

from artnet.rdf.terms import Iri


@dataclass(frozen=True)
class Rule:
    """One way to find values."""

    css: str | None = None
    xpath: str | None = None


@dataclass(frozen=True)
class Field:
    """A predicate, and the rules that are tried in order until one finds its values."""

    name: str
    """The predicate as the file spells it."""
    predicate: Iri
    rules: tuple[Rule, ...]


@dataclass(frozen=True)
class Scraper:
    """A user's Python function, named by its dotted path."""

    path: str


@dataclass(frozen=True)
class Bookmarks:
    """A list of links on one page, each with tags of its own."""

    each: tuple[Rule, ...]
    link: tuple[Rule, ...]
    tags: tuple[Rule, ...]

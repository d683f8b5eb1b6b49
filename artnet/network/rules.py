"""How values are found on a page."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from lxml import etree
from parsel.csstranslator import css2xpath

from artnet.rdf.terms import Iri
from artnet.web.page import Page

VALUE_TYPES = (
    "text", "link", "integer", "decimal", "boolean", "year", "date", "datetime", "duration",
)  # fmt: skip
_WORD = re.compile(r"[^\W\d_\u0e00-\U0010ffff]+")  # Later scripts may have no spaces.
NO_LANGUAGE = "none"
_NAMESPACES = {"re": "http://exslt.org/regular-expressions"}


def compile_xpath(query: str) -> etree.XPath:
    """Compile XPath 1.0, with EXSLT's ``re:`` functions and parsel's ``has-class``."""
    return etree.XPath(query, namespaces=_NAMESPACES, smart_strings=False)


def compile_css(query: str) -> etree.XPath:
    """Compile a CSS selector, which may end in ``::text`` or ``::attr(name)``."""
    return compile_xpath(css2xpath(query))


@dataclass(frozen=True)
class Rule:
    """One way to find values: select, take the text, split it, match it, convert it."""

    css: str | None = None
    xpath: str | None = None
    attr: str | None = None
    without: str | None = None
    """A CSS selector for the elements whose text is left out."""
    split: tuple[str, ...] = ()
    regex: str | None = None
    rewrite: str | None = None
    """A template for ``re.Match.expand``."""
    value: str | None = None
    """A constant, given in place of whatever the rest of the rule finds."""
    first: bool = False
    value_type: str = "text"
    """The file's ``as``."""
    language: str | None = None
    required: bool = False
    named: bool = False
    """The text names a thing: the link's target, or else a node of its own."""
    types: tuple[Iri, ...] = ()
    """Those of the link's target, or of the nested node."""
    fields: tuple[Field, ...] = ()
    all: tuple[Rule, ...] = ()
    """Rules whose values together are this one's."""
    then: tuple[Rule, ...] = ()
    """Rules that are tried in order inside each selected element."""

    @cached_property
    def selector(self) -> etree.XPath | None:
        """``css`` or ``xpath``, compiled."""
        if self.css is not None:
            return compile_css(self.css)
        return None if self.xpath is None else compile_xpath(self.xpath)

    @cached_property
    def unwanted(self) -> etree.XPath | None:
        """``without``, compiled."""
        return None if self.without is None else compile_css(self.without)

    @cached_property
    def separator(self) -> re.Pattern[str] | None:
        """``split``, compiled. A word such as ``and`` does not cut through ``Sandra``."""
        choices = (
            rf"(?<![^\W\d]){text}(?![^\W\d])" if _WORD.fullmatch(text) else re.escape(text)
            for text in sorted(self.split, key=len, reverse=True)
        )
        return re.compile("|".join(choices)) if self.split else None

    @cached_property
    def matcher(self) -> re.Pattern[str] | None:
        """``regex``, compiled."""
        return None if self.regex is None else re.compile(self.regex)

    def __deepcopy__(self, memo: object) -> Rule:
        # Item exporters copy items deeply, and compiled XPath cannot be copied.
        return self


@dataclass(frozen=True)
class Field:
    """A predicate, and the rules that are tried in order until one finds its values."""

    name: str = field(compare=False)
    """The predicate as the file spells it."""
    predicate: Iri
    rules: tuple[Rule, ...]

    @property
    def required(self) -> bool:
        """Whether what the field describes is left out when the field finds nothing."""
        return _any_required(self.rules)


def _any_required(rules: tuple[Rule, ...]) -> bool:
    return any(rule.required or _any_required(rule.all + rule.then) for rule in rules)


@dataclass(frozen=True)
class Scraper:
    """A user's Python function, named by its dotted path."""

    path: str
    function: Callable[[Page], object] = field(compare=False, repr=False)
    prefixes: Mapping[str, str] = field(compare=False, repr=False)
    """Those of the network file, in which the function spells its predicates."""
    source: str = field(default="", repr=False)
    """The code of the function's module, without comments and layout."""


@dataclass(frozen=True)
class Bookmarks:
    """A list of links on one page, each with tags of its own."""

    each: tuple[Rule, ...]
    link: tuple[Rule, ...]
    tags: tuple[Rule, ...]

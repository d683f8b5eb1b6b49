"""The smallest repair: the same rules, with today's name for a class or id that has gone."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import islice, product
from typing import Any

from artnet.network.rules import Rule
from artnet.web.documents import Document
from artnet.web.page import Page

Renames = Mapping[str, str]

_SELECTORS = ("css", "xpath", "without")
_NAME = re.compile(r"[A-Za-z_][\w-]*", re.ASCII)
_IN_CSS = re.compile(r"""(?:[.#]|\[(?:class|id)[~*^$]?=["']?)([A-Za-z_][\w-]*)""", re.ASCII)
_IN_XPATH = re.compile(r"""(?:@class|@id|has-class\()[^"'\]]*["']([^"']+)["']""")
_MOST_TRIES = 600


def possible_renames(rules: Sequence[Rule], page: Page) -> Iterator[Renames]:
    """Yield ways to replace the rules' names that the page lacks by its own, similar ones first."""
    if isinstance(page, Document):
        return
    present = {name for text in page.tree.xpath("//@class | //@id") for name in text.split()}
    gone = [name for name in dict.fromkeys(_names(rules)) if name not in present]
    if not 0 < len(gone) <= 4:
        return
    count = int(_MOST_TRIES ** (1 / len(gone)))
    options = [_nearest(name, present)[:count] for name in gone]
    for chosen in islice(product(*options), _MOST_TRIES):
        yield dict(zip(gone, chosen, strict=True))


def renamed_rules(rules: Sequence[Rule], renames: Renames) -> tuple[Rule, ...]:
    """Return rules with other names in their selectors."""
    rename = _renamer(renames)
    return tuple(
        replace(
            rule,
            **{key: rename(text) for key in _SELECTORS if (text := getattr(rule, key))},  # type: ignore[arg-type]
            all=renamed_rules(rule.all, renames),
            then=renamed_rules(rule.then, renames),
        )
        for rule in rules
    )


def renamed_value(value: Any, renames: Renames) -> Any:
    """Like :func:`renamed_rules`, for rules as the file spells them."""
    if isinstance(value, list):
        return [renamed_value(item, renames) for item in value]
    if isinstance(value, dict):
        inside = (*_SELECTORS, "all", "then")
        return {k: renamed_value(v, renames) if k in inside else v for k, v in value.items()}
    new = _renamer(renames)(value)
    return value if new == value else new


def _renamer(renames: Renames) -> Callable[[str], str]:
    names = "|".join(map(re.escape, renames))
    # A name stands after a dot, a hash or a quote, so that a class called "title" spares <title>.
    pattern = re.compile(rf"""(?:(?<=[.#="'])|(?<= )(?=[\w -]*["']))({names})(?![\w-])""")
    return lambda selector: pattern.sub(lambda found: renames[found[1]], selector)


def _names(rules: Sequence[Rule]) -> Iterator[str]:
    for rule in rules:
        for css in filter(None, (rule.css, rule.without)):
            yield from _IN_CSS.findall(re.sub(r"\[(?!class|id)[^]]*\]", "", css))
        for text in _IN_XPATH.findall(rule.xpath or ""):
            yield from _NAME.findall(text)
        yield from _names(rule.all + rule.then)


def _nearest(name: str, present: Collection[str]) -> list[str]:
    usable = sorted(filter(_NAME.fullmatch, present))
    return sorted(usable, key=lambda other: -SequenceMatcher(None, name, other).ratio())

"""Running candidate selectors and cuts on example pages."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, cast

from lxml.etree import XPath
from lxml.html import Element, HtmlElement

from artnet.extraction.learning.cuts import Cut
from artnet.extraction.selecting import find
from artnet.network.rules import Rule

_NOT_XML = re.compile("[\x00-\x1f\ufffe\uffff]")


class Evaluator:
    """Runs selectors and cuts. It remembers their results, which the fields of a page share."""

    def __init__(self) -> None:
        self._starts: dict[tuple[HtmlElement, str], list[Any]] = {}
        self._pieces: dict[tuple[Any, str | None, tuple[str, ...]], list[str]] = {}

    def starts(self, root: HtmlElement, start: str) -> list[Any]:
        """Return the nodes that the start of a selector finds."""
        if (root, start) not in self._starts:
            self._starts[root, start] = _compiled(start)(root)
        return self._starts[root, start]

    def matches(self, root: HtmlElement, start: str, way: str, attribute: str | None) -> list[Any]:
        """Return the nodes that a whole selector finds."""
        nodes, rest = self.starts(root, start), way + (f"/@{attribute}" if attribute else "")
        return _compiled(f"$start{rest}")(root, start=nodes) if nodes and rest else nodes

    def read(self, nodes: Iterable[Any], cut: Cut) -> tuple[str, ...]:
        """Return the distinct texts that a rule with this cut reads from its matches."""
        return tuple(dict.fromkeys(text for node in nodes for text in self._read(node, cut)))

    def _read(self, node: HtmlElement | str, cut: Cut) -> list[str]:
        if (known := (node, cut.regex, cut.split)) not in self._pieces:
            if isinstance(node, str):
                text, node = node, Element("p")
                node.text = _NOT_XML.sub(" ", text)
            self._pieces[known] = [found.text for found in find(node, _rule(*cut[:2]), "")]
        return self._pieces[known]


@lru_cache(maxsize=4096)
def _compiled(xpath: str) -> Callable[..., list[Any]]:
    return cast("Callable[..., list[Any]]", XPath(xpath))


@lru_cache(maxsize=1024)
def _rule(regex: str | None, split: tuple[str, ...]) -> Rule:
    return Rule(regex=regex, split=split)

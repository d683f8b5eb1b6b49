"""Telling a JSON-LD ``@id`` that names a node from one that a template gave to several things."""

import re
from typing import Any

from artnet.extraction.embedded.markup import EMPTY_IDENTIFIERS

_AGENT = re.compile(r"Person|\w*Organization|Corporation|Brand")
_WORK = re.compile(r"\w*(?:Article|Posting)|Product|Recipe|Movie|Book|Review|\w*Event")
_NEVER_THE_PAGE = re.compile(rf"{_AGENT.pattern}|WebSite|BreadcrumbList|ImageObject")
_ONLY_POINTING = {"@id", "id", "@type", "type", "@context"}


class Identifiers:
    """Remembers what each identifier on one page has been given to."""

    def __init__(self) -> None:
        self._is_page_claimed = False
        self._works: set[str] = set()

    def allows(self, name: str, node: dict[str, Any], is_top: bool) -> bool:
        """Tell whether a node may have this identifier. If not, it is a blank node.

        An empty one means the page, which only one item can be. Nor is an author the article.
        """
        if name in EMPTY_IDENTIFIERS:
            if name not in ("", "#") or _is_a(node, _NEVER_THE_PAGE):
                return False
            if node.keys() <= _ONLY_POINTING:
                return True
            allowed = is_top and not self._is_page_claimed
            self._is_page_claimed |= allowed
            return allowed
        if _is_a(node, _WORK):
            self._works.add(name)
            return True
        return not (name in self._works and _is_a(node, _AGENT))


def _is_a(node: dict[str, Any], kinds: re.Pattern[str]) -> bool:
    types = node.get("@type") or node.get("type")
    names = types if isinstance(types, list) else [types]
    return any(isinstance(name, str) and kinds.fullmatch(name[:100]) for name in names)

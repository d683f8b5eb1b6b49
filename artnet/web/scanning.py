"""One pass over a page's source for all the signs that tell its readers whether to bother."""

from functools import lru_cache
from typing import Any

import re2

_patterns: list[str] = []


def sign(pattern: str) -> int:
    """Register an RE2 pattern when a module is loaded, and return its number in a scan."""
    _patterns.append(pattern)
    return len(_patterns) - 1


class Scan:
    """The signs that are in some UTF-8. RE2 seeks all of them at the cost of one."""

    def __init__(self, source: bytes) -> None:
        self._source = source
        self._sought = 0
        self._found: list[int] = []

    def __contains__(self, number: int) -> bool:
        if number >= self._sought:
            self._sought = len(_patterns)
            self._found = _searcher(self._sought).Match(self._source) or []
        return number in self._found


@lru_cache(maxsize=1)
def _searcher(count: int) -> Any:
    options = re2.Options()
    options.max_mem = 32 << 20
    searcher = re2.Set.SearchSet(options)
    for pattern in _patterns[:count]:
        searcher.Add(pattern.encode())
    searcher.Compile()
    return searcher

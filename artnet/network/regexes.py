"""A user's regular expressions, matched in bounded time whatever text a page offers."""

from __future__ import annotations

import re
import time
import warnings
from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from re import _parser  # type: ignore[attr-defined]  # The only parser that reads them as re does.
from typing import Any, NamedTuple

from lxml import etree

from artnet.errors import RefusedError
from artnet.web.queries import EXSLT

TOO_SLOW = "regex too slow"

_MOST_STEPS = 20_000_000
"""``re`` is used where its worst case takes no more steps, which is about a tenth of a second."""
_MOST_ITEMS = 100_000
"""The size of an expression with its counted repeats written out."""
_SECONDS = 1.0
_SECONDS_A_CHARACTER = 2e-7
_SHORTEST_WAIT = 1e-4
_RECOVERY = 0.02
"""The share of the clock's time that one slow expression may go on taking."""
_REPEATS = ("MAX_REPEAT", "MIN_REPEAT", "POSSESSIVE_REPEAT")


class Regex:
    """Stands in for ``re.compile``. Matching raises RefusedError if it takes too long.

    ``re`` cannot be interrupted, so it gets only the texts on which it is sure to be quick. The
    others go to the ``regex`` module, which reads the same syntax and has a time-out. An expression
    that keeps timing out gets shorter time-outs, so that many bad links cost little more than one.
    """

    def __init__(self, pattern: str, flags: int = 0) -> None:
        """Raise ``re.error`` if the expression is wrong or too large."""
        self.pattern = pattern
        self.flags = flags
        try:
            with warnings.catch_warnings(action="ignore"):
                self._plain = re.compile(pattern, flags)
                self.tree = _parser.parse(pattern, flags)
            cost = _cost(self.tree)
        except (OverflowError, RecursionError):
            raise re.error("it is too large") from None
        if cost.items > _MOST_ITEMS:
            raise re.error(f"its repeats multiply to over {_MOST_ITEMS:,} characters")
        self.groups = self._plain.groups
        self.groupindex = self._plain.groupindex
        self._longest_matched = cost.longest_text(0)
        self._longest_searched = cost.longest_text(1)
        self._spent = 0.0
        self._spent_at = 0.0

    def fullmatch(self, text: str) -> re.Match[str] | None:
        """Match the whole text."""
        if len(text) <= self._longest_matched:
            return self._plain.fullmatch(text)
        return next(self._timed("fullmatch", text), None)

    def search(self, text: str) -> re.Match[str] | None:
        """Return the first match."""
        if len(text) <= self._longest_searched:
            return self._plain.search(text)
        return next(self._timed("search", text), None)

    def finditer(self, text: str) -> Iterator[re.Match[str]]:
        """Yield each match."""
        if len(text) <= self._longest_searched:
            return self._plain.finditer(text)
        return self._timed("finditer", text)

    def sub(self, template: str, text: str, count: int = 0) -> str:
        """Replace the first ``count`` matches, or all of them."""
        if len(text) <= max(self._longest_searched, 0):
            return self._plain.sub(template, text, count)
        return str(next(self._timed("sub", text, repl=template, count=count), ""))

    def _timed(self, method: str, text: str, **arguments: object) -> Iterator[Any]:
        now = time.monotonic()
        self._spent = max(0.0, self._spent - (now - self._spent_at) * _RECOVERY)
        self._spent_at = now
        allowed = max((_SECONDS - self._spent) / 2, _SHORTEST_WAIT)
        timeout = allowed + len(text) * _SECONDS_A_CHARACTER
        try:
            found = getattr(self._interruptible, method)(string=text, timeout=timeout, **arguments)
            return iter(list(found) if method == "finditer" else [found] if found else [])
        except (TimeoutError, MemoryError):
            self._spent = min(_SECONDS, self._spent + allowed)
            raise RefusedError(TOO_SLOW, f"{self.pattern} on {text[:100]}") from None

    @cached_property
    def _interruptible(self) -> Any:
        import regex

        try:
            return regex.compile(self.pattern, regex.VERSION0 | self.flags)
        except regex.error as error:
            raise RefusedError(TOO_SLOW, f"{self.pattern}: {error}") from None

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Regex):
            return NotImplemented
        return (self.pattern, self.flags) == (other.pattern, other.flags)

    def __hash__(self) -> int:
        return hash(self.pattern)

    def __reduce__(self) -> tuple[type[Regex], tuple[str, int]]:
        return Regex, (self.pattern, self.flags)

    def __repr__(self) -> str:
        return f"Regex({self.pattern!r})"


def xpath_functions() -> dict[tuple[str, str], Callable[..., object]]:
    """Return EXSLT's ``re:test``, ``re:match`` and ``re:replace`` for lxml, in bounded time."""

    def test(_: object, text: object, pattern: object, flags: object = "") -> bool:
        return _compiled(_string(pattern), _string(flags)).search(_string(text)) is not None

    def match(_: object, text: object, pattern: object, flags: object = "") -> list[object]:
        regex = _compiled(_string(pattern), _string(flags))
        if "g" in _string(flags):
            found = regex.finditer(_string(text))
            texts = ["".join(each.groups("")) if regex.groups else each[0] for each in found]
        else:
            first = regex.search(_string(text))
            texts = [first[0], *first.groups("")] if first else []
        root = etree.Element("matches")
        for each in texts:
            etree.SubElement(root, "match").text = each
        return list(root)

    def replace(_: object, text: object, pattern: object, flags: object, template: object) -> str:
        regex = _compiled(_string(pattern), _string(flags))
        return regex.sub(_string(template), _string(text), 0 if "g" in _string(flags) else 1)

    return {(EXSLT, "test"): test, (EXSLT, "match"): match, (EXSLT, "replace"): replace}


@lru_cache(maxsize=256)
def _compiled(pattern: str, flags: str) -> Regex:
    return Regex(pattern, re.IGNORECASE if "i" in flags else 0)


def _string(value: object) -> str:
    """Return an XPath value as XPath's ``string()`` does."""
    if isinstance(value, list):
        value = value[0] if value else ""
    return str(value.xpath("string()") if etree.iselement(value) else value)


def repeats_a_repeat(sequence: Any) -> bool:
    """Tell whether a parsed expression has a part such as ``(a+-?)+``, which has many readings."""
    for code, value in sequence:
        if _is_endless(str(code), value) and _is_only_a_repeat(value[2]):
            return True
        bodies = value[1] if str(code) == "BRANCH" else []
        if str(code) in (*_REPEATS, "SUBPATTERN"):
            bodies = [value[-1]]
        if any(map(repeats_a_repeat, bodies)):
            return True
    return False


def _is_only_a_repeat(sequence: Any) -> bool:
    needed = [
        (str(code), value) for code, value in sequence if str(code) not in _REPEATS or value[0]
    ]
    if len(needed) != 1:
        return False
    [(code, value)] = needed
    return _is_only_a_repeat(value[-1]) if code == "SUBPATTERN" else _is_endless(code, value)


def _is_endless(code: str, value: Any) -> bool:
    return code in ("MAX_REPEAT", "MIN_REPEAT") and value[1] == _parser.MAXREPEAT


class _Cost(NamedTuple):
    """Backtracking through a text of length n tries at most ``ways * n ** degree`` paths."""

    items: int = 1
    ways: float = 1.0
    degree: int = 0

    def longest_text(self, more_degrees: int) -> float:
        """Return the length of text up to which matching is sure to be quick."""
        spare = _MOST_STEPS / (self.ways * max(self.items, 1))
        return float(spare ** (1 / max(self.degree + more_degrees, 1))) if spare >= 1 else -1


def _cost(sequence: Any) -> _Cost:
    items, ways, degree = 0, 1.0, 0
    for code, value in sequence:
        part = _cost_of_item(str(code), value)
        items, ways, degree = items + part.items, ways * part.ways, degree + part.degree
    return _Cost(items, ways, degree)


def _cost_of_item(code: str, value: Any) -> _Cost:
    if code in _REPEATS:
        least, most, body = value
        inner = _cost(body)
        items = inner.items * max(least + (most > least), 1)
        if most <= 1:
            return _Cost(items, inner.ways + (least != most), inner.degree)
        if inner.ways > 1 or inner.degree:  # A choice inside a repeat can be exponential.
            return _Cost(items, float("inf"))
        return _Cost(items, most - least + 1) if most - least < 32 else _Cost(items, 1, 1)
    if code in ("BRANCH", "GROUPREF_EXISTS"):
        choices = [_cost(each or ()) for each in (value[1] if code == "BRANCH" else value[1:])]
        sizes, ways, degrees = zip(*choices, strict=True)
        return _Cost(sum(sizes), sum(ways), max(degrees))
    if code in ("SUBPATTERN", "ASSERT", "ASSERT_NOT"):
        return _cost(value[-1])
    if code == "ATOMIC_GROUP":
        return _cost(value)
    return _Cost(degree=code == "GROUPREF")

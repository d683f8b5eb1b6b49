"""Ways to cut values out of a longer text: a regular expression, a separator, or both."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from artnet.extraction.learning.places import locate

SEPARATORS = ",;/|·•"
_SPECIAL = re.compile(r"[.^$*+?{}\[\]\\|()]")


class Cut(NamedTuple):
    """The ``regex`` and ``split`` of a rule, and how likely they are to fail on another page."""

    regex: str | None = None
    split: str | None = None
    cost: float = 0.0


def cuts(text: str, values: Iterable[str]) -> Iterator[Cut]:
    """Yield the cuts that take from the text those of the values that it holds."""
    spans = sorted(found.span() for value in values if (found := locate(value, text)))
    if not spans:
        return
    start, end = spans[0][0], max(end for _, end in spans)
    yield Cut(None, "\n", 0.9)
    if len(spans) == 1:
        yield from _by_shape(text, start, end)
        yield from _by_bounds(text, start, end)
        separators = {text[:start].rstrip()[-1:], text[end:].lstrip()[:1]} & set(SEPARATORS)
        yield from (Cut(None, separator, 1.2) for separator in sorted(separators))
        return
    yield from _by_shape(text, *spans[0])
    if separator := text[spans[0][1] : spans[1][0]].strip():
        separator = separator if len(separator) == 1 else f" {separator} "
        yield Cut(None, separator, 0.3)
        # A rule splits first, so its pattern has to pass the items in the middle as they are.
        before, after = _last_token(text[:start]), _first_token(text[end:])
        left = rf"(?:.*{escaped(before)}\s*)?" if before else ""
        right = rf"(?:\s*{escaped(after)}|$)" if after else "$"
        yield Cut(f"^{left}(.+?){right}", separator, 1.4)


def _by_shape(text: str, start: int, end: int) -> Iterator[Cut]:
    """Yield patterns for a value that its digits mark out, such as a year or "142 min"."""
    value = text[start:end]
    if not re.search(r"\d", value) or len(re.findall(r"[^\W\d]+", value)) > 3:
        return
    if re.fullmatch(r"(1[5-9]|20)\d\d", value):
        shapes = [r"\b\d{4}\b"]
    elif re.fullmatch(r"\D?\d+([.,]\d+)*\D?", value):
        shapes = [re.sub(r"\d+([.,]\d+)*", lambda _: r"\d+(?:[.,]\d+)*", escaped(value, "."))]
    else:
        literal = re.sub(r"\d+", lambda _: r"\d+", escaped(value))
        shapes = [literal, re.sub(r"(?<!\\)[^\W\d]+", lambda _: r"\w+", literal)]
    before, after = _last_token(text[:start]), _first_token(text[end:])
    is_unit = after.isalpha() and len(shapes) == 1
    for number, shape in enumerate(shapes):
        # Dates name their months, which differ from page to page; units do not.
        cost = 0.9 + 0.1 * (number != (len(re.findall(r"\d+", value)) > 1))
        yield Cut(shape, None, cost)
        if after:
            yield Cut(rf"({shape})\s*{escaped(after)}", None, cost + 0.3 - 0.4 * is_unit)
        if before:
            yield Cut(rf"{escaped(before)}\s*({shape})", None, cost + 0.3 - 0.4 * (":" in before))
        if start == 0:
            yield Cut(f"^{shape}", None, cost + 0.4)


def _by_bounds(text: str, start: int, end: int) -> Iterator[Cut]:
    """Yield patterns for whatever stands between the signs or words around a value."""
    before, after = _last_token(text[:start]), _first_token(text[end:])
    lefts = [("^", 0.0)]
    if before:
        sign = escaped(before[-1])
        lefts = [(rf"{escaped(before)}\s*", 0.4 if before.endswith(":") else 0.8)]
        if before in "-–—/" and text[:start].endswith(f" {before} "):
            lefts = [(f"^.*? {before} ", 0.5), (f".* {before} ", 0.9)]  # Not a hyphen in a word.
        elif not before[-1].isalnum():
            first = (
                rf"^[^{sign}]*{sign}\s*" if text[:start].strip() != before[-1] else rf"^{sign}\s*"
            )
            lefts += [(first, 0.3 if first.startswith(f"^{sign}") else 0.6), (rf".*{sign}\s*", 0.9)]
    for left, cost in lefts:
        if not after:
            yield Cut(f"{left}(.+)", None, 0.8 + cost)
            continue
        spaced = text[end : end + 1] == " "
        bound = rf" {after}\b" if after.isalpha() and spaced else rf"\s*{escaped(after)}"
        if not after.isalnum() and after in text[start:end]:
            yield Cut(rf"{left}(.+)\s*{escaped(after)}", None, 1.6 + cost)
        if spaced and after in "-–—/":
            bound = f" {after} "
        if not after.isdigit():
            yield Cut(f"{left}(.+?)(?:{bound}|$)", None, 1.2 + cost + 0.5 * after.isalpha())
        else:
            yield Cut(rf"{left}(\D+)", None, 1.8 + cost)


def _last_token(text: str) -> str:
    """Return the label, word or sign that a text ends in."""
    found = re.search(r"([^\W\d]+(-\d+)?\s?:|[^\W\d]+|\S)\s*$", text[-40:])
    return found[1] if found else ""


def _first_token(text: str) -> str:
    found = re.match(r"\s*([^\W\d]+|\S)", text)
    return found[1] if found else ""


def escaped(text: str, kept: str = "") -> str:
    """Escape only what must be, so that the pattern stays readable."""
    return _SPECIAL.sub(lambda found: found[0] if found[0] in kept else f"\\{found[0]}", text)

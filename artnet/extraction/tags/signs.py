"""The signs of tags in a page's texts, class names and links, and how much each says."""

import re
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from typing import Any

import re2

from artnet.extraction.tags.words import STRONG_LABELS, STRONG_WORDS, WEAK_LABELS, WEAK_WORDS
from artnet.text import squeeze
from artnet.web.page import Page
from artnet.web.scanning import sign

NONE, WEAK, STRONG = 0, 1, 2

_LABELS = f"{STRONG_LABELS}|{WEAK_LABELS}"
_WORDS = f"{STRONG_WORDS}|{WEAK_WORDS}"
_LABEL = (
    rf"(?:.*[|·•–—] )?\W*(?:({STRONG_LABELS})|{WEAK_LABELS})(?:\(s\))?(?: \(\d+\))?[\s›»>→.…-]*"
)
_WORD = rf"(?<![a-z])(?:({STRONG_WORDS})|{WEAK_WORDS})(?![a-z])"
_ADDRESS = (
    rf"(?:({STRONG_WORDS}|label|keyword)|{WEAK_WORDS})(?:_?id|\[\]|%5b%5d)?"
    r"(?:[/=:]|\.\w+\?)[^/&#?\"'<>\s]"
)
_OTHER_USE = re.compile(
    r"(?:price|sale|version|git|release|html|xml|sgml|hljs|token|cm|ad|live|no|has|with)[-_ ]tags?"
    r"|tag[-_]?(?:line|manager|name|input)|terms[-_](?:of|and|cond)|^.*\b(?:hentry|type-post)\b.*"
)
_CATEGORY = re.compile(r"(?:^|[/?&_-])(?:[ck]ategor\w+|cat|rubri\w+|author|autor)[/=]")
_HUMP = re.compile("(?<=[a-z])(?=[A-Z])")
_COLON = re.compile("[:：]")

NAMING = ("class", "id", "itemprop", "aria-label", "data-testid", "data-component")
"""The attributes that name an element."""

# RE2 runs all the words as one automaton, so these sieves pass over a page several times as fast
# as Python can look at its elements. They let a little too much through.
_NAME_SIEVE = rf"(?:[^A-Za-z<>](?i:{_WORDS})|[a-z](?:Tags?|Keywords|Topics?))[^a-z]"
_GAP = r"(?:[^\w<>\x00]|&#?\w+;)*"
_ESCAPED_LABELS = re.sub(
    r"\[[^]]*[à-ž ][^]]*\]|[à-ž ]", lambda letter: rf"(?:{letter[0]}|&#?\w+;|\s+)", _LABELS
)
_LABEL_SIEVE = rf"[>|·•–—\x00]{_GAP}(?i:{_ESCAPED_LABELS})(?:\(\w+\))?{_GAP}[<:：(\x00]"
_ADDRESS_SIEVE = rf"(?i:[=\"'/?&;_\x00-]{_ADDRESS})"
_VALUE = r"\s*(?:=\s*[\"'][^\"'<>]*|=)?"
_PAGE_SIEVES = {
    **{name: rf"\s(?i:{name}){_VALUE}{_NAME_SIEVE}" for name in NAMING},
    "rel": rf"(?i:\srel{_VALUE}[=\"'\s]tag\b)",
    "href": rf"\s(?i:href)\s*(?:=\s*[\"']?[^\"'<>\s]*)?{_ADDRESS_SIEVE}",
    "text": _LABEL_SIEVE,
}
_PAGE_SIGNS = {place: sign(sieve) for place, sieve in _PAGE_SIEVES.items()}


def places_of_signs(page: Page) -> set[str]:
    """Tell in one pass over the source which attributes may hold a sign, and if ``text`` may."""
    return {place for place, number in _PAGE_SIGNS.items() if number in page.signs}


def label_signs(texts: Iterable[str]) -> dict[str, int]:
    """Return those of the texts that introduce a list of tags, with their weights."""
    return _sift(
        texts, _LABEL_SIEVE, lambda text: len(text) < 400 and label_sign(split_label(text)[0])
    )


def name_signs(names: Iterable[str]) -> dict[str, int]:
    """Return those of the class names or ids that speak of tags, with their weights."""
    return _sift(set(names), _NAME_SIEVE, name_sign)


def address_signs(hrefs: Iterable[str]) -> dict[str, int]:
    """Return those of the links that look like a tag's page, with their weights."""
    pattern = f"(?:^|[/?&;_-]){_ADDRESS}"
    return _sift(hrefs, _ADDRESS_SIEVE, lambda href: _heaviest(pattern, href.lower()))


def split_label(text: str) -> list[str]:
    """Split ``Tags: a, b`` at its first colon, if it has one."""
    return _COLON.split(text, 1)


def label_sign(text: str) -> int:
    """Weigh a text as the heading of a list of tags."""
    label = squeeze(text).rstrip(":：")
    return _weight(_compiled(_LABEL, re.IGNORECASE).fullmatch(label)) if len(label) < 50 else NONE


@lru_cache(maxsize=4096)
def name_sign(name: str) -> int:
    """Weigh a class name or an id."""
    return _heaviest(_WORD, _OTHER_USE.sub("", name_words(name)))


def is_category(href: str) -> bool:
    """Tell whether a link leads to a section of the site or to an author."""
    return _CATEGORY.search(href.lower()) is not None


def name_words(name: str) -> str:
    """Return a class name in lower case, with ``postTags`` as ``post-tags``."""
    return name if name.islower() else _HUMP.sub("-", name).lower()


def _sift(values: Iterable[str], sieve: str, weigh: Callable[[str], int]) -> dict[str, int]:
    # No parsed text holds a NUL, so it can stand between the values.
    joined = "\0\0".join(["", *values, ""]).encode(errors="replace")
    signs = {}
    position = 0
    while found := _sieve(sieve).search(joined, position):
        middle = found.start() + 1
        middle += joined[middle] == 0
        start, position = joined.rfind(0, 0, middle) + 1, joined.find(0, middle)
        value = joined[start:position].decode()
        if weight := weigh(value):
            signs[value] = weight
    return signs


def _heaviest(pattern: str, text: str) -> int:
    return max(map(_weight, _compiled(pattern).finditer(text)), default=NONE)


def _weight(found: re.Match[str] | None) -> int:
    return NONE if found is None else STRONG if found[1] else WEAK


# Compiling takes some milliseconds, which a crawl that meets no tags need not spend.
_compiled = cache(re.compile)


@cache
def _sieve(pattern: str) -> Any:
    return re2.compile(pattern.encode())

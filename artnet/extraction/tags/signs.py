"""The signs of tags in a page's texts, class names and links, and how much each says."""

import re
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from typing import Any

import re2

from artnet.extraction.tags.words import STRONG_LABELS, STRONG_WORDS, WEAK_LABELS, WEAK_WORDS
from artnet.text import squeeze
from artnet.web.page import Page

NONE, WEAK, STRONG = 0, 1, 2

_LABELS = f"{STRONG_LABELS}|{WEAK_LABELS}"
_WORDS = f"{STRONG_WORDS}|{WEAK_WORDS}"
_LABEL = (
    rf"(?:.*[|·•–—] )?\W*(?:({STRONG_LABELS})|{WEAK_LABELS})(?:\(s\))?(?: \(\d+\))?[\s›»>→.…-]*"
)
_WORD = rf"(?<![a-z])(?:({STRONG_WORDS})|{WEAK_WORDS})(?![a-z])"
_ADDRESS = (
    rf"(?:^|[/?&;_-])(?:({STRONG_WORDS}|label)|{WEAK_WORDS})(?:_?id|\[\]|%5b%5d)?"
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
_NAME_SIEVE = rf"(?:[^A-Za-z<>](?i:{_WORDS})|[a-z](?:Tags?|Keywords?|Topics?))[^a-z]"
_GAP = r"(?:[^\w<>\x00]|&#?\w+;)*"
_ESCAPED_LABELS = re.sub(
    r"\[[^]]*[à-ž ][^]]*\]|[à-ž ]", lambda letter: rf"(?:{letter[0]}|&#?\w+;|\s+)", _LABELS
).replace("|etiket(", "|et[iİ]ket(")
_LABEL_SIEVE = rf"[>|·•–—\x00]{_GAP}(?i:{_ESCAPED_LABELS})(?:\(\w+\))?{_GAP}[<:：(\x00]"
_PAGE_SIEVE = (
    rf"\s(?i:{'|'.join(NAMING)}|rel)\s*(?:=\s*[\"'][^\"'<>]*|=)?{_NAME_SIEVE}"
    rf"|(?i:href\s*=\s*[\"']?[^\"'<>\s]*{_ADDRESS.replace('^|[', '[=' + chr(34), 1)})"
    rf"|{_LABEL_SIEVE}"
)


def may_show_tags(page: Page) -> bool:
    """Tell in one quick pass whether the source holds any sign at all."""
    ready = isinstance(page.body, bytes) and page.encoding == "utf-8"
    source = page.body if ready else page.html.encode(errors="replace")
    return _sieve(_PAGE_SIEVE).search(source) is not None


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
    sieve = f"(?i){_ADDRESS}".replace("^|[", r"[\x00", 1)
    return _sift(hrefs, sieve, lambda href: _heaviest(_ADDRESS, href.lower()))


def split_label(text: str) -> list[str]:
    """Split ``Tags: a, b`` at its first colon, if it has one."""
    return _COLON.split(text, 1)


def label_sign(text: str) -> int:
    """Weigh a text as the heading of a list of tags."""
    label = squeeze(text).lower().replace("\u0307", "").rstrip(":：")
    return _weight(_compiled(_LABEL).fullmatch(label)) if len(label) < 50 else NONE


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

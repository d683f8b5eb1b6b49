"""Identifiers that name one thing wherever they are met, each in one spelling."""

import re
from typing import NamedTuple

_ISBN = re.compile(r"(?<![\dX])(97[89](?:[- ]?\d){10}|\d(?:[- ]?\d){8}[- ]?[\dX])(?![\dX])", re.I)
_DASHES = re.compile("[\u00ad\u2010-\u2015\u2212]")
_IMDB = re.compile(
    r"https?://(?:[a-z]+\.)?imdb\.com/(?:[a-z-]{2,5}/)?(?:title/(tt)|name/(nm))0*(\d+)(?:/|\b)"
)
_WIKIDATA = re.compile(
    r"https?://(?:www\.|m\.)?wikidata\.org/(?:entity|wiki)/(?:Special:Entity\w+/)?(Q\d+)\b"
)


class Identifier(NamedTuple):
    """A value in one of the schemes ``ISBN``, ``IMDb title``, ``IMDb name`` and ``Wikidata``."""

    scheme: str
    value: str


def isbns(text: str) -> set[Identifier]:
    """Return the valid ISBNs in a text, each as thirteen digits."""
    found = set()
    for written in _ISBN.findall(_DASHES.sub("-", " ".join(text.split()))):
        digits = [10 if each in "xX" else int(each) for each in written if each not in "- "]
        # 0000000000 and its like add up, but only stand in for a number that is not known.
        if len(set(digits[-10:-1])) == 1:
            continue
        if len(digits) == 10 and sum((10 - i) * n for i, n in enumerate(digits)) % 11 == 0:
            digits = [9, 7, 8, *digits[:9]]
            digits.append(_check_digit(digits))
        if len(digits) == 13 and digits[12] == _check_digit(digits[:12]):
            found.add(Identifier("ISBN", "".join(map(str, digits))))
    return found


def linked(url: str, *, exactly: bool = False) -> Identifier | None:
    """Return what a link to IMDb or Wikidata names; ``exactly`` rules out its sub-pages."""
    found = _IMDB.match(url) or _WIKIDATA.match(url)
    if not found or (exactly and found.end() < len(url)):
        return None
    if found.re is _WIKIDATA:
        return Identifier("Wikidata", found[1])
    scheme = "IMDb title" if found[1] else "IMDb name"
    return Identifier(scheme, f"{found[1] or found[2]}{found[3]:0>7}")


def _check_digit(twelve: list[int]) -> int:
    return -(sum(twelve[::2]) + 3 * sum(twelve[1::2])) % 10

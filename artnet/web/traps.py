"""Telling an endless run of pages from a long one.

A trap is not known by its length: pagination and the chapters of a book are long too. It is known
by pages that say nothing new, or by URLs that grow. Each URL therefore carries a short note on the
way that led to it, which is stored with it and so outlives the process.
"""

import re
from datetime import date
from functools import cached_property, lru_cache
from typing import NamedTuple
from zlib import crc32

from artnet.errors import RefusedError
from artnet.web.page import Page

_UNWATCHED_HOPS = 2
"""Most numbered pages lie this close to a page with no number, and are never compared."""
_LOOKS_KEPT = 14
"""Enough for twelve months whose names are in a language that the page does not declare."""
_LOOK_LENGTH = 4
_COPY_GROWTH = 6
"""What a hop counts if the longer URL gave the same page: such traps branch at every link."""

_DIGIT = re.compile(r"[0-9]")
_NUMBER = re.compile(r"-?[0-9]+")
_ESCAPE = re.compile(r"%[0-9A-F]{2}")
_SEPARATOR = re.compile(r"[/?&;,+|]|%(?:2[5CF]|7C)")
_WORD = re.compile(r"\b[^\W\d]+\b")
_CALENDAR = re.compile(r"[ck]alend", re.IGNORECASE)
_MONTH = re.compile(
    r"(?<![0-9])(?P<year>(?:19|20|21)[0-9]{2})"
    r"(?:[-/_.](?=[0-9]{2})|-|[/&](?:m|mo|month)=|(?=[01][0-9][0-3][0-9](?![0-9])))"
    r"(?P<month>1[0-2]|0?[1-9])(?:[-/]?[0-3][0-9]|-[1-9])?(?![0-9])"
)
_YEAR = re.compile(r"(?<![a-z])(?:year|yr|y)[=/](?P<year>[0-9]{4})(?![0-9])", re.IGNORECASE)
_MONTH_PARAMETER = re.compile(r"[?&](?:month|mo|m)=([0-9]{1,2})(?![0-9])", re.IGNORECASE)


class _Note(NamedTuple):
    """The way that led to a URL."""

    hops: int = 0
    """From one numbered URL to another, since the last new page that led to entities."""
    stale: int = 0
    """Pages or months in a row that showed nothing new."""
    looks: str = ""
    """Digests of the last different pages."""
    growth: int = 0
    copy: str = ""
    """The digest of the page whose URL this one extends."""

    @classmethod
    def read(cls, text: str) -> "_Note":
        hops, stale, looks, growth, copy = f"{text},,,,".split(",")[:5]
        return cls(int(hops or 0), int(stale or 0), looks, int(growth or 0), copy)

    def __str__(self) -> str:
        return ",".join(str(part or "") for part in self).rstrip(",")


class Trail:
    """Judges the new links of one page.

    ``inherited`` is the note that :meth:`to` gave for the page's own URL. ``productive`` says that
    the page links to entities of another kind than its own, and ``described`` that it is an entity
    that gave facts.
    """

    def __init__(
        self, page: Page, inherited: str, productive: bool, described: bool = False
    ) -> None:
        self._page = page
        self._path = _path(page.url)
        self._note = _Note.read(inherited)
        self._productive = productive
        self._described = described
        self._numbered = _is_numbered(self._path)
        self._separators = len(_SEPARATOR.findall(self._path))

    def to(self, url: str) -> str:
        """Return the note to keep with a link, or raise RefusedError if it leads into a trap."""
        path = _path(url)
        growth, copy = self._grow(url, path)
        if self._numbered and _is_numbered(path):
            return str(_Note(*self._count(url, path), growth, copy))
        return str(_Note(growth=growth, copy=copy)) if growth else ""

    def _grow(self, url: str, path: str) -> tuple[int, str]:
        own, growth = self._path, self._note.growth
        if len(path) < len(own) or own == "/":
            return 0, ""
        extended = path.startswith(own) and not path[len(own) :].isdigit()
        if not extended and len(_SEPARATOR.findall(path)) <= self._separators:
            return growth, ""
        if not growth:
            return 1, ""
        growth += _COPY_GROWTH if self._copy == self._note.copy else 1
        if growth > self._page.limits.url_growth or (growth > _COPY_GROWTH and _loops(path)):
            raise RefusedError("crawler trap: growing URL", url)
        return growth, self._copy

    def _count(self, url: str, path: str) -> tuple[int, int, str]:
        note, limits = self._note, self._page.limits
        if note.hops < _UNWATCHED_HOPS:
            return note.hops + 1, 0, ""
        here, there = _month(self._path), _month(path)
        horizon = (date.today().year + limits.calendar_years) * 12
        # A calendar has to cross the horizon. What lies far beyond only looks like a date.
        if here and there and horizon < here < there <= horizon + 36:
            raise RefusedError("crawler trap: endless calendar", url)
        looks = re.findall("." * _LOOK_LENGTH, note.looks)
        if self._look in looks:
            # A link to next year goes as far as twelve links to next month.
            stale = note.stale + (max(abs(there - here), 1) if here and there else 1)
            hops = note.hops + 1
        else:
            looks = [*looks[1 - _LOOKS_KEPT :], self._look]
            stale, hops = 0, _UNWATCHED_HOPS if self._productive else note.hops + 1
        patient = self._described and not self._is_calendar
        if hops > limits.chain or stale > (
            limits.numbered_entities if patient else limits.look_alikes
        ):
            kind = "calendar" if self._is_calendar else "sequence"
            raise RefusedError(f"crawler trap: endless {kind}", url)
        return hops, stale, "".join(looks)

    @cached_property
    def _hrefs(self) -> list[str]:
        return [anchor.get("href", "") for anchor in self._page.select("a")]

    @cached_property
    def _copy(self) -> str:
        """A digest of all that the page shows, but for echoes of its own URL."""
        return _digest("\n".join([self._page.text, *self._hrefs]).replace(self._path, ""))

    @cached_property
    def _words(self) -> set[str]:
        return set(_WORD.findall(self._page.text.lower()))

    @cached_property
    def _is_calendar(self) -> bool:
        if _month(self._path) or _CALENDAR.search(self._path):
            return True
        days = set(_NUMBER.findall(self._page.text)).issuperset(map(str, range(1, 29)))
        return days and not self._words.isdisjoint(_date_words(self._page.language))

    @cached_property
    def _look(self) -> str:
        """A digest of what the page says and links to, but for its dates and its own number."""
        marks = self._words - _date_words(self._page.language)
        own = {abs(int(number[:18])) for number in _NUMBER.findall(self._path)}
        counters = {str(number + step) for number in own for step in (-1, 0, 1)}
        if self._described:
            numbers = set(re.findall("[0-9]+(?:[.,][0-9]+)*", self._page.text)) - counters
            marks |= {n for n in numbers if not (self._is_calendar and _fits_a_date(n))}
        if self._productive or not self._is_calendar:
            shape = _shape(self._path)
            for path in map(_path, filter(None, map(self._page.resolve, self._hrefs))):
                if _shape(path) == shape:
                    continue
                if _month(path):
                    path = _shape(path)
                elif self._is_calendar or not self._productive:
                    path = re.sub("-?([0-9]+)", lambda n: "" if n[1] in counters else n[0], path)
                marks.add(path)
        return _digest(" ".join(sorted(marks)))


def _path(url: str) -> str:
    return url[url.find("/", 8) :].partition("#")[0]


def _is_numbered(path: str) -> bool:
    return bool(_DIGIT.search(_ESCAPE.sub("", path) if "%" in path else path))


def _shape(path: str) -> str:
    """Return a path without its numbers, and without the tokens of sessions and cursors."""
    return re.sub(r"(?<==)(?=[^&]*[0-9])[^&]*|-?[0-9]+", "0", path)


def _loops(path: str) -> bool:
    """Tell whether one word makes up three parts of a path, as in ``/news/news/news/``."""
    parts = [part for part in _SEPARATOR.split(path) if len(part) > 2]
    return any(parts.count(part) > 2 for part in set(parts[-32:]))


def _month(path: str) -> int | None:
    """Return the month that a URL is about, counted from the year 0."""
    if found := _MONTH.search(path):
        return int(found["year"]) * 12 + int(found["month"])
    if found := _YEAR.search(path):
        month = _MONTH_PARAMETER.search(path)
        return int(found["year"]) * 12 + (int(month[1]) if month else 1)
    return None


def _fits_a_date(number: str) -> bool:
    return bool(re.fullmatch(r"[0-9]{1,2}|(?:[0-9]{1,2}\.[0-9]{1,2}\.)?[0-9]{4}", number))


@lru_cache(maxsize=32)
def _date_words(language: str | None) -> frozenset[str]:
    """Return the names of months and weekdays, in English and in the page's language."""
    from babel import Locale, UnknownLocaleError

    try:
        locales = [Locale("en"), Locale((language or "en").partition("-")[0])]
    except (UnknownLocaleError, ValueError):
        locales = [Locale("en")]
    return frozenset(
        word
        for locale in locales
        for names in (locale.months, locale.days)
        for context in ("format", "stand-alone")
        for width in ("wide", "abbreviated")
        for name in names[context][width].values()
        for word in _WORD.findall(name.lower())
    )


def _digest(text: str) -> str:
    return f"{crc32(text.encode(errors='replace')):08x}"[:_LOOK_LENGTH]

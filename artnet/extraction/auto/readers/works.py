"""The facts under a film's or book's title that have no label: "USA, 2018, 159 min"."""

import re
from functools import lru_cache
from itertools import pairwise

from artnet.extraction.auto.context import Context
from artnet.extraction.auto.dialect.names import (
    BYLINE,
    is_personal_name,
    leading_names,
    split_names,
)
from artnet.extraction.auto.evidence import hints as h
from artnet.extraction.auto.evidence.labels import meaning_of
from artnet.extraction.auto.evidence.layout import Line
from artnet.extraction.auto.methods import Method
from artnet.extraction.auto.wording import key
from artnet.extraction.values.languages import locale_of
from artnet.rdf.vocabulary import SCHEMA

_SEPARATOR = re.compile(r"\s*[,/|•·]\s*")
_YEAR = re.compile(r"\(?((?:1[5-9]|20)\d\d)(?: ?[-–] ?(?:\d{4})?)?\)?")
_RUNNING_TIME = re.compile(r"(\d+ ?h\w*\.? ?)?\d+ ?min\w*\.?|\d+ ?h \d+ ?m\b")
_GENRE_PAGE = re.compile(r"[/?&](?:genres?|zanry?|generos?|generi|gatunek)[/=]", re.IGNORECASE)
_NEAR = 40


def read_work(context: Context) -> None:
    """Fill in a work's year, countries, running time, genres, keywords and author."""
    layout, subject = context.layout, context.subject
    is_book = "Book" in context.draft.classes(subject)
    lines = [
        line
        for line in layout.lines[context.top + 1 : context.top + _NEAR]
        if line.size < 160 and not line.zone & h.FURNITURE
    ]
    for line in lines:
        parts = _parts(context, line)
        years = [index for index, part in enumerate(parts) if _YEAR.fullmatch(part)]
        is_summary = ":" not in line.text and (len(parts) > 1 or line.index < context.top + 4)
        if len(years) == 1 and is_summary:
            context.fill(SCHEMA.datePublished, parts[years[0]].strip("(")[:4], Method.LAYOUT)
            names = parts[: years[0]]
            has_country = any(key(name) in _countries(context.language) for name in names)
            if has_country and not context.own(SCHEMA.countryOfOrigin):
                for name in names:
                    context.dialect.state(subject, SCHEMA.countryOfOrigin, name, Method.LAYOUT)
            if not is_book and (time := _RUNNING_TIME.search(line.text)):
                context.fill(SCHEMA.duration, time[0], Method.LAYOUT)
            break
    if year := re.search(r"\(((?:1[89]|20)\d\d)\)", f"{context.titles.shown} {layout.page.title}"):
        context.fill(SCHEMA.datePublished, year[1], Method.LAYOUT)
    if not context.own(SCHEMA.genre):
        for name in _genres(context, lines):
            context.dialect.state(subject, SCHEMA.genre, name, Method.LAYOUT)
    if not context.own(SCHEMA.keywords):
        for name in _keywords(context):
            context.dialect.state(subject, SCHEMA.keywords, name, Method.LABEL)
    for line in lines[:3] if is_book and not context.own(SCHEMA.author) else ():
        if by := BYLINE.match(line.text):
            for name in filter(is_personal_name, split_names(leading_names(line.text[by.end() :]))):
                context.dialect.state(subject, SCHEMA.author, name, Method.LAYOUT)


def _parts(context: Context, line: Line) -> list[str]:
    """Cut a line at its separators, and at its elements, which style sheets set apart."""
    pieces = (context.layout.between(index, index + 1) for index in range(line.start, line.end))
    return [part for piece in pieces for part in _SEPARATOR.split(piece) if key(part)]


def _genres(context: Context, lines: list[Line]) -> list[str]:
    layout = context.layout
    for line in lines:
        if line.zone & h.GENRE and ":" not in line.text:
            return [part for part in _parts(context, line) if len(part) < 40]
        links = layout.links(line.start, line.end)
        if named := [x for x in links if _GENRE_PAGE.search(x.element.get("href", ""))]:
            return [layout.text(link) for link in named]
    return []


def _keywords(context: Context) -> list[str]:
    """Return the links under a heading such as "Tags". A catalogue's margin is about its work."""
    layout = context.layout
    for title, line in pairwise(layout.lines[context.top :]):
        is_own = not title.zone & h.FURNITURE & ~h.ASIDE
        if is_own and line.linked > 0.7 and meaning_of(title.text) == "_tags":
            links = layout.links(line.start, line.end)
            is_cloud = any("font-size" in link.element.get("style", "") for link in links)
            return [] if is_cloud or len(links) > 60 else [layout.text(link) for link in links]
    return []


@lru_cache(maxsize=16)
def _countries(language: str | None) -> frozenset[str]:
    locales = filter(None, (locale_of(language), locale_of("en")))
    names = (name for each in locales for code, name in each.territories.items() if code.isalpha())
    return frozenset(map(key, (*names, "USA", "UK", "US", "GB", "США")))

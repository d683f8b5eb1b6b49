"""Years and dates, as each language writes them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from functools import lru_cache

from artnet.errors import RefusedError
from artnet.extraction.values.eras import is_bound, names_another_era
from artnet.extraction.values.languages import WIDESPREAD, locale_of, plain

_DECADE = r"'?s\b|er\b|年代|년대|-[ех]\b|-tal|-luku|'l[ae]r"
_YEAR = re.compile(rf"(?<![\d$€£¥])(?<!\d[.,](?=\d{{4}}[.,]?\d))([12]\d{{3}})(?!\d|p\b|{_DECADE})")
_YEAR_FIRST = re.compile(
    r"(?<!\d)(\d{4}) ?[-/.年년] ?(\d\d?) ?[-/.月월] ?(\d\d?)(?!\d)|^(\d{4})(\d\d)(\d\d)(?=t|$)"
)
_YEAR_LAST = re.compile(
    r"(?<![\d.])(\d\d?)(?:\.?– ?\d\d?)? ?([-/.]) ?(\d\d?) ?\2 ?(\d{4}|\d\d)(?!\d)"
)
_MONTH = r"([^\s\d.,/()\[\]:;–-]+)"
_DAY = r"(?<![\d:])(\d\d?)(?:st|nd|rd|th|er|:?[ae]|\.?[o°]|-?го|-?е)?(?![\d:])"
_GAP = r"[ .,/-]*(?:(?:of|del?|m\.|gada|[พค]\.ศ\.) |d'|ב)?"
_TO = r"(?:to|till?|until|through|bis|al?|au|ate|az|do|tot|t/m|до|по)"
# Every way to write the days from 12 to 14 becomes `12–14`.
_DAYS = re.compile(
    rf"(?<![\d:./-])(\d\d?)(?:(?:\.|st|nd|rd|th)? {_TO} |\. ?[-–—] ?| ?[–—] ?)(?=\d\d?(?![\d:]))"
)
_OTHER_DAY = re.compile(r"(?<![\d:./-])\d\d?\.?(?:/| (?:or|oder|ou|o|nebo|или) )$")
_UNTIL = r"(?:\.? ?– ?\d\d?(?!\d)|-\d\d?(?=[ ,]))?"
_WITH_NAME = (
    (re.compile(rf"{_DAY}{_UNTIL}{_GAP}{_MONTH}{_GAP}(\d{{4}})(?!\d)"), (3, 2, 1)),
    (re.compile(rf"{_MONTH}[ .-]*(?:the )?{_DAY}{_UNTIL}[ ,./-]+(\d{{4}})(?!\d)"), (3, 1, 2)),
    (re.compile(rf"{_MONTH} +{_DAY} (?=\d\d:\d\d:\d\d (?:\S+ )?(\d{{4}})$)"), (3, 1, 2)),
    (re.compile(rf"(?<!\d)(\d{{4}}){_GAP}{_MONTH}[ .-]*{_DAY}"), (1, 2, 3)),
    (re.compile(rf"(?<!\d)(\d{{4}})\. gada {_DAY}\. {_MONTH}"), (1, 3, 2)),
    (re.compile(rf"{_DAY}{_UNTIL} (?:thg|thang) (\d\d?),? (?:nam )?(\d{{4}})"), (3, 2, 1)),
)
_RANGE_START = re.compile(
    rf"(?:\d\.? (?:de |ב)?([^\s\d.,–—-]+)\.?|([^\W\d]+)\.? \d\d?)(?: ?[-–—] ?| {_TO} )$"
)
_NUMERIC_RANGE = re.compile(
    r"(?<![\d./-])(?<!\d\. )\d\d?[./] ?(?:0?\d|1[012])\.? ?[-–—] ?\d\d?[./] ?\d\d?[./]"
    r"|\d (?:thg|thang) \d\d? ?[-–—] ?\d\d? th"
)
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii")


def read_year(text: str, language: str | None) -> str:
    """Return the first year that a text names, which for a range is its start."""
    words = plain(text)
    if not names_another_era(words, language):
        if re.fullmatch(r"[1-9]\d\d|0(?!000)\d{3}", words):
            return words.zfill(4)
        if found := _YEAR.search(words):
            if is_bound(words[: found.start()]):
                raise RefusedError("only a bound", text)
            return str(_gregorian(int(found[1]), text, language))
    raise RefusedError("not a year", text)


def read_date(text: str, language: str | None) -> str:
    """Return the first whole date in a text."""
    return first_date(text, language)[0].isoformat()


def first_date(text: str, language: str | None) -> tuple[date, re.Match[str]]:
    """Return the first whole date in a text, and where it stands in a plain form of the text."""
    if _NUMERIC_RANGE.search(words := plain(text)):  # As in 4. 3. – 9. 5. 2021.
        raise RefusedError("incomplete date", text)
    words = _DAYS.sub(r"\1–", words)
    readings = min(_readings(words, language), key=lambda each: each[0].start(), default=None)
    if readings is None or names_another_era(words, language):
        partial = readings is None and _YEAR.search(words)
        raise RefusedError("incomplete date" if partial else "not a date", text)
    written, candidates = readings
    # In "22 September – 5 December 2004", the first date has no year.
    start = _RANGE_START.search(words, 0, written.start())
    if start and _months(start[1] or start[2], language):
        raise RefusedError("incomplete date", text)
    if is_bound(words[: written.start()]):
        raise RefusedError("only a bound", text)
    if _OTHER_DAY.search(words, 0, written.start()):
        raise RefusedError("ambiguous date", text)
    days = set()
    for year, month, day in candidates:
        with suppress(ValueError):
            days.add(date(_gregorian(year, text, language), month, day))
    if len(days) != 1:
        raise RefusedError("ambiguous date" if days else "not a date", text)
    return days.pop(), written


def _gregorian(year: int, text: str, language: str | None) -> int:
    """Convert a Buddhist year. Refuse a Hijri one, whose months and days are other ones too."""
    spoken = (language or "").partition("-")[0]
    if spoken in ("ar", "fa", "ps") and 1200 <= year < 1500:
        raise RefusedError("date of another calendar", text)
    return year - 543 if spoken in ("th", "lo") and year >= 2400 else year


def _readings(
    words: str, language: str | None
) -> Iterator[tuple[re.Match[str], list[tuple[int, int, int]]]]:
    """Yield the first date of each form, with each year, month and day that it could mean."""
    if found := _YEAR_FIRST.search(words):
        year, month, day = map(int, filter(None, found.groups()))
        yield found, [(year, month, day)]
        if found.start() == 0:
            return
    if found := _YEAR_LAST.search(words):
        first, second, year = int(found[1]), int(found[3]), int(found[4])
        orders = [(second, first), (first, second)]
        if max(first, second) <= 12 and (day_first := _day_first(found[2], language)) is not None:
            orders = orders[:1] if day_first else orders[1:]
        years = [year] if len(found[4]) == 4 else [1900 + year, 2000 + year]
        yield found, [(year, month, day) for year in years for month, day in orders]
    for pattern, groups in _WITH_NAME:
        for found in pattern.finditer(words):
            digits, name, day_digits = found.group(*groups)
            if months := _months(name, language):
                yield found, [(int(digits), month, int(day_digits)) for month in months]
                break


def _day_first(separator: str, language: str | None) -> bool | None:
    """Return whether 03/04 is the third of April, or None if the language does not settle it."""
    locale = locale_of(language)
    # English is written both ways, and Babel's bare "en" is American.
    if locale is None or (locale.language == "en" and locale.territory in (None, "CA")):
        return True if separator == "." else None
    pattern = locale.date_formats["short"].pattern
    if pattern.startswith("y"):
        return True if separator == "." else None
    return bool(pattern.index("d") < pattern.index("M"))


def _months(name: str, language: str | None) -> set[int]:
    """Return each month that a word could name: "listopad" differs in Czech and Croatian."""
    if name.isdigit():
        return {int(name)}
    if name in _ROMAN:
        return {_ROMAN.index(name) + 1}
    if own := _month_names(language if locale_of(language) else "en").get(name):
        return own
    if english := _month_names("en").get(name):
        return english
    return {month for each in WIDESPREAD for month in _month_names(each).get(name, ())}


@lru_cache(maxsize=64)
def _month_names(language: str) -> dict[str, set[int]]:
    from babel.dates import get_month_names

    locale = locale_of(language)
    names: dict[str, set[int]] = {}
    starts: dict[str, set[int]] = {}
    for context in ("format", "stand-alone"):
        for width in ("wide", "abbreviated"):
            for month, spelt in get_month_names(width, context, locale).items():
                name = re.sub(r"^de |^d'", "", plain(spelt)).rstrip(".")
                names.setdefault(name, set()).add(month)
                for length in range(3, len(name)):
                    starts.setdefault(name[:length], set()).add(month)
    return starts | names

"""Years, dates and times of day, as each language writes them."""

import re
from collections.abc import Iterator
from datetime import date, time
from functools import lru_cache

from artnet.errors import RefusedError
from artnet.extraction.values.languages import WIDESPREAD, locale_of, plain

_YEAR = re.compile(r"(?<!\d)(?<!\d[.,](?=\d{4}[.,]?\d))([12]\d{3})(?!\d|s\b)")
_BEFORE_ERA = re.compile(r"\b(?:b\.? ?c\b|bce\b|pr\. ?n\. ?l|v\. ?chr|av\. ?j|a\. ?c\b|до н)")
_YEAR_FIRST = re.compile(
    r"(?<!\d)(\d{4}) ?[-/.年년] ?(\d\d?) ?[-/.月월] ?(\d\d?)(?!\d)|^(\d{4})(\d\d)(\d\d)(?=t|$)"
)
_YEAR_LAST = re.compile(r"(?<![\d.])(\d\d?) ?([-/.]) ?(\d\d?) ?\2 ?(\d{4}|\d\d)(?!\d)")
_MONTH = r"([^\s\d.,/()\[\]:;–-]+)"
_DAY = r"(?<![\d:])(\d\d?)(?:st|nd|rd|th|er|o|-?го|-?е)?(?![\d:])"
_GAP = r"[ .,/-]*(?:(?:of|del?|m\.|gada) |d'|ב)?"
_UNTIL = r"(?:\.? ?– ?\d\d?(?!\d)|-\d\d?(?=[ ,]))?"
_WITH_NAME = (
    (re.compile(rf"{_DAY}{_UNTIL}{_GAP}{_MONTH}{_GAP}(\d{{4}})(?!\d)"), (3, 2, 1)),
    (re.compile(rf"{_MONTH}[ .-]*(?:the )?{_DAY}{_UNTIL}[ ,./-]+(\d{{4}})(?!\d)"), (3, 1, 2)),
    (re.compile(rf"(?<!\d)(\d{{4}}){_GAP}{_MONTH}[ .-]*{_DAY}"), (1, 2, 3)),
    (re.compile(rf"(?<!\d)(\d{{4}})\. gada {_DAY}\. {_MONTH}"), (1, 3, 2)),
    (re.compile(rf"{_DAY} (?:thg|thang) (\d\d?),? (?:nam )?(\d{{4}})"), (3, 2, 1)),
)
_RANGE_START = re.compile(r"(?:\d\.? ([^\W\d]+)\.?|([^\W\d]+)\.? \d\d?) ?[-–—] ?$")
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii")
_TIME = re.compile(
    r"(?P<before>上午|下午|午前|午後|오전|오후)? ?(?<![\d:])(?P<hour>\d\d?)"
    r"(?:(?:[:h時时시]| h) ?(?P<minute>\d\d)"
    r"(?:[:分분] ?(?P<second>\d\d)(?P<fraction>[.,]\d+)?)?"
    r"|(?= ?[ap]\.? ?m\b))(?: ?(?P<after>[ap])\.? ?m\b\.?)?"
    r" ?(?P<zone>z\b|utc|gmt|[a-z]{3,4}\b)?"
    r" ?(?:(?P<sign>[-+])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?"
)
_COMPACT_TIME = re.compile(r"^t(\d\d)(\d\d)(\d\d)")
_DOTTED_TIME = re.compile(r"(?:(?<= \d)|(?<= \d\d)|(?<=\d\.\d\d))\.(?=\d\d(?!\d))")
# Only the abbreviations that have one meaning: CST, IST and BST each have several.
_ZONES = {
    "z": 0, "utc": 0, "gmt": 0, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "msk": 3, "jst": 9,
    "kst": 9, "est": -5, "edt": -4, "mdt": -6, "pst": -8, "pdt": -7,
}  # fmt: skip


def read_year(text: str, language: str | None) -> str:
    """Return the first year that a text names, which for a range is its start."""
    words = plain(text)
    if not _BEFORE_ERA.search(words):
        if re.fullmatch(r"[1-9]\d\d|0(?!000)\d{3}", words):
            return words.zfill(4)
        if found := _YEAR.search(words):
            return found[1]
    raise RefusedError("not a year", text)


def read_date(text: str, language: str | None) -> str:
    """Return the first whole date in a text."""
    return _first_date(plain(text), text, language)[0].isoformat()


def read_datetime(text: str, language: str | None) -> str:
    """Return a date with its time of day, and with its zone if the text gives one."""
    words = plain(text)
    day, written = _first_date(words, text, language)
    after = _COMPACT_TIME.sub(r"t\1:\2:\3", words[written.end() :])
    found = _TIME.search(_DOTTED_TIME.sub(":", f"{after} | {words[: written.start()]}"))
    if found is None:
        raise RefusedError("no time of day", text)
    hour = int(found["hour"])
    if (half := found["after"] or found["before"]) and hour <= 12:
        hour = hour % 12 + (12 if half in ("p", "下午", "午後", "오후") else 0)
    try:
        clock = time(hour, int(found["minute"] or 0), int(found["second"] or 0))
    except ValueError:
        raise RefusedError("no time of day", text) from None
    fraction = (found["fraction"] or "").replace(",", ".").rstrip("0").removesuffix(".")
    return f"{day.isoformat()}T{clock.isoformat()}{fraction}{_zone(found)}"


def _zone(found: re.Match[str]) -> str:
    minutes = int(found["hours"] or 0) * 60 + int(found["minutes"] or 0)
    # After a time with no seconds, "-11:30" is the end of a range.
    is_offset = found["sign"] == "+" or found["second"] or found["zone"] or found.string[0] == "t"
    if found["sign"] and is_offset and minutes <= 14 * 60:
        minutes *= -1 if found["sign"] == "-" else 1
    elif found["zone"] in _ZONES:
        minutes = _ZONES[found["zone"]] * 60
    else:
        return ""
    hours, rest = divmod(abs(minutes), 60)
    return f"{'-' if minutes < 0 else '+'}{hours:02}:{rest:02}" if minutes else "Z"


def _first_date(words: str, text: str, language: str | None) -> tuple[date, re.Match[str]]:
    readings = min(_readings(words, language), key=lambda each: each[0].start(), default=None)
    if readings is None or _BEFORE_ERA.search(words):
        partial = readings is None and _YEAR.search(words)
        raise RefusedError("incomplete date" if partial else "not a date", text)
    written, candidates = readings
    # In "22 September – 5 December 2004", the first date has no year.
    start = _RANGE_START.search(words, 0, written.start())
    if start and _months(start[1] or start[2], language):
        raise RefusedError("incomplete date", text)
    days = set()
    for year, month, day in candidates:
        try:
            days.add(date(year, month, day))
        except ValueError:
            continue
    if len(days) != 1:
        raise RefusedError("ambiguous date" if days else "not a date", text)
    return days.pop(), written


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

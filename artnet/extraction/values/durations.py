"""Lengths of time, in words, as a clock shows them, or in ISO 8601."""

import re
from decimal import Decimal
from functools import lru_cache

from artnet.errors import RefusedError
from artnet.extraction.values.languages import WIDESPREAD, locale_of, plain
from artnet.extraction.values.numbers import NUMBER, parse_digits, write_decimal

_MONTHS = {"year": 12, "month": 1}
_SECONDS = {"week": 604_800, "day": 86_400, "hour": 3600, "minute": 60, "second": 1}
_UNITS = (*_MONTHS, *_SECONDS)
_AMOUNT = r"(?:(\d+(?:[.,]\d+)?){})?"
_ISO = re.compile(
    f"p{''.join(map(_AMOUNT.format, 'ymwd'))}(?:t{''.join(map(_AMOUNT.format, 'hms'))})?"
)
_SIXTIETHS = r"([0-5]\d(?:[.,]\d+)?)"
_CLOCK = re.compile(rf"(?<![\d:])(\d+):{_SIXTIETHS}(?::{_SIXTIETHS})?(?![\d:]) ?([^\W\d]*)")
_ISO_WITHOUT_LAST_UNIT = re.compile(r"^(p.*t\d+h\d\d?)$")
_PIECE = re.compile(rf"({NUMBER})(?: de | |-(?!\d))?(''|['\"′]|[^\s\d.,;:()/\[\]–-]*)")
_ANOTHER = re.compile(r"\.? ?[-–—/]? ?\d")
_QUARTERS = {"1/4": ".25", "1/2": ".5", "3/4": ".75"}
_FRACTION = re.compile(r"\b(?:(\d+) )?(1/4|1/2|3/4)\b")
_AND_A_HALF = re.compile(
    r"(\d)(?: (\w+))? (?:and a half|y medi[ao]|et demie?|e mezz[ao]|e meia|a pul|i pol)\b"
    r"|(\d)(?:个|個)?(時間|小时|小時|시간 ?)?[半반]"
)
_WORD_BEFORE = re.compile(r"([^\W\d]{3,}),? (?:[^\W\d]{1,3} )?$")
_EVERYWHERE = {
    "h": "hour", "hr": "hour", "hrs": "hour", "min": "minute", "mins": "minute", "mn": "minute",
    "'": "minute", "′": "minute", "s": "second", "sec": "second", "''": "second", '"': "second",
    "m": "minute", "secs": "second", "hod": "hour", "分": "minute",
}  # fmt: skip


def read_minutes_seconds(text: str, language: str | None) -> str:
    """Return a length of time in which ``3:45`` is three minutes and 45 seconds."""
    return read_duration(text, language, clock_unit="minute")


def read_duration(text: str, language: str | None, *, clock_unit: str | None = None) -> str:
    """Return a length of time as an ``xsd:duration`` in canonical form.

    ``clock_unit`` is the unit of the 3 in ``3:45``, where the text names none.
    """
    words = plain(text).replace("′′", "''")
    words = _FRACTION.sub(lambda found: f"{found[1] or 0}{_QUARTERS[found[2]]}", words)
    words = _AND_A_HALF.sub(r"\1\3.5\2\4", words)
    words = _ISO_WITHOUT_LAST_UNIT.sub(r"\1m", words)
    if (iso := _ISO.fullmatch(words)) and any(iso.groups()):
        amounts = {u: _decimal(n) for u, n in zip(_UNITS, iso.groups(), strict=True) if n}
    elif clocks := _CLOCK.findall(words):
        amounts = _clock(clocks, text, language, clock_unit)
    else:
        amounts = _spoken(words, text, language)
    months = sum((n * _MONTHS.get(unit, 0) for unit, n in amounts.items()), Decimal())
    seconds = sum((n * _SECONDS.get(unit, 0) for unit, n in amounts.items()), Decimal())
    if not amounts or months != int(months) or max(months, seconds) > 10**15:
        raise RefusedError("not a duration", text)
    return write_duration(int(months), seconds)


def write_duration(months: int, seconds: Decimal) -> str:
    """Return the one spelling that XML Schema gives a duration."""
    minutes, rest = divmod(abs(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    days, hours = divmod(hours, 24)

    def spelt(letters: str, *amounts: int | Decimal) -> str:
        pairs = zip(amounts, letters, strict=True)
        return "".join(f"{write_decimal(Decimal(n))}{letter}" for n, letter in pairs if n)

    date, time = spelt("YMD", *divmod(months, 12), days), spelt("HMS", hours, minutes, rest)
    sign = "-" if seconds < 0 else ""
    return f"{sign}P{date}{'T' if time else ''}{time}" if date or time else "PT0S"


def _decimal(digits: str) -> Decimal:
    return Decimal(digits.replace(",", "."))


def _clock(
    clocks: list[tuple[str, ...]], text: str, language: str | None, usual: str | None
) -> dict[str, Decimal]:
    if len(clocks) > 1:
        raise RefusedError("several durations", text)
    first, second, third, word = clocks[0]
    unit = "hour" if third else _unit(word, language) or usual
    if unit not in ("hour", "minute"):
        raise RefusedError("ambiguous duration", text)  # 2:22 is a film or a song.
    amounts = zip(_UNITS[_UNITS.index(unit) :], (first, second, third), strict=False)
    return {unit: _decimal(digits) for unit, digits in amounts if digits}


def _spoken(words: str, text: str, language: str | None) -> dict[str, Decimal]:
    amounts: dict[str, Decimal] = {}
    last, end = None, 0
    for piece in _PIECE.finditer(words):
        digits, word = piece.groups()
        unit = _unit(word, language)
        if unit is None and len(digits) < 4 and _ANOTHER.match(words, piece.end()):
            # A range, a product, or a unit that is not known: the rest alone would mislead.
            raise RefusedError("several durations", text)
        if not word and last == "hour" and piece.start() - end <= 1 and len(digits) <= 2:
            unit = "minute"  # As in 2h22.
        if unit is None:
            continue
        # In "an hour and 30 minutes", the minutes alone would mislead.
        before = _WORD_BEFORE.search(words, end, piece.start())
        if before and unit == "minute" and _unit(before[1], language) == "hour":
            return {}
        if last and _UNITS.index(unit) <= _UNITS.index(last):
            raise RefusedError("several durations", text)
        if (amount := parse_digits(digits, language)) is None:
            return {}
        amounts[unit], last, end = amount, unit, piece.end()
    return amounts


def _unit(word: str, language: str | None) -> str | None:
    if not word or word in _EVERYWHERE:
        return _EVERYWHERE.get(word)
    if locale_of(language):
        return _unit_words(language).get(word) or _unit_words("en").get(word)
    meanings = {_unit_words(each).get(word) for each in WIDESPREAD} - {None}
    return meanings.pop() if len(meanings) == 1 and (len(word) > 2 or word > "\u2e80") else None


@lru_cache(maxsize=64)
def _unit_words(language: str) -> dict[str, str]:
    from babel.units import format_unit

    locale, words = locale_of(language), {}
    # Shorter units come later, and so win a letter that two share.
    for unit in _UNITS:
        for length in ("narrow", "short", "long"):
            for amount in (1, 2, 3, 5, 21, 100, Decimal("1.5")):
                spelt = plain(format_unit(amount, f"duration-{unit}", length, locale=locale))
                if found := _PIECE.search(spelt):
                    words[found[2]] = unit
    return words

"""Lengths of time, in words, as a clock shows them, or in ISO 8601."""

import re
from datetime import timedelta
from decimal import Decimal
from functools import lru_cache

from artnet.errors import RefusedError
from artnet.extraction.values.languages import WIDESPREAD, locale_of, plain
from artnet.extraction.values.numbers import NUMBER, parse_digits, write_decimal
from artnet.extraction.values.signs import refuse_bound

_MONTHS = {"year": 12, "month": 1}
_SECONDS: dict[str, int | Decimal] = {
    "week": 604_800, "day": 86_400, "hour": 3600, "minute": 60, "second": 1,
    "millisecond": Decimal("0.001"),
}  # fmt: skip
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
_NEGATIVE = re.compile(r"-[p\d]")
# A fraction in words, a factor, a time of day, or a time that is counted back from now.
_QUALIFIED = re.compile(
    r"\b(?:half|quarters?|halbe?[nr]?|\w*einhalb|\w*viertel\w*|demie?|quarts?|cuartos?|quart[oi]"
    r"|mezz[ao]|pul|ctvrt\w*|kwadrans|половин\w+|четверт\w+|ago|fa|назад|тому|temu|geleden)\b"
    r"|[x×] ?\d+$|:\d\d ?[ap]\.?m\b|^(?:vor|il y a|hace|ha|pred) \d|[前전]$|^\D*[\s:(]-\d"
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
    sign = -1 if _NEGATIVE.match(words) else 1
    words = words[1:] if sign < 0 else words
    _refuse_qualified(words, text, language)
    if (iso := _ISO.fullmatch(words)) and any(iso.groups()):
        amounts = {u: _decimal(n) for u, n in zip(_UNITS, iso.groups(), strict=False) if n}
    elif clocks := _CLOCK.findall(words):
        amounts = _clock(clocks, text, language, clock_unit)
    else:
        amounts = _spoken(words, text, language)
    months = sum((n * _MONTHS.get(unit, 0) for unit, n in amounts.items()), Decimal())
    seconds = sum((n * _SECONDS.get(unit, 0) for unit, n in amounts.items()), Decimal())
    if not amounts or months != int(months) or max(months, seconds) > 10**15:
        raise RefusedError("not a duration", text)
    return write_duration(sign * int(months), sign * seconds)


def write_duration(months: int, seconds: Decimal) -> str:
    """Return the one spelling that XML Schema gives a duration."""
    minutes, rest = divmod(abs(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    days, hours = divmod(hours, 24)

    def spelt(letters: str, *amounts: int | Decimal) -> str:
        pairs = zip(amounts, letters, strict=True)
        return "".join(f"{write_decimal(Decimal(n))}{letter}" for n, letter in pairs if n)

    date, time = spelt("YMD", *divmod(abs(months), 12), days), spelt("HMS", hours, minutes, rest)
    sign = "-" if seconds < 0 or months < 0 else ""
    return f"{sign}P{date}{'T' if time else ''}{time}" if date or time else "PT0S"


def _refuse_qualified(words: str, text: str, language: str | None) -> None:
    if _QUALIFIED.search(words):
        raise RefusedError("not a duration", text)
    if " " in words and (ago := _ago(language)) and ago.search(words):
        raise RefusedError("not a duration", text)
    if amount := re.search(r"\d(?:.*\d)?", words):
        refuse_bound(words[: amount.start()], words[amount.end() :], text)


@lru_cache(maxsize=64)
def _ago(language: str | None) -> re.Pattern[str] | None:
    """Return how a language says "ago": by a last word, or else by words before the number."""
    from babel.dates import format_timedelta

    if (locale := locale_of(language)) is None:
        return None
    spelt = plain(format_timedelta(timedelta(minutes=-5), add_direction=True, locale=locale))
    before, _, after = spelt.partition("5")
    if len(last := after.split()) > 1:
        return re.compile(rf" {re.escape(last[-1])}(?!\w)")
    return re.compile(rf"(?<!\w){re.escape(before)}\d") if before else None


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
    last, end, is_doubtful = None, 0, False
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
        if len(word) < 3 and locale_of(language):
            is_doubtful = _unit_words(language).get(word, {unit}) != {unit}
    # Alone, "5 m" is five months in many languages. Beside hours or seconds it is clear.
    if is_doubtful and len(amounts) == 1 and not (language or "").startswith("en"):
        raise RefusedError("ambiguous duration", text)
    return amounts


def _unit(word: str, language: str | None) -> str | None:
    if not word or word in _EVERYWHERE:
        return _EVERYWHERE.get(word)
    if locale_of(language):
        own = _unit_words(language).get(word) or _unit_words("en").get(word)
        return max(own, key=_UNITS.index) if own else None
    known = (_unit_words(each).get(word) for each in WIDESPREAD)
    meanings = {max(units, key=_UNITS.index) for units in known if units}
    return meanings.pop() if len(meanings) == 1 and (len(word) > 2 or word > "\u2e80") else None


@lru_cache(maxsize=64)
def _unit_words(language: str) -> dict[str, set[str]]:
    from babel.units import format_unit

    locale = locale_of(language)
    words: dict[str, set[str]] = {}
    for unit in _UNITS:
        for length in ("narrow", "short", "long"):
            for amount in (1, 2, 3, 5, 21, 100, Decimal("1.5")):
                spelt = plain(format_unit(amount, f"duration-{unit}", length, locale=locale))
                if found := _PIECE.search(spelt):
                    words.setdefault(found[2], set()).add(unit)
    return words

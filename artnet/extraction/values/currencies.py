"""The signs, codes and names of currencies, from Unicode's locale data."""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from artnet.extraction.values.languages import WIDESPREAD, locale_of, plain

if TYPE_CHECKING:
    from babel import Locale

# What shops write and the locale data lacks, or has only for a language that is not widespread.
_EVERYWHERE = {
    "USD": "us$ $us u$s u$d", "EUR": "euro euros eura евро", "CZK": "kč korun", "PLN": "zł",
    "RUB": "руб р ₽", "UAH": "грн", "TRY": "tl ₺", "JPY": "円 yen", "CNY": "rmb yuan 人民币",
    "KRW": "원 won", "ILS": 'ש"ח ש״ח nis', "THB": "฿ บาท baht", "RON": "lei", "HUF": "ft",
    "VND": "đồng vnđ", "AUD": "au$ $au", "CAD": "c$ can$ $ca", "SGD": "s$", "CHF": "sfr",
    "MYR": "rm", "NGN": "₦", "KZT": "₸", "GEL": "₾", "BDT": "৳", "BGN": "лв", "KES": "ksh",
}  # fmt: skip
_SHARED = {
    "$": "USD CAD AUD NZD MXN ARS CLP COP UYU HKD SGD TWD", "¥": "JPY CNY", "元": "CNY TWD HKD",
    "kr": "SEK NOK DKK ISK", "rs": "INR PKR LKR NPR MUR", "fr": "CHF XOF XAF", "r": "ZAR",
    "d": "VND", "dollar": "USD CAD AUD NZD", "dollars": "USD CAD AUD NZD",
    "pesos": "MXN ARS CLP COP PHP", "pounds": "GBP", "rupees": "INR PKR LKR NPR",
}  # fmt: skip
"""Marks whose meaning depends on the country."""
_NOT_ELSEWHERE = ("r", "d", "fr", "pounds", "ft")
"""Marks that are more often something else, outside the countries that use them."""
ALSO_WORDS = ("all", "amd", "bob", "cup", "gel", "mad", "mop", "pen", "rub", "sos", "top", "try")
"""Codes that are more often a word or a name."""
_LONGEST = 40
_LETTER = re.compile(r"[^\W\d\u0e00-\U0010ffff]")  # Later scripts may have no spaces.


def mark_at_end(text: str, language: str | None) -> str:
    """Return the longest mark of a currency that ends a plain text, or ``""``."""
    marks = _marks(language)
    for start in range(max(0, len(text) - _LONGEST), len(text)):
        if text[start:].rstrip(".") in marks and not _splits_a_word(text, start):
            return text[start:]
    return ""


def mark_at_start(text: str, language: str | None) -> str:
    """Return the longest mark of a currency that starts a plain text, or ``""``."""
    marks = _marks(language)
    for end in range(min(len(text), _LONGEST), 0, -1):
        if text[:end] in marks and not _splits_a_word(text, end):
            return text[:end]
    return ""


def currency_of(mark: str, language: str | None) -> str | None:
    """Return the ISO 4217 code that a mark stands for, or None if the language does not say."""
    return _marks(language).get(mark.rstrip("."))


@cache
def codes() -> frozenset[str]:
    """Return the ISO 4217 codes of the currencies that are or recently were in use."""
    from babel.core import get_global

    return frozenset(
        code
        for history in get_global("territory_currencies").values()
        for code, _, end, is_tender in history
        if is_tender and (end is None or end[0] >= 2002)
    )


def _splits_a_word(text: str, at: int) -> bool:
    return at > 0 and bool(_LETTER.match(text, at - 1) and _LETTER.match(text, at))


@lru_cache(maxsize=64)
def _marks(language: str | None) -> dict[str, str | None]:
    locale = locale_of(language)
    marks: dict[str, str | None] = {}
    # Later sources win: what is known everywhere, then what the page's own language says.
    for each in ("en",) if locale else reversed(WIDESPREAD):
        if other := locale_of(each):
            marks |= _spelt_in(other, with_names=each == "en")
    marks |= {plain(mark): code for code, some in _EVERYWHERE.items() for mark in some.split()}
    marks |= dict.fromkeys(_SHARED)
    for mark in _NOT_ELSEWHERE[:-1] if locale is None else _NOT_ELSEWHERE:
        marks.pop(mark, None)
    if locale:
        marks |= _spelt_in(locale, with_names=True)
        if own := _own_currency(locale):
            marks |= {mark: own for mark, some in _SHARED.items() if own in some}
    return marks | {code.lower(): code for code in codes() if code.lower() not in marks}


def _spelt_in(locale: "Locale", *, with_names: bool) -> dict[str, str]:
    marks = {}
    own = _own_currency(locale)
    for code in sorted(codes(), key=lambda code: (code == own, code)):
        names = [locale.currency_symbols.get(code, code)]
        if with_names:
            plurals = locale._data["currency_names_plural"].get(code, {})
            names += [locale.currencies.get(code, code), *plurals.values()]
        for name in names:
            # A lone letter is a unit as often as a currency.
            if len(mark := plain(name).rstrip(".")) > 1 or code == own or not mark.isalpha():
                marks[mark] = code
    return marks


@lru_cache(maxsize=64)
def _own_currency(locale: "Locale") -> str | None:
    """Return the currency of the locale's country, or of the one where it is most spoken."""
    from babel.core import get_global
    from babel.numbers import get_territory_currencies

    likely = get_global("likely_subtags")
    usual = likely.get(f"{locale.language}_{locale.script}") or likely.get(locale.language, "")
    currencies = get_territory_currencies(locale.territory or usual.rpartition("_")[2])
    return str(currencies[0]) if currencies else None

"""Amounts of money, with their currency."""

import re
from typing import NamedTuple

from artnet.errors import RefusedError
from artnet.extraction.values.currencies import (
    ALSO_WORDS,
    codes,
    currency_of,
    mark_at_end,
    mark_at_start,
)
from artnet.extraction.values.numbers import find_number, write_decimal

_LONGEST = 400
_RAISED_DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
# Cents that are raised or in an element of their own, or that follow the sign, as in 24€95.
_CENTS = re.compile(
    r"(?<![\d.,])(\d{1,3}(?:[.,\s']\d{3})+|\d+)"
    r"(?:[.,]? ?([⁰¹²³⁴-⁹]{2})|(?:[.,]? |\s?([€£$])\s?)(\d\d))(?![\d⁰¹²³⁴-⁹]|[.,]\d|\s?%)"
)
_CODE = re.compile(r"(?<![A-Za-z])[A-Z]{3}(?![A-Za-z])")
_ROUND = re.compile(r"^(?:[.,:] ?[-–—=]{1,2}|\.)? ?(?:de |d'|di )?")
_SMALL_CHANGE = re.compile(r"(?:¢|c|cts?|cents?|centimes?|centavos?|p|pence)(?!\w)")


class Money(NamedTuple):
    """An amount as an ``xsd:decimal``, and its ISO 4217 code if the text settles it."""

    amount: str
    currency: str | None


def read_money(text: str, language: str | None) -> Money:
    """Return the one amount in a text. A sign such as ``$`` is read as the language reads it."""
    if len(text) > _LONGEST:
        raise RefusedError("too long for its type", text[:_LONGEST])
    try:
        number = find_number(_CENTS.sub(_with_point, text), language, "not an amount of money")
    except RefusedError as error:
        raise RefusedError(error.reason, text) from None
    amount, after = number.value, _ROUND.sub("", number.after)
    marks = [mark_at_end(number.before.rstrip("-–+ "), language), mark_at_start(after, language)]
    if after.startswith("%") or number.before.endswith("%"):
        raise RefusedError("not an amount of money", text)
    if not any(marks) and (change := _SMALL_CHANGE.match(after)):
        amount, marks = amount.scaleb(-2), ["£" if change[0].startswith("p") else ""]
    # "All", "top" and "try" are codes too, so one that is a word counts only in capitals.
    written = [code for code in _CODE.findall(text) if code in codes()]
    found = [currency_of(mark, language) for mark in marks if _is_meant(mark, written)]
    # In "$5 CAD", the code says which dollar is meant.
    if named := {code for code in found if code in written}:
        found = list(named)
    currencies = set(found) - {None}
    return Money(write_decimal(amount), currencies.pop() if len(currencies) == 1 else None)


def _is_meant(mark: str, written: list[str]) -> bool:
    return bool(mark) and (mark not in ALSO_WORDS or mark.upper() in written)


def _with_point(found: re.Match[str]) -> str:
    whole, raised, sign, cents = found.groups("")
    return f"{re.sub(r'[^0-9]', '', whole)}.{raised.translate(_RAISED_DIGITS) or cents}{sign}"

"""Numbers, with the decimal and thousands marks of their language."""

import re
from decimal import Decimal
from typing import NamedTuple

from artnet.errors import RefusedError
from artnet.extraction.values.languages import locale_of, plain
from artnet.extraction.values.scales import read_scale, spell_letters
from artnet.extraction.values.signs import is_negative

NUMBER = r"(?:\d{1,3}(?:[ ']\d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,]\d+)*|(?<![\w.])\.\d+)"
_SCIENTIFIC = re.compile(rf"({NUMBER})(e[-+]?\d{{1,2}}(?!\w))?")
_RAISED = re.compile(r"\d[.,]?[⁰¹²³⁴-⁹⁻]")
_SPACED_MINUS = re.compile(r"−\s+")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:(?:_\d{3})+|(?:_\d\d)+_\d{3})")


class Number(NamedTuple):
    """A number, and the plain text before its digits and after its last scale word."""

    value: Decimal
    before: str = ""
    after: str = ""


def read_decimal(text: str, language: str | None) -> str:
    """Return the one number in a text, as an ``xsd:decimal``."""
    return write_decimal(find_number(text, language, "not a number").value)


def read_integer(text: str, language: str | None) -> str:
    """Return the one number in a text, which must be whole."""
    number = find_number(text, language, "not an integer", whole=True).value
    if number != number.to_integral_value():
        raise RefusedError("not an integer", text)
    return write_decimal(number)


def write_decimal(number: Decimal) -> str:
    """Return a number with no exponent and no needless zeros."""
    text = f"{number:f}" if number else "0"
    return text.rstrip("0").removesuffix(".") if "." in text else text


def parse_digits(digits: str, language: str | None, *, whole: bool = False) -> Decimal | None:
    """Return what a match of NUMBER means, or None. Raise RefusedError if it is ambiguous."""
    bare = digits.replace(" ", "").replace("'", "")
    marks = re.findall("[.,]", bare)
    if not marks:
        return Decimal(bare)
    head, _, tail = bare.rpartition(marks[-1])
    fraction = None
    if marks[-1] not in marks[:-1] and (len(marks) == 1 or _is_grouped(head)):
        fraction = Decimal(f"{re.sub('[.,]', '', head)}.{tail}")
    if bare != digits or len(set(marks)) > 1 or not _is_grouped(bare):
        return fraction
    thousands = Decimal(bare.replace(marks[0], ""))
    if fraction is None:
        return thousands
    if locale := locale_of(language):
        symbols = locale.number_symbols["latn"]
        if marks[0] in (symbols["decimal"], symbols["group"]):
            return fraction if marks[0] == symbols["decimal"] else thousands
    if whole:
        return thousands
    raise RefusedError("ambiguous number", digits)


def _is_grouped(digits: str) -> bool:
    return bool(_GROUPED.fullmatch(re.sub("[.,]", "_", digits)))


def find_number(text: str, language: str | None, reason: str, *, whole: bool = False) -> Number:
    """Return the one number in a text. If there is none, raise RefusedError with ``reason``."""
    if text.isascii() and text.isdigit():
        return Number(Decimal(text))
    if _RAISED.search(text):  # A power, cents or a footnote.
        raise RefusedError("ambiguous number", text)
    words = plain(_SPACED_MINUS.sub("−", text))
    if len(_SCIENTIFIC.findall(words)) == 1:
        words = plain(spell_letters(_SPACED_MINUS.sub("−", text), language))
    found = list(_SCIENTIFIC.finditer(words))
    if len(found) > 1:
        raise RefusedError("several numbers", text)
    if not found:
        raise RefusedError(reason, text)
    digits, exponent = found[0].groups("")
    power, end = read_scale(words, found[0].end(), language, text)
    power += int(exponent[1:] or 0)
    before = words[: found[0].start()]
    number = parse_digits(digits, language, whole=whole and not power)
    if number is None:
        raise RefusedError(reason, text)
    sign = "-" if is_negative(before, words[end:], language, text) else ""
    return Number(Decimal(f"{sign}{number:f}e{power}"), before, words[end:])

"""Numbers, with the decimal and thousands marks of their language."""

import re
from decimal import Decimal
from functools import lru_cache

from artnet.errors import RefusedError
from artnet.extraction.values.languages import locale_of, plain

NUMBER = r"(?:\d{1,3}(?:[ ']\d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,]\d+)*|(?<![\w.])\.\d+)"
_SIGNED = re.compile(rf"((?<![\w)])[-–][$€£]?)?({NUMBER})(e[-+]?\d{{1,2}}(?!\w))?")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:(?:_\d{3})+|(?:_\d\d)+_\d{3})")
_WORD_AFTER = re.compile(r" ?([^\W\d]+)")


def read_decimal(text: str, language: str | None) -> str:
    """Return the one number in a text, as an ``xsd:decimal``."""
    return write_decimal(_only_number(text, language, "not a number"))


def read_integer(text: str, language: str | None) -> str:
    """Return the one number in a text, which must be whole."""
    number = _only_number(text, language, "not an integer", whole=True)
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
    if fraction is None or whole:
        return thousands
    if locale := locale_of(language):
        symbols = locale.number_symbols["latn"]
        if marks[0] in (symbols["decimal"], symbols["group"]):
            return fraction if marks[0] == symbols["decimal"] else thousands
    raise RefusedError("ambiguous number", digits)


def _is_grouped(digits: str) -> bool:
    return bool(_GROUPED.fullmatch(re.sub("[.,]", "_", digits)))


def _only_number(text: str, language: str | None, reason: str, *, whole: bool = False) -> Decimal:
    if text.isascii() and text.isdigit():
        return Decimal(text)
    found = list(_SIGNED.finditer(plain(text)))
    if len(found) > 1:
        raise RefusedError("several numbers", text)
    if not found:
        raise RefusedError(reason, text)
    sign, digits, exponent = found[0].groups("")
    power = int(exponent[1:] or 0)
    if word := _WORD_AFTER.match(found[0].string, found[0].end()):
        if (scale := _scales(language).get(word[1], 0)) is None:
            raise RefusedError("ambiguous number", text)
        power += scale
    number = parse_digits(digits, language, whole=whole and not power)
    if number is None:
        raise RefusedError(reason, text)
    return Decimal(f"{'-' if sign else ''}{number:f}e{power}")


@lru_cache(maxsize=64)
def _scales(language: str | None) -> dict[str, int | None]:
    """Return the power of ten of words such as "million"; None where that could be a unit."""
    scales: dict[str, int | None] = {"bn": 9}
    for locale in filter(None, (locale_of("en"), locale_of(language))):
        for length in ("short", "long"):
            for patterns in locale.compact_decimal_formats.get(length, {}).values():
                for magnitude, pattern in patterns.items():
                    if found := re.fullmatch(
                        r"(0+) ?([^\W\d]+)\.?", plain(pattern.pattern.replace("'", ""))
                    ):
                        scales[found[2]] = len(magnitude) - len(found[1])
    # "5 m" is metres as often as millions, and "2 t" is tonnes.
    return scales | {"m": None, "b": 0, "t": 0, "k": 3}

"""Numbers, with the decimal and thousands marks of their language."""

import re
from decimal import Decimal
from functools import lru_cache

from artnet.errors import RefusedError
from artnet.extraction.values.languages import WIDESPREAD, locale_of, plain

NUMBER = r"(?:\d{1,3}(?:[ ']\d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,]\d+)*|(?<![\w.])\.\d+)"
_SIGNED = re.compile(rf"((?<![\w)])[-–][$€£]?)?({NUMBER})(e[-+]?\d{{1,2}}(?!\w))?")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:(?:_\d{3})+|(?:_\d\d)+_\d{3})")
# Case and spacing tell 5M views from 5 m of rope, so these are read before the text is folded.
_LETTERS = (
    (re.compile(r"(\d)[kK]\b"), "thousand"),
    (re.compile(r"(\d) ?M\b"), "million"),
    (re.compile(r"([$€£][\d.,]+) ?m\b"), "million"),
    (re.compile(r"([$€£][\d.,]+) ?(?:[bB]|bn)\b"), "billion"),
)
# No space ends a scale in Chinese, Japanese or Korean. Before a unit, 千 is "kilo".
_WORD_AFTER = re.compile(r" ?([万萬亿億만억천]|千(?![米克瓦卡])|百(?=[万萬])|[^\W\d]+)")
_EVERYWHERE = {
    "hundred": 2, "lakh": 5, "lakhs": 5, "crore": 7, "crores": 7, "bn": 9, "百": 2, "千": 3,
    "천": 3, "万": 4, "萬": 4, "만": 4, "亿": 8, "億": 8, "억": 8,
}  # fmt: skip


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


def _only_number(text: str, language: str | None, reason: str, *, whole: bool = False) -> Decimal:
    if text.isascii() and text.isdigit():
        return Decimal(text)
    words = text
    for letter, word in _LETTERS:
        words = letter.sub(rf"\1 {word}", words)
    found = list(_SIGNED.finditer(plain(words)))
    if len(found) > 1:
        raise RefusedError("several numbers", text)
    if not found:
        raise RefusedError(reason, text)
    sign, digits, exponent = found[0].groups("")
    power = int(exponent[1:] or 0)
    words, end = found[0].string, found[0].end()
    while (after := _WORD_AFTER.match(words, end)) and (powers := _powers(after[1], language)):
        if len(powers) > 1:
            raise RefusedError("ambiguous number", text)
        power, end = power + sum(powers), after.end()
    number = parse_digits(digits, language, whole=whole and not power)
    if number is None:
        raise RefusedError(reason, text)
    return Decimal(f"{'-' if sign else ''}{number:f}e{power}")


def _powers(word: str, language: str | None) -> set[int]:
    """Return each power of ten that a word after a number, such as "million", could stand for."""
    if len(word) == 1 and word.isascii():
        return {"k": {0, 3}, "b": {0, 9}}.get(word, set())
    for each in (language, "en"):
        if word in _scales(each):
            return {_scales(each)[word]}
    if locale_of(language) or (len(word) < 3 and word.isascii()):
        return set()
    return {_scales(each)[word] for each in WIDESPREAD if word in _scales(each)}


@lru_cache(maxsize=64)
def _scales(language: str | None) -> dict[str, int]:
    scales = dict(_EVERYWHERE)
    locale = locale_of(language)
    for forms in locale.compact_decimal_formats.values() if locale else ():
        for magnitude, pattern in (pair for form in forms.values() for pair in form.items()):
            spelt = plain(pattern.pattern.replace("'", ""))
            if found := re.fullmatch(r"(0+) ?([^\W\d]+)\.?", spelt):
                scales[found[2]] = len(magnitude) - len(found[1])
    return scales

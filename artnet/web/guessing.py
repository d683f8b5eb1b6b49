"""Guessing the encoding of a page that declares none and is not valid UTF-8.

General detectors cannot tell windows-1250 from ISO-8859-2, which differ in three Czech letters, and
take short text for anything. So each reading is scored here by how likely its letters are in some
language, and charset-normalizer is asked only when none is plausible.
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from math import log

_WESTERN = ("cp1252",)
_CENTRAL = ("cp1250", "iso8859-2")
_BALTIC = ("cp1257",)
_CYRILLIC = ("cp1251", "koi8-u", "iso8859-5", "cp866")
# For each language, its encodings and its letters outside ASCII, the commonest first.
_LATIN = {
    "en": (_WESTERN, "é"),
    "fr": (_WESTERN, "éàèêçôîùâûëïœ"),
    "de": (_WESTERN, "üäöß"),
    "es": (_WESTERN, "óíáéñú¿¡üºª"),
    "pt": (_WESTERN, "ãçáéíóêõúàâôºª"),
    "it": (_WESTERN, "èàùòéì"),
    "ca": (_WESTERN, "óéàèíòçúïü"),
    "nl": (_WESTERN, "ëéïèöü"),
    "sv": (_WESTERN, "äåöé"),
    "da": (_WESTERN, "åøæé"),
    "is": (_WESTERN, "ðáíþóæöúéý"),
    "cs": (_CENTRAL, "íáěéřžýčšůúňťďó"),
    "sk": (_CENTRAL, "áíýčéžšúľťôňóäďĺŕ"),
    "pl": (_CENTRAL, "łęążóśćńź"),
    "hu": (_CENTRAL, "éáöóőíüúű"),
    "hr": (_CENTRAL, "čšžćđ"),
    "ro": (_CENTRAL, "ăţşîâ"),
    "tr": (("cp1254",), "ıüşçğöİâ"),
    "lt": (_BALTIC, "ėšųžąįūčę"),
    "lv": (_BALTIC, "āīēšūņļžķģč"),
    "et": (_BALTIC, "äõüöšž"),
}
_NOT_LATIN = {
    "ru": (_CYRILLIC, "оеаинтсрвлкмдпуяыьгзбчйхжшюцщэфъё"),
    "uk": (_CYRILLIC, "оаниівтерсклудмпязьбгчхцйжюїшєщфґ"),
    "el": (("cp1253", "iso8859-7"), "αοτεινσρκπμυςηλάίόέγδήωύχθώφβξζψϊΐϋ"),
    "he": (("cp1255",), "יוהלאמתרבשנעדקחםכפסןגצטזךףץ"),
    "ar": (("cp1256",), "اليمونرتبةعدسفهكقأحجشطصىخإثضزذغئءظآؤ،"),
}
# Each national standard keeps its common characters together. For each codec: that standard, and
# ranges of its first bytes with the logarithm of the chance of one character there.
_JAPANESE = ("euc_jp", ((0xA1, 0xA5, -5.0), (0xB0, 0xCF, -8.5)))
_EAST_ASIAN = {
    "cp932": _JAPANESE,
    "euc_jp": _JAPANESE,
    "gb18030": ("gb2312", ((0xA1, 0xA3, -6.0), (0xB0, 0xD7, -7.8))),
    "big5hkscs": ("big5", ((0xA1, 0xA1, -6.0), (0xA4, 0xC6, -8.2))),
    "cp949": ("euc_kr", ((0xA1, 0xA1, -7.0), (0xB0, 0xC8, -7.2))),
}
_OTHERS = ["cp874", "cp1258", "cp1252", "cp1256", "mac_roman", *_EAST_ASIAN]
_PUNCTUATION = "\xa0’‘‚“”„–—…«»•·°€£§©®™×½²\xad№"
_UNLIKELY = -12.0
"""The logarithm of the chance of a character that a language does not use."""
_PLAUSIBLE = -7.0
"""The least mean of those logarithms for text that is in the language."""
_SAMPLE = 256 * 1024

_HIGH = re.compile(rb"[\x80-\xff]+")
_WORD = re.compile(rb"(?<![A-Za-z])[A-Za-z]{0,30}+[\x80-\xff][A-Za-z\x80-\xff]*")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_LONE_CHARACTER = re.compile(r"(?<=[\x00-\x7f])[^\x00-\x7f](?=[\x00-\x7f])")
_LANGUAGE = re.compile(rb"""<html[^>]{0,300}?lang=["']?([a-z]{2})\b""", re.IGNORECASE)


def guess_codec(body: bytes) -> str:
    """Return the codec under which the bytes read best."""
    first = _HIGH.search(body)
    start = max(0, first.start() - 30) if first else 0
    sample = body[start : start + _SAMPLE]
    if _is_damaged_utf8(sample):
        return "utf-8"
    words = Counter(_WORD.findall(sample))
    stated = found[1].decode().lower() if (found := _LANGUAGE.search(body, 0, 4096)) else None
    high = sum(map(len, _HIGH.findall(sample)))
    # Accented letters stand among plain ones; other scripts come in whole words.
    foreign = {word: n for word, n in words.items() if word[1:] and _HIGH.fullmatch(word)}
    latin = sum(len(word) * n for word, n in foreign.items() if word[2:]) * 3 <= high
    score, codec = _best(words, _LATIN if latin else _NOT_LATIN, stated)
    if latin:
        score += _UNLIKELY / 2 * sum(foreign.values())
    if high > 3:
        score, codec = max((score, codec), *_east_asian(sample), key=lambda scored: scored[0])
    if score >= _PLAUSIBLE * high or high < 40:
        return codec

    from charset_normalizer import from_bytes

    text = b" ".join(part for part in re.split(rb"[<>\n]", sample)[:-1] if not part.isascii())
    match = from_bytes(text or sample, cp_isolation=_OTHERS, preemptive_behaviour=False).best()
    return match.encoding if match else codec


def _is_damaged_utf8(sample: bytes) -> bool:
    """Tell UTF-8 that is cut off, or has a few stray bytes, from a legacy encoding."""
    text = sample.decode("utf-8", "replace")
    bad = text.count("\ufffd")
    good = len(text) - len(text.encode("ascii", "ignore")) - bad
    return good > 2 * bad or (good > 0 and bad == 1 and text.endswith("\ufffd"))


def _best(
    words: Counter[bytes], languages: dict[str, tuple[tuple[str, ...], str]], stated: str | None
) -> tuple[float, str]:
    """Return the likeliest codec, and the logarithm of its chance. Ties go to the first."""
    readings: dict[str, Counter[str]] = {}
    scores = []
    for language, (codecs, letters) in languages.items():
        chances = _chances(letters)
        for codec in codecs:
            if codec not in readings:
                readings[codec] = _characters(words, codec)
            score = sum(chances.get(c, _UNLIKELY) * n for c, n in readings[codec].items())
            prior = 4.0 if language == stated else 0.5 if codecs is _WESTERN else 0.0
            scores.append((score + prior, codec))
    return max(scores, key=lambda scored: scored[0])


def _east_asian(sample: bytes) -> Iterator[tuple[float, str]]:
    for codec, (standard, ranges) in _EAST_ASIAN.items():
        text = sample.decode(codec, "replace")
        # An accented letter and its neighbour make one ideograph in the middle of a Latin word.
        score = _UNLIKELY * len(_LONE_CHARACTER.findall(text))
        for character, times in Counter(_NOT_ASCII.findall(text)).items():
            lead = character.encode(standard, "replace")[0]
            chances = (chance for low, high, chance in ranges if low <= lead <= high)
            score += next(chances, 2 * _UNLIKELY) * times
        yield score, codec


def _characters(words: Counter[bytes], codec: str) -> Counter[str]:
    """Count the characters outside ASCII. A symbol amid a word, as in ``mu®i``, is nonsense."""
    counts: Counter[str] = Counter()
    for word, times in words.items():
        text = word.decode(codec, "replace")
        for at, character in enumerate(text):
            if not character.isascii():
                glued = character in "©®«»°§£½²" and _is_amid_letters(text, at)
                counts["\ufffd" if glued else character] += times
    return counts


def _is_amid_letters(text: str, at: int) -> bool:
    after = text[at + 1 : at + 2]
    return after.islower() if text[at] in "©®" else after.isalpha() and text[at - 1 : at].isalpha()


@cache
def _chances(letters: str) -> dict[str, float]:
    weights = [1 / (rank + 3) for rank in range(len(letters))]
    small = {c: log(w / sum(weights)) for c, w in zip(letters, weights, strict=True)}
    capital = {c.upper(): chance - 2 for c, chance in small.items()}
    return dict.fromkeys(_PUNCTUATION, -4.0) | capital | small

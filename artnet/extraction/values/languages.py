"""What Unicode's locale data, through Babel, says about a language."""

import re
import unicodedata
from functools import lru_cache
from typing import TYPE_CHECKING

from artnet.text import fold

if TYPE_CHECKING:
    from babel import Locale

WIDESPREAD = (
    "en", "es", "de", "fr", "pt", "it", "nl", "pl", "cs", "sk", "ru", "uk", "tr", "sv", "da", "nb",
    "fi", "hu", "ro", "hr", "sl", "el", "id", "zh", "ja", "ko",
)  # fmt: skip
"""The languages whose words are tried on a page that does not say which it is in."""
_QUARTERS = re.compile(r"(?:(?<=\d) )?([¼½¾])")
_RAISED = re.compile("[¹²³⁰⁴-⁹]")
_OTHER_DIGIT = re.compile(r"(?![0-9])\d")
_SIGNS = str.maketrans(
    {"’": "'", "٫": ".", "٬": "'", "٪": "%"}
    | dict.fromkeys("−‐‑‒➖", "-")
    | dict.fromkeys(
        "\u200e\u200f\u061c\u200b\u00ad\u2060\u202a\u202b\u202c\u2066\u2067\u2068\u2069"
    )
)


@lru_cache(maxsize=256)
def locale_of(language: str | None) -> "Locale | None":
    """Return the locale of a language tag, or of its bare language, if there is one."""
    from babel import Locale, UnknownLocaleError

    for tag in (language, language.partition("-")[0]) if language else ():
        if tag not in ("und", "mul", "zxx"):
            try:
                return Locale.parse(tag, sep="-")
            except (ValueError, UnknownLocaleError):
                continue
    return None


def plain(text: str) -> str:
    """Return text in lower case with no accents, and with ASCII digits, signs and spaces."""
    if text.isascii():
        return text.lower().strip()
    text = _QUARTERS.sub(lambda found: str(unicodedata.numeric(found[1])).lstrip("0"), text)
    # Folding would join a footnote's mark or a square metre's 2 to the number before it.
    text = _RAISED.sub(" ", text)
    text = _OTHER_DIGIT.sub(lambda digit: str(int(digit[0])), text)
    return fold(text.translate(_SIGNS)).strip()

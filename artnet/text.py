"""Text from pages, made fit to compare and to show."""

import re
import unicodedata

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_PASSWORD = re.compile(r"(?<=://)([^/?#\s:]*):[^/?#\s]*@|(?<=[?&\s]password=)[^&\s]+")
# Letters that Unicode does not split into a base and an accent.
_STROKES = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe"})
_ACCENTS = re.compile("[\u0300-\u036f]")


def squeeze(text: str) -> str:
    """Collapse each run of white space to one space, and trim the ends."""
    return " ".join(text.split())


def fold(text: str) -> str:
    """Return the text without case and accents, for comparing."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare).translate(_STROKES)


def printable(text: str) -> str:
    """Replace whatever could steer a terminal. Tabs and line feeds stay."""
    return _CONTROLS.sub("\ufffd", text)


def without_passwords(text: str) -> str:
    """Mask the password of each URL in the text."""
    return _PASSWORD.sub(lambda found: "***" if found[1] is None else f"{found[1]}:***@", text)


def as_message(text: str) -> str:
    """Return text fit for a message: with no password, and nothing that could steer a terminal."""
    return printable(without_passwords(text))

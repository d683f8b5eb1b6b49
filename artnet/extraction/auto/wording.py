"""Text as markup carries it, made plain, and reduced for comparing."""

import re
from html import unescape

from artnet.text import fold, squeeze

_BREAKING = "p|br|div|li|ul|ol|h[1-6]|tr|td|th|table|tbody|blockquote|section|hr|dd|dt|dl|figure"
_INLINE = "a|b|i|u|s|em|strong|span|font|img|sup|sub|small|big|mark|abbr|cite|code|wbr|o:p|center"
_ATTRIBUTES = r"(?:\s+[\w:-]+\s*=[^<>]*|\s*/?)>"
# Only HTML's own tags go, so that "a < b > c" and "List<String>" stay as they are.
_BREAK = re.compile(rf"</?(?:{_BREAKING}){_ATTRIBUTES}", re.IGNORECASE)
_TAG = re.compile(rf"</?(?:{_INLINE}|iframe|picture|source|figcaption){_ATTRIBUTES}", re.IGNORECASE)
_UNSEEN = re.compile(r"<(script|style)\b[^<>]*>.*?(?:</\1>|\Z)|<!--.*?(?:-->|\Z)", re.I | re.DOTALL)
_REFERENCE = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]{1,30});")
_INVISIBLE = re.compile("[\xad\u200b\ufeff]")
_WORD = re.compile(r"[^\W_]+")


def plain_lines(text: str) -> list[str]:
    """Return a text's lines, with character references resolved and HTML tags removed."""
    for _ in range(3):  # Templates escape what was escaped already.
        if "&" not in text:
            break
        text = _REFERENCE.sub(lambda found: unescape(found[0]), text)
    if "<" in text:
        text = _TAG.sub("", _BREAK.sub("\n", _UNSEEN.sub("", text)))
    return list(filter(None, map(squeeze, _INVISIBLE.sub("", text).splitlines())))


def plain_text(text: str) -> str:
    """Return :func:`plain_lines` as one line."""
    return " ".join(plain_lines(text))


def words(text: str) -> list[str]:
    """Return a text's words, without case and accents."""
    return _WORD.findall(fold(text.replace("\xad", "")))


def key(text: str) -> str:
    """Return a text's letters and digits alone, for telling whether two texts are the same."""
    return "".join(words(text))


def likeness(first: str, second: str) -> float:
    """Return the share of their words that two texts have in common, from 0 to 1."""
    left, right = set(words(first)), set(words(second))
    return 2 * len(left & right) / (len(left) + len(right) or 1)

"""JSON as pages really write it."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from html import unescape

_STRING = r'"(?:[^"\\]|\\.)*+"?'
_WRAPPER = r"<!--|-->|<!\[CDATA\[|\]\]>"
_COMMENT = re.compile(
    rf"({_STRING})|/\*.*?(?:\*/|\Z)|//[^\n]{{0,500}}+(?=\n)|//|{_WRAPPER}", re.DOTALL
)
_SPARE_COMMA = re.compile(rf"({_STRING})|,(?=\s*+[,}}\]])|(?<=[\[{{])\s*+,", re.DOTALL)
_ESCAPE = re.compile(r'(\\(?:["\\/bfnrt]|u[0-9a-fA-F]{4}))|\\(\'?)')
_KEY = re.compile(r'"[@\w:]+"\s*:')
_SCRIPT_SPELLING = re.compile(
    rf"""{_STRING}|(?<!\\)'(?P<single>(?:[^'\\]|\\.)*+)'|[“”](?P<curly>[^“”]*+)[“”]"""
    r"|(?<![@$\w])(?P<key>[@$\w]++)(?=\s*+:)|(?P<nothing>\bundefined\b|(?<=:)\s*+(?=[,}]))"
    r"|(?<![\w.+-])(?P<code>0\d++)|(?P<space>[^\S \t\r\n])",
    re.DOTALL,
)
_MOST_REPAIRS = 40
_LONGEST_MENDED = 2_000_000
_LEFTOVERS = re.compile(r"[}\]; \t\r\n]*+")
_BETWEEN_VALUES = re.compile(r"[\s;,\ufeff]*")


@dataclass(frozen=True)
class Number:
    """A JSON number as it was written, since ``4.50`` and ``4.5`` are different literals."""

    text: str


_DECODER = json.JSONDecoder(
    strict=False, parse_float=Number, parse_int=Number, parse_constant=lambda _: None
)


def parse_json(text: str) -> list[object]:
    """Return the values in a script, mended if need be. Raise ValueError if it is past mending."""
    try:
        return list(_values(text))
    except ValueError:
        if len(text) > _LONGEST_MENDED:
            raise
        if '"' not in text:
            text = _respelt(unescape(text))
        text = _ESCAPE.sub(lambda found: found[1] or found[2] or r"\\", text)
        for fault in (_COMMENT, _SPARE_COMMA):
            text = fault.sub(lambda found: found[1] or "", text)
    for _ in range(_MOST_REPAIRS):
        try:
            return list(_values(text))
        except json.JSONDecodeError as error:
            text = _repaired(text, error)
    return list(_values(text))


def _repaired(text: str, error: json.JSONDecodeError) -> str:
    """Put in the comma that is missing before a key, or escape a quote inside a string."""
    before, after = text[: error.pos].rstrip(), text[error.pos :]
    if error.msg.startswith("Expecting property name") and after[:1].isalpha():
        # What passed for the end of a string and a comma was part of the string.
        if before.endswith('",') and not re.match(r"\w+\s*:", after):
            return f"{before[:-2]}\\{text[len(before) - 2 :]}"
    elif error.msg.startswith("Expecting ','"):
        if _KEY.match(after):
            return f"{before},{after}"
        if before.endswith('"') and after and after[0] not in ":{}[]":
            return f"{before[:-1]}\\{text[len(before) - 1 :]}"
    if (respelt := _respelt(text)) == text:
        raise error
    return respelt


def _respelt(text: str) -> str:
    """Turn what a template or JavaScript wrote, such as a bare key or ``undefined``, into JSON."""

    def as_json(found: re.Match[str]) -> str:
        if found.lastgroup is None:
            return found[0]
        quoted = re.sub(r'(?<!\\)"', r'\\"', found[found.lastgroup])
        return {"nothing": "null", "space": " "}.get(found.lastgroup, f'"{quoted}"')

    return _SCRIPT_SPELLING.sub(as_json, text)


def _values(text: str) -> Iterator[object]:
    position = 0
    while (gap := _BETWEEN_VALUES.match(text, position)) and gap.end() < len(text):
        if position and _LEFTOVERS.fullmatch(text, gap.end()):
            return
        value, position = _DECODER.raw_decode(text, gap.end())
        if not isinstance(value, dict | list):
            raise ValueError("neither an object nor a list")
        yield value

"""JSON as a whole document, as lines, and inside a script or an attribute."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from artnet.drops import Drop
from artnet.errors import RefusedError

_MOST_DIGITS = 1000
PREAMBLE = re.compile(r"(?:[\s\x1e]|\)\]\}',?|while\(1\);|for ?\(;;\);|(?://|#|```)[^\n]*\n)*+")
"""What may stand before JSON: comments, and the guards against its inclusion as a script."""
_CALLBACK = re.compile(r"(?:/\*\*/)?\s*[\w$.]+\((.*)\);?\s*", re.DOTALL)
_GAP = re.compile(r"[\s\x1e,]*")
_STRING = r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'"""
_VALUE_START = re.compile(
    rf"""JSON\.parse\(\s*+(?P<quoted>{_STRING})
    |(?:\A|[=(,|;>]|\breturn|<!--|CDATA\[)\s*+(?=[\[{{])""",
    re.DOTALL | re.VERBOSE,
)
_SCRIPT_TOKEN = re.compile(
    rf"""(?P<string>{_STRING})|(?P<gap>\s+|//[^\n]*|/\*.*?\*/)|(?P<key>[\w$]++)(?=\s*+:)
    |(?P<word>![01]|void\ 0|-?[\w$.]++(?:(?<=[eE])[+-]\d+)?)|(?P<sign>[\[\]{{}},:])""",
    re.DOTALL | re.VERBOSE,
)
_SCRIPT_ESCAPE = re.compile(r"""\\(?:x([0-9a-fA-F]{2})|([^"\\/bfnrtu]))|(\\.)|(")""", re.DOTALL)
_WORDS = {"!0": "true", "!1": "false", "true": "true", "false": "false"}
_NUMBER = re.compile(r"(-?)(\d+|(?=\.\d))(\.\d+)?([eE][+-]?\d+)?")


def _fraction(text: str) -> float | Decimal | str:
    """Keep every digit. JMESPath's functions need a float, so use one where it is exact."""
    number = float(text)
    if repr(number) == text:
        return number
    if len(text) > _MOST_DIGITS or len(text.lower().partition("e")[2].lstrip("+-0")) > 3:
        return text
    return number if Decimal(repr(number)) == Decimal(text) else Decimal(text)


_DECODER = json.JSONDecoder(
    strict=False,
    parse_float=_fraction,
    parse_int=lambda text: int(text) if len(text) <= _MOST_DIGITS else text,
    parse_constant=lambda _: None,
)


def read_json(text: str, drops: list[Drop]) -> Any:
    """Return a document's value, or the list of several. Raise RefusedError if it is broken."""
    text = PREAMBLE.sub("", text, count=1)
    if wrapped := _CALLBACK.fullmatch(text):
        text = wrapped[1].strip()
    try:
        value, end = _DECODER.raw_decode(text)
    except RecursionError:
        raise RefusedError("nested too deeply", "JSON") from None
    except ValueError as error:
        mended, end = _script_literal(text, 0)
        if mended is None or text[end:].strip():
            raise RefusedError("broken JSON", str(error)) from None
        return mended
    rest = text[end:].strip(",; \t\r\n\0\x1e")
    if rest.startswith(("{", "[")) or "\n{" in rest:
        return read_json_lines(text, drops)
    if rest:
        drops.append(Drop("text after JSON", rest[:100]))
    return value


def read_json_lines(text: str, drops: list[Drop]) -> list[Any]:
    """Return the values of JSON Lines. A broken line costs only itself, unless it is the last."""
    values: list[Any] = []
    at = 0
    while (gap := _GAP.match(text, at)) and (at := gap.end()) < len(text):
        line_end = end if (end := text.find("\n", at)) >= 0 else len(text)
        try:
            # An error counts the lines before it, so give the decoder one line and not the whole.
            value, length = _DECODER.raw_decode(text[at:line_end])
        except (ValueError, RecursionError):
            if line_end == len(text) or (not values and not text.startswith("{", line_end + 1)):
                raise RefusedError("broken JSON", text[at:line_end][:100]) from None
            drops.append(Drop("broken line of JSON", text[at:line_end][:100]))
            at = line_end
        else:
            values.append(value)
            at += length
    return values


def json_in(text: str) -> Iterator[Any]:
    """Yield each outermost object or list in a text such as ``window.state = {a: 1};``."""
    at = 0
    while start := _VALUE_START.search(text, at):
        if start["quoted"]:
            value, _ = _script_literal(f"[{start['quoted']}]", 0)
            yield from json_in(value[0]) if value else ()
            at = start.end()
            continue
        value, end = None, start.end()
        if at == 0:  # Most are plain JSON, which this reads many times faster.
            try:
                value, end = _DECODER.raw_decode(text, start.end())
            except (ValueError, RecursionError):
                value = None
        if value is None:
            value, end = _script_literal(text, start.end())
        if value is not None:
            yield value
        at = max(end, start.end() + (value is None), 1)


def _script_literal(text: str, at: int) -> tuple[Any, int]:
    """Read a JavaScript object or list. Return it, or None, and the place where reading stopped."""
    pieces: list[str] = []
    depth, start = 0, at
    while token := _SCRIPT_TOKEN.match(text, at):
        piece, kind = token[0], token.lastgroup
        if kind == "word" and pieces[-1:] not in ([":"], [","], ["["]):
            return None, at  # This is a block of code.
        at = token.end()
        if kind == "gap":
            continue
        if piece in ("}", "]") and pieces[-1:] == [","]:
            pieces.pop()
        pieces.append(_as_json(piece, kind))
        depth += (piece in ("{", "[")) - (piece in ("}", "]"))
        if depth <= 0:
            try:
                return (_DECODER.decode("".join(pieces)) if len(pieces) > 1 else None), at
            except (ValueError, RecursionError):
                break
    return None, max(at, start)


def _as_json(piece: str, kind: str | None) -> str:
    if kind == "key":
        return f'"{piece}"'
    if kind == "string":
        return f'"{_SCRIPT_ESCAPE.sub(_json_escape, piece[1:-1])}"'
    if kind != "word":
        return piece
    if number := _NUMBER.fullmatch(piece):
        return f"{number[1]}{number[2] or 0}{number[3] or ''}{number[4] or ''}"
    return _WORDS.get(piece, "null")  # A variable's value is not known.


def _json_escape(found: re.Match[str]) -> str:
    code, plain, valid, _ = found.groups()
    return f"\\u00{code}" if code else plain or valid or '\\"'
